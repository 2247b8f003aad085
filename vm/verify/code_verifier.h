// The part of the verifier that checks one function.
#pragma once

#include "vm/verify/program.h"

namespace bhv::vm {

// The module's tables and all earlier functions must have passed. Fills in `needs[index]`.
bool verify_function(const Module& module, uint32_t index, const Allocator& allocator, std::span<Needs> needs,
                     LoadError& error);

}  // namespace bhv::vm
