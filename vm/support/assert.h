// Assertions for the VM and the runtime. They state what our own code guarantees. Bytecode, saves and the
// game's arguments are not trusted, so those are checked with errors, and never with an assertion.
//
// They are on in debug builds, and wherever BHV_ASSERTIONS is defined, as in the sanitized runtimes that the
// fuzzers and the runtime's tests use. A release build contains none of them.
#pragma once

#if !defined(NDEBUG) && !defined(BHV_ASSERTIONS)
#define BHV_ASSERTIONS
#endif

#ifdef BHV_ASSERTIONS

#include <cstdio>
#include <cstdlib>

namespace bhv::vm {

inline constexpr bool kHasAssertions = true;

// Not the C library's `assert`, which NDEBUG would turn off in an optimized build with assertions.
[[noreturn]] inline void assertion_failed(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: bhv assertion failed: %s\n", file, line, condition);
  std::abort();
}

}  // namespace bhv::vm

#define BHV_ASSERT(...) \
  ((__VA_ARGS__) ? static_cast<void>(0) : ::bhv::vm::assertion_failed(#__VA_ARGS__, __FILE__, __LINE__))

#else

namespace bhv::vm {
inline constexpr bool kHasAssertions = false;
}  // namespace bhv::vm

// The condition is still compiled, so it cannot go stale, but it is never evaluated.
#define BHV_ASSERT(...) static_cast<void>(false && (__VA_ARGS__))

#endif
