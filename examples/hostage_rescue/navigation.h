// The navigation layer: behaviors say where to go, and this finds the way. It remembers nothing about a body,
// so it has no part in a save.
#pragma once

#include <optional>

#include "examples/hostage_rescue/level.h"

namespace hostage_rescue {

// The point to walk straight at in order to reach `goal`, or nothing if there is no way.
std::optional<Vec2> steer(Vec2 from, Vec2 goal);

// The place within a short run that is nearest by path and out of sight of `threat`, or else `from`.
Vec2 find_cover(Vec2 from, Vec2 threat);

}  // namespace hostage_rescue
