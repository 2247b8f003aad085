#include "examples/hostage_rescue/level.h"

#include <algorithm>

namespace hostage_rescue {
namespace {

// On whole metres, so that the navigation grid fits between them.
constexpr Box kWalls[] = {
    // The border.
    {{0, 0}, {56, 1}},
    {{0, 33}, {56, 1}},
    {{0, 1}, {1, 32}},
    {{55, 1}, {1, 32}},
    // The street: a fence before the van, and two houses that part the three ways in.
    {{7, 13}, {1, 8}},
    {{11, 6}, {9, 8}},
    {{11, 20}, {9, 8}},
    {{14, 1}, {2, 2}},
    {{14, 31}, {2, 2}},
    // The square.
    {{26, 15}, {3, 4}},
    {{24, 11}, {8, 1}},
    {{24, 22}, {8, 1}},
    {{23, 6}, {2, 2}},
    {{29, 5}, {2, 3}},
    {{23, 26}, {2, 2}},
    {{29, 26}, {2, 3}},
    // The compound, with a door to the west, the north and the south.
    {{35, 5}, {1, 10}},
    {{35, 19}, {1, 10}},
    {{36, 5}, {6, 1}},
    {{45, 5}, {10, 1}},
    {{36, 28}, {6, 1}},
    {{45, 28}, {10, 1}},
    {{36, 12}, {6, 1}},
    {{36, 21}, {6, 1}},
    {{41, 16}, {2, 2}},
    // The cell.
    {{47, 12}, {1, 10}},
    {{48, 12}, {2, 1}},
    {{53, 12}, {2, 1}},
    {{48, 21}, {2, 1}},
    {{53, 21}, {2, 1}},
};

// The part of a line that lies inside a box, narrowed one axis at a time.
struct Overlap {
  float enter = 0;
  float leave = 1;

  bool narrow(float from, float to, float low, float high) {
    if (std::max(from, to) <= low || std::min(from, to) >= high) return false;
    if (from == to) return true;
    const float at_low = (low - from) / (to - from);
    const float at_high = (high - from) / (to - from);
    enter = std::max(enter, std::min(at_low, at_high));
    leave = std::min(leave, std::max(at_low, at_high));
    return enter < leave;
  }
};

}  // namespace

std::span<const Box> walls() { return kWalls; }

float open_share(Vec2 from, Vec2 to, float margin) {
  float share = 1;
  for (const Box& wall : kWalls) {
    const Vec2 low = wall.corner - Vec2{margin, margin};
    const Vec2 high = wall.corner + wall.size + Vec2{margin, margin};
    Overlap overlap;
    if (overlap.narrow(from.x, to.x, low.x, high.x) && overlap.narrow(from.y, to.y, low.y, high.y))
      share = std::min(share, overlap.enter);
  }
  return share;
}

bool has_room(Vec2 point) {
  return std::ranges::none_of(kWalls, [&](const Box& wall) { return wall.contains(point, kBodyRadius); });
}

Vec2 slide(Vec2 from, Vec2 step) {
  for (const Vec2 tried : {step, Vec2{step.x, 0}, Vec2{0, step.y}}) {
    if (has_room(from + tried)) return from + tried;
  }
  return from;
}

}  // namespace hostage_rescue
