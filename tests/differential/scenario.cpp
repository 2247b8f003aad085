#include "tests/differential/scenario.h"

namespace bhv::differential {

Scenario::Scenario(uint64_t number, Grammar& grammar) : seed(number) {
  Dice dice(seed);
  // Only a crowd is spread over threads, and only from 64 agents on is a kind grouped.
  const bool is_crowd = seed % 100 == 50;
  const bool is_small = !is_crowd && dice.percent(88);
  agents = is_crowd ? 5'500 : is_small ? 2 + dice.below(9) : dice.pick({90, 90, 90, 350});
  ticks = is_crowd ? 6 : is_small ? 60 : 16;
  usual_tick = dice.pick({16'667, 50'000, 50'000, 100'000});
  budget = dice.percent(15) ? 1 + dice.below(dice.pick({6, 40})) : 0;
  most_events = dice.pick({1, 2, 5}) * (1 + agents / 30);
  meddling = dice.pick({0, 5, 30});
  pending = dice.pick({5, 30, 90});
  has_faults = dice.percent(35);

  Flags flags{"sends"};
  if (has_faults) flags.insert("faults");
  if (dice.percent(50)) flags.insert("restless");
  // Many agents who all join a group and send to it would take too long.
  if (dice.percent(45) && is_small) flags.insert("shares");
  if (dice.percent(45) && !is_crowd) flags.insert("meddles");
  source = grammar.write_program(dice.next(), flags);
}

}  // namespace bhv::differential
