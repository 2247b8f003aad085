// Code that looks at a waiting activity from outside: to cancel it, suspend it, or ask whether it shields.
// Each expects the node to be live, which for a Branch means that its tag is not 0.
#pragma once

#include "compiler/middle/lower/code.h"

namespace bhv::lower {

// For a state or a behavior this includes its `exit`.
void cancel(Code& code, const Node& node);

// Suspends what a state is running, for the handler at this index of its branches.
void suspend_for_handler(Code& code, const Node& state, size_t handler);

Reg is_shielded(Code& code, const Node& node);

// What a Cooldown does when its body ends or is cancelled.
void start_cooldown(Code& code, const Node& node);

// Goes on here if the branch's activity has started and not ended.
void require_running(Code& code, const Node& branch, Label otherwise);

}  // namespace bhv::lower
