// Pairs the unnamed things in one place of an old program with those of a new one, as a diff pairs lines.
//
// It tries one level of likeness after another. At each, it pairs things only if there are equally many on
// both sides, between the pairs that it has found already. So it leaves a thing alone rather than guess.
#pragma once

#include <array>
#include <span>

#include "runtime/program/names.h"

namespace bhv::runtime {

struct Sibling {
  // The first four are those of vm::Pattern.
  enum Level : uint8_t { Exact, WithoutNumbers, WithoutLiterals, Outline, Key, Sort, kLevels };

  std::array<uint64_t, kLevels> digests{};  // 0 where it takes no part
  std::span<const uint32_t> activities;     // the names in its outline
  uint32_t partner = kNothing;              // the result: its position on the other side
};

// What it takes to pair two things that are only of the same sort.
enum class LastResort : uint8_t {
  Position,  // for the steps of a sequence, where a doubtful place is better than starting over
  SharedActivity,
  SameActivities  // one runs all that the other runs
};

// `all` has the old things, and then the new ones. Gives false if memory ran out.
bool align(std::span<Sibling> all, uint32_t old_count, LastResort last_resort,
           const vm::Allocator& allocator);

}  // namespace bhv::runtime
