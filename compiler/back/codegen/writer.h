// Encodes a module as a .bhc file.
#pragma once

#include <vector>

#include "vm/bytecode/module.h"

namespace bhv::codegen {

std::vector<uint8_t> write_module(vm::Module module);

// Sets the size and checksum in the header of a file whose content has changed.
void seal(std::vector<uint8_t>& file);

}  // namespace bhv::codegen
