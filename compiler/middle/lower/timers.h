// Writes the code for the timers that are more than a deadline: those of `every` blocks, of `time_in_state`
// and of cooldowns.
#pragma once

#include "compiler/middle/lower/code.h"

namespace bhv::lower {

// `owner` is a State or a kind's root.
void start_every_timers(Code& code, const Node& owner, const std::vector<sema::Every>& blocks);
// The code continues here if a block with a period is due, and then its timer has been set for the next time.
void require_due(Code& code, const sema::Every& every, uint32_t due_time, Label otherwise);

// A state's clock is a timer of this length, so it is paused and saved like any other.
inline constexpr int64_t kStateClockLength = int64_t{1} << 62;
void start_state_clock(Code& code);
Reg time_in_state(Code& code);

// The code continues here, with the cooldown held, unless it is active.
void hold_cooldown(Code& code, const Node& node, Label if_active);
// What a Cooldown does when its body ends or is cancelled.
void start_cooldown(Code& code, const Node& node);
Reg remaining_time(Code& code, const sema::NamedCooldown& cooldown);
void clear_cooldown(Code& code, const sema::NamedCooldown& cooldown);

}  // namespace bhv::lower
