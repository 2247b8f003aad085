// What sleeping on conditions has cost. It is not always worth it: an agent may wake in almost
// every tick, or so many others may be awake that an ordered tick must scan again and again.
#pragma once

#include <cstdint>

namespace bhv::runtime {

struct SleepLedger {
  uint64_t sleep_checks = 0;
  uint64_t scanning = 0;  // in rough nanoseconds
  uint64_t batches = 0;

  void operator+=(const SleepLedger& other) {
    sleep_checks += other.sleep_checks;
    scanning += other.scanning;
    batches += other.batches;
  }
};

}  // namespace bhv::runtime
