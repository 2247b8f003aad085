// Records a world into a file as it runs, so that an interrupted run leaves a recording that opens.
#pragma once

#include <cstdio>
#include <optional>
#include <string>

#include "bhv/recorder.h"

namespace bhv::cli {

class RecordingFile {
 public:
  // `source` is empty if there is none.
  RecordingFile(std::string path, const std::string& source);
  RecordingFile(const RecordingFile&) = delete;
  RecordingFile& operator=(const RecordingFile&) = delete;
  ~RecordingFile() { close(); }

  // Gives false if it fails, and then `close` tells why.
  bool start(bhv_world* world);

  // Gives the cause of the first failure, if there was one.
  std::optional<std::string> close();

 private:
  void note_system_error();

  std::string path_;
  std::string source_;
  std::FILE* file_ = nullptr;
  bhv_recorder* recorder_ = nullptr;
  std::optional<std::string> failure_;
};

}  // namespace bhv::cli
