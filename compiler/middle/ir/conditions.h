// Deals with the reads of inputs and of the clock in a sleep check.
#pragma once

#include "compiler/middle/ir/condition_tables.h"

namespace bhv::ir {

struct SleepCheckParts {
  uint32_t source;  // the function that it checks
  const ConditionTables::Kinds& kinds;
  uint32_t alarm;    // the register that it returns last, unless it gives up
  uint32_t give_up;  // a block
};

// Makes each branch on inputs report its condition, and each branch on the clock set the alarm to the time
// at which it could go the other way. Where it cannot, it makes the check give up. The check has no loop.
void add_conditions(Function& check, const SleepCheckParts& parts, ConditionTables& tables);

}  // namespace bhv::ir
