// An error code with its message, held without allocating.
#pragma once

#include <cstdint>

#include "vm/support/compiler_hints.h"

namespace bhv::vm {

enum class LoadProblem : uint8_t { None, OutOfMemory, NotBytecode, Newer, Corrupt, TooLarge };

inline constexpr uint32_t kMessageSize = 256;

struct LoadError {
  LoadProblem problem = LoadProblem::None;
  uint32_t function = UINT32_MAX;  // the one that the verifier refused, if any
  char message[kMessageSize] = {};

  // Keeps the first problem, as later ones only follow from it. Returns false, for `return fail(...)`.
  BHV_PRINTF_FORMAT(3, 4) bool fail(LoadProblem what, const char* format, ...);
  bool out_of_memory() { return fail(LoadProblem::OutOfMemory, "out of memory"); }
  bool ok() const { return problem == LoadProblem::None; }
};

}  // namespace bhv::vm
