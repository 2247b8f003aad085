// The part of the verifier that checks the types. It also lays them out, which everything after it relies on.
#pragma once

#include "vm/bytecode/error.h"
#include "vm/bytecode/module.h"
#include "vm/support/memory.h"

namespace bhv::vm {

// Fills in each type's `scalars`, `extent` and `depth`.
bool verify_types(Module& module, Arena& arena, LoadError& error);

}  // namespace bhv::vm
