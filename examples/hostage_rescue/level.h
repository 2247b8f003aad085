// The walls, and what they do to sight, shots and movement. The named places are in map.bhv.
#pragma once

#include <span>

#include "examples/shared/vec2.h"

namespace hostage_rescue {

using games::Vec2;

inline constexpr float kBodyRadius = 0.4F;

struct Box {
  Vec2 corner;
  Vec2 size;

  bool contains(Vec2 point, float margin = 0) const {
    return point.x > corner.x - margin && point.x < corner.x + size.x + margin &&
           point.y > corner.y - margin && point.y < corner.y + size.y + margin;
  }
};

inline constexpr Box kRescueZone{{1, 13}, {6, 8}};

std::span<const Box> walls();

// The share of the way, from 0 to 1, that comes no closer to a wall than `margin`.
float open_share(Vec2 from, Vec2 to, float margin = 0);

inline bool is_open_line(Vec2 from, Vec2 to, float margin = 0) { return open_share(from, to, margin) >= 1; }

// Whether a body has room to stand there.
bool has_room(Vec2 point);

// Where a body ends up that tries to move by `step`, sliding along walls.
Vec2 slide(Vec2 from, Vec2 step);

}  // namespace hostage_rescue
