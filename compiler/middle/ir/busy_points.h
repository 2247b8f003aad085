// A *busy point* is a wait point at which a sleep check can only give up, such as the end of a loop whose
// next round starts an action. Many turns end at one, so it pays to know them without running the check.
#pragma once

#include <set>

#include "compiler/middle/ir/passes.h"

namespace bhv::ir {

// Whether the block ends a sleep check without giving up. It then returns `alarm` as its last result.
bool succeeds(const Function& check, const Block& block, uint32_t alarm);

struct BusyPoints {
  uint32_t tag = 0;  // its slot
  std::set<uint32_t> values;

  // Whether the block leaves the agent at one of them.
  bool is_reached_by(const Block& block) const;
};

// Makes a check that begins with a switch on a tag give up at once at that tag's busy points.
BusyPoints cut_busy_points(Function& check, uint32_t alarm);

}  // namespace bhv::ir
