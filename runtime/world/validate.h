// Checks the invariants of a whole world, in time that grows with its size. A build with assertions does so
// after every tick, load, restore and reload. The differential test does so in any build.
#pragma once

#include "runtime/world/world.h"

namespace bhv::runtime {

// Returns the first invariant that does not hold, or null. The world must be idle, and is not changed.
const char* validate(World& world);

// Aborts if `validate` finds something. It does nothing in a build without assertions.
void assert_valid(World& world);

}  // namespace bhv::runtime
