// Finding the bhv.toml files above a source file.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "compiler/front/source/files.h"
#include "tools/project/settings.h"

namespace bhv::project {

// Reads each bhv.toml once, so it serves one run.
class Projects {
 public:
  using Read = std::function<ReadResult(const std::string& path)>;

  explicit Projects(Read read = read_file) : read_(std::move(read)) {}

  // From the nearest bhv.toml, or the defaults without one. Null if that file has a problem.
  const Settings* settings_for(const std::string& file);

  // By any bhv.toml above it.
  bool is_excluded(const std::string& file);

  // Those met since the last call.
  std::vector<Problem> take_problems() { return std::exchange(problems_, {}); }

 private:
  struct Folder {
    bool has_file = false;
    bool is_sound = true;
    Settings settings;
  };

  const Folder& folder(const std::string& absolute, bool show_absolute);

  Read read_;
  std::map<std::string, Folder> folders_;
  std::vector<Problem> problems_;
};

}  // namespace bhv::project
