// Timers, cooldowns, pace and sleep against another clock.
#include "tests/transfer/moving.h"

namespace bhv::test {
namespace {

// The numbers of the ticks, counted from 1, in which something happens.
std::vector<int> busy_ticks(Game& game, int count) {
  std::vector<int> found;
  for (int tick = 1; tick <= count; ++tick) {
    if (!game.tick().empty()) found.push_back(tick);
  }
  return found;
}

const Program& waiter() {
  static const Program kProgram(R"(
    agent Waiter { do once sequence { wait(2s), run { log("done") } } }
    agent Cooler { do loop (run { log("again") } cooldown 2s) }
    agent Counter { every tick { log(dt) } }
  )");
  return kProgram;
}

TEST(TransferClock, TimeStandsStillOnTheWay) {
  for (const char* kind : {"Waiter", "Cooler"}) {
    for (const int age : {0, 500}) {
      Game game(waiter());
      Game next(waiter());
      game.tick(100);
      next.tick(age);
      const bhv_agent agent = game.spawn(kind);
      game.tick(13);
      EXPECT_EQ(Move(game, {agent}).load(next), "ok");
      EXPECT_EQ(busy_ticks(next, 15), std::vector{8}) << kind << age;
    }
  }
}

TEST(TransferClock, WithTheSameClockTheWayCounts) {
  for (const char* kind : {"Waiter", "Cooler"}) {
    Game game(waiter());
    const bhv_agent agent = game.spawn(kind);
    game.tick(13);
    Move move(game, {agent});
    move.remove();
    game.tick(5);
    EXPECT_EQ(move.load(game, {.flags = BHV_TRANSFER_SAME_CLOCK}), "ok");
    EXPECT_EQ(busy_ticks(game, 15), std::vector{3}) << kind;
  }
}

TEST(TransferClock, AHeldCooldownKeepsItsLengthAndAStateItsAge) {
  const Program program(R"(
    action dig()
    cooldown Breath
    behavior Dig() { state Busy { every 1s { log(remaining(Breath), time_in_state) }; do dig() cooldown Breath 3s } }
    agent Miner { do Dig() })");
  for (const int age : {0, 500}) {
    Game game(program);
    Game next(program);
    const bhv_agent agent = game.spawn("Miner");
    game.tick(50);
    next.tick(age);
    EXPECT_EQ(Move(game, {agent}).load(next), "ok");
    EXPECT_EQ(next.tick(), "#1 log 3s 5s; #1 start dig") << age;
  }
}

TEST(TransferClock, DtIsNeverNegative) {
  Game game(waiter());
  Game behind(waiter());
  const bhv_agent agent = game.spawn("Counter");
  game.tick(10);
  EXPECT_EQ(Move(game, {agent}).load(behind, {.flags = BHV_TRANSFER_SAME_CLOCK}), "ok");
  EXPECT_EQ(behind.tick(), "#1 log 0.1s");
}

TEST(TransferClock, APauseMayBeOlderThanTheNewWorld) {
  Game game(waiter());
  Game next(waiter());
  const bhv_agent agent = game.spawn("Waiter");
  game.tick(13);
  EXPECT_OK(bhv_set_paused(game.world, agent, 1));
  game.tick(100);
  Move move(game, {agent});
  EXPECT_EQ(move.load(next), "ok");
  EXPECT_EQ(next.tick(30), "");
  EXPECT_EQ(bhv_set_paused(next.world, move.agent(0), 0), BHV_OK);
  EXPECT_EQ(busy_ticks(next, 15), std::vector{8});
}

TEST(TransferClock, ThePhaseOfAPaceSurvivesASaveAndIsHashed) {
  std::set<uint64_t> hashes;
  for (int age = 0; age < 4; ++age) {
    Game game(waiter());
    Game next(waiter());
    const bhv_agent agent = game.spawn("Waiter");
    EXPECT_OK(bhv_set_pace(game.world, agent, 4));
    for (int tick = 0; tick < age; ++tick) EXPECT_OK(bhv_tick(game.world, 0));
    EXPECT_EQ(Move(game, {agent}).load(next), "ok");
    const uint64_t hash = next.hash();
    EXPECT_EQ(next.load(next.save()), BHV_OK);
    EXPECT_EQ(next.hash(), hash);
    EXPECT_EQ(busy_ticks(next, 30), busy_ticks(game, 30));
    hashes.insert(next.hash());
  }
  EXPECT_EQ(hashes.size(), 4U);
}

}  // namespace
}  // namespace bhv::test
