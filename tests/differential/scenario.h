// All that one seed decides before the game begins.
#pragma once

#include "tests/differential/grammar.h"

namespace bhv::differential {

struct Scenario {
  Scenario(uint64_t number, Grammar& grammar);

  uint64_t seed;
  std::string source;
  uint32_t agents = 0;  // at the start
  uint32_t ticks = 0;
  int64_t usual_tick = 0;    // microseconds
  int64_t budget = 0;        // as in bhv_world_options
  uint32_t most_events = 0;  // between two ticks
  uint32_t meddling = 0;     // percent of the callbacks
  uint32_t pending = 0;      // percent of the actions' answers
  bool has_faults = false;
};

}  // namespace bhv::differential
