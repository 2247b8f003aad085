// Files, and the behaviors in them. Errors are exceptions that name the file.
#pragma once

#include <map>

#include "examples/shared/game.h"

namespace games {

std::string read_file(const std::string& path);
// Replaces the file whole, or not at all.
void write_file(const std::string& path, const std::string& bytes);

// Reads bytecode, or compiles the file if it is a .bhv.
Behaviors load_behaviors(const std::string& path, bool uses_jit);

bhv::Result<bhv::Native> compile_natively(const bhv::Program& program);

// Notices changes to a .bhv file and all that it imports.
class SourceWatch {
 public:
  explicit SourceWatch(std::string path);

  // Whether a file has changed since the last call.
  bool has_changed();

 private:
  void find_files();

  std::string path_;
  std::map<std::string, std::optional<std::string>> texts_;
};

}  // namespace games
