// Steele and White's method: in exact fractions, take digits until the rest is within the rounding interval.
#include "runtime/support/float_digits.h"

#include <algorithm>

#include "vm/abi/values.h"

namespace bhv::runtime {
namespace {

// An unsigned number of 192 bits. The largest needed is some twenty times 2^151.
class Wide {
 public:
  explicit Wide(uint32_t value) : limbs_{value} {}

  // Adds `other` times `factor`, which may be negative if the sum is not.
  void add(const Wide& other, int32_t factor) {
    int64_t carry = 0;
    for (int index = 0; index < kLimbs; ++index) {
      carry += limbs_[index] + int64_t{other.limbs_[index]} * factor;
      limbs_[index] = uint32_t(carry);
      carry >>= 32;
    }
  }

  void multiply(int32_t factor) { add(*this, factor - 1); }

  // Negative, zero or positive.
  int compare(const Wide& other) const {
    for (int index = kLimbs - 1; index >= 0; --index) {
      if (limbs_[index] != other.limbs_[index]) return limbs_[index] < other.limbs_[index] ? -1 : 1;
    }
    return 0;
  }

 private:
  static constexpr int kLimbs = 6;
  uint32_t limbs_[kLimbs];
};

// What is left of the value, and how far the interval reaches below and above it, all over `unit`.
struct Fraction {
  Wide rest;
  Wide below;
  Wide above;
  Wide unit;

  void multiply(int32_t factor) {
    for (Wide* each : {&rest, &below, &above}) each->multiply(factor);
  }
};

Fraction fraction_of(uint32_t mantissa, int biased) {
  // Below a power of two the floats lie twice as close.
  const bool is_uneven = mantissa == 0 && biased > 1;
  Fraction fraction{Wide((biased > 0 ? mantissa | 1U << 23 : mantissa) * 4), Wide(is_uneven ? 1 : 2), Wide(2),
                    Wide(4)};
  const int power = std::max(biased, 1) - 150;
  for (int left = power; left > 0; left -= 16) fraction.multiply(1 << std::min(left, 16));
  for (int left = -power; left > 0; left -= 16) fraction.unit.multiply(1 << std::min(left, 16));
  return fraction;
}

}  // namespace

Decimal shortest_decimal(float value) {
  const auto bits = uint32_t(vm::to_word(value) & 0x7FFFFFFF);
  if (bits == 0) return {0, 0};
  Fraction fraction = fraction_of(bits & 0x7FFFFF, int(bits >> 23));
  Decimal decimal{0, 0};
  for (; fraction.rest.compare(fraction.unit) >= 0; ++decimal.exponent) fraction.unit.multiply(10);
  for (; fraction.rest.compare(fraction.unit) < 0; --decimal.exponent) fraction.multiply(10);

  // A reader rounds halves to even, so an even float owns the ends of its interval.
  const int reach = bits % 2 == 0 ? 1 : 0;
  for (;; --decimal.exponent, decimal.digits *= 10, fraction.multiply(10)) {
    for (; fraction.rest.compare(fraction.unit) >= 0; ++decimal.digits) fraction.rest.add(fraction.unit, -1);
    Wide gap = fraction.unit;
    gap.add(fraction.rest, -1);
    const bool may_round_down = fraction.rest.compare(fraction.below) < reach;
    const bool may_round_up = gap.compare(fraction.above) < reach;
    const bool is_up_nearer = gap.compare(fraction.rest) < int(decimal.digits % 2);
    if (may_round_up && (is_up_nearer || !may_round_down)) ++decimal.digits;
    if (may_round_down || may_round_up) break;
  }
  for (; decimal.digits % 10 == 0; decimal.digits /= 10) ++decimal.exponent;
  return decimal;
}

}  // namespace bhv::runtime
