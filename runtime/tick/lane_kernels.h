// The loops that compute a term for many agents, with the processor's vector instructions.
#pragma once

#include "vm/bytecode/conditions.h"

namespace bhv::runtime {

inline constexpr uint32_t kKernelLanes = 64;

// An operand is 64 lanes of 4 bytes, at any address.
struct LaneKernels {
  void (*compute)(vm::TermOp op, const uint8_t* a, const uint8_t* b, uint8_t* result);
  // For a comparison. Gives a bit for each lane.
  uint64_t (*compare)(vm::TermOp op, const uint8_t* a, const uint8_t* b);
};

// All give the same results.
enum class LaneWidth : uint8_t { One, Four, Eight };

// The widest that this build and this processor have. Asking the processor may take many microseconds.
LaneWidth widest_lanes();
// For a width up to the widest.
const LaneKernels& lane_kernels(LaneWidth width);

}  // namespace bhv::runtime
