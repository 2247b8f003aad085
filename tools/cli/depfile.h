// The rule that tells Make, Ninja or CMake which files an output was made from.
#pragma once

#include <string>
#include <vector>

namespace bhv::cli {

// The format has no way to write some characters, and Make would take them for commands.
bool fits_depfile(const std::string& path);

// Each input without `=` in its path also gets an empty rule, so that Make goes on when one has been deleted.
std::string depfile_text(const std::string& output, const std::vector<std::string>& inputs);

}  // namespace bhv::cli
