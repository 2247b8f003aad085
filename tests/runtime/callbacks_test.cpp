// The whole API from inside every sort of callback: a call works at once, is deferred, or is refused.
#include "tests/runtime/game.h"

namespace bhv::test {
namespace {

const char* const kSource = R"(
  input health: float
  action work()
  action idle()
  extern fn ask()
  queued message Job
  message Ping
  var cue = 0
  var mark = 0
  var pings = 0
  group Squad
  board Notes { count: int, posts: map<int, int> }
  descriptor Role { Leader }
  network Camp { node a at (0, 0); node b at (4, 0); a -- b }
  personality Calm(mark, cue) { else: idle() }
  personality Busy(mark, cue) { else: Main() }
  behavior Main() {
    state Work {
      do work()
      when cue == 1 -> Rest
      when cue == 2 -> Rest { ask() }
      when cue == 3 -> Rest { log("tired") }
      when cue == 4 -> Rest { mark = 1 / (cue - 4) }
    }
    state Rest { do idle(); when pending(Job) > 9 and health > 0 -> Work }
  }
  agent Actor { use personality Busy; mailbox 1; on Ping { pings += 1 } }
  agent Greeter { ask(); do work() })";

class Scene {
 public:
  Scene() {
    EXPECT_OK(bhv_checkpoint_take(world, &checkpoint));
    game.tick();
  }
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  ~Scene() { bhv_checkpoint_destroy(checkpoint); }

  static const Program& program() {
    static const Program kProgram(kSource);
    return kProgram;
  }

  void cue(int32_t number) {
    game.set(actor, "cue: int", of_int(number));
    game.tick();
  }

  void send_jobs() {
    for (int count = 0; count < 2; ++count) EXPECT_OK(bhv_send(world, 0, actor, "Job", nullptr));
  }

  Game game{program()};
  bhv_world* world = game.world;
  bhv_agent actor = game.spawn("Actor");
  bhv_agent other = game.spawn("Actor");
  bhv_agent doomed = game.spawn("Actor");
  bhv_checkpoint* checkpoint = nullptr;
};

// One way to get called. It makes the Game note an event with this verb from inside the callback.
struct Sort {
  const char* name;
  const char* verb;
  void (*provoke)(Scene& scene);
};

void expect_ok(bhv_result result) { EXPECT_EQ(result, BHV_OK); }
Game& game_of(void* user) { return *static_cast<Game*>(user); }

void trace(Scene& scene) {
  const bhv_trace_hook hook = [](void* user, const bhv_trace_event* event) {
    game_of(user).note(event->agent, event->kind < BHV_TRACE_START ? "explain" : "trace");
  };
  expect_ok(bhv_set_trace(scene.world, hook, &scene.game));
}

std::string without_a_state() {
  std::string source = kSource;
  for (size_t at = 0; (at = source.find("Work", at)) != std::string::npos;) source.replace(at, 4, "Toil");
  return source;
}

const Sort kSorts[] = {
    {"Action", "start", [](Scene& s) { s.cue(1); }},
    {"Cancel", "cancel", [](Scene& s) { s.cue(1); }},
    {"Function", "call", [](Scene& s) { s.cue(2); }},
    {"Log", "log", [](Scene& s) { s.cue(3); }},
    {"Fault", "fault", [](Scene& s) { s.cue(4); }},
    {"CancelAtAFault", "cancel",
     [](Scene& s) {
       s.game.answers["work"] = [&](const bhv_call& call) {
         return call.agent == s.actor ? BHV_FAULT : BHV_RUNNING;
       };
       s.game.tick();
       s.game.answers.clear();
     }},
    {"FunctionAtASpawn", "call", [](Scene& s) { expect_ok(bhv_spawn(s.world, "Greeter", 0, nullptr)); }},
    {"CancelAtAStop", "cancel", [](Scene& s) { expect_ok(bhv_stop(s.world, s.actor)); }},
    {"CancelAtARestart", "cancel", [](Scene& s) { expect_ok(bhv_restart(s.world, s.actor)); }},
    {"CancelAtADespawn", "cancel", [](Scene& s) { expect_ok(bhv_despawn(s.world, s.actor)); }},
    {"DropFromAMailbox", "drop",
     [](Scene& s) {
       s.send_jobs();
       s.game.tick();
     }},
    {"DropFromAnInbox", "drop",
     [](Scene& s) {
       expect_ok(bhv_set_listening(s.world, s.actor, 1));
       s.send_jobs();
     }},
    {"TraceOfAState", "explain",
     [](Scene& s) {
       trace(s);
       s.cue(1);
     }},
    {"TraceOfAFinish", "trace",
     [](Scene& s) {
       trace(s);
       const test::Run run = s.game.runs.extract(s.game.runs.begin()).value();
       expect_ok(bhv_finish(s.world, run.agent, run.number, BHV_SUCCESS));
     }},
    {"Reachable", "reach",
     [](Scene& s) {
       const float position[3] = {};
       const bhv_reachable reachable = [](void* user, bhv_agent agent, const float*, uint32_t node) {
         if (node == 2) game_of(user).note(agent, "reach");
         return 0;
       };
       expect_ok(bhv_place_at(s.world, s.actor, position, "Camp", reachable, &s.game));
     }},
    {"Write", "write",
     [](Scene& s) {
       const bhv_write write = [](void* user, const void*, size_t) {
         game_of(user).note(0, "write");
         return 1;
       };
       expect_ok(bhv_save(s.world, write, &s.game));
     }},
    {"CancelAtALoad", "cancel", [](Scene& s) { expect_ok(s.game.load(s.game.save())); }},
    {"CancelAtARestore", "cancel",
     [](Scene& s) { expect_ok(bhv_checkpoint_restore(s.world, s.checkpoint)); }},
    {"CancelAtAReload", "cancel", [](Scene& s) { expect_ok(s.game.reload(without_a_state())); }},
    {"Reset", "reset", [](Scene& s) { expect_ok(s.game.reload(without_a_state())); }},
    {"Bind", "bind",
     [](Scene& s) {
       bhv_reload_options options{
           .size = sizeof options, .native = Scene::program().native(), .user = &s.game};
       options.on_bind = [](void* user, bhv_world*) -> bhv_result {
         game_of(user).note(0, "bind");
         return BHV_OK;
       };
       expect_ok(bhv_reload(s.world, Scene::program().get(), &options));
     }},
};

class Callbacks : public ::testing::TestWithParam<Sort> {
 protected:
  // Runs `body` inside the first callback of the sort.
  static void inside(Scene& scene, const std::function<void(bhv_agent)>& body) {
    bool was_called = false;
    scene.game.on_event = [&](bhv_agent agent, const std::string& verb) {
      if (verb == GetParam().verb && !std::exchange(was_called, true)) body(agent != 0 ? agent : scene.actor);
    };
    GetParam().provoke(scene);
    scene.game.on_event = nullptr;
    EXPECT_TRUE(was_called);
  }
};

void expect_refusals(Scene& scene) {
  Game& game = scene.game;
  bhv_world* world = scene.world;
  const auto expect_busy = [&](bhv_result result, const std::string& what) {
    EXPECT_ERROR(result, BHV_ERROR_BUSY, what + " from inside a callback");
  };
  uint64_t hash = 0;
  expect_busy(bhv_world_destroy(world), "a world cannot be destroyed");
  expect_busy(bhv_world_use_native(world, nullptr), "the backend cannot be changed");
  expect_busy(bhv_set_schedule(world, nullptr), "the schedule cannot be changed");
  expect_busy(bhv_tick(world, 1), "a tick cannot start");
  expect_busy(bhv_set_trace(world, nullptr, nullptr), "the trace hook cannot be changed");
  expect_busy(
      bhv_save(world, [](void*, const void*, size_t) { return 1; }, nullptr), "a world cannot be saved");
  expect_busy(game.load({1}), "a save cannot be loaded");
  expect_busy(bhv_checkpoint_take(world, &scene.checkpoint), "a checkpoint cannot be taken");
  expect_busy(bhv_checkpoint_restore(world, scene.checkpoint), "a checkpoint cannot be restored");
  expect_busy(bhv_hash(world, &hash), "a world cannot be hashed");
  expect_busy(game.reload(Scene::program()), "a program cannot be reloaded");
}

void change_agent_at_once(Scene& scene) {
  Game& game = scene.game;
  bhv_world* world = scene.world;
  const bhv_agent other = scene.other;
  const char* name = nullptr;
  uint32_t count = 0;
  int answer = 0;
  game.set(other, "mark: int", of_int(7));
  EXPECT_EQ(game.get(other, "mark: int").as_int, 7);
  EXPECT_OK(bhv_set_descriptor(world, other, "Role.Leader"));
  EXPECT_OK(bhv_get_descriptor(world, other, "Role", &name));
  EXPECT_STREQ(name, "Leader");
  EXPECT_OK(bhv_set_script(world, other, BHV_PERSONALITY, "Calm"));
  EXPECT_OK(bhv_get_script(world, other, BHV_PERSONALITY, &name));
  EXPECT_STREQ(name, "Calm");
  EXPECT_OK(bhv_add_target(world, other, scene.doomed, 1));
  EXPECT_OK(bhv_get_targets(world, other, nullptr, 0, &count));
  EXPECT_EQ(count, 1U);
  EXPECT_OK(bhv_remove_target(world, other, scene.doomed));
  EXPECT_OK(bhv_set_row(world, other, 5));
  EXPECT_OK(bhv_set_listening(world, other, 1));
  EXPECT_TRUE(game.info(other).row == 5 && game.info(other).is_listening == 1);
  EXPECT_OK(bhv_send(world, 0, other, "Ping", nullptr));
  EXPECT_OK(bhv_is_in(world, other, "Main.Rest", &answer));
  EXPECT_OK(bhv_is_doing(world, other, "idle", &answer));
  EXPECT_EQ(answer, 0);
  EXPECT_OK(bhv_bind_input(world, "health: float", game.inputs["health"].data(), 0, Game::kRows));
}

void change_shared_at_once(Scene& scene) {
  Game& game = scene.game;
  bhv_world* world = scene.world;
  uint64_t made = 0;
  EXPECT_OK(bhv_group_create(world, &made));
  EXPECT_OK(bhv_group_join(world, made, scene.other));
  EXPECT_EQ(game.members(made), Agents{scene.other});
  EXPECT_OK(bhv_send_to_group(world, scene.other, made, "Ping", nullptr));
  EXPECT_OK(bhv_group_leave(world, made, scene.other));
  EXPECT_OK(bhv_group_destroy(world, made));
  bhv_value value = of_int(3);
  uint32_t count = 0;
  EXPECT_OK(bhv_board_create(world, "Notes", &made));
  EXPECT_OK(bhv_board_set(world, made, "posts: map<int, int>", &value, &value));
  EXPECT_OK(bhv_board_keys(world, made, "posts: map<int, int>", nullptr, 0, &count));
  EXPECT_EQ(count, 1U);
  EXPECT_OK(bhv_board_remove(world, made, "posts: map<int, int>", &value));
  EXPECT_OK(bhv_board_get(world, made, "count: int", nullptr, &value));
  EXPECT_OK(bhv_board_destroy(world, made));
}

// Gives the agent that it spawns.
bhv_agent ask_for_changes(Scene& scene) {
  Game& game = scene.game;
  bhv_world* world = scene.world;
  const float position[3] = {8, 0, 0};
  EXPECT_OK(bhv_set_paused(world, scene.other, 1));
  EXPECT_OK(bhv_set_pace(world, scene.other, 3));
  EXPECT_OK(bhv_place_at(world, scene.other, position, "Camp", nullptr, nullptr));
  EXPECT_OK(bhv_move_node(world, 2, position));
  EXPECT_OK(bhv_set_link_open(world, 2, 1, 0));
  EXPECT_OK(bhv_despawn(world, scene.doomed));
  bhv_agent born = 0;
  EXPECT_OK(bhv_spawn(world, "Actor", 0, &born));
  return born;
}

// What ask_for_changes is about.
std::vector<float> effects(Scene& scene, bhv_agent born) {
  const bhv_agent_info info = scene.game.info(scene.other);
  float there = 0;
  float back = 0;
  expect_ok(bhv_get_route(scene.world, 1, 2, nullptr, &there));
  expect_ok(bhv_get_route(scene.world, 2, 1, nullptr, &back));
  return {float(info.is_paused),
          float(info.pace),
          float(info.node),
          there,
          std::min(back, 99.0F),
          float(bhv_is_alive(scene.world, scene.doomed)),
          float(bhv_is_alive(scene.world, born))};
}

TEST_P(Callbacks, CannotTickSaveOrReplaceTheWorld) {
  Scene scene;
  inside(scene, [&](bhv_agent) { expect_refusals(scene); });
  scene.game.tick();
}

TEST_P(Callbacks, ChangeDataAtOnce) {
  Scene scene;
  inside(scene, [&](bhv_agent) {
    change_agent_at_once(scene);
    change_shared_at_once(scene);
  });
  scene.game.tick();
  EXPECT_EQ(scene.game.get(scene.other, "pings: int").as_int, 1);
  EXPECT_EQ(scene.game.activities(scene.other), "Calm: else > idle");
  expect_ok(bhv_receive(scene.world, scene.other, "Ping", nullptr, nullptr));
}

TEST_P(Callbacks, ChangeLivesAndPlacesAfterwards) {
  Scene scene;
  bhv_agent born = 0;
  inside(scene, [&](bhv_agent) {
    born = ask_for_changes(scene);
    EXPECT_EQ(effects(scene, born), (std::vector<float>{0, 1, 0, 4, 4, 1, 0}));
  });
  EXPECT_EQ(effects(scene, born), (std::vector<float>{1, 3, 2, 8, 99, 0, 1}));
}

TEST_P(Callbacks, CanSetUpAnAgentThatIsYetToSpawnOrRestart) {
  Scene scene;
  Game& game = scene.game;
  const uint64_t squad = bhv_group_find(Scene::program().get(), "Squad");
  Agents agents{scene.other, 0};
  inside(scene, [&](bhv_agent) {
    EXPECT_OK(bhv_restart(scene.world, agents[0]));
    EXPECT_OK(bhv_spawn(scene.world, "Actor", 0, &agents[1]));
    for (const bhv_agent agent : agents) {
      game.set(agent, "mark: int", of_int(7));
      EXPECT_EQ(game.get(agent, "mark: int").as_int, 0);
      EXPECT_OK(bhv_set_script(scene.world, agent, BHV_PERSONALITY, "Calm"));
      EXPECT_OK(bhv_group_join(scene.world, squad, agent));
      EXPECT_OK(bhv_send(scene.world, 0, agent, "Ping", nullptr));
      EXPECT_OK(bhv_add_target(scene.world, scene.doomed, agent, 1));
    }
  });
  game.tick();
  EXPECT_EQ(game.members(squad), agents);
  for (const bhv_agent agent : agents) {
    EXPECT_EQ(game.get(agent, "mark: int").as_int, 7);
    EXPECT_EQ(game.get(agent, "pings: int").as_int, 1);
    EXPECT_EQ(game.activities(agent), "Calm: else > idle");
  }
  uint32_t count = 0;
  EXPECT_OK(bhv_get_targets(scene.world, scene.doomed, nullptr, 0, &count));
  EXPECT_EQ(count, 2U);
}

TEST_P(Callbacks, CanDoAnythingToTheirOwnAgent) {
  for (const auto change : {bhv_stop, bhv_restart, bhv_despawn}) {
    Scene scene;
    Game& game = scene.game;
    bhv_agent own = 0;
    inside(scene, [&](bhv_agent agent) {
      own = agent;
      game.activities(own);
      EXPECT_OK(bhv_set_script(scene.world, own, BHV_PERSONALITY, "Calm"));
      EXPECT_OK(bhv_send(scene.world, own, own, "Ping", nullptr));
      EXPECT_OK(bhv_place(scene.world, own, 1));
      for (int twice = 0; twice < 2; ++twice) EXPECT_OK(change(scene.world, own));
    });
    const bool is_gone = change == bhv_despawn || GetParam().name == std::string("CancelAtADespawn");
    bhv_agent_info info{.size = sizeof info};
    EXPECT_EQ(bhv_get_agent(scene.world, own, &info), is_gone ? BHV_ERROR_STALE : BHV_OK);
    EXPECT_EQ(info.is_alive != 0, change == bhv_restart && !is_gone);
    for (const test::Run& run : game.runs) EXPECT_NE(run.agent, own);
    game.tick(2);
  }
}

INSTANTIATE_TEST_SUITE_P(Inside, Callbacks, ::testing::ValuesIn(kSorts),
                         [](const auto& each) { return each.param.name; });

TEST(LastCallbacks, CanUseTheWorldButNotAddToIt) {
  Scene scene;
  Game& game = scene.game;
  game.on_event = [&](bhv_agent agent, const std::string&) {
    if (agent != scene.actor) return;
    expect_refusals(scene);
    change_agent_at_once(scene);
    change_shared_at_once(scene);
    EXPECT_OK(bhv_restart(scene.world, agent));
    EXPECT_OK(bhv_despawn(scene.world, scene.doomed));
    EXPECT_ERROR(bhv_spawn(scene.world, "Actor", 0, nullptr), BHV_ERROR_BUSY, "the world is being destroyed");
  };
  game.destroy_world();
  EXPECT_EQ(game.take(), "#1 cancel work; #2 cancel work; #3 cancel work");
}

TEST(OwnCallbacks, CannotChangeTheRowButSeeANewPlace) {
  Scene scene;
  Game& game = scene.game;
  game.answers["ask"] = [&](const bhv_call& call) {
    EXPECT_ERROR(bhv_set_row(call.world, call.agent, 1), BHV_ERROR_BUSY,
                 "an agent's row cannot change in its own callback");
    EXPECT_OK(bhv_place(call.world, call.agent, 2));
    game.note(call.agent, "at", std::to_string(game.info(call.agent).node));
    return BHV_SUCCESS;
  };
  game.set(scene.actor, "cue: int", of_int(2));
  EXPECT_EQ(game.tick(), "#1 cancel work; #1 call ask; #1 at 2; #1 start idle");
}

}  // namespace
}  // namespace bhv::test
