// What a bhv.toml says. docs/lint.md describes the file.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/front/source/diagnostics.h"

namespace bhv::project {

enum class Level { Allow, Warning, Error };

struct Settings {
  std::vector<std::string> import_paths;  // already joined to the file's folder
  std::vector<std::string> exclude;
  std::map<Code, Level> levels;
  std::optional<std::vector<std::string>> game_uses;

  Level level_of(Code rule) const;
};

struct Problem {
  std::string place;  // `path:line:column`, or just the path
  std::string message;
};

// Adds to `problems` whatever is wrong with the file, and leaves that out of the result.
Settings parse_settings(const std::string& path, std::string bytes, std::vector<Problem>& problems);

}  // namespace bhv::project
