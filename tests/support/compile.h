// Compiles programs through the public C API, as a game's editor would.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace bhv::test {

// Both functions take BHV_COMPILE_ flags, and throw the first error if the program does not compile.

// `path` starts at the root of the source tree.
std::vector<uint8_t> compile_project_file(const std::string& path, uint32_t flags = 0);
// `name` is the file name that errors and faults show. The source may import only the standard library.
std::vector<uint8_t> compile_text(const std::string& name, const std::string& source, uint32_t flags = 0);

}  // namespace bhv::test
