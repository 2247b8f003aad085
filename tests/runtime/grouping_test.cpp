// Independent kinds: every schedule gives the calls, reports and state of the ordered tick.
#include <mutex>
#include <thread>

#include "bhv/compiler.h"
#include "tests/runtime/game.h"

namespace bhv::test {
namespace {

const char* const kAnts = R"(
  action work(n: int)
  action hold()
  extern fn ask(n: int) -> int
  message Ping(n: int)
  queued message Job
  var friend: entity
  var count = 0
  var unused = 0
  descriptor Role { Soldier }
  group Queens
  board Nest { food: int = 3 }
  network Trail { node a at (0, 0); node b at (3, 0); node c at (3, 4); a -- b -- c -- a }
  behavior Rest() = race { wait(600ms), hold() }
  behavior Rest() as Role.Soldier = wait(900ms)
  behavior Live() {
    exit { log("exit") }
    on Ping(n) { count += n; add_target(sender, n) }
    state Work { do work(random_int(0, 400)); on success -> Think; on failure -> Pause }
    state Think {
      enter {
        count += ask(count) + Nest.food + len(Queens) + 10 / random_int(0, 200)
        send Ping(count % 7) to friend
        send Job to friend
        if chance(0.01) { send Ping(1) to Queens }
        if chance(0.05) { log(count, here, target, path_length(here, c), node_of(friend), alive(friend)) }
      }
      when pending(Job) > 5 or chance(0.3) -> Pause
      else -> Work
    }
    state Pause { do Rest(); on success -> Work }
  }
  agent Ant { mailbox 2; do Live() }
  agent Builder { every tick { Nest.food += 1 } })";

const Program& ants() {
  static const Program kProgram(kAnts);
  return kProgram;
}

using ParallelFor = decltype(bhv_schedule::parallel_for);

void on_threads(void*, bhv_job job, void* data, uint32_t count) {
  std::vector<std::thread> threads(count);
  for (uint32_t worker = 0; worker < count; ++worker) threads[worker] = std::thread(job, data, worker);
  for (std::thread& thread : threads) thread.join();
}

// The last worker takes all the agents.
void backwards(void*, bhv_job job, void* data, uint32_t count) {
  while (count > 0) job(data, --count);
}

// Unlike Game, it can be called on several threads. Each ant's calls add up to a number.
class Colony {
 public:
  using Work = std::function<bhv_answer(const bhv_call&)>;

  Colony(const Program& program, uint32_t flags, uint32_t count) : calls(count), program_(program) {
    const bhv_allocator locked{[](void* user, size_t size) {
                                 const std::scoped_lock lock(of(user).mutex_);
                                 return of(user).memory.allocator.allocate(&of(user).memory, size);
                               },
                               [](void* user, void* block, size_t size) {
                                 const std::scoped_lock lock(of(user).mutex_);
                                 of(user).memory.allocator.release(&of(user).memory, block, size);
                               },
                               this};
    bhv_world_options options{.size = sizeof options, .allocator = &locked, .user = this};
    options.on_log =
        options.on_drop = [](void* user, bhv_agent agent, const char* text) { of(user).report(agent, text); };
    options.on_fault = [](void* user, const bhv_fault* fault) {
      of(user).report(fault->agent, fault->name);
      if (fault->agent % 3 != 0) bhv_restart(of(user).world, fault->agent);
    };
    EXPECT_EQ(bhv_world_create(program.get(), &options, &world, nullptr), BHV_OK);
    EXPECT_EQ(bhv_world_use_native(world, program.native()), BHV_OK);
    bind(flags);
    populate();
  }
  Colony(const Colony&) = delete;
  Colony& operator=(const Colony&) = delete;
  ~Colony() {
    EXPECT_EQ(bhv_world_destroy(world), BHV_OK);
    for (const Calls& each : calls) EXPECT_EQ(each.running, 0) << "a run has no end, or two";
  }

  void schedule(ParallelFor parallel_for, uint32_t workers, uint32_t keeps_order = 0) const {
    const bhv_schedule schedule{sizeof schedule, parallel_for, nullptr, workers, keeps_order};
    EXPECT_EQ(bhv_set_schedule(world, &schedule), BHV_OK);
  }

  // Gives all that the tick has done.
  std::string tick() {
    EXPECT_EQ(bhv_tick(world, Game::kStep), BHV_OK);
    uint64_t hash = 0;
    EXPECT_EQ(bhv_hash(world, &hash), BHV_OK);
    uint64_t sum = 0;
    for (const Calls& each : calls) sum = sum * 31 + each.sum;
    return "state " + std::to_string(hash) + ", calls " + std::to_string(sum) + "\n" +
           std::exchange(reports_, "");
  }

  struct Calls {
    uint64_t sum = 0;
    int running = 0;
  };

  Memory memory;
  bhv_world* world = nullptr;
  Agents ids;
  std::vector<Calls> calls;
  Work work = [this](const bhv_call& call) { return meddle(call); };

 private:
  static Colony& of(void* user) { return *static_cast<Colony*>(user); }

  void report(bhv_agent agent, const char* text) { reports_ += std::to_string(agent) + " " + text + "\n"; }
  void add(const bhv_call& call, uint64_t value) {
    calls[call.row].sum = calls[call.row].sum * 1000003 + value + 1;
  }

  bhv_answer act(const bhv_call& call, bhv_answer answer) {
    add(call, uint64_t(answer) * 2 + call.first);
    calls[call.row].running += int(call.first) - int(answer == BHV_SUCCESS || answer == BHV_FAILURE);
    return answer;
  }

  void bind(uint32_t flags) {
    const bhv_callback on_work = [](void* user, const bhv_call* call) {
      return of(user).act(*call, of(user).work(*call));
    };
    const bhv_callback hold = [](void* user, const bhv_call* call) {
      return of(user).act(*call, BHV_PENDING);
    };
    const bhv_callback cancel = [](void* user, const bhv_call* call) {
      return of(user).act(*call, BHV_FAILURE);
    };
    const bhv_callback ask = [](void* user, const bhv_call* call) -> bhv_answer {
      of(user).add(*call, uint64_t(call->args[0].as_int));
      call->result->as_int = int32_t(call->row % 5);
      return BHV_SUCCESS;
    };
    EXPECT_EQ(bhv_bind_action(world, "work(int)", on_work, cancel, this, flags), BHV_OK);
    EXPECT_EQ(bhv_bind_action(world, "hold()", hold, cancel, this, flags), BHV_OK);
    EXPECT_EQ(bhv_bind_function(world, "ask(int) -> int", ask, this, flags), BHV_OK);
  }

  void populate() {
    for (uint32_t row = 0; row < calls.size(); ++row)
      EXPECT_EQ(bhv_spawn(world, "Ant", row, &ids.emplace_back()), BHV_OK);
    for (size_t row = 0; row < ids.size(); ++row) {
      const bhv_value far_away = of_handle(ids[(row / 3 * 7919 + 1) % ids.size()]);
      EXPECT_EQ(bhv_set_variable(world, ids[row], "friend: entity", &far_away), BHV_OK);
      if (row % 2000 != 0) continue;
      EXPECT_EQ(bhv_group_join(world, bhv_group_find(program_.get(), "Queens"), ids[row]), BHV_OK);
      EXPECT_EQ(bhv_set_listening(world, ids[row], 1), BHV_OK);
    }
    EXPECT_EQ(bhv_spawn(world, "Builder", 0, nullptr), BHV_OK);
  }

  // All that an independent callback may ask for.
  bhv_result change(const bhv_call& call, int32_t choice) const {
    bhv_world* own = call.world;
    const bhv_agent other = ids[(call.row * 4099 + 17) % ids.size()];
    const bhv_value number = of_int(choice);
    const float position[3] = {float(call.row % 7), 1, 0};
    switch (choice) {
      case 0: return bhv_stop(own, other);
      case 1:
      case 2: return bhv_despawn(own, choice == 1 ? other : call.agent);
      case 3: return bhv_restart(own, call.agent) | bhv_set_variable(own, call.agent, "count: int", &number);
      case 4: return bhv_set_paused(own, other, int(call.row % 2));
      case 5: return bhv_set_pace(own, other, 1 + call.row % 3);
      case 6: return bhv_move_node(own, 2, position);
      case 7: return bhv_set_link_open(own, 1, 3, int(call.row % 2));
      case 8:
        return bhv_send_to_group(own, call.agent, bhv_group_find(program_.get(), "Queens"), "Job", nullptr);
      case 9: return bhv_set_variable(own, call.agent, "unused: int", &number);
      default: break;
    }
    switch (choice % 8) {
      case 0: return bhv_place(own, other, 1 + call.row % 3);
      case 1: return bhv_place_at(own, call.agent, position, "Trail", nullptr, nullptr);
      case 2: return bhv_send(own, call.agent, other, "Ping(int)", &number);
      case 3: return bhv_set_variable(own, call.agent, "count: int", &number);
      case 4: return bhv_set_descriptor(own, call.agent, call.row % 2 == 0 ? "Role.Soldier" : "Role");
      default: return bhv_is_alive(own, other);
    }
  }

  bhv_answer meddle(const bhv_call& call) {
    const int32_t choice = call.args[0].as_int;
    if (call.first != 0) add(call, uint64_t(change(call, choice)));
    bhv_agent_info info{.size = sizeof info};
    bhv_value count = of_int(0);
    uint32_t hop = 0;
    const bhv_result result = bhv_get_agent(call.world, call.agent, &info) |
                              bhv_get_variable(call.world, call.agent, "count: int", &count) |
                              bhv_get_route(call.world, info.node, 3, &hop, nullptr);
    for (const uint32_t each : {uint32_t(result), info.node, uint32_t(count.as_int), hop}) add(call, each);
    if (choice == 10) return BHV_FAULT;
    if (choice != 11)
      return Game::takes(uint8_t(1 + choice % 3), choice % 5 == 0 ? BHV_FAILURE : BHV_SUCCESS)(call);
    if (bhv_finish(call.world, call.agent, bhv_call_run(&call), BHV_SUCCESS) == BHV_OK)
      --calls[call.row].running;
    return BHV_PENDING;
  }

  Program program_;
  std::mutex mutex_;
  std::string reports_;
};

TEST(Grouping, AndThreadsChangeNothing) {
  constexpr uint32_t kCount = 13'000;  // four workers' worth
  constexpr int kTicks = 24;
  std::vector<std::string> wanted;
  std::string all;
  Colony ordered(Program(kAnts, BHV_COMPILE_UNOPTIMIZED), 0, kCount);
  for (int tick = 0; tick < kTicks; ++tick) all += wanted.emplace_back(ordered.tick());
  for (const char* report : {" exit\n", " Job\n", " game\n", " divide-by-zero\n", " Ant#"})
    EXPECT_NE(all.find(report), std::string::npos) << report;

  const std::function<void(Colony&, int)> schedules[] = {
      [](Colony&, int) {},
      [](Colony& colony, int) { colony.schedule(on_threads, 4, 1); },
      [](Colony& colony, int tick) { colony.schedule(on_threads, uint32_t(1 + tick % 4)); },
      [](Colony& colony, int tick) {
        colony.schedule(tick % 3 != 0 ? backwards : [](void*, bhv_job, void*, uint32_t) {}, 3);
        if (tick % 8 == 7) {
          EXPECT_EQ(bhv_reload(colony.world, ants().get(), nullptr), BHV_OK);
        }
      },
  };
  for (const auto& schedule : schedules) {
    Colony colony(ants(), BHV_INDEPENDENT, kCount);
    EXPECT_EQ(bhv_check_independent(colony.world, "Ant"), BHV_OK);
    for (int tick = 0; tick < kTicks; ++tick) {
      schedule(colony, tick);
      const std::string got = colony.tick();
      ASSERT_TRUE(got == wanted[tick]) << "schedule " << &schedule - schedules << ", tick " << tick << ": "
                                       << got.substr(0, 60) << " for " << wanted[tick].substr(0, 60);
    }
  }
}

TEST(Grouping, AnAgentGoesOnSeeingThePlaceThatItsTurnGaveIt) {
  for (const uint32_t flags : {0U, uint32_t{BHV_INDEPENDENT}}) {
    Game game(R"(
      action work()
      network Trail { node a at (0, 0); node b at (3, 0) }
      behavior Live() {
        exit { log("exit", here) }
        state Work { do work() }
      }
      agent Ant { log("spawn", here); do Live() })",
              flags);
    game.answers["work"] = [&](const bhv_call& call) {
      EXPECT_EQ(bhv_restart(call.world, call.agent), BHV_OK);
      EXPECT_EQ(bhv_place(call.world, call.agent, game.node("Trail.b")), BHV_OK);
      return BHV_RUNNING;
    };
    game.spawn("Ant");
    EXPECT_EQ(bhv_check_independent(game.world, "Ant") == BHV_OK, flags != 0);
    EXPECT_EQ(game.take(), "#1 log spawn none");
    EXPECT_EQ(game.tick(), "#1 start work; #1 cancel work; #1 log exit b; #1 log spawn b");
  }
}

TEST(Grouping, SaysWhatPreventsIt) {
  Game game(ants());
  EXPECT_ERROR(bhv_check_independent(game.world, "Ant"), BHV_ERROR_ORDERED,
               "Ant uses the action `work(int)`, which is not bound with BHV_INDEPENDENT");
  EXPECT_ERROR(bhv_check_independent(game.world, "Builder"), BHV_ERROR_ORDERED,
               "Builder changes a board or a group at main.bhv:34:32");
  EXPECT_ERROR(bhv_check_independent(game.world, "Bee"), BHV_ERROR_NOT_FOUND,
               "the program has no agent `Bee`");
  for (const uint32_t workers : {0, BHV_MAX_WORKERS + 1}) {
    const bhv_schedule schedule{sizeof schedule, backwards, nullptr, workers};
    EXPECT_ERROR(bhv_set_schedule(game.world, &schedule), BHV_ERROR_ARGUMENT,
                 "a schedule has 1 to 256 workers");
  }
  const Colony colony(ants(), BHV_INDEPENDENT, 1);
  EXPECT_EQ(bhv_set_trace(colony.world, [](void*, const bhv_trace_event*) {}, nullptr), BHV_OK);
  EXPECT_EQ(bhv_check_independent(colony.world, "Ant"), BHV_ERROR_ORDERED);
}

TEST(Grouping, RefusesWhatCouldReachAnotherAgent) {
  Colony colony(ants(), BHV_INDEPENDENT, 2);
  const uint64_t queens = bhv_group_find(ants().get(), "Queens");
  const uint64_t nest = bhv_board_find(ants().get(), "Nest");
  std::vector<bhv_result> refused;
  colony.work = [&](const bhv_call& call) {
    if (call.row != 0) return BHV_RUNNING;
    bhv_world* own = call.world;
    const bhv_agent other = colony.ids[1];
    const bhv_callback nothing = [](void*, const bhv_call*) -> bhv_answer { return BHV_SUCCESS; };
    bhv_value value = of_int(0);
    bhv_agent_info info{.size = sizeof info};
    uint64_t handle = 0;
    uint32_t count = 0;
    int answer = 0;
    EXPECT_EQ(bhv_board_get(own, nest, "food: int", nullptr, &value), BHV_OK);
    EXPECT_EQ(bhv_group_members(own, queens, nullptr, 0, &count), BHV_OK);
    EXPECT_EQ(bhv_is_doing(own, call.agent, "work", &answer), BHV_OK);
    EXPECT_EQ((std::vector{value.as_int, int(count), answer}), (std::vector{3, 1, 1}));
    refused = {bhv_tick(own, 1),
               bhv_hash(own, &handle),
               bhv_world_destroy(own),
               bhv_set_schedule(own, nullptr),
               bhv_spawn(own, "Ant", 0, nullptr),
               bhv_restart(own, other),
               bhv_finish(own, other, 1, BHV_SUCCESS),
               bhv_get_agent(own, other, &info),
               bhv_get_variable(own, other, "count: int", &value),
               bhv_set_variable(own, other, "count: int", &value),
               bhv_set_descriptor(own, other, "Role"),
               bhv_get_targets(own, other, nullptr, 0, &count),
               bhv_set_row(own, other, 0),
               bhv_set_script(own, call.agent, BHV_PERSONALITY, nullptr),
               bhv_add_target(own, call.agent, other, 1),
               bhv_set_listening(own, call.agent, 0),
               bhv_receive(own, call.agent, nullptr, nullptr, nullptr),
               bhv_group_create(own, &handle),
               bhv_group_leave(own, queens, call.agent),
               bhv_group_destroy(own, queens),
               bhv_board_create(own, "Nest", &handle),
               bhv_board_set(own, nest, "food: int", nullptr, &value),
               bhv_bind_function(own, "ask(int) -> int", nothing, nullptr, 0),
               bhv_send(colony.world, 0, other, "Job", nullptr),
               bhv_stop(colony.world, other)};
    EXPECT_STREQ(
        bhv_world_error(colony.world),
        "the world cannot be changed from an independent callback, which must use the world in its bhv_call");
    return BHV_RUNNING;
  };
  colony.tick();
  EXPECT_EQ(refused, std::vector<bhv_result>(25, BHV_ERROR_BUSY));
}

TEST(Grouping, AWorkersHandleIsTheWorldAfterTheTurns) {
  Colony colony(ants(), BHV_INDEPENDENT, 5000);
  colony.schedule(backwards, 2);
  bhv_world* kept = nullptr;
  uint32_t run = 0;
  colony.work = [&](const bhv_call& call) {
    if (call.row != 0) return BHV_PENDING;
    EXPECT_EQ(call.worker, 1U);
    kept = call.world;
    run = bhv_call_run(&call);
    return BHV_PENDING;
  };
  colony.tick();
  colony.schedule(nullptr, 0);
  EXPECT_EQ(bhv_reload(colony.world, ants().get(), nullptr), BHV_OK);
  EXPECT_EQ(bhv_finish(kept, colony.ids[0], run, BHV_FAILURE), BHV_OK);
  --colony.calls[0].running;
  EXPECT_EQ(bhv_tick(kept, 1), BHV_OK);
  int answer = 0;
  EXPECT_EQ(bhv_is_in(colony.world, colony.ids[0], "Live.Pause", &answer), BHV_OK);
  EXPECT_EQ(answer, 1);
}

TEST(Grouping, SurvivesEveryFailedAllocation) {
  for (const bool is_lasting : {false, true}) {
    size_t index = 0;
    for (bool has_failed = true; has_failed && !HasFailure(); ++index) {
      SCOPED_TRACE(index);
      Colony colony(ants(), BHV_INDEPENDENT, 70);
      colony.memory.fails_from = colony.memory.requests + index;
      colony.memory.fails_until = is_lasting ? SIZE_MAX : colony.memory.fails_from + 1;
      for (int tick = 0; tick < 5; ++tick) colony.tick();
      has_failed = colony.memory.failures != 0;
      colony.memory.fails_from = SIZE_MAX;
      EXPECT_EQ(bhv_reload(colony.world, ants().get(), nullptr), BHV_OK);
      EXPECT_EQ(colony.tick().find("out-of-memory"), std::string::npos);
    }
    EXPECT_GT(index, 100U);
  }
}

TEST(Grouping, ASteadyTickAllocatesNothing) {
  Game game(R"(
    action work()
    message Ping
    agent Ant {
      on Ping { add_target(sender, 1) }
      do sequence { work(), run { send Ping to self; log("sent") }, wait(700ms) }
    })",
            BHV_INDEPENDENT);
  const bhv_schedule schedule{sizeof schedule, backwards, nullptr, 2};
  EXPECT_OK(bhv_set_schedule(game.world, &schedule));
  EXPECT_OK(bhv_check_independent(game.world, "Ant"));
  game.answers["work"] = Game::takes(2);
  for (int count = 0; count < 4200; ++count) game.spawn("Ant");
  game.tick(12);
  const size_t requests = game.memory.requests;
  EXPECT_NE(game.tick(20).find("#4200 log sent"), std::string::npos);
  EXPECT_EQ(game.memory.requests, requests);
}

}  // namespace
}  // namespace bhv::test
