#include "examples/skirmish/terrain.h"

#include "examples/shared/game.h"
#include "skirmish.hpp"

namespace skirmish {
namespace {

namespace api = skirmish_bhv;

constexpr float kSpacing = 4.5F;
constexpr float kShareOfRocks = 0.2F;

uint32_t opposite(uint32_t cell) { return Terrain::kCells - 1 - cell; }

}  // namespace

Terrain::Terrain(const std::function<float()>& random) {
  const auto below = [&](uint32_t limit) { return uint32_t((random() + 1) / 2 * float(limit)); };
  do {
    for (uint32_t cell = 0; cell < kCells / 2; ++cell)
      cells[cell] =
          cells[opposite(cell)] = {.is_rock = cell != kBases[0] && random() < 2 * kShareOfRocks - 1};
  } while (!fill_pockets());

  // A way between the bases crosses every column, so each has a free cell.
  const auto put_in_column = [&](uint32_t column, Cell content) {
    uint32_t cell = 0;
    do {
      cell = below(kRows) * kColumns + column;
    } while (cells[cell].is_rock);
    cells[cell] = cells[opposite(cell)] = content;
  };
  for (const uint32_t column : {1U, 2U, 5U}) put_in_column(column, {.gold = kGoldPerMine});
  for (const uint32_t column : {3U, 4U}) put_in_column(column, {.is_lookout = true});
}

// Turns what cannot be reached from the first base into rock. Gives whether the second can be.
bool Terrain::fill_pockets() {
  std::array<bool, kCells> is_reached{};
  is_reached[kBases[0]] = true;
  const std::vector<bhv::LevelLink> all = links();
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const bhv::LevelLink& link : all) {
      if (is_reached[link.from] != is_reached[link.to])
        has_grown = is_reached[link.from] = is_reached[link.to] = true;
    }
  }
  for (uint32_t cell = 0; cell < kCells; ++cell) cells[cell].is_rock = !is_reached[cell];
  return is_reached[kBases[1]];
}

Vec2 Terrain::centre_of(uint32_t cell) {
  const uint32_t row = cell / kColumns;
  return Vec2{3.25F, 3.5F} + Vec2{float(cell % kColumns), float(row)} * kSpacing;
}

std::vector<bhv::LevelLink> Terrain::links() const {
  std::vector<bhv::LevelLink> found;
  for (uint32_t cell = 0; cell < kCells; ++cell) {
    if (cells[cell].is_rock) continue;
    if ((cell + 1) % kColumns != 0 && !cells[cell + 1].is_rock) found.push_back({cell, cell + 1});
    if (cell + kColumns < kCells && !cells[cell + kColumns].is_rock) found.push_back({cell, cell + kColumns});
  }
  return found;
}

bhv::LevelNode Terrain::node_of(const bhv::Program& program, uint32_t cell) const {
  bhv::LevelNode node{cell, {centre_of(cell).x, centre_of(cell).y, 0}};
  if (cells[cell].gold > 0) node.tags |= games::value_of(program.find_tag(api::tags::Level::mine));
  if (cells[cell].is_lookout) node.tags |= games::value_of(program.find_tag(api::tags::Level::lookout));
  if (cell == kBases[0]) node.name = api::nodes::Level::blue_base;
  if (cell == kBases[1]) node.name = api::nodes::Level::red_base;
  return node;
}

void Terrain::supply(bhv::World& world) const {
  bhv::Level::Nodes nodes;
  for (uint32_t cell = 0; cell < kCells; ++cell) {
    if (!cells[cell].is_rock) nodes.push_back(node_of(world.program(), cell));
  }
  games::need(world.level(api::networks::Level).set(nodes, links()));
}

void Terrain::supply(bhv::World& world, uint32_t cell) const {
  games::need(world.level(api::networks::Level).add({node_of(world.program(), cell)}));
}

void Terrain::transfer(games::Archive& archive) {
  for (Cell& cell : cells) archive(cell.is_rock, cell.is_lookout, cell.gold);
}

}  // namespace skirmish
