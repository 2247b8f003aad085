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

  // Must come before a scan if a callback has run since the last one. It may have bound an input, or named
  // more rows.
  void follow_game() {
    if (planned_version_ != bindings_->inputs_version()) write_plan();
    knows_changes_ = environment_.changed_rows.are_known(planned_version_);
  }

  // `lanes` are quiet agents of the word. Gives those that it has woken. Trimming pays if they are few.
  uint64_t scan(uint32_t word, uint64_t lanes, bool trims_lanes) {
    BHV_ASSERT(lanes != 0 && (lanes & ~sleepers_->quiet(word)) == 0);
    const Expectations::Rows& rows = sleepers_->expectations.rows(word);
    const bool is_simple =
        !tests_.empty() && !knows_changes_ && rows.order == Expectations::Order::Consecutive;
    const uint64_t woken =
        is_simple ? run_tests(word, rows.first) & lanes : run_steps(word, lanes, trims_lanes);
    sleepers_->wake_lanes(word, woken);
    return woken;
  }
  // Follows the game, and scans all quiet agents of these words.
  void scan_words(uint32_t first, uint32_t end);

  // In rough nanoseconds, since the last call.
  uint64_t take_cost() { return std::exchange(cost_, 0); }

 private:
  static constexpr uint64_t kCostOfTest = 3;

  void write_plan();
  uint64_t run_steps(uint32_t word, uint64_t lanes, bool trims_lanes);
  uint64_t run_tests(uint32_t word, uint32_t first_row) {
    const size_t offsets[] = {0, word * capture_bytes_, first_row * sizeof(uint32_t)};
    const Expectations::Condition* expected = sleepers_->expectations.conditions(word);
    uint64_t changed = 0;
    for (const ScanStep& step : tests_)
      changed |= expected++->broken_by(
          step.test(step.a + offsets[uint8_t(step.base_of_a)], step.b + offsets[uint8_t(step.base_of_b)]));
    cost_ += tests_.size() * kCostOfTest;
    return changed;
  }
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
  std::span<const ScanStep> tests_;  // one for each condition, if consecutive rows need no other steps
  uint64_t planned_version_ = 0;     // of the inputs
  bool knows_changes_ = false;
  uint64_t cost_ = 0;
};

}  // namespace bhv::runtime
