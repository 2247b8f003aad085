// The formatter. docs/format.md describes the style.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "compiler/front/source/diagnostics.h"

namespace bhv::format {

// The formatter's own check has found that its result is not the same program. This is a bug.
struct ChangedProgram : std::logic_error {
  ChangedProgram() : std::logic_error("formatting would change the program or lose a comment") {}
};

// Gives the formatted text, in UTF-8 with "\n" for each line end; or nothing, after reporting the file's
// syntax errors, or that the result would be too large. The file becomes the last of `sources`. Imports are
// not read, and names and types need not be right. Throws ChangedProgram.
std::optional<std::string> format_file(std::string path, std::string bytes, SourceSet& sources,
                                       Diagnostics& diagnostics);

// Whether both are free of syntax errors, and have the same tokens in the same tree, with the same comments
// between the same tokens. Only spaces, line ends and semicolons may differ.
bool is_same_program(std::string first, std::string second);

}  // namespace bhv::format
