// Maps a function's IR registers onto as few of the VM's as a linear scan finds.
#pragma once

#include "compiler/middle/ir/ir.h"

namespace bhv::codegen {

struct RegisterMap {
  std::vector<uint32_t> numbers;  // by IR register; the parameters keep theirs
  uint32_t count = 0;
};

RegisterMap allocate_registers(const ir::Function& function);

}  // namespace bhv::codegen
