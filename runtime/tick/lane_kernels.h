// The loops that compute a term for many agents, with the processor's vector instructions.
#pragma once

#include "vm/bytecode/conditions.h"

namespace bhv::runtime {

// `first` and `end` are multiples of this.
inline constexpr uint32_t kLaneStep = 8;

// An operand is 64 lanes of 4 bytes, at any address. Only the lanes from `first` to `end` are touched.
struct LaneKernels {
  void (*compute)(vm::TermOp op, const uint8_t* a, const uint8_t* b, uint8_t* result, uint32_t first,
                  uint32_t end);
  // For a comparison. Gives a bit for each lane.
  uint64_t (*compare)(vm::TermOp op, const uint8_t* a, const uint8_t* b, uint32_t first, uint32_t end);
};

// All give the same results.
enum class LaneWidth : uint8_t { One, Four, Eight };

// The widest that this build and this processor have. Asking the processor may take many microseconds.
LaneWidth widest_lanes();
// For a width up to the widest.
const LaneKernels& lane_kernels(LaneWidth width);

}  // namespace bhv::runtime
