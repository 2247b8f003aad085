#include "tests/runtime/village.h"

#include "tests/support/text.h"

namespace bhv::test {

std::string village_source() { return project_file("tests/compatibility/version1/village.bhv"); }

void teach_village(Game& game) {
  game.answers["walk_to"] = [](const bhv_call& call) -> bhv_answer {
    const bhv_answer answer = Game::takes(3)(call);
    if (answer != BHV_SUCCESS) return answer;
    return bhv_place(call.world, call.agent, call.args[0].as_index) == BHV_OK ? BHV_SUCCESS : BHV_FAILURE;
  };
  game.answers["gather"] = Game::takes(4);
  game.answers["chat"] = Game::takes(9);
  game.answers["knock"] = Game::takes(2, BHV_FAILURE);
  game.answers["door_of"] = [](const bhv_call& call) {
    call.result->as_handle = 0xD00D'0000'0000'0001;
    return BHV_SUCCESS;
  };
  game.inputs["danger"][3] = of_float(1);
}

std::vector<std::function<bhv_result()>> village_steps(Game& game) {
  enum : uint32_t { kPlayer, kChief, kFisher, kScared, kSlow, kPaused, kStopped, kGone, kCount };
  static constexpr float kBank[3] = {9, 8, 0};
  static constexpr float kShifted[3] = {11.5F, -1, 0};
  bhv_world* world = game.world;
  const uint32_t square = game.node("Paths.square");
  const uint32_t mill = game.node("Paths.mill");
  const uint32_t wood = game.node("Paths.wood");
  const uint64_t ledger = bhv_board_find(game.program.get(), "Ledger");
  const uint64_t villagers = bhv_group_find(game.program.get(), "Villagers");
  const auto id = std::make_shared<uint64_t[]>(kCount + 2);
  uint64_t* group = &id[kCount];
  uint64_t* board = &id[kCount + 1];

  std::vector<std::function<bhv_result()>> steps;
  for (uint32_t row = 0; row < kCount; ++row) {
    const char* kind = row == kPlayer ? "Player" : (row == kChief ? "Chief" : "Villager");
    steps.emplace_back([=] { return bhv_spawn(world, kind, row, &id[row]); });
    steps.emplace_back([=] { return bhv_place(world, id[row], square); });
  }
  steps.insert(
      steps.end(),
      {
          [=] { return bhv_set_listening(world, id[kPlayer], 1); },
          [=] { return bhv_place_at(world, id[kPlayer], kBank, nullptr, nullptr, nullptr); },
          [=] {
            const bhv_reachable is_dry = [](void*, bhv_agent, const float*, uint32_t node) {
              return int(node != 3);
            };
            return bhv_place_at(world, id[kFisher], kBank, "Paths", is_dry, nullptr);
          },
          [=] { return bhv_set_descriptor(world, id[kFisher], "Role.Fisher"); },
          [=] { return bhv_set_pace(world, id[kSlow], 3); },
          [=] { return bhv_add_target(world, id[kSlow], id[kPlayer], 2.5F); },
          [=] { return bhv_set_script(world, id[kChief], BHV_PARENT_SCRIPT, "Rounds"); },
          [=, yes = of_int(1)] { return bhv_set_variable(world, id[kChief], "never_used: bool", &yes); },
          [=] {
            const bhv_value keeper = of_handle(id[kPlayer]);
            return bhv_board_set(world, ledger, "keeper: entity", nullptr, &keeper);
          },
          [=] { return bhv_board_create(world, "Ledger", board); },
          [=, key = of_index(1), many = of_int(-7)] {
            return bhv_board_set(world, *board, "stock: map<Item, int>", &key, &many);
          },
          [=] { return bhv_group_create(world, group); },
          [=] { return bhv_group_destroy(world, *group); },
          [=] { return bhv_group_create(world, group); },
          [=] { return bhv_group_join(world, *group, id[kSlow]); },
          [=] { return bhv_move_node(world, mill, kShifted); },
          [=] { return bhv_set_link_open(world, square, wood, 0); },
          [=] { return bhv_get_route(world, square, wood, nullptr, nullptr); },
          [=] {
            const bhv_value fields[] = {of_index(2), of_int(9)};
            return bhv_send_to_group(world, id[kPlayer], villagers, "Order(Item, int)", fields);
          },
          [=] { return bhv_tick(world, Game::kStep); },
          [=] { return bhv_tick(world, Game::kStep); },
          [=] { return bhv_set_paused(world, id[kPaused], 1); },
          [=] { return bhv_stop(world, id[kStopped]); },
          [=] { return bhv_despawn(world, id[kGone]); },
          [=] { return bhv_restart(world, id[kScared]); },
      });
  return steps;
}

void build_village(Game& game) {
  teach_village(game);
  for (const auto& step : village_steps(game)) EXPECT_OK(step());
  const std::string events = game.tick(40);
  EXPECT_EQ(events.find("fault"), std::string::npos) << events;
}

}  // namespace bhv::test
