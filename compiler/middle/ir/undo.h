// Lets a sleep check write to its agent, as a `priority` does when it tries a part that fails at once. The
// check then puts back what it has changed, and gives up unless it had already done so by itself.
#pragma once

#include <set>

#include "compiler/middle/ir/ir.h"

namespace bhv::ir {

bool writes_named_slot(vm::Op op);

// Each with the instruction that loads it.
using WrittenSlots = std::set<std::pair<uint32_t, vm::Op>>;
WrittenSlots written_slots(const Function& check);

// The check's last result is its alarm, which is 0 if it gives up.
void add_undo(Function& check);

}  // namespace bhv::ir
