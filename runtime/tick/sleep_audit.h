// A debug mode, in which each sleeping agent takes its turn all the same, and must not be changed by it.
#pragma once

#include "runtime/tick/turn_runner.h"

namespace bhv::runtime {

class SleepAudit {
 public:
  // In place of an ordered tick of the kind.
  void take_turns(Executor& main, TurnRunner& runner, uint32_t kind);

  uint64_t turns = 0;
  uint64_t sleeping_turns = 0;
  uint64_t quiet_turns = 0;  // those of the sleeping turns that depend on inputs
  uint64_t wrong_turns = 0;
};

}  // namespace bhv::runtime
