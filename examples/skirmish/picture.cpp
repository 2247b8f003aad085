// What the battlefield looks like.
#include "examples/skirmish/battle.h"

namespace skirmish {
namespace {

using games::Color;
using games::Scene;

constexpr Color kGround{84, 88, 62};
constexpr Color kPath{104, 104, 74};
constexpr Color kRock{62, 64, 68};
constexpr Color kSides[] = {games::kBlue, games::kRed};
constexpr const char* kRoles[] = {"General", "Worker", "Soldier"};

void draw_cell(Scene& scene, const Terrain::Cell& cell, Vec2 centre) {
  if (cell.is_rock) {
    scene.disc(centre, 1.9F, kRock);
    scene.disc(centre - Vec2{0.4F, 0.4F}, 1.1F, games::kWhite.faded(25));
  }
  if (cell.is_lookout) scene.ring(centre, 1.5F, 0.12F, games::kWhite.faded(110));
  if (cell.gold <= 0) return;
  const float size = 0.5F + float(cell.gold) / Terrain::kGoldPerMine;
  scene.polygon(
      {centre + Vec2{0, -size}, centre + Vec2{size, 0}, centre + Vec2{0, size}, centre + Vec2{-size, 0}},
      games::kYellow);
}

}  // namespace

std::vector<games::Character> Battle::characters() const {
  std::vector<games::Character> all;
  for (uint32_t row = 0; row < units_.size(); ++row) {
    const Unit& unit = units_[row];
    const bool is_there = unit.agent != bhv::Agent::none;
    std::string summary =
        is_there ? std::string(kRoles[size_t(unit.role)]) + ", health " + std::to_string(int(unit.health))
                 : "nobody";
    if (is_there && unit.role != Role::General)
      summary += ", orders " +
                 std::to_string(games::value_of(world().get(unit.agent, api::variables::orders)).size());
    all.push_back({(side_of(row) == 0 ? "Blue" : "Red") + std::to_string(row % kRowsPerSide), unit.agent,
                   is_there ? unit.position : Vec2{-9, -9}, kSides[side_of(row)], summary});
  }
  return all;
}

void Battle::draw_unit(Scene& scene, uint32_t row) const {
  const Unit& unit = units_[row];
  const Color color = kSides[side_of(row)];
  if (unit.role == Role::General) {
    scene.box(unit.position - Vec2{1.8F, 1.8F}, {3.6F, 3.6F}, color.faded(110));
    scene.label(unit.position + Vec2{0, 2}, std::to_string(std::max(0, int(unit.health))), color);
    return;
  }
  scene.disc(unit.position, unit.role == Role::Soldier ? 0.62F : 0.47F, games::kBlack);
  scene.disc(unit.position, unit.role == Role::Soldier ? 0.5F : 0.35F, color);
  if (unit.role == Role::Soldier)
    scene.disc(unit.position, 0.2F, unit.since_blow < 0.2F ? games::kWhite : games::kBlack);
  if (world().get(unit.agent, api::variables::cargo).value_or(0) > 0)
    scene.disc(unit.position, 0.2F, games::kYellow);
  if (unit.health < 100) scene.gauge(unit.position - Vec2{0, 0.9F}, unit.health / 100, games::kGreen);
}

void Battle::draw(Scene& scene, std::optional<size_t>) const {
  scene.box({}, games::kFieldSize, kGround);
  for (const bhv::LevelLink& link : terrain_.links())
    scene.line(Terrain::centre_of(link.from), Terrain::centre_of(link.to), 0.5F, kPath);
  for (uint32_t cell = 0; cell < Terrain::kCells; ++cell)
    draw_cell(scene, terrain_.cells[cell], Terrain::centre_of(cell));
  for (const bool are_bases : {true, false}) {
    for (uint32_t row = 0; row < units_.size(); ++row) {
      if (units_[row].agent != bhv::Agent::none && (units_[row].role == Role::General) == are_bases)
        draw_unit(scene, row);
    }
  }
}

}  // namespace skirmish
