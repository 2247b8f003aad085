// The language's arithmetic wherever C++ leaves it undefined or to the platform. The interpreter, the
// services that native code calls and the compiler's constant evaluator all use these.
#pragma once

#include <cstdint>
#include <limits>

namespace bhv::vm {

inline constexpr int64_t kMaxDuration = std::numeric_limits<int64_t>::max();
inline constexpr int64_t kMinDuration = std::numeric_limits<int64_t>::min();

constexpr int32_t add_int(int32_t a, int32_t b) { return int32_t(uint32_t(a) + uint32_t(b)); }
constexpr int32_t subtract_int(int32_t a, int32_t b) { return int32_t(uint32_t(a) - uint32_t(b)); }
constexpr int32_t multiply_int(int32_t a, int32_t b) { return int32_t(uint32_t(a) * uint32_t(b)); }

// The count is taken modulo 32. A shift to the right keeps the sign.
constexpr int32_t shift_left(int32_t a, int32_t count) { return int32_t(uint32_t(a) << (count & 31)); }
constexpr int32_t shift_right(int32_t a, int32_t count) { return a >> (count & 31); }

// A zero divisor is a fault, which the caller raises. That holds for durations too.
constexpr int32_t divide_int(int32_t a, int32_t b) { return b == -1 ? subtract_int(0, a) : a / b; }
constexpr int32_t remainder_int(int32_t a, int32_t b) { return b == -1 ? 0 : a % b; }
constexpr int64_t remainder_duration(int64_t a, int64_t b) { return b == -1 ? 0 : a % b; }
constexpr float duration_ratio(int64_t a, int64_t b) { return float(double(a) / double(b)); }

constexpr int32_t float_to_int(float value) {
  if (value >= 2147483648.0F) return std::numeric_limits<int32_t>::max();
  if (value > -2147483648.0F) return int32_t(value);
  return value < 0 ? std::numeric_limits<int32_t>::min() : 0;
}

// NaN gives 0.
constexpr float clamp_drive(float value) { return value > 0 ? (value < 100 ? value : 100) : 0; }

constexpr int64_t add_duration(int64_t a, int64_t b) {
  const auto sum = int64_t(uint64_t(a) + uint64_t(b));
  if (((a ^ sum) & (b ^ sum)) >= 0) return sum;
  return a < 0 ? kMinDuration : kMaxDuration;
}

constexpr int64_t subtract_duration(int64_t a, int64_t b) {
  const auto difference = int64_t(uint64_t(a) - uint64_t(b));
  if (((a ^ b) & (a ^ difference)) >= 0) return difference;
  return a < 0 ? kMinDuration : kMaxDuration;
}

constexpr float duration_to_seconds(int64_t micros) { return float(double(micros) / 1e6); }

// Rounds halves away from zero and saturates; NaN gives 0. A duration times or by a number is
// round_to_duration(double(d) * double(n)).
int64_t round_to_duration(double micros);

float sine(float radians);
float cosine(float radians);
float arc_tangent(float y, float x);

// SplitMix64.
inline constexpr uint64_t kRandomStep = 0x9E3779B97F4A7C15;
inline constexpr uint64_t kMixFirst = 0xBF58476D1CE4E5B9;
inline constexpr uint64_t kMixSecond = 0x94D049BB133111EB;

constexpr uint64_t mix(uint64_t state) {
  state = (state ^ (state >> 30)) * kMixFirst;
  state = (state ^ (state >> 27)) * kMixSecond;
  return state ^ (state >> 31);
}

// std::popcount may call the compiler's library.
constexpr uint32_t count_bits(uint64_t bits) {
  bits -= bits >> 1 & 0x5555'5555'5555'5555;
  bits = (bits & 0x3333'3333'3333'3333) + (bits >> 2 & 0x3333'3333'3333'3333);
  return uint32_t(((bits + (bits >> 4)) & 0x0F0F'0F0F'0F0F'0F0F) * 0x0101'0101'0101'0101 >> 56);
}

}  // namespace bhv::vm
