// Why running code can stop. Files hold these numbers.
#pragma once

#include <cstdint>

namespace bhv::vm {

enum class Fault : uint32_t {
  None,
  DivideByZero,
  OutOfRange,
  NoBoard,
  NoPlace,
  Budget,
  TooMany,
  OutOfMemory,
  Game,
  Full
};
inline constexpr Fault kLastFault = Fault::Full;

// The result of a Try whose callee has faulted is this plus the fault.
inline constexpr uint32_t kCaughtFault = 256;

}  // namespace bhv::vm
