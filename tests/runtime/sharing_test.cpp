// What agents share with the game and with each other: messages, groups, boards and networks.
#include <cmath>

#include "tests/runtime/game.h"

namespace bhv::test {
namespace {

const char* const kCamp = R"(
  enum Item { Wood, Axe }
  message Spotted(enemy: entity, at: vec3, items: [Item], word: string)
  message Hail(n: int)
  queued message Job
  extern fn peek()
  var team: group
  var notes: Intel
  group Squad
  board Intel { count: int = 4, scores: map<int, vec3> }
  network Camp {
    node a at (0, 0)
    node b at (3, 0)
    node c at (3, 4)
    node d at (0, 9)
    a -- b -- c -- d -- a
  }
  agent Guard {
    join(Squad)
    on Hail(n) { log(n, sender); send Spotted(self, vec3(1, 2, 3), [Axe, Wood], "halt") to sender }
  }
  agent Player { mailbox 2 }
  agent Watcher { every tick { peek() } }
  agent Scout { every tick { log(here, position, next_hop(here, d), path_length(here, d)) } }
  agent Clerk {
    every tick {
      log(len(team), notes.count, notes.scores[-1], len(notes.scores))
      notes.scores[-2] = vec3(7, 8, 9)
    }
  })";

const char* const kSpotted = "Spotted(entity, vec3, [Item], string)";

class Sharing : public ::testing::Test {
 protected:
  static const Program& program() {
    static const Program kProgram(kCamp);
    return kProgram;
  }

  bhv_result hail(bhv_agent sender, bhv_agent receiver, int32_t number) const {
    const bhv_value field = of_int(number);
    return bhv_send(world, sender, receiver, "Hail(int)", &field);
  }

  Game game{program()};
  bhv_world* world = game.world;
  uint64_t squad = bhv_group_find(program().get(), "Squad");
};

TEST_F(Sharing, TheGameReceivesWhatIsSentToItsAgent) {
  const bhv_agent guard = game.spawn("Guard");
  const bhv_agent player = game.spawn("Player");
  EXPECT_ERROR(bhv_receive(world, player, kSpotted, nullptr, nullptr), BHV_ERROR_NOT_FOUND,
               "no message is waiting; bhv_set_listening comes first");
  EXPECT_OK(bhv_set_listening(world, player, 1));
  EXPECT_OK(hail(player, guard, 5));
  EXPECT_OK(bhv_send(world, 0, player, "Job", nullptr));
  EXPECT_EQ(game.tick(3), "#1 log 5 Player#2");

  bhv_agent sender = 0;
  bhv_value fields[4];
  EXPECT_STREQ(bhv_next_message(world, player), "Job");
  EXPECT_OK(bhv_receive(world, player, kSpotted, &sender, fields));
  EXPECT_EQ((Agents{sender, fields[0].as_handle}), (Agents{guard, guard}));
  EXPECT_EQ(fields[1].as_vec3[2], 3);
  const bhv_program* names = program().get();
  EXPECT_EQ(bhv_list_length(names, fields[2].as_index), 2U);
  EXPECT_STREQ(bhv_enum_name(names, "Item", bhv_list_item(names, fields[2].as_index, 0).as_index), "Axe");
  EXPECT_STREQ(bhv_string_text(names, fields[3].as_index), "halt");
  EXPECT_ERROR(bhv_receive(world, player, kSpotted, nullptr, nullptr), BHV_ERROR_NOT_FOUND,
               "no such message is waiting");
  EXPECT_OK(bhv_receive(world, player, nullptr, nullptr, nullptr));
  EXPECT_STREQ(bhv_next_message(world, player), nullptr);
}

TEST_F(Sharing, AFullInboxLosesItsOldestMessage) {
  const bhv_agent player = game.spawn("Player");
  EXPECT_OK(bhv_set_listening(world, player, 1));
  for (const int32_t number : {1, 2, 3}) EXPECT_OK(hail(0, player, number));
  EXPECT_EQ(game.take(), "#1 drop Hail");
  EXPECT_OK(game.load(game.save()));
  bhv_value field;
  EXPECT_OK(bhv_receive(world, player, "Hail(int)", nullptr, &field));
  EXPECT_EQ(field.as_int, 2);

  EXPECT_OK(bhv_restart(world, player));
  EXPECT_STREQ(bhv_next_message(world, player), nullptr);
  EXPECT_OK(hail(0, player, 4));
  EXPECT_STREQ(bhv_next_message(world, player), "Hail");
  EXPECT_OK(bhv_set_listening(world, player, 0));
  EXPECT_OK(hail(0, player, 5));
  EXPECT_STREQ(bhv_next_message(world, player), nullptr);
}

TEST_F(Sharing, TheGameSeesAMessageOnlyAfterItsTick) {
  const bhv_agent guard = game.spawn("Guard");
  game.spawn("Watcher");
  EXPECT_OK(bhv_set_listening(world, guard, 1));
  std::vector<bool> seen;
  game.answers["peek"] = [&](const bhv_call&) {
    EXPECT_OK(hail(0, guard, 1));
    seen.push_back(bhv_next_message(world, guard) != nullptr);
    return BHV_SUCCESS;
  };
  EXPECT_EQ(game.tick(2), "#2 call peek; #1 log 1 none; #2 call peek");
  EXPECT_EQ(seen, (std::vector{false, true}));
}

TEST_F(Sharing, AGroupsMessageGoesToTheLivingButNotToItsSender) {
  const Agents guards{game.spawn("Guard"), game.spawn("Guard"), game.spawn("Guard")};
  EXPECT_OK(bhv_stop(world, guards[2]));
  const bhv_value field = of_int(7);
  EXPECT_OK(bhv_send_to_group(world, guards[0], squad, "Hail(int)", &field));
  EXPECT_OK(hail(0, guards[2], 8));
  EXPECT_OK(bhv_restart(world, guards[2]));
  EXPECT_EQ(game.tick(), "#2 log 7 Guard#1");
}

TEST_F(Sharing, GroupsKeepTheOrderOfJoining) {
  const Agents ids{game.spawn("Player"), game.spawn("Player"), game.spawn("Player")};
  uint64_t group = 0;
  EXPECT_OK(bhv_group_create(world, &group));
  for (const int index : {2, 0, 1, 2}) EXPECT_OK(bhv_group_join(world, group, ids[index]));
  EXPECT_OK(bhv_group_leave(world, group, ids[0]));
  EXPECT_OK(bhv_group_join(world, group, ids[0]));
  EXPECT_EQ(game.members(group), (Agents{ids[2], ids[1], ids[0]}));
  EXPECT_OK(bhv_stop(world, ids[1]));
  EXPECT_OK(bhv_group_join(world, group, ids[1]));
  EXPECT_EQ(game.members(group), (Agents{ids[2], ids[0]}));

  EXPECT_OK(bhv_group_destroy(world, squad));
  EXPECT_EQ(game.members(squad), Agents());
  EXPECT_OK(bhv_group_destroy(world, group));
  uint64_t heir = 0;
  EXPECT_OK(bhv_group_create(world, &heir));
  EXPECT_EQ(game.members(heir), Agents());
  EXPECT_ERROR(bhv_group_join(world, group, ids[0]), BHV_ERROR_STALE,
               "the group is `none`, or has been destroyed");
}

TEST_F(Sharing, TheGameAndTheAgentsSeeTheSameBoard) {
  const char* const scores = "scores: map<int, vec3>";
  const bhv_agent clerk = game.spawn("Clerk");
  uint64_t board = 0;
  EXPECT_OK(bhv_board_create(world, "Intel", &board));
  game.set(clerk, "notes: Intel", of_handle(board));
  const bhv_value keys[] = {of_int(-1), of_int(-2)};
  bhv_value value{.as_vec3 = {1, 2, 3}};
  EXPECT_OK(bhv_board_set(world, board, scores, &keys[0], &value));
  EXPECT_EQ(game.tick(), "#1 log 0 4 (1, 2, 3) 1");
  EXPECT_OK(bhv_board_get(world, board, scores, &keys[1], &value));
  EXPECT_EQ(value.as_vec3[2], 9);

  EXPECT_OK(bhv_board_remove(world, board, scores, &keys[0]));
  EXPECT_OK(bhv_board_get(world, board, scores, &keys[0], &value));
  EXPECT_EQ(value.as_vec3[2], 0);
  EXPECT_OK(bhv_board_set(world, board, scores, &keys[0], &value));
  bhv_value listed[2];
  uint32_t count = 0;
  EXPECT_OK(bhv_board_keys(world, board, scores, listed, 2, &count));
  EXPECT_EQ((std::vector{int32_t(count), listed[0].as_int, listed[1].as_int}), (std::vector{2, -2, -1}));

  const uint64_t declared = bhv_board_find(program().get(), "Intel");
  EXPECT_OK(bhv_board_destroy(world, declared));
  EXPECT_OK(bhv_board_get(world, declared, "count: int", nullptr, &value));
  EXPECT_OK(bhv_board_destroy(world, board));
  EXPECT_ERROR(bhv_board_get(world, board, "count: int", nullptr, &value), BHV_ERROR_STALE,
               "the board is `none`, or has been destroyed");
  EXPECT_EQ(game.tick(), "#1 fault no-board");
}

TEST_F(Sharing, RoutesFollowMovedNodesAndClosedLinks) {
  const bhv_agent scout = game.spawn("Scout");
  const uint32_t a = game.node("Camp.a");
  const uint32_t b = game.node("Camp.b");
  const uint32_t d = game.node("Camp.d");
  EXPECT_OK(bhv_place(world, scout, a));
  EXPECT_EQ(game.tick(), "#1 log a (0, 0, 0) d 9");
  const Bytes unchanged = game.save();

  const float moved[] = {3, 8, 0};
  EXPECT_OK(bhv_set_link_open(world, a, d, 0));
  EXPECT_OK(bhv_move_node(world, d, moved));
  EXPECT_EQ(game.tick(), "#1 log a (0, 0, 0) b 11");
  uint32_t hop = 0;
  float length = 0;
  EXPECT_OK(bhv_get_route(world, d, a, &hop, nullptr));
  EXPECT_EQ(hop, a) << "the way back is still open";
  bhv_checkpoint* changed = nullptr;
  EXPECT_OK(bhv_checkpoint_take(world, &changed));

  EXPECT_OK(bhv_set_link_open(world, a, b, 0));
  EXPECT_OK(bhv_get_route(world, a, d, &hop, &length));
  EXPECT_TRUE(hop == 0 && std::isinf(length));
  EXPECT_OK(bhv_set_link_open(world, a, b, 1));
  EXPECT_EQ(game.tick(), "#1 log a (0, 0, 0) b 11");
  EXPECT_OK(game.load(unchanged));
  EXPECT_EQ(game.tick(), "#1 log a (0, 0, 0) d 9");
  EXPECT_OK(bhv_checkpoint_restore(world, changed));
  EXPECT_EQ(game.tick(), "#1 log a (0, 0, 0) b 11");
  bhv_checkpoint_destroy(changed);
}

TEST_F(Sharing, ASaveKeepsEveryBitOfAMovedNode) {
  float position[] = {-0.0F, 0, 0};
  EXPECT_OK(bhv_move_node(world, game.node("Camp.a"), position));
  EXPECT_OK(game.load(game.save()));
  EXPECT_OK(bhv_get_node_position(world, game.node("Camp.a"), position));
  EXPECT_TRUE(std::signbit(position[0]));
}

TEST_F(Sharing, PlacingAsksForTheNearestNodesFirst) {
  struct Questions {
    std::string accepted;
    std::string asked;
  };
  const bhv_reachable reachable = [](void* user, bhv_agent, const float position[3], uint32_t node) {
    auto& questions = *static_cast<Questions*>(user);
    EXPECT_EQ(position[1], 3);
    questions.asked += bhv_node_name(program().get(), node);
    return int(questions.asked.ends_with(questions.accepted));
  };
  const bhv_agent player = game.spawn("Player");
  const float position[] = {3, 3, 0};
  const auto place = [&](const char* accepted) {
    Questions questions{accepted, ""};
    EXPECT_OK(bhv_place_at(world, player, position, "Camp", reachable, &questions));
    const char* here = bhv_node_name(program().get(), game.info(player).node);
    return questions.asked + " " + (here != nullptr ? here : "none");
  };
  EXPECT_EQ(place("c"), "c c");
  EXPECT_EQ(place("a"), "cba a");
  EXPECT_EQ(place("nothing"), "cbad none");
  EXPECT_OK(bhv_place_at(world, player, position, "Camp", nullptr, nullptr));
  EXPECT_EQ(game.info(player).node, game.node("Camp.c"));
  EXPECT_OK(bhv_place_at(world, player, position, nullptr, nullptr, nullptr));
  EXPECT_TRUE(game.info(player).node == 0 && game.info(player).position[0] == 3);
}

}  // namespace
}  // namespace bhv::test
