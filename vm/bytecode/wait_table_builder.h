// Derives the wait tables from the scopes and the code. The compiler uses this for the files that it writes,
// and the reader for files of version 1, which have no such tables.
#pragma once

#include "vm/bytecode/module.h"
#include "vm/support/memory.h"

namespace bhv::vm {

// Sets Kind::waits of every kind, with tables in `arena`. Gives false if memory ran out.
//
// The module need not be verified. Time and memory are linear in its size whatever it holds, and if the rest
// of it passes the verifier, so do the tables.
bool build_wait_tables(Module& module, Arena& arena);

}  // namespace bhv::vm
