// What the compiler and the runtime agree on about sleep.
#pragma once

#include <cstdint>

namespace bhv::vm {

// In instructions, with all that it calls. A look ahead has no loop, so no turn that an agent sleeps through
// would spend more budget than this. With a smaller budget such a turn might fault, and so nobody sleeps.
inline constexpr uint32_t kLargestLookAhead = 10'000;

}  // namespace bhv::vm
