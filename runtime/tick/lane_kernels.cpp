#include "runtime/tick/lane_kernels.h"

#include <cmath>
#include <cstring>

#include "vm/abi/values.h"
#include "vm/support/compiler_hints.h"

#if defined(__GNUC__) && defined(__x86_64__)
#define BHV_HAS_X86_LANES
#include <cpuid.h>
#include <immintrin.h>
#elif defined(__GNUC__) && defined(__aarch64__)
#define BHV_HAS_NEON_LANES
#include <arm_neon.h>
#elif defined(__wasm_simd128__)
#define BHV_HAS_WASM_LANES
#include <wasm_simd128.h>
#endif
#if defined(BHV_HAS_X86_LANES) || defined(BHV_HAS_NEON_LANES) || defined(BHV_HAS_WASM_LANES)
#define BHV_HAS_FOUR_LANES
#endif
// Where every processor has vectors, only the tests need the portable kernels.
#if !defined(BHV_HAS_FOUR_LANES) || defined(BHV_ASSERTIONS)
#define BHV_HAS_ONE_LANE
#endif

namespace bhv::runtime {
namespace {

using vm::TermOp;

// Where each lane has its value of an input.
struct EvenRows {
  const uint8_t* first;
  size_t stride;

  EvenRows from(uint32_t lane) const { return {(*this)[lane], stride}; }
  const uint8_t* operator[](uint32_t lane) const { return first + stride * lane; }
};

struct ListedRows {
  const uint8_t* base;
  size_t stride;
  const uint32_t* rows;

  ListedRows from(uint32_t lane) const { return {base, stride, rows + lane}; }
  const uint8_t* operator[](uint32_t lane) const { return base + stride * rows[lane]; }
};

uint32_t word_at(const uint8_t* address) { return vm::read<uint32_t>(address); }

// For a bool, and for a number that must be brought into its type's range.
BHV_NOINLINE void gather_checked(const ScanStep& step, const ScanWord& word) {
  const vm::Scalar scalar = *step.scalar;
  const ScanStep own = step;
  const uint32_t* const rows = word.rows;
  const size_t first_row = word.first_row;
  for (size_t lane = word.first, end = word.end; lane < end; ++lane) {
    const uint8_t* value = own.a + own.stride * (rows != nullptr ? rows[lane] : first_row + lane);
    vm::write(own.out + lane * sizeof(uint32_t), checked_lane(scalar, value));
  }
}

// NOLINTBEGIN(portability-simd-intrinsics,readability-duplicate-include)
#define BHV_TARGET
#ifdef BHV_HAS_ONE_LANE
#define BHV_VECTORS_IN_ROUND 1
namespace one {
using Floats = float;
using Ints = int32_t;
using Words = uint32_t;
Floats square_root(Floats x) { return std::sqrt(x); }
Floats to_floats(Ints i) { return Floats(i); }
Words mask_of(bool holds) { return holds ? UINT32_MAX : 0; }
uint32_t signs_of(Words a, Words b, Words c, Words d) { return (a & 1) | (b & 2) | (c & 4) | (d & 8); }
Words gather_lanes(auto rows) { return word_at(rows[0]); }
#include "runtime/tick/lane_kernels.inc"
}  // namespace one
#undef BHV_VECTORS_IN_ROUND
#endif

#ifdef BHV_HAS_FOUR_LANES
#define BHV_VECTORS_IN_ROUND 4
namespace four {
using Floats [[gnu::vector_size(16)]] = float;
using Ints [[gnu::vector_size(16)]] = int32_t;
using Words [[gnu::vector_size(16)]] = uint32_t;
Floats to_floats(Ints i) { return __builtin_convertvector(i, Floats); }
Words mask_of(Ints holds) { return __builtin_bit_cast(Words, holds); }
#ifdef BHV_HAS_X86_LANES
Floats square_root(Floats x) { return _mm_sqrt_ps(x); }
__m128i narrow(Words a, Words b) {
  return _mm_packs_epi32(__builtin_bit_cast(__m128i, a), __builtin_bit_cast(__m128i, b));
}
uint32_t signs_of(Words a, Words b, Words c, Words d) {
  return uint32_t(_mm_movemask_epi8(_mm_packs_epi16(narrow(a, b), narrow(c, d))));
}
#elif defined(BHV_HAS_WASM_LANES)
Floats square_root(Floats x) {
  return __builtin_bit_cast(Floats, wasm_f32x4_sqrt(__builtin_bit_cast(v128_t, x)));
}
v128_t narrow(Words a, Words b) {
  return wasm_i16x8_narrow_i32x4(__builtin_bit_cast(v128_t, a), __builtin_bit_cast(v128_t, b));
}
uint32_t signs_of(Words a, Words b, Words c, Words d) {
  return wasm_i8x16_bitmask(wasm_i8x16_narrow_i16x8(narrow(a, b), narrow(c, d)));
}
#else
Floats square_root(Floats x) { return vsqrtq_f32(x); }
uint32_t signs_of(Words a, Words b, Words c, Words d) {
  const Words bits{1, 2, 4, 8};
  return vaddvq_u32((a & bits) | (b & bits << 4) | (c & bits << 8) | (d & bits << 12));
}
#endif
Words gather_lanes(auto rows) {
  return Words{word_at(rows[0]), word_at(rows[1]), word_at(rows[2]), word_at(rows[3])};
}
#include "runtime/tick/lane_kernels.inc"
}  // namespace four
#undef BHV_VECTORS_IN_ROUND
#endif
#undef BHV_TARGET

#ifdef BHV_HAS_X86_LANES
#define BHV_TARGET [[gnu::target("avx2")]]
#define BHV_VECTORS_IN_ROUND 8
namespace eight {
using Floats [[gnu::vector_size(32)]] = float;
using Ints [[gnu::vector_size(32)]] = int32_t;
using Words [[gnu::vector_size(32)]] = uint32_t;
BHV_TARGET Floats square_root(Floats x) { return _mm256_sqrt_ps(x); }
BHV_TARGET Floats to_floats(Ints i) { return __builtin_convertvector(i, Floats); }
BHV_TARGET Words mask_of(Ints holds) { return __builtin_bit_cast(Words, holds); }
BHV_TARGET __m256i narrow(Words a, Words b) {
  return _mm256_packs_epi32(__builtin_bit_cast(__m256i, a), __builtin_bit_cast(__m256i, b));
}
// Packing works within each half of a vector, so the halves must be interleaved afterwards.
BHV_TARGET uint32_t signs_of(Words a, Words b, Words c, Words d) {
  const __m256i bytes = _mm256_packs_epi16(narrow(a, b), narrow(c, d));
  return uint32_t(
      _mm256_movemask_epi8(_mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))));
}
template <class Rows>
BHV_TARGET Words gather_lanes(Rows rows) {
  return Words{word_at(rows[0]), word_at(rows[1]), word_at(rows[2]), word_at(rows[3]),
               word_at(rows[4]), word_at(rows[5]), word_at(rows[6]), word_at(rows[7])};
}

// The mask keeps it from reading the bytes behind the three values, which the game has not given us.
BHV_TARGET __m256 load_three_twice(const uint8_t* low, const uint8_t* high) {
  const __m128i mask = _mm_setr_epi32(-1, -1, -1, 0);
  return _mm256_set_m128(_mm_maskload_ps(reinterpret_cast<const float*>(high), mask),
                         _mm_maskload_ps(reinterpret_cast<const float*>(low), mask));
}

template <class Rows>
BHV_TARGET void gather_three(Rows rows, uint8_t* out) {
  const __m256 first = load_three_twice(rows[0], rows[4]);
  const __m256 second = load_three_twice(rows[1], rows[5]);
  const __m256 third = load_three_twice(rows[2], rows[6]);
  const __m256 fourth = load_three_twice(rows[3], rows[7]);
  const __m256 early = _mm256_unpacklo_ps(first, second);
  const __m256 late = _mm256_unpacklo_ps(third, fourth);
  auto* columns = reinterpret_cast<float*>(out);
  _mm256_storeu_ps(columns, _mm256_shuffle_ps(early, late, 0x44));
  _mm256_storeu_ps(columns + kLanes, _mm256_shuffle_ps(early, late, 0xEE));
  _mm256_storeu_ps(columns + size_t{2} * kLanes, _mm256_shuffle_ps(_mm256_unpackhi_ps(first, second),
                                                                   _mm256_unpackhi_ps(third, fourth), 0x44));
}
#define BHV_GATHERS_THREE
#include "runtime/tick/lane_kernels.inc"
#undef BHV_GATHERS_THREE
}  // namespace eight
#undef BHV_VECTORS_IN_ROUND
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
#elif defined(BHV_HAS_FOUR_LANES)
  return LaneWidth::Four;
#else
  return LaneWidth::One;
#endif
}

const LaneKernels& lane_kernels([[maybe_unused]] LaneWidth width) {
#ifdef BHV_HAS_X86_LANES
  static constexpr LaneKernels kEight{eight::run, eight::kTests, true};
  if (width == LaneWidth::Eight) return kEight;
#endif
#ifdef BHV_HAS_ONE_LANE
  static constexpr LaneKernels kOne{one::run, one::kTests, false};
  if (width == LaneWidth::One) return kOne;
#endif
#ifdef BHV_HAS_FOUR_LANES
  static constexpr LaneKernels kFour{four::run, four::kTests, false};
  return kFour;
#else
  return kOne;
#endif
}

}  // namespace bhv::runtime
