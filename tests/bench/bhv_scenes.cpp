// Fills bhv worlds with the benchmarks' agents.
#include "tests/bench/bhv_game.h"

namespace bench {
namespace {

std::unique_ptr<BhvGame> start(const Script& script, std::span<Unit> units, const Contender& contender) {
  auto game = std::make_unique<BhvGame>(bytecode_of(script), contender, script.object);
  game->bind(units);
  return game;
}

}  // namespace

std::unique_ptr<Engine> make_bhv_guards(std::span<Unit> units, const Contender& contender) {
  auto game = start(kGuards, units, contender);
  for (uint32_t row = 0; row < units.size(); ++row) {
    const bhv_agent guard = game->spawn("Guard", row);
    if (is_sniper(row)) game->check(bhv_set_descriptor(game->world(), guard, "Role.Sniper"));
  }
  return game;
}

std::unique_ptr<Engine> make_bhv_village(std::span<Unit> units, const Contender& contender) {
  auto game = start(kVillage, units, contender);
  const VillageRows rows(units.size());
  const uint32_t camp = bhv_node_find(game->program(), "Vale.camp");
  std::vector<bhv_agent> woodcutters;
  uint32_t row = 0;
  for (; row < rows.first_warden; ++row)
    game->check(bhv_place(game->world(), woodcutters.emplace_back(game->spawn("Woodcutter", row)), camp));
  for (uint32_t warden = 0; row < rows.first_wolf; ++row, ++warden) {
    const bhv_agent agent = game->spawn("Warden", row);
    for (uint32_t which = 0; which < 2; ++which) {
      game->check(bhv_add_target(game->world(), agent, woodcutters[rows.target(warden, which)],
                                 VillageRows::importance(warden, which)));
    }
  }
  for (; row < units.size(); ++row) game->spawn("Wolf", row);
  return game;
}

std::unique_ptr<Engine> make_bhv_squads(std::span<Unit> units, const Contender& contender) {
  auto game = start(kSquads, units, contender);
  bhv_world* world = game->world();
  bhv_value squad{};
  bhv_value intel{};
  for (uint32_t row = 0; row < units.size(); ++row) {
    const bhv_agent soldier = game->spawn("Soldier", row);
    if (row % kSquadSize == 0) {
      game->check(bhv_group_create(world, &squad.as_handle));
      game->check(bhv_board_create(world, "Intel", &intel.as_handle));
      game->check(bhv_set_descriptor(world, soldier, "Role.Leader"));
    }
    if (row % kSquadSize == kSquadSize - 1) game->check(bhv_set_descriptor(world, soldier, "Role.Medic"));
    game->check(bhv_group_join(world, squad.as_handle, soldier));
    game->check(bhv_set_variable(world, soldier, "squad: group", &squad));
    game->check(bhv_set_variable(world, soldier, "intel: Intel", &intel));
  }
  return game;
}

}  // namespace bench
