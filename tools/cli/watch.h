// Notices when the files behind a build change.
//
// It compares contents, not times, and looks by path. So it sees two saves within one timestamp, a save
// by rename, a change during the build, and a missing file that appears, on any file system.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "compiler/front/source/files.h"

namespace bhv::cli {

// What one build found at each path where it looked.
class ReadLog {
 public:
  // A path that is read twice gives the same both times.
  const ReadResult& read(const std::string& path);

  // The paths at which there was a file.
  std::vector<std::string> files() const;

  // Calls `pause` between looks, and gives false as soon as that does. A change counts once two looks agree,
  // since a file that is being saved may be empty for a moment, and an empty program has no errors.
  bool wait_for_change(const std::function<bool()>& pause) const;

 private:
  std::map<std::string, ReadResult> results_;
};

// From now on, the first Ctrl-C or SIGTERM only ends the pauses, so that a build is finished first.
void catch_interrupts();

// Sleeps for a moment. Gives false once there has been an interrupt.
bool pause_unless_interrupted();

}  // namespace bhv::cli
