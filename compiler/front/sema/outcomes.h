// What an activity hands back, as its parts decide it. See Activity::outcome.
#pragma once

#include "compiler/front/model/program.h"

namespace bhv::sema {

// Its parts must have theirs. If one has failed to check, the types are `error`.
Outcome outcome_of(const Activity& activity, const Type* error);

// Judges by the form of the activity alone, so any call may succeed.
bool may_succeed(const Activity& activity);

}  // namespace bhv::sema
