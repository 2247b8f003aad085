// The runtime's side of vm/bytecode/services.h.
#pragma once

#include "vm/abi/context.h"

namespace bhv::runtime {

const vm::Helpers& helpers();

}  // namespace bhv::runtime
