// How reports and pictures name and quote the parts of a program.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "compiler/front/model/naming.h"

namespace bhv::format {

// Source text on one line and without its comments. Beyond `longest` bytes it is cut off with "...".
std::string one_line(std::string_view source, size_t longest = 100);

inline std::string selection_of(const sema::Variant& variant) { return sema::display_name(variant.when); }
inline std::string name_of(const sema::Variant& variant) { return sema::display_name(variant); }
inline std::string name_of(const sema::Script& script) { return sema::display_name(script); }
inline std::string cell_name(const sema::Personality& personality, size_t first_level, size_t second_level) {
  return sema::cell_display_name(personality, first_level, second_level);
}

}  // namespace bhv::format
