// The language's floats are IEEE 754, with one rounding for each operation. Under other rules the same
// program would give different results in different builds. So this header stops a build that uses fast math,
// and turns off fused multiply-add where the compiler has a pragma for that. GCC needs -ffp-contract=off.
#pragma once

#include <cstdint>
#include <limits>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) ||             \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__) || \
    defined(_M_FP_FAST)
#error "Fast math changes bhv's results. Compile bhv with -fno-fast-math -ffp-contract=off, or /fp:precise."
#endif

#if defined(__clang__)
#pragma clang fp contract(off)
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

namespace bhv::vm {

// Use these in place of std::isnan, std::isfinite and std::signbit. Those are inline functions, so in a build
// without optimization the linker may pick the game's copy, which fast math has made wrong.
constexpr bool has_sign_bit(float value) { return __builtin_bit_cast(int32_t, value) < 0; }
constexpr bool is_nan(double value) { return !(value <= std::numeric_limits<double>::infinity()); }
constexpr bool is_finite(double value) {
  return value >= std::numeric_limits<double>::lowest() && value <= std::numeric_limits<double>::max();
}

}  // namespace bhv::vm
