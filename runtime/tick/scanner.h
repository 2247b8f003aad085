// Wakes the quiet agents whose conditions have changed. It evaluates the kind's terms for up to 64 agents at
// a time, from the game's inputs, and does not touch the agents themselves. Each thread has one scanner.
#pragma once

#include "runtime/host/environment.h"
#include "runtime/tick/lane_kernels.h"
#include "runtime/tick/scan_plan.h"

namespace bhv::runtime {

class Scanner {
 public:
  explicit Scanner(const Environment& environment) : environment_(environment) {}

  // Must come before each tick of the kind. Returns false if it cannot scan them.
  bool prepare(uint32_t kind, const LaneKernels& kernels);

  // `lanes` are quiet agents of the word. Gives those that it has woken.
  uint64_t scan(uint32_t word, uint64_t lanes);
  // The same for all quiet agents of these words. No callback may run meanwhile.
  void scan_words(uint32_t first, uint32_t end);

  // In rough nanoseconds, since the last call.
  uint64_t take_cost() { return std::exchange(cost_, 0); }

 private:
  void write_plan();
  void follow_game();
  uint64_t scan_word(uint32_t word, uint64_t lanes, bool trims_lanes);
  uint32_t scan_run(uint32_t first, uint32_t end);
  std::span<const ScanStep> steps_for_chunks(uint32_t word, const ScanWord& scanned);
  void find_rows(uint32_t word);
  uint64_t concerned_conditions(const Expectations::Condition* expected, uint64_t lanes) const;

  const Environment& environment_;
  const LaneKernels* kernels_ = nullptr;
  const Bindings* bindings_ = nullptr;
  Sleepers* sleepers_ = nullptr;
  uint32_t kind_ = 0;
  uint32_t condition_count_ = 0;
  size_t capture_bytes_ = 0;  // of a word
  ScanPlan plan_;
  uint64_t planned_version_ = 0;  // of the inputs
  bool knows_changes_ = false;
  uint64_t cost_ = 0;
};

}  // namespace bhv::runtime
