// The runtime's side of vm/bytecode/services.h.
#pragma once

#include "vm/abi/context.h"

namespace bhv::runtime {

// The table through which both backends reach the runtime.
const vm::Helpers& helpers();

// For the opcode Sleep.
void fall_asleep(vm::Context& context, int64_t until);

namespace services {

// The services of tests have no such function. They go to the TestHost.
#define BHV_DECLARATION(name, ...) bool serve_##name(vm::Context& context, uint32_t count);
BHV_SERVICES(BHV_DECLARATION)
#undef BHV_DECLARATION

}  // namespace services
}  // namespace bhv::runtime
