// The callbacks of an action that the game takes as events. They turn each start and cancel into an effect.
#pragma once

#include "runtime/host/action_events.h"
#include "vm/abi/context.h"

namespace bhv::runtime {

vm::Binding binding_for(EventQueue& queue, uint32_t flags);

}  // namespace bhv::runtime
