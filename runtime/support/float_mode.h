// While it lives, floats round to nearest and keep their subnormals, whatever the game had set. Job
// threads often flush to zero, which would change results.
#pragma once

#include <cstdint>

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>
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
#if defined(__SSE2__) || defined(_M_X64)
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
