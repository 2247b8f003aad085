// Writes the headers of `bhv bind`.
#pragma once

#include <string>

#include "tools/bind/interface.h"

namespace bhv::bind {

std::string c_header(const Interface& interface, const std::string& prefix);
std::string cpp_header(const Interface& interface, const std::string& space);

}  // namespace bhv::bind
