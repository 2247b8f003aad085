// page/page.html with its style and its scripts, built into the program.
#pragma once

#include <string_view>

namespace bhv::view {

std::string_view page_template();

}  // namespace bhv::view
