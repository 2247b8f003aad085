// A grid of one-metre cells lies over the level. For each cell that has been a goal, the length of the path
// from every other cell is kept, and a body heads for the farthest cell down that slope that it can walk
// straight to.
#include "examples/hostage_rescue/navigation.h"

#include <algorithm>
#include <limits>
#include <queue>
#include <vector>

#include "examples/shared/scene.h"

namespace hostage_rescue {
namespace {

constexpr int kColumns = int(games::kFieldSize.x);
constexpr int kRows = int(games::kFieldSize.y);
constexpr int kCells = kColumns * kRows;
constexpr int kStraight = 10;
constexpr int kDiagonal = 14;
constexpr uint16_t kNoWay = std::numeric_limits<uint16_t>::max();
constexpr int kLookAhead = 6;
constexpr int kLongestRunForCover = 7 * kStraight;

// A point outside the level is in the border.
int cell_at(Vec2 point) {
  const auto clamped = [](float value, int count) {
    return int(std::min(std::max(0.0F, value), float(count - 1)));
  };
  return clamped(point.y, kRows) * kColumns + clamped(point.x, kColumns);
}

Vec2 centre_of(int cell) {
  const int row = cell / kColumns;
  return {float(cell % kColumns) + 0.5F, float(row) + 0.5F};
}

class Grid {
 public:
  Grid() {
    for (int cell = 0; cell < kCells; ++cell) is_open_[cell] = has_room(centre_of(cell));
  }

  // Of an open cell, which is never on the border. No step cuts a corner.
  template <class Visit>
  void for_each_step(int cell, const Visit& visit) const {
    for (const int down : {-kColumns, 0, kColumns}) {
      for (const int across : {-1, 0, 1}) {
        const int next = cell + down + across;
        if (next != cell && is_open_[next] && is_open_[cell + down] && is_open_[cell + across])
          visit(next, down != 0 && across != 0 ? kDiagonal : kStraight);
      }
    }
  }

  // By Dijkstra's algorithm.
  const std::vector<uint16_t>& lengths_to(int goal) {
    std::vector<uint16_t>& lengths = lengths_[goal];
    if (!lengths.empty()) return lengths;
    lengths.assign(kCells, kNoWay);
    if (!is_open_[goal]) return lengths;
    using Reached = std::pair<int, int>;
    std::priority_queue<Reached, std::vector<Reached>, std::greater<>> frontier;
    lengths[goal] = 0;
    for (frontier.emplace(0, goal); !frontier.empty();) {
      const Reached nearest = frontier.top();
      frontier.pop();
      for_each_step(nearest.second, [&](int next, int cost) {
        if (nearest.first + cost >= lengths[next]) return;
        lengths[next] = uint16_t(nearest.first + cost);
        frontier.emplace(lengths[next], next);
      });
    }
    return lengths;
  }

 private:
  bool is_open_[kCells] = {};
  std::vector<uint16_t> lengths_[kCells];
};

// All matches share it, since the walls never change.
Grid& grid() {
  static Grid instance;
  return instance;
}

int cell_after(int cell, const std::vector<uint16_t>& lengths) {
  int best = cell;
  grid().for_each_step(cell, [&](int next, int cost) {
    if (lengths[next] + cost == lengths[cell]) best = next;
  });
  return best;
}

}  // namespace

std::optional<Vec2> steer(Vec2 from, Vec2 goal) {
  if (is_open_line(from, goal, kBodyRadius)) return goal;
  const std::vector<uint16_t>& lengths = grid().lengths_to(cell_at(goal));
  int cell = cell_at(from);
  if (lengths[cell] == kNoWay) return std::nullopt;
  for (int ahead = 0; ahead < kLookAhead; ++ahead) {
    const int next = cell_after(cell, lengths);
    if (!is_open_line(from, centre_of(next), kBodyRadius)) break;
    cell = next;
  }
  return centre_of(cell);
}

Vec2 find_cover(Vec2 from, Vec2 threat) {
  const std::vector<uint16_t>& lengths = grid().lengths_to(cell_at(from));
  Vec2 best = from;
  int shortest = kLongestRunForCover;
  for (int cell = 0; cell < kCells; ++cell) {
    if (lengths[cell] >= shortest) continue;
    const Vec2 spot = centre_of(cell);
    const Vec2 shoulder = perpendicular(direction(threat, spot)) * (2 * kBodyRadius);
    if (is_open_line(threat, spot + shoulder) || is_open_line(threat, spot - shoulder)) continue;
    best = spot;
    shortest = lengths[cell];
  }
  return best;
}

}  // namespace hostage_rescue
