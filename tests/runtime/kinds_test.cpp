// What the game gives a spawn, and what it learns of an agent's end.
#include <thread>

#include "tests/runtime/game.h"

namespace bhv::test {
namespace {

const char* const kSoldiers = R"(
  descriptor Side { Red, Blue }
  network Camp { node gate at (7, 7); node well at (20, 0) }
  message Hire
  action hire()
  agent Soldier(pay: int, rank: int = 2) as Side.Red { log(pay, rank, here, position, self is Side.Blue) }
  agent Cook(pots: int = 3) { log(pots) }
  agent Sergeant { do once hire() })";

struct Spawn : bhv_spawn_options {
  Spawn() : bhv_spawn_options{.size = sizeof(bhv_spawn_options), .arguments = cells} {}

  bhv_result operator()(const Game& game, const char* kind = "Soldier(int, int)") {
    return bhv_spawn_with(game.world, kind, this, &agent);
  }

  bhv_value cells[2] = {of_int(40), of_int(5)};
  bhv_agent agent = 0;
};

constexpr float kNearWell[] = {18, 0, 0};
const char* const kBlue[] = {"Side.Blue", "Side"};

TEST(Spawning, GivesArgumentsAPlaceAndDescriptorValues) {
  Game game(kSoldiers);
  Spawn spawn;
  spawn.node = game.node("Camp.gate");
  EXPECT_OK(spawn(game));
  EXPECT_EQ(game.take(), "#1 log 40 5 gate (7, 7, 0) false");

  spawn.node = 0;
  spawn.position = kNearWell;
  spawn.network = "Camp";
  spawn.descriptors = kBlue;
  spawn.descriptor_count = 1;
  game.answers["hire"] = [&](const bhv_call&) { return spawn(game) == BHV_OK ? BHV_SUCCESS : BHV_FAULT; };
  game.spawn("Sergeant");
  EXPECT_EQ(game.tick(), "#2 start hire; #2 success hire; #3 log 40 5 well (18, 0, 0) true");
  game.spawn("Cook");
  EXPECT_EQ(game.take(), "#4 log 3");
}

TEST(Spawning, ThatIsRefusedChangesNothing) {
  Game game(kSoldiers);
  const uint64_t before = game.hash();
  EXPECT_ERROR(bhv_spawn(game.world, "Soldier", 0, nullptr), BHV_ERROR_ARGUMENT,
               "Soldier needs arguments: `pay` has no default");
  Spawn spawn;
  EXPECT_ERROR(spawn(game, "Soldier(float, int)"), BHV_ERROR_TYPE,
               "the program declares the agent `Soldier(int, int)`, not `Soldier(float, int)`");
  spawn.descriptors = kBlue;
  spawn.descriptor_count = 2;
  EXPECT_ERROR(spawn(game), BHV_ERROR_ARGUMENT, "a spawn was given two values of the descriptor `Side`");
  spawn.descriptor_count = 0;
  spawn.network = "Camp";
  EXPECT_ERROR(spawn(game), BHV_ERROR_ARGUMENT,
               "a spawn takes a node, or a position with an optional network");
  spawn.network = nullptr;
  spawn.node = 99;
  EXPECT_EQ(spawn(game), BHV_ERROR_ARGUMENT);
  spawn.size = 4;
  EXPECT_ERROR(spawn(game), BHV_ERROR_ARGUMENT, "set the options' `size` to sizeof(bhv_spawn_options)");
  EXPECT_EQ(game.hash(), before);
}

TEST(Spawning, WithoutMemoryLeavesNoAgent) {
  size_t refusals = 0;
  for (size_t allowed = 0;; ++allowed) {
    Game game(kSoldiers);
    Spawn spawn;
    spawn.node = game.node("Camp.gate");
    spawn.descriptors = kBlue;
    spawn.descriptor_count = 1;
    game.memory.fails_from = game.memory.requests + allowed;
    const bhv_result result = spawn(game);
    game.memory.fails_from = SIZE_MAX;
    if (result == BHV_OK) break;
    ++refusals;
    EXPECT_EQ(result, BHV_ERROR_MEMORY);
    EXPECT_TRUE(game.agents().empty() && spawn.agent == 0);
  }
  EXPECT_GT(refusals, 3U);
}

TEST(Spawning, IsRepeatedByARestartAfterAPatch) {
  for (const bool is_stopped : {false, true}) {
    Game game(kSoldiers);
    Spawn spawn;
    spawn.descriptors = kBlue;
    spawn.descriptor_count = 1;
    EXPECT_OK(spawn(game));
    if (is_stopped) {
      EXPECT_OK(bhv_stop(game.world, spawn.agent));
    }
    game.take();
    EXPECT_OK(game.reload(R"(
      descriptor Side { Green, Blue, Red }
      agent Soldier(age: int = 19, rank: int, wage was pay: int) { log(wage, rank, age, self is Side.Blue) })"));
    EXPECT_OK(bhv_restart(game.world, spawn.agent));
    EXPECT_EQ(game.take(), "#1 log 40 5 19 true");
  }
}

TEST(Outcome, OfADoOnceIsKeptByASave) {
  for (const bhv_answer end : {BHV_SUCCESS, BHV_FAILURE}) {
    Game game(kSoldiers);
    game.answers["hire"] = Game::takes(2, end);
    const bhv_agent sergeant = game.spawn("Sergeant");
    bhv_answer outcome = BHV_FAULT;
    game.tick();
    EXPECT_OK(bhv_get_outcome(game.world, sergeant, &outcome));
    EXPECT_EQ(outcome, BHV_RUNNING);
    game.tick(2);
    EXPECT_OK(game.load(game.save()));
    EXPECT_OK(bhv_get_outcome(game.world, sergeant, &outcome));
    EXPECT_EQ(outcome, end);
    EXPECT_OK(bhv_stop(game.world, sergeant));
    EXPECT_ERROR(bhv_get_outcome(game.world, sergeant, &outcome), BHV_ERROR_STALE, "agent #1 has stopped");
  }
}

const char* const kChain = R"(
  descriptor Mood { Cross }
  input health: int
  action hurt(by: int)
  var sum = 0
  agent Link(next: entity) {
    every tick {
      sum = sum * 3 + next.health + (if next is Mood.Cross { 7 } else { 0 })
      if sum % 2 == 0 { become Mood.Cross } else { become Mood }
    }
    do if sum % 3 == 0 { hurt(sum % 5) } else { hurt(1) }
  })";

// Each agent reads the one before it, whose action and turn change what it reads.
uint64_t hash_of_chain(const Program& program, uint32_t flags, uint32_t workers) {
  constexpr uint32_t kAgents = 9'000;
  bhv_world* world = nullptr;
  std::vector<int32_t> health(kAgents, 100);
  const bhv_callback hurt = [](void* user, const bhv_call* call) -> bhv_answer {
    static_cast<int32_t*>(user)[call->row] -= call->args[0].as_int;
    return BHV_SUCCESS;
  };
  bhv_schedule schedule{.size = sizeof schedule};
  schedule.workers = workers;
  schedule.parallel_for = [](void*, bhv_job job, void* data, uint32_t count) {
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (uint32_t worker = 0; worker < count; ++worker) threads.emplace_back(job, data, worker);
  };
  EXPECT_EQ(bhv_world_create(program.get(), nullptr, &world, nullptr), BHV_OK);
  EXPECT_EQ(bhv_world_use_native(world, program.native()), BHV_OK);
  EXPECT_EQ(bhv_bind_input(world, "health: int", health.data(), sizeof health[0], kAgents), BHV_OK);
  EXPECT_EQ(bhv_bind_action(world, "hurt(int)", hurt, nullptr, health.data(), flags), BHV_OK);
  EXPECT_EQ(bhv_set_schedule(world, workers > 1 ? &schedule : nullptr), BHV_OK);
  Spawn spawn;
  for (spawn.row = 0; spawn.row < kAgents; ++spawn.row) {
    spawn.cells[0] = of_handle(spawn.agent);
    EXPECT_EQ(bhv_spawn_with(world, "Link(entity)", &spawn, &spawn.agent), BHV_OK);
  }
  EXPECT_EQ(bhv_check_independent(world, "Link"), flags != 0 ? BHV_OK : BHV_ERROR_ORDERED);
  for (int tick = 0; tick < 6; ++tick) EXPECT_EQ(bhv_tick(world, Game::kStep), BHV_OK);
  uint64_t hash = 0;
  EXPECT_EQ(bhv_hash(world, &hash), BHV_OK);
  bhv_world_destroy(world);
  return hash;
}

TEST(OtherAgents, AreSeenTheSameOnAnyNumberOfThreads) {
  const Program program(kChain);
  const uint64_t ordered = hash_of_chain(program, 0, 1);
  EXPECT_EQ(hash_of_chain(program, BHV_INDEPENDENT, 1), ordered);
  EXPECT_EQ(hash_of_chain(program, BHV_INDEPENDENT, 3), ordered);
}

TEST(OtherAgents, NeedTheirInputBoundButMayLackItsRow) {
  Game game("input health = 7\nagent Player {}\nagent Medic(who: entity) { every tick { log(who.health) } }");
  Spawn spawn;
  spawn.cells[0] = of_handle(game.spawn("Player", Game::kRows));
  EXPECT_OK(spawn(game, "Medic(entity)"));
  EXPECT_EQ(game.tick(), "#2 log 7");

  bhv_world* bare = nullptr;
  ASSERT_EQ(bhv_world_create(game.program.get(), nullptr, &bare, nullptr), BHV_OK);
  EXPECT_EQ(bhv_spawn_with(bare, "Medic(entity)", &spawn, nullptr), BHV_ERROR_UNBOUND);
  bhv_world_destroy(bare);
}

}  // namespace
}  // namespace bhv::test
