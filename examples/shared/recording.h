// Streams a world's recording into a file, for `bhv view`. Errors are exceptions that name the file.
#pragma once

#include <bhv/recorder.h>

#include <fstream>
#include <string>

namespace games {

class Recording {
 public:
  // `source` is the main .bhv file, or empty.
  Recording(bhv_world* world, std::string path, const std::string& source);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording() { bhv_recorder_destroy(recorder_, nullptr); }

  // As the destructor, but it tells if some of the recording was lost.
  void end();

 private:
  std::string path_;
  std::ofstream file_;
  bhv_recorder* recorder_ = nullptr;
};

}  // namespace games
