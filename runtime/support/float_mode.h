// While a StandardFloatMode exists, floats round to nearest and keep their subnormals, whatever mode the game
// had set. Job threads often flush subnormals to zero, which would change results.
#pragma once

#include <cstdint>

#include "vm/support/strict_float.h"

// For ARM64EC, MSVC also defines _M_X64, and emulates the x86 control register.
#if defined(__SSE2__) || defined(_M_X64) || (defined(_M_IX86_FP) && _M_IX86_FP >= 2)
#define BHV_HAS_MXCSR
#include <xmmintrin.h>
#elif defined(_M_ARM64) && !defined(__aarch64__)
#include <intrin.h>
#endif

namespace bhv::runtime {

class StandardFloatMode {
 public:
  StandardFloatMode() : saved_(get()) {
    if (differs()) set(kStandard);
  }
  ~StandardFloatMode() {
    if (differs()) set(saved_);
  }
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;

 private:
#ifdef BHV_HAS_MXCSR
  static constexpr uint64_t kStandard = 0x1F80;
  static constexpr uint64_t kStickyFlags = 0x3F;
  static uint64_t get() { return _mm_getcsr(); }
  static void set(uint64_t mode) { _mm_setcsr(unsigned(mode)); }
#elif defined(__aarch64__)
  static constexpr uint64_t kStandard = 0;
  static constexpr uint64_t kStickyFlags = 0;
  static uint64_t get() {
    uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void set(uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#elif defined(_M_ARM64)
  // MSVC has no inline assembly for this processor.
  static constexpr int kFpcr = 0x5A20;  // ARM64_FPCR, whose name would need <windows.h>
  static constexpr uint64_t kStandard = 0;
  static constexpr uint64_t kStickyFlags = 0;
  static uint64_t get() { return uint64_t(_ReadStatusReg(kFpcr)); }
  static void set(uint64_t mode) { _WriteStatusReg(kFpcr, int64_t(mode)); }
#else
  // WebAssembly has only the standard mode.
  static constexpr uint64_t kStandard = 0;
  static constexpr uint64_t kStickyFlags = 0;
  static uint64_t get() { return 0; }
  static void set(uint64_t) {}
#endif

  bool differs() const { return (saved_ & ~kStickyFlags) != kStandard; }

  uint64_t saved_;
};

}  // namespace bhv::runtime
