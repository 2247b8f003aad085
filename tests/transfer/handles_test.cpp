// What goes with the agents, and what becomes of the handles to all that stays.
#include "bhv/levels.h"
#include "bhv/recorder.h"
#include "tests/transfer/moving.h"

namespace bhv::test {
namespace {

const Program& town() {
  static const Program kProgram(R"(
    extern type Cart
    extern type Door
    action work()
    message Report
    message Hello
    group Everyone
    board Notes { count: int, next: Notes, seen: map<entity, int>, crew: group }
    board Other { count: int }
    var friend: entity
    var rival: entity
    var notes: Notes
    var crew: group
    var cart: Cart
    var door: Door
    behavior Work() { exit { log("exit") }; state Busy { do work() } }
    agent Worker {
      join(Everyone)
      on Hello { log("hello from", sender) }
      on Report { log(friend, rival, friend == rival, friend == none, alive(notes), alive(crew), target) }
      do Work()
    }
    agent Stone {}
  )");
  return kProgram;
}

std::string report(Game& game, bhv_agent agent) {
  game.tick();
  EXPECT_OK(bhv_send(game.world, 0, agent, "Report", nullptr));
  return game.tick();
}

void set_field(const Game& game, uint64_t board, const char* field, uint64_t handle) {
  const bhv_value value = of_handle(handle);
  EXPECT_OK(bhv_board_set(game.world, board, field, nullptr, &value));
}

bool has_board(const Game& game, uint64_t board) {
  bhv_value value;
  return bhv_board_get(game.world, board, "count: int", nullptr, &value) == BHV_OK;
}

TEST(Transfer, RemovingRunsNoExitAndTheActionStartsAgain) {
  Game game(town());
  Game next(town());
  next.spawn("Stone");
  const bhv_agent worker = game.spawn("Worker", 3);
  game.tick();
  const uint64_t hash = game.hash();
  Move move(game, {worker});
  EXPECT_EQ(game.hash(), hash);
  EXPECT_EQ(move.listed(), "inside agent Worker");
  EXPECT_EQ(move.items[0].old_row, 3U);
  move.remove();
  EXPECT_EQ(game.take(), "#1 cancel work");
  EXPECT_EQ(game.agents(), Agents());
  EXPECT_EQ(game.members(1), Agents());

  move.items[0].row = 5;
  EXPECT_EQ(move.load(next), "ok");
  EXPECT_EQ(next.info(move.agent(0)).row, 5U);
  EXPECT_EQ(next.members(1), Agents{move.agent(0)});
  EXPECT_EQ(next.tick(), "#2 start work");
  EXPECT_EQ(bhv_despawn(next.world, move.agent(0)), BHV_OK);
  EXPECT_EQ(next.take(), "#2 cancel work; #2 log exit");
}

TEST(Transfer, AnOutsideAgentThatIsNotMappedCountsAsDespawned) {
  Game game(town());
  Game next(town());
  const Agents stones{game.spawn("Stone"), game.spawn("Stone")};
  // They have the same ids as the two that stay.
  EXPECT_EQ((Agents{next.spawn("Stone"), next.spawn("Stone")}), stones);
  const bhv_agent worker = game.spawn("Worker");
  game.set(worker, "friend: entity", of_handle(stones[0]));
  game.set(worker, "rival: entity", of_handle(stones[1]));
  EXPECT_OK(bhv_add_target(game.world, worker, stones[0], 1));
  EXPECT_OK(bhv_despawn(game.world, stones[1]));
  Move move(game, {worker});
  EXPECT_EQ(move.listed(), "inside agent Worker, outside agent Stone, gone agent");
  EXPECT_EQ(move.load(next), "ok");
  EXPECT_EQ(report(next, move.agent(0)), "#3 log gone gone false false false false none");

  move.item(BHV_HANDLE_AGENT, stones[0]).handle = stones[1];
  move.item(BHV_HANDLE_AGENT, stones[1]).handle = 0;
  EXPECT_EQ(move.load(next), "ok");
  EXPECT_EQ(report(next, move.agent(0)), "#4 log Stone#2 none false false false false Stone#2");
}

// Each world gives the same ids, so what was left in one world has the id of what is left in the next.
TEST(Transfer, HandlesThatWereLeftInDifferentWorldsStayDifferent) {
  Game worlds[] = {Game(town()), Game(town()), Game(town()), Game(town())};
  Agents stones;
  for (Game& each : worlds) stones.push_back(each.spawn("Stone"));
  bhv_agent worker = worlds[0].spawn("Worker");
  uint64_t notes = make_board(worlds[0], "Notes");
  for (int32_t step = 0; step < 3; ++step) {
    Game& game = worlds[step];
    const bhv_value stone = of_handle(stones[step]);
    const bhv_value value = of_int(step);
    EXPECT_OK(bhv_board_set(game.world, notes, "seen: map<entity, int>", &stone, &value));
    game.set(worker, step == 0 ? "friend: entity" : "rival: entity", stone);
    Move move(game, {worker}, {.boards = &notes, .board_count = 1});
    EXPECT_EQ(move.load(worlds[step + 1]), "ok");
    worker = move.agent(0);
    notes = move.item(BHV_HANDLE_BOARD, notes).handle;
  }
  Game& game = worlds[3];
  EXPECT_EQ(report(game, worker), "#2 log gone gone false false false false none");
  uint32_t count = 0;
  EXPECT_OK(bhv_board_keys(game.world, notes, "seen: map<entity, int>", nullptr, 0, &count));
  EXPECT_EQ(count, 3U);
}

TEST(Transfer, ANodeOfALevelGoesByItsKey) {
  const Program program(R"(
    extern network Level { tag cover }
    var spot: node
    agent Scout { spot = Level[1]; every tick { log(position_of(here).x, position_of(spot).x, len(Level)) } })");
  const bhv_node_data here[] = {{.key = 7, .position = {1}}, {.key = 8, .position = {2}}};
  const bhv_node_data there[] = {{.key = 3}, {.key = 8, .position = {20}}, {.key = 7, .position = {10}}};
  Game game(program);
  Game next(program);
  EXPECT_OK(bhv_level_set(game.world, "Level", here, 2, nullptr, 0));
  EXPECT_EQ(bhv_level_set(next.world, "Level", there, 3, nullptr, 0), BHV_OK);
  const bhv_agent scout = game.spawn("Scout");
  EXPECT_OK(bhv_place(game.world, scout, bhv_level_node(game.world, "Level", 7)));
  EXPECT_EQ(game.tick(), "#1 log 1 2 2");
  EXPECT_EQ(Move(game, {scout}).load(next), "ok");
  EXPECT_EQ(next.tick(), "#1 log 10 20 3");
}

TEST(Transfer, OtherOutsideHandlesThatAreNotMappedAreLosses) {
  Game game(town());
  Game next(town());
  const bhv_agent worker = game.spawn("Worker");
  const uint64_t board = make_board(game, "Notes");
  const uint64_t group = make_group(game);
  EXPECT_EQ(make_board(next, "Notes"), board);
  EXPECT_EQ(make_group(next), group);
  game.set(worker, "notes: Notes", of_handle(board));
  game.set(worker, "crew: group", of_handle(group));
  game.set(worker, "cart: Cart", of_handle(7));
  game.set(worker, "door: Door", of_handle(7));
  EXPECT_OK(bhv_group_join(game.world, group, worker));
  Move move(game, {worker});
  EXPECT_EQ(
      move.listed(),
      "inside agent Worker, outside board Notes, outside group, outside extern Cart, outside extern Door");
  EXPECT_EQ(
      move.load(next),
      "18 this would lose data, and there is no reset handler to tell: the board `Notes` is outside the "
      "transfer, and the game has not mapped it");
  move.items[4].handle = 8;
  EXPECT_EQ(move.load_reporting(next), "ok");
  const std::string problem = " is outside the transfer, and the game has not mapped it";
  EXPECT_EQ(next.take(), "the board `Notes`" + problem + "; the group `new group`" + problem +
                             "; the value of type `Cart`" + problem);
  EXPECT_EQ(report(next, move.agent(0)), "#1 log none none true true false false none");
  EXPECT_EQ(handle_in(next, move.agent(0), "cart: Cart"), 0U);
  EXPECT_EQ(handle_in(next, move.agent(0), "door: Door"), 8U);
  EXPECT_EQ(next.members(group), Agents());

  move.keep_outside_handles();
  move.items[1].handle = make_board(next, "Other");
  const Bytes before = next.save();
  EXPECT_EQ(move.load(next), "8 a board of type `Notes` is mapped to one of type `Other`");
  EXPECT_EQ(next.save(), before);
  move.items[1].handle = bhv_board_find(town().get(), "Notes");
  EXPECT_EQ(move.load(next), "ok");
  EXPECT_EQ(handle_in(next, move.agent(0), "notes: Notes"), move.items[1].handle);
  EXPECT_EQ(next.members(group), Agents{move.agent(0)});
}

// The leaver's notes lead to a second board, and that to a third and to a group. A stayer holds the third.
TEST(Transfer, TheGameChoosesWhichBoardsAndGroupsGoAlong) {
  Game game(town());
  const bhv_agent leaver = game.spawn("Worker");
  const bhv_agent stayer = game.spawn("Worker");
  const uint64_t boards[] = {make_board(game, "Notes"), make_board(game, "Notes"), make_board(game, "Notes"),
                             make_board(game, "Notes")};
  const uint64_t held = make_group(game);
  const uint64_t mixed = make_group(game);
  game.set(leaver, "notes: Notes", of_handle(boards[0]));
  game.set(stayer, "notes: Notes", of_handle(boards[2]));
  for (size_t index = 0; index < 4; ++index)
    set_field(game, boards[index], "next: Notes", boards[std::min<size_t>(index + 1, 3)]);
  set_field(game, boards[1], "crew: group", held);
  EXPECT_OK(bhv_group_join(game.world, mixed, stayer));
  EXPECT_OK(bhv_group_join(game.world, mixed, leaver));

  const std::string worker = "inside agent Worker, ";
  const std::string two = "inside board Notes, inside board Notes, ";
  EXPECT_EQ(Move(game, {leaver}).listed(), worker + "outside board Notes, outside group");
  EXPECT_EQ(
      Move(game, {leaver}, {.boards = boards, .groups = &mixed, .board_count = 1, .group_count = 1}).listed(),
      worker + "inside board Notes, inside group, outside board Notes");
  EXPECT_EQ(Move(game, {leaver}, {.flags = BHV_TRANSFER_HELD}).listed(),
            worker + two + two + "inside group, outside group");
  Move move(game, {leaver}, {.flags = BHV_TRANSFER_UNSHARED});
  EXPECT_EQ(move.listed(), worker + two + "inside group, outside board Notes, outside group");
  move.remove();
  for (size_t index = 0; index < 4; ++index) EXPECT_EQ(has_board(game, boards[index]), index >= 2);
  EXPECT_EQ(bhv_group_join(game.world, held, stayer), BHV_ERROR_STALE);
  EXPECT_EQ(game.members(mixed), Agents{stayer});
}

TEST(Transfer, KeepsTheOrderOfTurnsAndOfJoining) {
  Game game(town());
  Game next(town());
  const Agents old{game.spawn("Stone", 0), game.spawn("Worker", 1), game.spawn("Stone", 2),
                   game.spawn("Worker", 3)};
  const uint64_t group = make_group(game);
  for (const size_t index : {2, 3, 0, 1}) EXPECT_OK(bhv_group_join(game.world, group, old[index]));
  Move move(game, {old[3], old[2], old[1], old[0]}, {.flags = BHV_TRANSFER_HELD});
  EXPECT_EQ(move.load(next), "ok");
  EXPECT_EQ(next.agents(), (Agents{move.agent(3), move.agent(1), move.agent(2), move.agent(0)}));
  EXPECT_EQ(next.members(move.item(BHV_HANDLE_GROUP, group).handle),
            (Agents{move.agent(1), move.agent(0), move.agent(3), move.agent(2)}));
}

TEST(Transfer, ALoopOverAGroupGoesOnBehindItsMember) {
  const Program program(R"(
    group Crew
    agent Hand { join(Crew) }
    agent Boss { do once for hand in Crew { sequence { run { log(hand) }, wait(1s) } } })");
  Game game(program);
  Game next(program);
  const Agents agents{game.spawn("Hand"), game.spawn("Hand"), game.spawn("Boss")};
  EXPECT_EQ(game.tick(), "#3 log Hand#1");
  for (int count = 0; count < 4; ++count) next.spawn("Hand");
  EXPECT_EQ(Move(game, agents).load(next), "ok");
  EXPECT_EQ(next.tick(50), "#7 log Hand#6");
}

TEST(Transfer, RedirectingGivesOthersTheNewHandles) {
  Game game(town());
  const bhv_agent stayer = game.spawn("Worker");
  const bhv_agent leaver = game.spawn("Worker");
  const uint64_t own = make_board(game, "Notes");
  const uint64_t declared = bhv_board_find(town().get(), "Notes");
  game.set(stayer, "friend: entity", of_handle(leaver));
  game.set(stayer, "notes: Notes", of_handle(own));
  game.set(leaver, "friend: entity", of_handle(stayer));
  for (const bhv_agent agent : {leaver, stayer}) {
    const bhv_value key = of_handle(agent);
    const bhv_value value = of_int(agent == leaver ? 5 : 6);
    EXPECT_OK(bhv_board_set(game.world, declared, "seen: map<entity, int>", &key, &value));
  }
  Move move(game, {leaver}, {.boards = &own, .board_count = 1});
  move.remove();
  EXPECT_EQ(report(game, stayer), "#1 log gone none false false false false none");

  EXPECT_OK(bhv_send(game.world, leaver, stayer, "Hello", nullptr));
  move.keep_outside_handles();
  EXPECT_EQ(move.load(game), "ok");
  EXPECT_OK(bhv_transfer_redirect(game.world, move.items.data(), uint32_t(move.items.size())));
  EXPECT_EQ(game.tick(), "#1 log hello from Worker#3; #3 start work");
  EXPECT_EQ(report(game, stayer), "#1 log Worker#3 none false false true false none");
  EXPECT_EQ(report(game, move.agent(0)), "#3 log Worker#1 none false false false false none");
  bhv_value keys[2];
  bhv_value value;
  uint32_t count = 0;
  EXPECT_OK(bhv_board_keys(game.world, declared, "seen: map<entity, int>", keys, 2, &count));
  EXPECT_EQ((Agents{keys[0].reserved[0], keys[1].reserved[0], count}), (Agents{move.agent(0), stayer, 2}));
  EXPECT_OK(bhv_board_get(game.world, declared, "seen: map<entity, int>", &keys[0], &value));
  EXPECT_EQ(value.as_int, 5);
}

TEST(Transfer, ASharedMessageIsRedirectedOnceAndMovesWhole) {
  Game game(R"(group Folk
    message Roll(names: [entity; 200])
    agent Hearer { join(Folk); on Roll(names) { log(names[0], names[1]) } }
    agent Caller { every 1s { send Roll([self, self]) to Folk } }
    agent Stone {})");
  game.spawn("Hearer");
  const bhv_agent leaver = game.spawn("Hearer");
  const bhv_agent caller = game.spawn("Caller");
  const bhv_agent stone = game.spawn("Stone");
  game.spawn("Hearer");
  ASSERT_EQ(game.tick(10), "");
  const bhv_transfer_item swap[] = {{.old_handle = caller, .handle = stone},
                                    {.old_handle = stone, .handle = caller}};
  EXPECT_OK(bhv_despawn(game.world, game.agents()[0]));
  EXPECT_OK(bhv_transfer_redirect(game.world, swap, 2));
  Move move(game, {leaver});
  move.remove();
  move.keep_outside_handles();
  EXPECT_EQ(move.load(game), "ok");
  EXPECT_EQ(game.tick(), "#5 log Stone#4 Stone#4; #6 log Stone#4 Stone#4");
}

TEST(Transfer, RedirectingPutsAStandInAmongTheTargets) {
  Game game(town());
  const bhv_agent stayer = game.spawn("Worker");
  const bhv_transfer_item item{.old_handle = game.spawn("Worker"), .handle = game.spawn("Stone")};
  EXPECT_OK(bhv_add_target(game.world, stayer, item.old_handle, 1));
  EXPECT_OK(bhv_transfer_redirect(game.world, &item, 1));
  EXPECT_EQ(report(game, stayer), "#1 log none none true true false false Stone#3");
}

TEST(Transfer, RedirectingSkipsWhatIsNotMappedOrOfAnotherType) {
  Game game(town());
  const bhv_agent worker = game.spawn("Worker");
  game.set(worker, "friend: entity", of_handle(game.spawn("Stone")));
  game.set(worker, "notes: Notes", of_handle(make_board(game, "Notes")));
  Move move(game, {worker});
  move.items.at(2).handle = make_board(game, "Other");
  const Bytes before = game.save();
  EXPECT_OK(bhv_transfer_redirect(game.world, move.items.data(), uint32_t(move.items.size())));
  EXPECT_EQ(game.save(), before);
}

TEST(Transfer, ARecorderFollowsAgentsThatLeaveAndCome) {
  Game game(town());
  Game next(town());
  Bytes recording;
  const bhv_recorder_options options{.size = sizeof options, .write = append_to_bytes, .user = &recording};
  bhv_recorder* recorder = nullptr;
  ASSERT_EQ(bhv_recorder_create(next.world, &options, &recorder, nullptr), BHV_OK);
  const auto has_recorded = [&](const char* text) {
    return std::string(recording.begin(), recording.end()).find(text) != std::string::npos;
  };
  const bhv_agent worker = game.spawn("Worker");
  EXPECT_OK(bhv_send(game.world, worker, worker, "Hello", nullptr));
  Move there(game, {worker});
  next.tick();
  EXPECT_FALSE(has_recorded("hello from Worker#1"));
  EXPECT_EQ(there.load(next), "ok");
  next.tick();
  EXPECT_TRUE(has_recorded("hello from Worker#1"));
  Move(next, {there.agent(0)}).remove();
  next.tick();
  EXPECT_EQ(bhv_recorder_destroy(recorder, nullptr), BHV_OK);
}

}  // namespace
}  // namespace bhv::test
