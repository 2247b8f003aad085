// Makes and finds the source text that tests compile.
#pragma once

#include <string>
#include <vector>

namespace bhv::test {

std::string repeat(const std::string& text, size_t count);
// `pattern` for each number below `count`, with `#` replaced by that number and `@` by the next.
std::string numbered(const std::string& pattern, size_t count);

// By its path in the source tree.
std::string project_file(const std::string& path);
// The paths of the .bhv files in a folder of the source tree, sorted.
std::vector<std::string> programs_in(const std::string& folder);

}  // namespace bhv::test
