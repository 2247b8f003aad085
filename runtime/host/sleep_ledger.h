// What sleeping on conditions has cost and saved. It is not always worth it: an agent may wake in almost
// every tick, or so many others may be awake that an ordered tick must scan again and again.
#pragma once

#include <cstdint>

namespace bhv::runtime {

struct SleepLedger {
  uint64_t turns_skipped = 0;
  uint64_t fallen_asleep = 0;
  uint64_t terms = 0;  // each for up to 64 agents
  uint64_t values_gathered = 0;
  uint64_t batches = 0;

  void operator+=(const SleepLedger& other) {
    turns_skipped += other.turns_skipped;
    fallen_asleep += other.fallen_asleep;
    terms += other.terms;
    values_gathered += other.values_gathered;
    batches += other.batches;
  }
};

}  // namespace bhv::runtime
