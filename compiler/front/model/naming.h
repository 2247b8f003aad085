// How diagnostics, traces, pictures and reports name the parts of a program.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "compiler/front/model/program.h"

namespace bhv::sema {

// The levels of an axis of a personality, as Personality::cells numbers them.
inline constexpr std::array<std::string_view, 3> kLevelNames{"low", "medium", "high"};

// "Role.Leader", or "Role" for the root.
std::string display_name(DescriptorValue value);

// "Role.Leader, Morale.Low": what follows the `as` of a variant. It is empty for the default.
std::string display_name(std::span<const DescriptorValue> selection);

// "Advance as Role.Leader, Morale.Low". Saves contain this text, so it must not change.
std::string display_name(const Variant& variant);

// "parent script Rounds"
std::string display_name(const Script& script);

// "health low, aggression high"
std::string cell_display_name(const Personality& personality, size_t first_level, size_t second_level);

}  // namespace bhv::sema
