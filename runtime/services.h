// The runtime's side of vm/services.h.
#pragma once

#include "vm/context.h"

namespace bhv::runtime {

const vm::Helpers& helpers();

}  // namespace bhv::runtime
