// Code that looks at a waiting activity from outside: to cancel it, suspend it, or ask whether it shields.
// Each expects the node to be live, which for a Branch means that its tag is not 0.
#pragma once

#include "compiler/middle/lower/code.h"

namespace bhv::lower {

// For a state or a behavior this includes its `exit`.
void cancel(Code& code, const Node& node);

// Leaves the branch as one that has not started.
void cancel_if_running(Code& code, const Node& branch);

// Cancels whatever runs in the node's action slots. The node need not be live.
void cancel_actions(Code& code, const Node& node);

// Cancels the parts of its `priority` below this branch, if any is running.
void cancel_lower_parts(Code& code, const Node& branch);
// The same for each `priority` around an action that is about to start.
void preempt_for(Code& code, const Node& action);

// These two do something only where tags are exact. From `note_begin` on a cancel would clean the node up,
// and from `note_end` on it would not.
void note_begin(Code& code, const Node& node);
void note_end(Code& code, const Node& node);

// Suspends what a state or a behavior is running, for the handler at this index of its branches.
void suspend_for_handler(Code& code, const Node& owner, size_t handler);

Reg is_shielded(Code& code, const Node& node);

// Goes on here if the branch's activity has started and not ended.
void require_running(Code& code, const Node& branch, Label otherwise);

}  // namespace bhv::lower
