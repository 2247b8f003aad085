// How reports and pictures name and quote the parts of a program.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "compiler/front/model/program.h"

namespace bhv::format {

inline constexpr std::array<std::string_view, 3> kLevelNames{"low", "medium", "high"};

// Source text on one line and without its comments. Beyond `longest` bytes it is cut off with "...".
std::string one_line(std::string_view source, size_t longest = 100);

// "Role.Leader", or "Role" for the root.
std::string name_of(sema::DescriptorValue value);

// What follows a variant's `as`. It is empty for the default.
std::string selection_of(const sema::Variant& variant);

// "Advance as Role.Leader, Morale.Low"
std::string name_of(const sema::Variant& variant);

// "parent script Rounds"
std::string name_of(const sema::Script& script);

// "health low, aggression high"
std::string cell_name(const sema::Personality& personality, size_t first_level, size_t second_level);

}  // namespace bhv::format
