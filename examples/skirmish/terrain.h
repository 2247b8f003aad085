// The level, which is generated for each match: a grid of cells, the same for both sides. A cell's index is
// its node's key.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "examples/shared/archive.h"

namespace skirmish {

using games::Vec2;

class Terrain {
 public:
  static constexpr uint32_t kColumns = 12;
  static constexpr uint32_t kRows = 7;
  static constexpr uint32_t kCells = kColumns * kRows;
  static constexpr std::array<uint32_t, 2> kBases{3 * kColumns, 4 * kColumns - 1};
  static constexpr int32_t kGoldPerMine = 200;

  struct Cell {
    bool is_rock = false;
    bool is_lookout = false;
    int32_t gold = 0;
  };

  // `random` gives numbers from -1 to 1.
  explicit Terrain(const std::function<float()>& random);

  static Vec2 centre_of(uint32_t cell);
  std::vector<bhv::LevelLink> links() const;

  // Gives all nodes and links to the world, or only one node that has changed.
  void supply(bhv::World& world) const;
  void supply(bhv::World& world, uint32_t cell) const;
  void transfer(games::Archive& archive);

  std::array<Cell, kCells> cells;

 private:
  bool fill_pockets();
  bhv::LevelNode node_of(const bhv::Program& program, uint32_t cell) const;
};

}  // namespace skirmish
