// The part of the verifier that checks the types. It also lays them out, which everything after it relies on.
#pragma once

#include "vm/bytecode/error.h"
#include "vm/bytecode/module.h"
#include "vm/support/memory.h"

namespace bhv::vm {

// Fills in the layout of each type.
bool verify_types(Module& module, Arena& arena, LoadError& error);

// For a verified module. Fills in what its declarations need in order to pass indirect values and pointers.
void plan_exchange(Module& module);

}  // namespace bhv::vm
