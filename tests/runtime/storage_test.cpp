// Groups, boards and mailboxes reuse their memory. Each is checked against a plain model, or by its size.
#include <algorithm>
#include <random>

#include "runtime/world/world.h"
#include "tests/runtime/game.h"

namespace bhv::test {
namespace {

TEST(GroupStorage, KeepsBothOrdersThroughRandomJoinsAndLeaves) {
  Game game("group Folk\naction greet(e: entity)\nagent A {}\nagent B { do for e in Folk { greet(e) } }");
  std::mt19937 dice(11);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  Agents agents(90);
  for (bhv_agent& agent : agents) agent = game.spawn("A");
  std::vector<std::pair<uint64_t, Agents>> groups(5);
  for (auto& [handle, members] : groups) EXPECT_OK(bhv_group_create(game.world, &handle));
  bhv_checkpoint* checkpoint = nullptr;

  for (int step = 0; step < 6000; ++step) {
    auto& [group, members] = groups[dice() % groups.size()];
    bhv_agent& agent = agents[dice() % agents.size()];
    const bhv_agent touched = agent;
    // Groups grow and shrink in waves.
    if (const auto roll = dice() % 200; roll < (step / 1000 % 2 == 0 ? 170U : 30U)) {
      EXPECT_OK(bhv_group_join(game.world, group, agent));
      if (std::ranges::count(members, agent) == 0) members.push_back(agent);
    } else if (roll < 194) {
      EXPECT_OK(bhv_group_leave(game.world, group, agent));
      std::erase(members, agent);
    } else if (roll < 197) {
      EXPECT_OK(bhv_despawn(game.world, agent));
      for (auto& each : groups) std::erase(each.second, agent);
      agent = game.spawn("A");
      EXPECT_OK(bhv_group_join(game.world, group, members.emplace_back(agent)));
    } else if (roll < 199) {
      EXPECT_OK(bhv_checkpoint_take(game.world, &checkpoint));
      EXPECT_OK(bhv_checkpoint_restore(game.world, checkpoint));
    } else if (step % 4 == 0) {
      EXPECT_OK(bhv_group_destroy(game.world, group));
      EXPECT_OK(bhv_group_create(game.world, &group));
      members.clear();
    }

    ASSERT_EQ(game.members(group), members);
    runtime::Groups& stored = runtime::World::of(game.world).state->groups;
    ASSERT_EQ(stored.contains(group, touched), std::ranges::count(members, touched) != 0);
    ASSERT_EQ(stored.members(group)->first(), members.empty() ? 0 : members[0]);
    Agents by_spawn;
    const runtime::SpawnOrder& order = stored.members(group)->by_spawn();
    for (bhv_agent next = order.next_after(0); next != 0;
         next = order.next_after(runtime::spawn_number(next)))
      by_spawn.push_back(next);
    ASSERT_TRUE(std::ranges::is_sorted(by_spawn) && std::ranges::is_permutation(by_spawn, members));
  }
  bhv_checkpoint_destroy(checkpoint);
}

TEST(GroupStorage, LetsAnActivityGoThroughTenThousandMembersInOneTurn) {
  Game game(R"(group Folk
    var count = 0
    agent A { join(Folk) }
    agent Counter { do once for e in Folk { run { count += 1 } } })");
  for (int index = 0; index < 10'000; ++index) EXPECT_OK(bhv_spawn(game.world, "A", 0, nullptr));
  const bhv_agent counter = game.spawn("Counter");
  EXPECT_EQ(game.tick(), "");
  EXPECT_EQ(game.get(counter, "count: int").as_int, 10'000);
}

TEST(BoardStorage, GivesANewBoardNothingOfADestroyedOne) {
  Game game(R"(board Notes { count: int = 4, at: vec3, owners: map<int, int> }
    board Other { flag: bool }
    agent A {
      every tick {
        let notes = new Notes
        let other = new Other
        log(notes.count, notes.at.y, len(notes.owners), other.flag)
        notes.count = 9
        notes.at = vec3(1, 2, 3)
        notes.owners[1] = 2
        other.flag = true
        destroy(notes)
        destroy(other)
      }
    })");
  game.spawn("A");
  const std::string first = game.tick();
  EXPECT_EQ(first, "#1 log 4 0 0 false");
  const size_t used = game.memory.bytes_in_use();
  for (int tick = 0; tick < 50; ++tick) ASSERT_EQ(game.tick(), first);
  EXPECT_EQ(game.memory.bytes_in_use(), used);
}

TEST(MailStorage, ShrinksAfterABroadcastAndKeepsWhatWaits) {
  constexpr size_t kAgents = 2000;
  Game game(R"(group Folk
    message Call
    queued message Letter(number: int)
    var is_reading = false
    behavior Read() { state S { on Letter(number) when is_reading { log(number) } } }
    agent A { join(Folk); on Call {}; do Read() })");
  const bhv_agent reader = game.spawn("A");
  for (size_t index = 1; index < kAgents; ++index) EXPECT_OK(bhv_spawn(game.world, "A", 0, nullptr));
  game.tick();
  const size_t before = game.memory.bytes_in_use();
  const bhv_value number = of_int(7);
  EXPECT_OK(bhv_send_to_group(game.world, 0, bhv_group_find(game.program.get(), "Folk"), "Call", nullptr));
  EXPECT_OK(bhv_send(game.world, 0, reader, "Letter(int)", &number));
  EXPECT_GT(game.memory.bytes_in_use(), before + kAgents * 100);
  EXPECT_EQ(game.tick(260), "");
  EXPECT_LT(game.memory.bytes_in_use(), before + kAgents * 4);
  game.set(reader, "is_reading: bool", {.as_bool = 1});
  EXPECT_EQ(game.tick(), "#1 log 7");
}

// A route has 2 KB, and begins with its number.
const char* const kRoutes = R"(group Folk
  queued message Route(stops: [int; 500])
  var is_reading = false
  var is_guiding = false
  var sent = 0
  var total = 0
  behavior Read() { state S { on Route(stops) when is_reading { total = total * 3 + stops[0] + stops[1] } } }
  agent Walker { join(Folk); do Read() }
  agent Guide { every tick { if is_guiding { sent += 1; send Route([sent, 10]) to Folk } } })";
constexpr size_t kRouteBytes = 2000;

TEST(MailStorage, KeepsOneCopyOfALargeMessageToAGroup) {
  constexpr size_t kAgents = 500;
  Game game(kRoutes);
  for (size_t index = 0; index < kAgents; ++index) game.spawn("Walker");
  const bhv_agent guide = game.spawn("Guide");
  game.set(guide, "is_guiding: bool", {.as_bool = 1});
  const size_t before = game.memory.bytes_in_use();
  game.tick();
  game.set(guide, "is_guiding: bool", {.as_bool = 0});
  const std::array<int32_t, 501> route{2, 5, 6};
  const bhv_value field{.as_pointer = const_cast<int32_t*>(route.data())};
  EXPECT_OK(bhv_send_to_group(game.world, 0, bhv_group_find(game.program.get(), "Folk"), "Route([int; 500])",
                              &field));
  EXPECT_LT(game.memory.bytes_in_use(), before + kAgents * kRouteBytes / 4);
  EXPECT_OK(game.load(game.save()));
  EXPECT_LT(game.memory.bytes_in_use(), before + kAgents * kRouteBytes / 4);
  EXPECT_OK(game.reload(game.program));
  EXPECT_LT(game.memory.bytes_in_use(), before + kAgents * kRouteBytes / 4);
  for (const bhv_agent walker : game.members(bhv_group_find(game.program.get(), "Folk")))
    game.set(walker, "is_reading: bool", {.as_bool = 1});
  game.tick(2);
  EXPECT_EQ(game.get(game.agents()[kAgents - 1], "total: int").as_int, (1 + 10) * 3 + 5 + 6);
}

TEST(MailStorage, FreesASharedMessageOnlyWhenNobodyHasIt) {
  Game game(kRoutes);
  const bhv_agent eager = game.spawn("Walker");
  const bhv_agent idle = game.spawn("Walker");
  const bhv_agent guide = game.spawn("Guide");
  game.set(eager, "is_reading: bool", {.as_bool = 1});
  game.set(guide, "is_guiding: bool", {.as_bool = 1});
  game.tick(2);
  EXPECT_OK(bhv_group_leave(game.world, bhv_group_find(game.program.get(), "Folk"), idle));
  game.set(game.spawn("Walker"), "is_reading: bool", {.as_bool = 1});
  const size_t before = game.memory.bytes_in_use();
  for (int tick = 0; tick < 300; ++tick) {
    game.tick();
    ASSERT_LT(game.memory.bytes_in_use(), before + 4 * kRouteBytes);
  }
  game.set(idle, "is_reading: bool", {.as_bool = 1});
  game.tick(3);
  EXPECT_EQ(game.get(idle, "total: int").as_int, (1 + 10) * 3 + 2 + 10);
}

TEST(MailStorage, SharedMessagesAllocateNothingInASteadyRollbackAndAreFreedAfterIt) {
  Game game(kRoutes);
  for (int index = 0; index < 3; ++index) game.set(game.spawn("Walker"), "is_reading: bool", {.as_bool = 1});
  const bhv_agent guide = game.spawn("Guide");
  game.set(guide, "is_guiding: bool", {.as_bool = 1});
  bhv_checkpoint* checkpoint = nullptr;
  const auto play = [&](int rounds) {
    for (int round = 0; round < rounds; ++round) {
      EXPECT_OK(bhv_checkpoint_take(game.world, &checkpoint));
      game.tick(2);
      EXPECT_OK(bhv_checkpoint_restore(game.world, checkpoint));
      game.tick();
    }
  };
  play(300);
  const size_t requests = game.memory.requests;
  play(300);
  EXPECT_EQ(game.memory.requests, requests);
  bhv_checkpoint_destroy(checkpoint);

  const size_t busy = game.memory.bytes_in_use();
  game.set(guide, "is_guiding: bool", {.as_bool = 0});
  game.tick(300);
  EXPECT_LT(game.memory.bytes_in_use(), busy - kRouteBytes);
}

TEST(MailStorage, ASharedMessageIsWholeInACheckpointAndInASave) {
  const Program program(kRoutes);
  bhv_checkpoint* checkpoint = nullptr;
  Bytes save;
  uint64_t hash = 0;
  {
    Game game(program);
    for (int index = 0; index < 3; ++index) game.spawn("Walker");
    const bhv_agent guide = game.spawn("Guide");
    game.set(guide, "is_guiding: bool", {.as_bool = 1});
    game.tick(2);
    EXPECT_OK(bhv_checkpoint_take(game.world, &checkpoint));
    hash = game.hash();
    save = game.save();
    game.tick(300);
    EXPECT_OK(bhv_checkpoint_restore(game.world, checkpoint));
    bhv_checkpoint_destroy(checkpoint);
    EXPECT_EQ(game.hash(), hash);
    EXPECT_EQ(game.save(), save);
  }
  Game game(program);
  EXPECT_OK(game.load(save));
  EXPECT_EQ(game.hash(), hash);
}

}  // namespace
}  // namespace bhv::test
