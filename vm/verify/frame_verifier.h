// Checks a frame's scopes, so that a walk over them stays inside the agent and soon ends.
#pragma once

#include <span>

#include "vm/bytecode/error.h"
#include "vm/bytecode/module.h"

namespace bhv::vm {

// The resources that a scope needs, including all scopes inside it.
struct FrameNeeds {
  uint64_t bytes = 0;
  uint64_t action_slots = 0;
  uint64_t walk = 0;
  uint32_t depth = 0;
};

// Fills in needs[frame]. The types, the fields and the frames before it must have been checked.
void verify_frame(const Module& module, uint32_t frame, std::span<FrameNeeds> needs, LoadError& error);

}  // namespace bhv::vm
