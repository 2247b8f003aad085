// The positions that users have dragged states to. The layout file has a line for each, such as
// `behavior Watch/Fight 320 40`. Its lines are sorted, so that two people's changes seldom touch.
#pragma once

#include <array>

#include "tools/edit/project.h"

namespace bhv::edit {

class Positions {
 public:
  // For the source file at this path.
  Positions(const Project& project, const std::string& path);

  // By the names of the behavior's states.
  std::map<std::string, std::array<int, 2>> of(const std::string& behavior) const;

  // Each position is like "320 40". Without any, the behavior's are forgotten.
  void set(const std::string& behavior, const std::map<std::string, std::string>& positions);
  // An empty `name` forgets the state.
  void rename(const std::string& behavior, const std::string& state, const std::string& name);
  void rename_behavior(const std::string& old_name, const std::string& name);

  // The layout file with these changes.
  Document finish() const;

 private:
  void read(std::string_view line);

  Document document_;
  std::map<std::string, std::array<int, 2>> positions_;
  std::map<std::string, std::array<int, 2>> as_read_;
};

}  // namespace bhv::edit
