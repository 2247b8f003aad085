// Decides for one kind whether its agents sleep on conditions. Sleep changes no result, so this is free to
// guess.
#pragma once

#include "runtime/host/sleep_ledger.h"
#include "runtime/state/sleepers.h"
#include "vm/abi/agent.h"

namespace bhv::runtime {

class SleepPolicy {
 public:
  bool allows_quiet() const { return ticks_off_ == 0; }

  // In rough nanoseconds. A larger agent has more to check, and takes longer to fetch.
  static uint64_t cost_of_turn(const vm::Kind& kind, bool is_native) {
    return std::clamp(vm::agent_size(kind) / 8, 10U, 80U) * uint64_t{is_native ? 1U : 2U};
  }

  void end_tick(const SleepLedger& ledger, const Sleepers& sleepers, uint64_t turn) {
    if (ticks_off_ > 0) {
      --ticks_off_;
      return;
    }
    total_ += ledger;
    if (++ticks_on_ < kTrialTicks) return;
    const uint64_t cost = total_.sleep_checks * (turn + 20) + total_.scanning + total_.batches * 10;
    // Those that fell asleep in this tick have not skipped a turn yet.
    const uint64_t quiet = sleepers.count_quiet();
    const uint64_t skipped = (quiet - std::min(quiet, ledger.sleep_checks)) * kTrialTicks;
    if (cost > skipped * turn + kTrifle) ticks_off_ = kPauseTicks;
    total_ = {};
    ticks_on_ = 0;
  }

 private:
  static constexpr uint32_t kTrialTicks = 16;
  static constexpr uint32_t kPauseTicks = 512;
  static constexpr uint64_t kTrifle = 4000;

  SleepLedger total_;
  uint32_t ticks_on_ = 0;
  uint32_t ticks_off_ = 0;
};

}  // namespace bhv::runtime
