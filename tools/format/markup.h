// Keeping text from a program text inside XML.
#pragma once

#include <string>
#include <string_view>

namespace bhv::format {

// For an element or an attribute in double quotes. What XML cannot hold, line ends and other control
// characters appear by their number, as in messages: `<U+001B>`.
std::string xml_text(std::string_view text);

}  // namespace bhv::format
