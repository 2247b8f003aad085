// Checks a kind's wait table, so that WaitTable::point_of stays inside the agent and the table, and soon
// ends.
//
// It does not prove that the table matches the scopes. A wrong table only makes grouping less useful.
#pragma once

#include "vm/bytecode/error.h"
#include "vm/bytecode/module.h"

namespace bhv::vm {

// The kind's layout and its turn must have been checked.
bool verify_wait_table(const Module& module, const Kind& kind, LoadError& error);

}  // namespace bhv::vm
