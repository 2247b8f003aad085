// Decodes a .bhc file. It checks the encoding alone; the verifier checks what was encoded.
#pragma once

#include <span>

#include "vm/bytecode/error.h"
#include "vm/bytecode/module.h"
#include "vm/support/memory.h"

namespace bhv::vm {

bool read_module(std::span<const uint8_t> bytes, Arena& arena, Module& module, LoadError& error);

}  // namespace bhv::vm
