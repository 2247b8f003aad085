// Turns a comparison with a constant into one test of a range, for the interpreter's fused steps.
#pragma once

#include <optional>

#include "vm/interpreter/steps.h"

namespace bhv::vm {

// The values for which `value OP constant` holds, or `constant OP value`. Nothing if there are none.
inline std::optional<KeyRange> range_for(Op op, uint32_t constant, bool is_value_first) {
  constexpr uint32_t kSign = 0x80000000;
  constexpr uint32_t kInfinity = 0x7F800000;
  const bool is_float = op == Op::IfEqualFloat || op == Op::IfLessFloat || op == Op::IfAtMostFloat;
  if (is_float ? (constant & ~kSign) > kInfinity : op != Op::IfEqualInt && op != Op::IfLessInt)
    return std::nullopt;
  const uint32_t flipped = is_float ? ~kSign : 0;
  const auto key = [&](uint32_t bits) { return int64_t{int32_t(order_key(bits, flipped))}; };

  // The keys that equal the constant: two for a float's zero.
  const bool is_zero = is_float && (constant & ~kSign) == 0;
  int64_t first = key(is_zero ? kSign : constant);
  int64_t last = key(is_zero ? 0 : constant);
  if (op != Op::IfEqualInt && op != Op::IfEqualFloat) {
    const bool is_strict = op != Op::IfAtMostFloat;
    if (is_value_first) {
      last = is_strict ? first - 1 : last;
      first = key(is_float ? kSign | kInfinity : kSign);
    } else {
      first = is_strict ? last + 1 : first;
      last = key(is_float ? kInfinity : ~kSign);
    }
  }
  if (first > last) return std::nullopt;
  return KeyRange{flipped, uint32_t(first), uint32_t(last - first)};
}

// The part of a range that can be tested on the raw bits, without order_key: all of it for an int, and the
// part that is not negative for a float.
inline std::optional<InputTest> plain_part(uint32_t binding, const KeyRange& range) {
  if (range.flipped == 0) return InputTest{binding, range.first, range.span};
  const uint32_t first = range.contains(0) ? 0 : range.first;
  if (first > INT32_MAX) return std::nullopt;
  return InputTest{binding, first, std::min(range.first + range.span - first, INT32_MAX - first)};
}

}  // namespace bhv::vm
