// The linter's entry point. It reads no file, so it serves an editor's unsaved text too.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/front/model/outline.h"
#include "compiler/front/source/diagnostics.h"

namespace bhv::lint {

struct Finding : Diagnostic {
  // An edit that leaves the program's meaning as it is, and so may be made unasked.
  std::optional<Replacement> safe_fix;
};

struct Options {
  // The names that the game writes, sets or receives. Without a list, it may do so with all that is public.
  std::optional<std::vector<std::string>> game_uses;
  // Whether the programs that import this file are being linted too. Without a function, they are not.
  std::function<bool(uint32_t file)> are_importers_known;
};

// Warnings for all files but the standard library's, by file and position, without those that a comment
// allows. The program must have no errors.
std::vector<Finding> lint(const sema::Program& program, const sema::Outline& outline,
                          const SourceSet& sources, const Options& options = {});

}  // namespace bhv::lint
