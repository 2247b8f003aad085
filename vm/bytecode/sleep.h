// What the compiler and the runtime agree on about sleep.
#pragma once

#include <cstdint>

namespace bhv::vm {

// The size limit of a sleep check (see compiler/middle/ir/sleep.cpp), in instructions, with all that it
// calls, before it is specialized. A sleep check has no loop, so a turn that an agent sleeps through would
// not spend more budget than this. In a world with a smaller budget such a turn might fault, so there no
// agent sleeps.
inline constexpr uint32_t kLargestLookAhead = 10'000;

}  // namespace bhv::vm
