// The trigonometry uses only binary64 operations that IEEE 754 fixes exactly, in a fixed order, because
// the C library's own functions differ between platforms in their last bits.
#include "vm/support/arithmetic.h"

#include <cmath>
#include <numbers>

#include "vm/support/strict_float.h"

namespace bhv::vm {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr double kHalfPi = kPi / 2;
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

// Taylor series in Horner form: cos(x) from power 0, sin(x) / x from power 1.
double alternating_series(double x, int first_power) {
  double sum = 1;
  for (int power = first_power + 14; power > first_power; power -= 2) {
    sum = 1 - sum * x * x / (power * (power - 1));
  }
  return sum;
}

float shifted_sine(float radians, int quarter_turns) {
  if (!is_finite(radians)) return kNan;
  const double angle = std::fmod(double(radians), 2 * kPi);
  const double quadrant = std::floor(angle / kHalfPi + 0.5);
  const double rest = quadrant == 0 ? angle : angle - quadrant * kHalfPi;
  const auto turns = unsigned(int(quadrant) + quarter_turns);
  const double value = (turns & 1U) != 0 ? alternating_series(rest, 0) : rest * alternating_series(rest, 1);
  return float((turns & 2U) != 0 ? -value : value);
}

// For 0 <= ratio <= 1. Halving the angle twice makes the series converge quickly.
double small_arc_tangent(double ratio) {
  for (int i = 0; i < 2; ++i) ratio /= 1 + std::sqrt(1 + ratio * ratio);
  double sum = 0;
  for (int power = 17; power > 0; power -= 2) sum = 1.0 / power - sum * ratio * ratio;
  return 4 * ratio * sum;
}

}  // namespace

int64_t round_to_duration(double micros) {
  if (is_nan(micros)) return 0;
  if (micros >= 0x1p63) return kMaxDuration;
  if (micros <= -0x1p63) return kMinDuration;
  return int64_t(std::round(micros));
}

float sine(float radians) { return shifted_sine(radians, 0); }
float cosine(float radians) { return shifted_sine(radians, 1); }

float arc_tangent(float y, float x) {
  if (is_nan(x) || is_nan(y)) return kNan;
  const double rise = std::fabs(y);
  const double run = std::fabs(x);
  double angle = 0;
  if (rise == run) {
    angle = rise == 0 ? 0 : kPi / 4;
  } else {
    angle = rise < run ? small_arc_tangent(rise / run) : kHalfPi - small_arc_tangent(run / rise);
  }
  if (has_sign_bit(x)) angle = kPi - angle;
  return float(has_sign_bit(y) ? -angle : angle);
}

}  // namespace bhv::vm
