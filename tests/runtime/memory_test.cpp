// Running out of memory at every point in turn, ticks that need none, and worlds on several threads.
#include <cfenv>
#include <thread>

#include "tests/runtime/village.h"

namespace bhv::test {
namespace {

// Calls `attempt` with each of its allocations failing in turn, first alone and then with all that follow,
// until it needs no more. It calls `starve` on the memory where the failures are to begin.
void for_each_failure(const std::function<size_t(const std::function<void(Memory&)>& starve)>& attempt) {
  for (const bool is_lasting : {false, true}) {
    size_t index = 0;
    const auto starve = [&](Memory& memory) {
      memory.failures = 0;
      memory.fails_from = memory.requests + index;
      memory.fails_until = is_lasting ? SIZE_MAX : memory.fails_from + 1;
    };
    for (; !::testing::Test::HasFailure(); ++index) {
      SCOPED_TRACE("allocation " + std::to_string(index) + (is_lasting ? " and all after it" : ""));
      if (attempt(starve) == 0) break;
    }
    EXPECT_GT(index, 0U) << "nothing was allocated";
  }
}

// Gives how many allocations have failed.
size_t feed(Memory& memory) {
  memory.fails_from = SIZE_MAX;
  return memory.failures;
}

class OutOfMemory : public ::testing::Test {
 protected:
  // `call` must fail and change nothing, until it gets all its memory.
  static void expect_all_or_nothing(Game& game, const std::function<bhv_result()>& call) {
    const Bytes before = game.save();
    for (size_t index = 0;; ++index) {
      game.memory.failures = 0;
      game.memory.fails_from = game.memory.requests + index;
      game.memory.fails_until = game.memory.fails_from + 1;
      const bhv_result result = call();
      if (feed(game.memory) == 0) {
        EXPECT_OK(result);
        EXPECT_GT(index, 0U) << "nothing was allocated";
        return;
      }
      EXPECT_ERROR(result, BHV_ERROR_MEMORY, "out of memory");
      ASSERT_EQ(game.take(), "");
      ASSERT_EQ(game.save(), before) << "allocation " << index;
    }
  }

  Program program{village_source()};
};

TEST_F(OutOfMemory, WhileLoadingAProgramAndCreatingAWorld) {
  std::string errors;
  const Bytes bytes = compile(village_source(), errors);
  for_each_failure([&](const auto& starve) {
    Memory memory;
    starve(memory);
    bhv_program* loaded = nullptr;
    bhv_world* world = nullptr;
    bhv_error error{};
    bhv_result result = bhv_program_load(bytes.data(), bytes.size(), &memory.allocator, &loaded, &error);
    if (result == BHV_OK) result = bhv_world_create(loaded, nullptr, &world, &error);
    EXPECT_EQ(result, memory.failures != 0 ? BHV_ERROR_MEMORY : BHV_OK) << error.message;
    EXPECT_EQ(world == nullptr, result != BHV_OK);
    bhv_world_destroy(world);
    bhv_program_destroy(loaded);
    return memory.failures;
  });
}

// A call of the game fails and changes nothing. Where an agent's own code needs the memory, the agent faults.
TEST_F(OutOfMemory, WhileFillingAndTickingAWorld) {
  for_each_failure([&](const auto& starve) {
    Game game(program);
    teach_village(game);
    const auto steps = village_steps(game);
    starve(game.memory);
    for (const auto& step : steps) {
      const uint64_t before = game.hash();
      const bhv_result result = step();
      if (result == BHV_OK) continue;
      EXPECT_ERROR(result, BHV_ERROR_MEMORY, "out of memory");
      EXPECT_EQ(game.hash(), before);
      feed(game.memory);
      EXPECT_OK(step());
    }
    const std::string events = game.tick(25);
    for (size_t at = 0; (at = events.find("fault ", at)) != std::string::npos; ++at)
      EXPECT_EQ(events.substr(at, 19), "fault out-of-memory");
    const size_t failures = feed(game.memory);

    for (const bhv_agent agent : game.agents()) EXPECT_OK(bhv_restart(game.world, agent));
    EXPECT_OK(game.load(game.save()));
    EXPECT_EQ(game.tick(10).find("fault"), std::string::npos);
    return failures;
  });
}

TEST_F(OutOfMemory, InCallsThatCallbacksDefer) {
  const Program spawner(R"(
    action recruit()
    message Ping(n: int)
    var unused = 0
    group Squad
    // The clock keeps the boss awake, since sleep does without memory if there is none.
    agent Boss { do sequence { recruit(), until(now == 1min) } }
    agent Recruit { on Ping(n) { log(n) } })");
  for_each_failure([&](const auto& starve) {
    Game game(spawner);
    bhv_agent born = 0;
    bool is_all_asked = false;
    game.answers["recruit"] = [&](const bhv_call& call) {
      const bhv_value five = of_int(5);
      is_all_asked = bhv_spawn(call.world, "Recruit", 0, &born) == BHV_OK &&
                     bhv_restart(call.world, born) == BHV_OK &&
                     bhv_set_variable(call.world, born, "unused: int", &five) == BHV_OK &&
                     bhv_group_join(call.world, bhv_group_find(spawner.get(), "Squad"), born) == BHV_OK &&
                     bhv_send(call.world, 0, born, "Ping(int)", &five) == BHV_OK;
      return BHV_SUCCESS;
    };
    game.spawn("Boss");
    starve(game.memory);
    const bool has_faulted = game.tick().find("#2 fault out-of-memory") != std::string::npos;
    const size_t failures = feed(game.memory);
    EXPECT_EQ(is_all_asked && !has_faulted, failures == 0);
    EXPECT_EQ(game.tick(), failures == 0 ? "#2 log 5" : "");
    return failures;
  });
}

TEST_F(OutOfMemory, WhileSavingLoadingAndReloading) {
  Game game(program);
  build_village(game);
  const Bytes save = game.save();
  game.tick(7);
  const bhv_write ignore = [](void*, const void*, size_t) { return 1; };
  expect_all_or_nothing(game, [&] { return bhv_save(game.world, ignore, nullptr); });
  expect_all_or_nothing(game, [&] { return game.load(save); });
  game.tick();
  expect_all_or_nothing(
      game, [&] { return bhv_set_trace(game.world, [](void*, const bhv_trace_event*) {}, nullptr); });
  const Program patched("action hide()\nagent Villager { do hide() }");
  expect_all_or_nothing(game, [&] { return game.reload(patched); });
  EXPECT_NE(game.tick().find("#3 start hide"), std::string::npos);
}

TEST_F(OutOfMemory, WhileTakingAndRestoringACheckpoint) {
  Game source(program, BHV_KEEP_RUNNING);
  build_village(source);
  for_each_failure([&](const auto& starve) {
    Game game(program, BHV_KEEP_RUNNING);
    const uint64_t empty = game.hash();
    bhv_checkpoint* given = nullptr;
    bhv_checkpoint* reused = nullptr;
    EXPECT_OK(bhv_checkpoint_take(source.world, &given));
    starve(game.memory);
    const auto insist = [&](const std::function<bhv_result()>& call, const std::function<void()>& check) {
      const bhv_result result = call();
      if (result == BHV_OK) return;
      EXPECT_ERROR(result, BHV_ERROR_MEMORY, "out of memory");
      feed(game.memory);
      check();
      EXPECT_OK(call());
    };
    const auto take = [&] { return bhv_checkpoint_take(game.world, &reused); };
    insist(take, [&] { EXPECT_EQ(reused, nullptr); });
    insist([&] { return bhv_checkpoint_restore(game.world, given); }, [&] { EXPECT_EQ(game.hash(), empty); });
    insist(take, [&] {
      EXPECT_ERROR(bhv_checkpoint_restore(game.world, reused), BHV_ERROR_ARGUMENT,
                   "the checkpoint is empty: memory ran out as it was taken");
    });
    const size_t failures = feed(game.memory);
    EXPECT_OK(bhv_checkpoint_restore(game.world, reused));
    EXPECT_EQ(game.save(), source.save());
    game.runs = source.runs;
    bhv_checkpoint_destroy(given);
    bhv_checkpoint_destroy(reused);
    return failures;
  });
}

// ---- No allocation

TEST(SteadyState, ATickAHashAndARollbackAllocateNothing) {
  Game game(village_source(), BHV_KEEP_RUNNING);
  build_village(game);
  // Mail for a paused agent piles up, and the scared one is stuck, with a full mailbox.
  for (const bhv_agent agent : game.agents()) EXPECT_OK(bhv_set_paused(game.world, agent, 0));
  bhv_checkpoint* checkpoint = nullptr;
  const auto play = [&](int rounds) {
    std::string events;
    for (int round = 0; round < rounds; ++round) {
      EXPECT_OK(bhv_checkpoint_take(game.world, &checkpoint));
      const std::set<test::Run> runs = game.runs;
      game.tick(2);
      EXPECT_OK(bhv_checkpoint_restore(game.world, checkpoint));
      game.runs = runs;
      events += game.tick();
      game.hash();
    }
    return events;
  };
  play(2000);
  const size_t requests = game.memory.requests;
  const std::string events = play(300);
  EXPECT_EQ(game.memory.requests, requests);
  for (const char* event : {"success gather", "start hide", "drop Order"})
    EXPECT_NE(events.find(event), std::string::npos) << event;
  bhv_checkpoint_destroy(checkpoint);
}

// ---- Threads

TEST(Threads, WorldsShareAProgramAndACheckpoint) {
  Game first(village_source());
  build_village(first);
  bhv_checkpoint* checkpoint = nullptr;
  ASSERT_EQ(bhv_checkpoint_take(first.world, &checkpoint), BHV_OK);
  const auto play = [&](int rounding) {
    Game game(first.program);
    teach_village(game);
    EXPECT_OK(bhv_checkpoint_restore(game.world, checkpoint));
    // A job thread may have any floating-point mode, and keeps it.
    std::fesetround(rounding);
    std::string events;
    for (int round = 0; round < 30; ++round) {
      events += game.tick(10);
      EXPECT_OK(game.load(game.save()));
    }
    EXPECT_EQ(std::fegetround(), rounding);
    return events + std::to_string(game.hash());
  };
  const std::string wanted = play(FE_TONEAREST);
  std::vector<std::thread> threads;
  for (const int rounding : {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO})
    threads.emplace_back([&, rounding] { EXPECT_EQ(play(rounding), wanted); });
  for (std::thread& thread : threads) thread.join();
  bhv_checkpoint_destroy(checkpoint);
}

}  // namespace
}  // namespace bhv::test
