#include "runtime/tick/lane_kernels.h"

#include <cmath>
#include <cstring>

#include "vm/support/assert.h"
#include "vm/support/compiler_hints.h"

#if defined(__GNUC__) && defined(__x86_64__)
#define BHV_HAS_X86_LANES
#include <cpuid.h>
#include <immintrin.h>
#elif defined(__GNUC__) && defined(__aarch64__)
#define BHV_HAS_NEON_LANES
#include <arm_neon.h>
#endif

namespace bhv::runtime {
namespace {

using vm::TermOp;

// NOLINTBEGIN(portability-simd-intrinsics,readability-duplicate-include)
#define BHV_TARGET
namespace one {
using Floats = float;
using Ints = int32_t;
using Words = uint32_t;
Floats square_root(Floats x) { return std::sqrt(x); }
Floats to_floats(Ints i) { return Floats(i); }
Words mask_of(bool holds) { return holds ? UINT32_MAX : 0; }
uint32_t signs_of(Words words) { return words >> 31; }
#include "runtime/tick/lane_kernels.inc"
}  // namespace one

#if defined(BHV_HAS_X86_LANES) || defined(BHV_HAS_NEON_LANES)
namespace four {
using Floats [[gnu::vector_size(16)]] = float;
using Ints [[gnu::vector_size(16)]] = int32_t;
using Words [[gnu::vector_size(16)]] = uint32_t;
Floats to_floats(Ints i) { return __builtin_convertvector(i, Floats); }
Words mask_of(Ints holds) { return __builtin_bit_cast(Words, holds); }
#ifdef BHV_HAS_X86_LANES
Floats square_root(Floats x) { return _mm_sqrt_ps(x); }
uint32_t signs_of(Words words) { return uint32_t(_mm_movemask_ps(__builtin_bit_cast(Floats, words))); }
#else
Floats square_root(Floats x) { return vsqrtq_f32(x); }
uint32_t signs_of(Words words) { return vaddvq_u32(words & Words{1, 2, 4, 8}); }
#endif
#include "runtime/tick/lane_kernels.inc"
}  // namespace four
#endif
#undef BHV_TARGET

#ifdef BHV_HAS_X86_LANES
#define BHV_TARGET [[gnu::target("avx2")]]
namespace eight {
using Floats [[gnu::vector_size(32)]] = float;
using Ints [[gnu::vector_size(32)]] = int32_t;
using Words [[gnu::vector_size(32)]] = uint32_t;
BHV_TARGET Floats square_root(Floats x) { return _mm256_sqrt_ps(x); }
BHV_TARGET Floats to_floats(Ints i) { return __builtin_convertvector(i, Floats); }
BHV_TARGET Words mask_of(Ints holds) { return __builtin_bit_cast(Words, holds); }
BHV_TARGET uint32_t signs_of(Words words) {
  return uint32_t(_mm256_movemask_ps(__builtin_bit_cast(Floats, words)));
}
#include "runtime/tick/lane_kernels.inc"
}  // namespace eight
#undef BHV_TARGET

// __builtin_cpu_supports would need a global of the compiler's library.
[[gnu::target("xsave")]] bool has_avx2() {
  constexpr uint64_t kSavesVectors = 6;
  unsigned a = 0;
  unsigned b = 0;
  unsigned c = 0;
  unsigned d = 0;
  if (__get_cpuid(1, &a, &b, &c, &d) == 0 || (c & bit_OSXSAVE) == 0 ||
      (uint64_t(_xgetbv(0)) & kSavesVectors) != kSavesVectors)
    return false;
  return __get_cpuid_count(7, 0, &a, &b, &c, &d) != 0 && (b & bit_AVX2) != 0;
}
#endif
// NOLINTEND(portability-simd-intrinsics,readability-duplicate-include)

}  // namespace

LaneWidth widest_lanes() {
#if defined(BHV_HAS_X86_LANES)
  return has_avx2() ? LaneWidth::Eight : LaneWidth::Four;
#elif defined(BHV_HAS_NEON_LANES)
  return LaneWidth::Four;
#else
  return LaneWidth::One;
#endif
}

const LaneKernels& lane_kernels([[maybe_unused]] LaneWidth width) {
#ifdef BHV_HAS_X86_LANES
  if (width == LaneWidth::Eight) return eight::kKernels;
#endif
#if defined(BHV_HAS_X86_LANES) || defined(BHV_HAS_NEON_LANES)
  if (width == LaneWidth::Four) return four::kKernels;
#endif
  return one::kKernels;
}

}  // namespace bhv::runtime
