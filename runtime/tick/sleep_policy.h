// Decides for one kind whether its agents sleep on conditions. Sleep changes no result, so this is free to
// guess.
#pragma once

#include "runtime/host/sleep_ledger.h"

namespace bhv::runtime {

class SleepPolicy {
 public:
  bool allows_quiet() const { return ticks_off_ == 0; }

  void end_tick(const SleepLedger& ledger, bool is_native) {
    if (ticks_off_ > 0) {
      --ticks_off_;
      return;
    }
    total_ += ledger;
    if (++ticks_on_ < kTrialTicks) return;
    // Rough nanoseconds.
    const uint64_t turn = is_native ? 10 : 20;
    const uint64_t cost = total_.fallen_asleep * (turn + 20) + total_.terms * 3 + total_.values_gathered / 3 +
                          total_.batches * 15;
    if (cost > total_.turns_skipped * turn + kTrifle) ticks_off_ = kPauseTicks;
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
