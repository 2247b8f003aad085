// The turns of a run of agents that wait at one polled action, in a loop without any dispatch. Most turns of
// such agents only check a few inputs, call the action, and hear that it is still running.
#pragma once

#include "vm/abi/context.h"
#include "vm/interpreter/steps.h"

namespace bhv::vm {

struct PollResult {
  uint8_t* const* remaining;
  // BHV_RUNNING if the next agent needs a turn from its start. Otherwise Context::agent has got this answer,
  // and its turn must go on behind the action.
  bhv_answer answer;
};

// `step` is an IfInputsThenAct whose turn ends if the action runs on. It is all that an agent does whose tag
// at `tag_offset` has the value `tag`.
PollResult poll(Context& context, const Step& step, uint32_t tag_offset, uint32_t tag,
                uint8_t* const* agents);

}  // namespace bhv::vm
