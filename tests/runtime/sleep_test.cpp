// Agents that only wait are left asleep. A game that disturbs them at random, also from other agents'
// callbacks in the middle of a tick, must see what it sees of the unoptimized program, in which nobody
// sleeps.
#include <random>

#include "bhv/compiler.h"
#include "tests/runtime/game.h"

namespace bhv::test {
namespace {

const char* const kSleepers = R"(
  action job()
  action poke()
  message Ping
  queued message Letter
  var flag = 0
  var is_poker = false
  drive mood = 0
  descriptor Role { Alert }
  network Camp { node bed at (0, 0); node post at (5, 0) }
  behavior Doze() {
    state Lie {
      do race { wait(100ms * random_int(1, 600)), job() }
      interrupt on Ping do wait(1500ms)
      when flag == 1 -> Rise { flag = 0 }
      when self is Role.Alert -> Rise { become Role }
      when pending(Letter) > 1 -> Rise { discard Letter }
      when here == post -> Stand
      after 40s -> Rise
      on success -> Rise
    }
    state Rise { enter { log("up") }; else -> Lie }
    state Stand { enter { log("post") }; when here != post -> Lie }
  }
  personality Lazy(mood, flag) { else: interruptible job() }
  parent script Watch on Camp { post: interruptible wait(20s) }
  agent Sleeper {
    every 9s { log("every") }
    do fallback { sequence { check(is_poker), poke() }, Doze() }
  }
  agent Manager { use personality Lazy })";

class Dormitory {
 public:
  Dormitory(const Program& program, uint32_t flags, uint32_t seed)
      : game(program, flags, seed), random_(seed) {
    game.answers["job"] = [this](const bhv_call& call) {
      jobs_[call.agent] = bhv_call_run(&call);
      return BHV_PENDING;
    };
    game.answers["poke"] = [this](const bhv_call&) {
      disturb();
      return BHV_RUNNING;
    };
    while (ids_.size() < 600) add();
  }
  Dormitory(const Dormitory&) = delete;
  Dormitory& operator=(const Dormitory&) = delete;
  ~Dormitory() { bhv_checkpoint_destroy(checkpoint_); }

  std::string tick(int number) {
    static constexpr int64_t kSteps[] = {0, 1, 16'667, 100'000, 100'000, 100'000, 250'000, 1'000'000};
    disturb();
    if (number % 60 == 59) thin_out();
    if (number % 50 == 10) {
      EXPECT_OK(bhv_checkpoint_take(game.world, &checkpoint_));
      saved_runs_ = game.runs;
    } else if (number % 50 == 17) {
      EXPECT_OK(bhv_checkpoint_restore(game.world, checkpoint_));
      // Runs that are kept have not been cancelled.
      if (!game.runs.empty()) game.runs = saved_runs_;
    } else if (number % 100 == 33) {
      EXPECT_OK(game.reload(game.program));
    }
    EXPECT_OK(bhv_tick(game.world, number % 140 == 139 ? 50'000'000 : kSteps[below(std::size(kSteps))]));
    return game.take() + " " + std::to_string(game.hash());
  }

  Game game;

 private:
  uint32_t below(size_t count) { return uint32_t(random_() % count); }

  void add() {
    const bool is_poker = ids_.size() % 100 == 50;
    ids_.push_back(game.spawn(ids_.size() % 7 == 6 && !is_poker ? "Manager" : "Sleeper"));
    game.set(ids_.back(), "is_poker: bool", of_int(int(is_poker)));
  }

  // Enough for the agents to be moved together.
  void thin_out() {
    for (int count = 0; count < 150; ++count) {
      bhv_despawn(game.world, ids_[below(ids_.size())]);
      add();
    }
  }

  void disturb() {
    const bhv_result result = change(ids_[below(ids_.size())]);
    EXPECT_TRUE(result == BHV_OK || result == BHV_ERROR_STALE) << game.outcome(result);
  }

  bhv_result change(bhv_agent agent) {
    bhv_world* world = game.world;
    const bhv_value one = of_int(1);
    const uint32_t choice = below(3);
    switch (below(11)) {
      case 0: return bhv_set_variable(world, agent, "flag: int", &one);
      case 1: return bhv_set_descriptor(world, agent, "Role.Alert");
      case 2: return bhv_send(world, 0, agent, "Ping", nullptr);
      case 3:
      case 4: return bhv_send(world, 0, agent, "Letter", nullptr);
      case 5: return bhv_place(world, agent, choice == 0 ? 2 : 1);
      case 6: return bhv_set_script(world, agent, BHV_PARENT_SCRIPT, choice != 0 ? "Watch" : nullptr);
      case 7: return choice == 0 ? bhv_restart(world, agent) : bhv_set_paused(world, agent, int(choice == 1));
      case 8: return bhv_set_pace(world, agent, 1 + choice);
      default: break;
    }
    const bhv_result result = bhv_finish(world, agent, jobs_[agent], BHV_SUCCESS);
    if (result == BHV_OK) game.runs.erase({agent, jobs_[agent]});
    return result;
  }

  std::mt19937 random_;
  Agents ids_;
  std::map<bhv_agent, uint32_t> jobs_;
  bhv_checkpoint* checkpoint_ = nullptr;
  std::set<Run> saved_runs_;
};

TEST(Sleep, IsNeverSeen) {
  const Program optimized(kSleepers);
  const Program plain(kSleepers, BHV_COMPILE_UNOPTIMIZED);
  for (const uint32_t flags : {0, int(BHV_KEEP_RUNNING)}) {
    Dormitory sleeping(optimized, flags, 5 + flags);
    Dormitory awake(plain, flags, 5 + flags);
    for (int tick = 0; tick < 400; ++tick)
      ASSERT_EQ(sleeping.tick(tick), awake.tick(tick)) << "tick " << tick;
  }
}

TEST(Sleep, EndsInThisTickAlsoIfAMessageHasComeFirst) {
  Game game(kSleepers);
  game.answers["job"] = [](const bhv_call&) { return BHV_PENDING; };
  game.set(game.spawn("Sleeper"), "is_poker: bool", of_int(1));
  const bhv_agent sleeper = game.spawn("Sleeper");
  game.tick(2);
  game.answers["poke"] = [&](const bhv_call&) {
    EXPECT_OK(bhv_send(game.world, 0, sleeper, "Letter", nullptr));
    game.set(sleeper, "flag: int", of_int(1));
    return BHV_RUNNING;
  };
  EXPECT_EQ(game.tick(), "#2 cancel job; #2 log up");
}

TEST(Sleep, DoesNotHideAnIdleTurnThatIsOverTheBudget) {
  for (const uint32_t flags : {uint32_t{BHV_COMPILE_UNOPTIMIZED}, 0U}) {
    const Program program(R"(
      var is_ready = false
      var fear = 0
      fn is_above(level: int) -> bool { return fear > level }
      behavior Watch() {
        when is_ready and (is_above(3) or is_above(2) or is_above(1)) -> fail
        state Wait { do sequence { run { is_ready = true }, wait(1min) } }
      }
      agent Guard { do Watch() })",
                          flags);
    const bhv_world_options options{.size = sizeof options, .budget = 2};
    bhv_world* world = nullptr;
    bhv_agent guard = 0;
    ASSERT_EQ(bhv_world_create(program.get(), &options, &world, nullptr), BHV_OK);
    EXPECT_EQ(bhv_world_use_native(world, program.native()), BHV_OK);
    EXPECT_EQ(bhv_spawn(world, "Guard", 0, &guard), BHV_OK);
    bhv_tick(world, Game::kStep);
    EXPECT_EQ(bhv_is_alive(world, guard), 1);
    bhv_tick(world, Game::kStep);
    EXPECT_EQ(bhv_is_alive(world, guard), 0) << "flags " << flags;
    bhv_world_destroy(world);
  }
}

}  // namespace
}  // namespace bhv::test
