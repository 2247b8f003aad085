// Runs the steps of a scan with the processor's vector instructions.
#pragma once

#include "runtime/tick/scan_steps.h"

namespace bhv::runtime {

struct LaneKernels {
  ScanResult (*run)(const ScanStep* first, const ScanStep* end, const ScanWord& word);
  const LaneTest* tests;  // in the order of BHV_TERM_COMPARISONS
  bool can_gather_three;
};

// All give the same results.
enum class LaneWidth : uint8_t { One, Four, Eight };

// The widest that this build and this processor have. Asking the processor may take many microseconds.
LaneWidth widest_lanes();
// For a width up to the widest. A build without assertions may give wider ones in place of One.
const LaneKernels& lane_kernels(LaneWidth width);

}  // namespace bhv::runtime
