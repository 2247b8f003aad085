// Proves that running a module cannot leave its memory, read a register that was never written, or go on
// without spending its budget. It proves nothing about values, so any bits in a register or a slot must
// be safe wherever they are used.
#pragma once

#include "vm/verify/program.h"

namespace bhv::vm {

// Fills in `needs`, one for each function.
bool verify(const Module& module, const Allocator& allocator, std::span<Needs> needs, LoadError& error);

// Whether the function takes and gives nothing, is called by no other, and stays within an agent of this
// kind.
bool is_entry_for(const Function& function, const Needs& needs, const Kind& kind);

}  // namespace bhv::vm
