// An agent's life, its rows, pause and pace, its data, and the trace hook.
#include <cmath>

#include "bhv/compiler.h"
#include "tests/runtime/game.h"

namespace bhv::test {
namespace {

TEST(AgentLife, TurnsGoByKindAndThenBySpawn) {
  Game game("agent A { every tick { log(self) } }\nagent B { every tick { log(self) } }");
  const Agents ids{game.spawn("B"), game.spawn("A"), game.spawn("B")};
  EXPECT_OK(bhv_despawn(game.world, ids[0]));
  const bhv_agent heir = game.spawn("B");
  EXPECT_NE(heir, ids[0]);
  EXPECT_EQ(game.agents(), (Agents{ids[2], heir, ids[1]}));
  EXPECT_EQ(game.tick(), "#3 log B#3; #4 log B#4; #2 log A#2");
  EXPECT_EQ(bhv_now(game.world), Game::kStep);
  EXPECT_EQ(bhv_tick_count(game.world), 1U);

  bhv_agent room[2] = {0, 7};
  uint32_t count = 0;
  EXPECT_OK(bhv_get_agents(game.world, room, 1, &count));
  EXPECT_EQ((Agents{room[0], room[1], count}), (Agents{ids[2], 7, 3}));
}

TEST(AgentLife, StopKeepsTheDataAndRestartRenewsIt) {
  Game game(R"(
    var count = 5
    var unused = 1
    group All
    network Camp { node gate at (1, 2, 3) }
    agent A { join(All); every tick { count += 1 } })");
  const bhv_agent agent = game.spawn("A", 3);
  const uint64_t all = bhv_group_find(game.program.get(), "All");
  EXPECT_OK(bhv_place(game.world, agent, game.node("Camp.gate")));
  game.set(agent, "unused: int", of_int(9));
  game.tick();
  EXPECT_OK(bhv_stop(game.world, agent));
  game.tick();
  EXPECT_EQ(game.get(agent, "count: int").as_int, 6);
  EXPECT_EQ(game.get(agent, "unused: int").as_int, 9);
  EXPECT_EQ(game.members(all), Agents());
  EXPECT_EQ(game.info(agent).is_alive, 0);

  EXPECT_OK(bhv_set_pace(game.world, agent, 4));
  EXPECT_OK(bhv_set_paused(game.world, agent, 1));
  EXPECT_OK(bhv_restart(game.world, agent));
  game.tick(8);
  EXPECT_EQ(game.get(agent, "count: int").as_int, 5);
  EXPECT_EQ(game.get(agent, "unused: int").as_int, 1);
  EXPECT_EQ(game.members(all), Agents{agent});
  const bhv_agent_info info = game.info(agent);
  EXPECT_STREQ(info.kind, "A");
  EXPECT_EQ(
      (std::vector<uint32_t>{info.number, info.row, info.pace, info.node, info.is_alive, info.is_paused}),
      (std::vector<uint32_t>{1, 3, 4, game.node("Camp.gate"), 1, 1}));
  EXPECT_EQ(info.position[2], 3);
}

TEST(AgentLife, ManyComeAndGoWithoutLosingTheirOrderOrTheirRuns) {
  Game game("action work()\nvar tag = 0\nagent A { do race { work(), until(tag < 0) } }");
  Agents living;
  for (int round = 0; round < 6; ++round) {
    for (int each = 0; each < 300; ++each) {
      living.push_back(game.spawn("A"));
      game.set(living.back(), "tag: int", of_int(int32_t(game.info(living.back()).number)));
    }
    game.tick();
    std::erase_if(living, [&](bhv_agent agent) {
      return game.info(agent).number % (round + 2) == 0 && bhv_despawn(game.world, agent) == BHV_OK;
    });
    game.tick();
    ASSERT_EQ(game.agents(), living);
    EXPECT_EQ(game.runs.size(), living.size());
    for (const bhv_agent agent : living)
      ASSERT_EQ(uint32_t(game.get(agent, "tag: int").as_int), game.info(agent).number);
  }
}

TEST(AgentLife, AFaultHandlerCannotRestartForEver) {
  Game game("var zero = 0\nagent A { log(1 / zero) }");
  std::string last;
  int faults = 0;
  game.on_event = [&](bhv_agent agent, const std::string&) {
    ++faults;
    last = game.outcome(bhv_restart(game.world, agent));
  };
  const bhv_agent agent = game.spawn("A");
  EXPECT_EQ(faults, 16);
  EXPECT_EQ(last, "6 changes have caused further changes 16 times in a row");
  EXPECT_EQ(bhv_is_alive(game.world, agent), 0);
}

TEST(Inputs, AreReadInPlaceAtTheAgentsRow) {
  Game game(
      "input health: int\nextern fn heal()\nagent A { every tick { log(health); heal(); log(health) } }");
  struct Unit {
    double other;
    int32_t health;
  };
  Unit units[] = {{0, 10}, {0, 20}};
  const int32_t moved[] = {7, 8};
  EXPECT_OK(bhv_bind_input(game.world, "health: int", &units[0].health, sizeof(Unit), 2));
  const bhv_agent agent = game.spawn("A", 1);
  game.answers["heal"] = [&](const bhv_call& call) {
    return ++units[call.row].health != 0 ? BHV_SUCCESS : BHV_FAULT;
  };
  EXPECT_EQ(game.tick(), "#1 log 20; #1 call heal; #1 log 21");
  EXPECT_OK(bhv_set_row(game.world, agent, 0));
  game.answers["heal"] = [&](const bhv_call& call) {
    EXPECT_OK(bhv_bind_input(call.world, "health: int", moved, sizeof moved[0], 2));
    return BHV_SUCCESS;
  };
  EXPECT_EQ(game.tick(), "#1 log 10; #1 call heal; #1 log 7");
}

// ---- Pause and pace

TEST(Pause, StopsTheAgentsTimersButNotItsCooldowns) {
  Game game(R"(
    action work()
    behavior Timed() {
      state Wait { do work(); after 300ms -> Done { log("after", now) } }
      state Done {}
    }
    agent A {
      every 300ms { log("every", now, dt) }
      do all {
        sequence { wait(300ms), run { log("wait", now) } },
        sequence { until(false) for 300ms, run { log("for", now) } },
        Timed(),
        loop (run { log("cooled", now) } cooldown 1s),
      }
    })");
  const bhv_agent agent = game.spawn("A");
  EXPECT_EQ(game.tick(2), "#1 start work; #1 log cooled 0.1s");
  for (int twice = 0; twice < 2; ++twice) {
    EXPECT_OK(bhv_set_paused(game.world, agent, 1));
    EXPECT_EQ(game.tick(5), "");
  }
  EXPECT_EQ(bhv_is_alive(game.world, agent), 1);
  EXPECT_OK(bhv_set_paused(game.world, agent, 0));
  EXPECT_EQ(game.tick(), "#1 log every 1.3s 0.1s; #1 log cooled 1.3s");
  EXPECT_EQ(game.tick(), "#1 log wait 1.4s; #1 log for 1.4s; #1 cancel work; #1 log after 1.4s");
}

TEST(Pause, AlsoHoldsForAnAgentThatOnlyWaits) {
  Game game("agent A { do sequence { wait(300ms), run { log(now) } } }");
  const bhv_agent agent = game.spawn("A");
  game.tick(2);
  EXPECT_OK(bhv_set_paused(game.world, agent, 1));
  game.tick(4);
  EXPECT_OK(game.load(game.save()));
  game.tick(6);
  EXPECT_OK(bhv_set_paused(game.world, agent, 0));
  EXPECT_EQ(game.tick(3), "#1 log 1.4s");
}

TEST(Pace, StaggersTheTurnsAndSpansThemWithDt) {
  Game game("agent A { every tick { log(dt) } }");
  const Agents ids{game.spawn("A"), game.spawn("A"), game.spawn("A")};
  for (const bhv_agent agent : ids) EXPECT_OK(bhv_set_pace(game.world, agent, 3));
  for (const char* turn : {"#2 log 0.1s", "#1 log 0.2s", "#3 log 0.3s", "#2 log 0.3s", "#1 log 0.3s"})
    EXPECT_EQ(game.tick(), turn);
  EXPECT_OK(bhv_set_pace(game.world, ids[1], 1));
  EXPECT_OK(bhv_despawn(game.world, ids[2]));
  EXPECT_EQ(game.tick(3), "#2 log 0.2s; #2 log 0.1s; #1 log 0.3s; #2 log 0.1s");
}

TEST(Pace, LosesNoMessageAndNeitherDoesAPause) {
  Game game(R"(
    message Ping(n: int)
    var handled = 0
    var ruled = 0
    behavior Listen() { state Only { on Ping(n) { ruled = ruled * 10 + n } } }
    agent A { on Ping(n) { handled = handled * 10 + n }; do Listen() })");
  const Agents ids{game.spawn("A"), game.spawn("A")};
  EXPECT_OK(bhv_set_pace(game.world, ids[0], 4));
  EXPECT_OK(bhv_set_paused(game.world, ids[1], 1));
  for (int32_t number = 1; number <= 7; ++number) {
    const bhv_value field = of_int(number);
    for (const bhv_agent agent : ids) EXPECT_OK(bhv_send(game.world, 0, agent, "Ping(int)", &field));
    game.tick();
  }
  EXPECT_EQ(game.get(ids[1], "handled: int").as_int, 0);
  EXPECT_OK(bhv_set_paused(game.world, ids[1], 0));
  game.tick(4);
  for (const bhv_agent agent : ids) {
    EXPECT_EQ(game.get(agent, "handled: int").as_int, 1234567);
    EXPECT_EQ(game.get(agent, "ruled: int").as_int, 1234567);
  }
}

// ---- Data

const char* const kGuard = R"(
  action walk(n: node)
  action fight(enemy: entity)
  action flee()
  drive fear = 10
  var calm = 0
  descriptor Role { Rescuer { Leader } }
  network Camp { node gate at (0, 0) }
  behavior Fight() { state Strike { do fight(target) }; state Unused {} }
  behavior Fight() as Role.Rescuer = flee()
  personality Brute(fear, calm) { else: Fight() }
  parent script Rounds on Camp { gate: walk(gate) }
  agent Guard { use personality Brute })";

TEST(AgentData, DrivesAreClamped) {
  Game game(kGuard);
  const bhv_agent guard = game.spawn("Guard");
  for (const auto& [given, kept] : {std::pair{250.0F, 100.0F}, {-1.0F, 0.0F}, {12.5F, 12.5F}, {NAN, 0.0F}}) {
    game.set(guard, "fear: float", of_float(given));
    EXPECT_EQ(game.get(guard, " fear : float ").as_float, kept);
  }
}

TEST(AgentData, ScriptsAndDescriptorsSwitchAsTheStatementsDo) {
  Game game(kGuard);
  const bhv_agent guard = game.spawn("Guard");
  const auto script = [&](bhv_script_kind kind) {
    const char* name = "";
    EXPECT_OK(bhv_get_script(game.world, guard, kind, &name));
    return name;
  };
  EXPECT_OK(bhv_place(game.world, guard, game.node("Camp.gate")));
  EXPECT_EQ(game.tick(), "#1 start fight");
  EXPECT_EQ(game.activities(guard), "Brute: else > Fight > Strike > fight");
  EXPECT_OK(bhv_set_descriptor(game.world, guard, "Role.Leader"));
  EXPECT_OK(bhv_set_script(game.world, guard, BHV_PERSONALITY, "Brute"));
  EXPECT_EQ(game.tick(), "");
  EXPECT_OK(bhv_set_script(game.world, guard, BHV_PARENT_SCRIPT, "Rounds"));
  EXPECT_STREQ(script(BHV_PARENT_SCRIPT), "Rounds");
  EXPECT_STREQ(script(BHV_TARGET_SCRIPT), nullptr);
  EXPECT_EQ(game.tick(), "#1 cancel fight; #1 start walk");
  EXPECT_OK(bhv_set_script(game.world, guard, BHV_PARENT_SCRIPT, nullptr));
  EXPECT_EQ(game.tick(), "#1 cancel walk; #1 start flee");
  EXPECT_EQ(game.activities(guard), "Brute: else > Fight as Role.Rescuer > flee");

  const char* role = "";
  EXPECT_OK(bhv_get_descriptor(game.world, guard, "Role", &role));
  EXPECT_STREQ(role, "Leader");
  EXPECT_OK(bhv_set_descriptor(game.world, guard, "Role"));
  EXPECT_OK(bhv_get_descriptor(game.world, guard, "Role", &role));
  EXPECT_STREQ(role, "Role");
}

TEST(AgentData, TheGameCanAskWhatAnAgentDoes) {
  Game game(kGuard);
  const bhv_agent guard = game.spawn("Guard");
  const auto ask = [&](auto question, const char* name) {
    int answer = -1;
    EXPECT_OK(question(game.world, guard, name, &answer));
    return answer;
  };
  EXPECT_EQ(ask(bhv_is_in, "Fight"), 0);
  game.tick();
  EXPECT_EQ(
      (std::vector{ask(bhv_is_in, "Fight"), ask(bhv_is_in, "Fight.Strike"), ask(bhv_is_in, "Fight.Unused"),
                   ask(bhv_is_doing, "fight"), ask(bhv_is_doing, "flee")}),
      (std::vector{1, 1, 0, 1, 0}));
  EXPECT_OK(bhv_stop(game.world, guard));
  EXPECT_EQ(ask(bhv_is_in, "Fight"), 0);
  EXPECT_EQ(game.activities(guard), "");
}

TEST(AgentData, TargetsAreTheEightMostImportantOfTheLiving) {
  Game game(kGuard);
  const bhv_agent guard = game.spawn("Guard");
  Agents foes;
  for (const float importance : {5.0F, 1.0F, 9.0F, 2.0F, 3.0F, 4.0F, 6.0F, 7.0F, 8.0F}) {
    foes.push_back(game.spawn("Guard"));
    EXPECT_OK(bhv_add_target(game.world, guard, foes.back(), importance));
  }
  EXPECT_OK(bhv_remove_target(game.world, guard, foes[3]));
  EXPECT_OK(bhv_restart(game.world, foes[2]));
  EXPECT_OK(bhv_despawn(game.world, foes[4]));
  EXPECT_OK(bhv_add_target(game.world, guard, foes[4], 50));
  bhv_target targets[8];
  uint32_t count = 0;
  EXPECT_OK(bhv_get_targets(game.world, guard, targets, 8, &count));
  ASSERT_EQ(count, 5U);
  EXPECT_EQ((Agents{targets[0].agent, targets[1].agent, targets[4].agent}),
            (Agents{foes[0], foes[5], foes[8]}));
  EXPECT_EQ(targets[4].importance, 8);
}

// ---- Tracing

std::string traced(uint32_t flags) {
  Game game(Program(kGuard, flags));
  Game plain(game.program);
  std::string lines;
  const bhv_trace_hook hook = [](void* user, const bhv_trace_event* event) {
    *static_cast<std::string*>(user) +=
        std::to_string(event->kind) + "@" + std::to_string(event->location.line) + " " + event->text + "\n";
  };
  EXPECT_OK(bhv_set_trace(game.world, hook, &lines));
  for (Game* each : {&game, &plain}) {
    const bhv_agent guard = each->spawn("Guard");
    each->answers["fight"] = Game::takes(2, BHV_FAILURE);
    each->tick(2);
    EXPECT_OK(each->reload(each->program));
    EXPECT_OK(bhv_set_descriptor(each->world, guard, "Role.Leader"));
    each->tick();
    EXPECT_OK(
        bhv_finish(each->world, guard, each->runs.extract(each->runs.begin()).value().number, BHV_SUCCESS));
    each->tick(2);
    EXPECT_OK(bhv_restart(each->world, guard));
    EXPECT_OK(bhv_set_trace(each->world, nullptr, nullptr));
    each->tick();
  }
  EXPECT_EQ(game.hash(), plain.hash());
  return lines;
}

TEST(Tracing, TellsOfEachChoiceAndRunWithoutChangingThem) {
  const std::string lines = traced(0);
  for (const char* start :
       {"0@9 ", "1@10 ", "2@11 ", "3@11 ", "4@0 fight(none)", "6@0 fight", "5@0 flee", "7@0 flee"})
    EXPECT_NE(("\n" + lines).find(std::string("\n") + start), std::string::npos) << start << " in\n" << lines;
}

TEST(Tracing, OfAStrippedProgramHasOnlyTheRuns) {
  EXPECT_EQ(traced(BHV_COMPILE_STRIP),
            "4@0 fight(none)\n6@0 fight\n4@0 flee()\n5@0 flee\n4@0 flee()\n7@0 flee\n");
}

}  // namespace
}  // namespace bhv::test
