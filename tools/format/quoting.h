// How reports and pictures quote the source of a program.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace bhv::format {

// Source text on one line and without its comments. Beyond `longest` bytes it is cut off with "...".
std::string one_line(std::string_view source, size_t longest = 100);

}  // namespace bhv::format
