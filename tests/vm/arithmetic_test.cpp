// The project's own trigonometry, against the C library's in double precision.
#include "vm/support/arithmetic.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <numbers>
#include <random>

namespace bhv::test {
namespace {

constexpr double kTolerance = 1e-6;
constexpr float kLargest = 1000;
constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

// From zero to the limit with both signs: every magnitude, evenly spread values, and the neighbors of each
// multiple of pi / 4, where reducing the argument cancels the most digits.
std::vector<float> arguments() {
  std::vector<float> values{kLargest};
  for (uint32_t bits = 0; bits < std::bit_cast<uint32_t>(kLargest); bits += 9973)
    values.push_back(std::bit_cast<float>(bits));
  for (int step = 0; step < 100'000; ++step) values.push_back(float(step) * kLargest / 100'000);
  for (int multiple = 1; multiple * std::numbers::pi / 4 < kLargest; ++multiple) {
    const auto near = float(multiple * std::numbers::pi / 4);
    values.insert(values.end(), {std::nextafter(near, 0.0F), near, std::nextafter(near, kInfinity)});
  }
  for (size_t i = values.size(); i-- > 0;) values.push_back(-values[i]);
  return values;
}

TEST(Trigonometry, SineAndCosineAreAccurate) {
  for (const float x : arguments()) {
    ASSERT_NEAR(vm::sine(x), std::sin(double(x)), kTolerance) << x;
    ASSERT_NEAR(vm::cosine(x), std::cos(double(x)), kTolerance) << x;
  }
}

TEST(Trigonometry, ArcTangentIsAccurate) {
  const std::vector<float> values = arguments();
  std::mt19937 random(1);
  for (const float y : values) {
    const float x = values[random() % values.size()];
    ASSERT_NEAR(vm::arc_tangent(y, x), std::atan2(double(y), double(x)), kTolerance) << y << ", " << x;
  }
}

TEST(Trigonometry, ArcTangentKnowsTheAxesAndInfinity) {
  const auto edges = {0.0F, -0.0F, 1.0F, -1.0F, 1e-45F, 3e38F, kInfinity, -kInfinity};
  for (const float y : edges) {
    for (const float x : edges) {
      EXPECT_NEAR(vm::arc_tangent(y, x), std::atan2(double(y), double(x)), kTolerance) << y << ", " << x;
    }
    EXPECT_TRUE(std::isnan(vm::arc_tangent(y, kNan)) && std::isnan(vm::arc_tangent(kNan, y))) << y;
  }
}

TEST(Trigonometry, HugeArgumentsStayInRange) {
  for (int exponent = 10; exponent < 128; ++exponent) {
    const float x = std::ldexp(1.37F, exponent);
    EXPECT_NEAR(std::hypot(vm::sine(x), vm::cosine(-x)), 1, 1e-5) << x;
  }
  for (const float x : {kInfinity, -kInfinity, kNan})
    EXPECT_TRUE(std::isnan(vm::sine(x)) && std::isnan(vm::cosine(x))) << x;
}

}  // namespace
}  // namespace bhv::test
