// Edits of a running program. Each is tried as a hot reload, and as a load of the old program's save.
#include <random>
#include <sstream>

#include "tests/runtime/edits.h"
#include "tests/runtime/village.h"
#include "tools/compat/losses.h"

namespace bhv::test {
namespace {

const char* const kBefore = R"(
  enum Item { Wood, Axe, Gem }
  action walk(n: node)
  action aim()
  action shoot(item: Item)
  message Show
  queued message Job(n: int, item: Item)
  var kills = 0
  var held = Item.Wood
  var word = "hush"
  var route = [Camp.gate]
  group Squad
  board Intel { count: int, stock: map<Item, int> }
  descriptor Role { Sniper, Medic }
  network Camp { node gate at (0, 0); node well at (5, 0); node tower at (9, 0); gate -- well; well -- tower }

  behavior Attack() = walk(gate)
  behavior Attack() as Role.Sniper {
    var shots = 0
    exit { log("exit") }
    state Aim { do aim() for 100ms; on success -> Fire { shots += 3 } }
    state Fire { do shoot(Axe); after 1s -> Rest; on Show { log("shots", shots) } }
    state Rest { enter { log("rest", now) }; on Job(n, item) { log("job", n, item) } }
  }
  agent Guard as Role.Sniper {
    join(Squad)
    kills = 7; held = Axe; word = "halt"; route = [well, tower]
    Intel.count = 2; Intel.stock[Axe] = 5; Intel.stock[Gem] = 6
    on Show { log(kills, held, word, route, here, len(Squad), Intel.count, Intel.stock[Gem]) }
    do Attack()
  })";

// After three ticks the guard stands at the well, shoots, and has a job waiting. Then comes the patch, a tick
// with a Show, and ten more.
const std::string kShown = "log 7 Axe halt [well, tower] well 1 2 6";
const std::string kRested = "cancel shoot; log rest 1.2s; log job 4 Gem";
const std::string kGoesOn = "log shots 3; " + kRested;
const std::string kStartsAgain =
    "start aim; cancel aim; start shoot; cancel shoot; log rest 1.5s; log job 4 Gem";

struct Patch {
  const char* name;
  Edits edits;
  std::string at_once;
  std::string afterwards = kShown + "; " + kGoesOn;
};

// clang-format off
const Patch kPatches[] = {
    {"Layout", {{"shoot(Axe)", "shoot( Axe /* sharp */ )"}, {"; after", "\n after"}}, ""},

    {"AddAState", {{"state Fire", "state Load { do walk(well) }\n state Fire"}}, ""},
    {"ReorderStates", {{"state Aim", "state First { else -> Aim }\n state Rest { enter { log(\"rest\", now) }; on Job(n, item) { log(\"job\", n, item) } }\n state Aim"},
                       {"}\n    state Rest { enter { log(\"rest\", now) }; on Job(n, item) { log(\"job\", n, item) } }", "}"}}, ""},
    {"RemoveAnotherState", {{"state Aim { do aim() for 100ms; on success -> Fire { shots += 3 } }", ""}}, ""},
    {"RenameAnotherState", {{"Rest", "Sleep"}}, ""},
    {"RenameTheState", {{"Fire", "Blast"}}, "cancel shoot; log exit; reset activity Attack.Fire", kShown + "; " + kStartsAgain},
    {"RemoveTheState", {{"-> Fire", "-> Rest"}, {"state Fire {", "// "}}, "cancel shoot; log exit; reset activity Attack.Fire",
     kShown + "; start aim; cancel aim; log rest 0.5s; log job 4 Gem"},
    {"ChangeItsActivity", {{"do shoot(Axe)", "do walk(tower)"}}, "cancel shoot; reset activity Attack.Fire",
     kShown + "; log shots 3; start walk; cancel walk; log rest 1.2s; log job 4 Gem"},
    {"RemoveItsActivity", {{"do shoot(Axe);", ""}}, "cancel shoot; reset activity Attack.Fire",
     kShown + "; log shots 3; log rest 1.2s; log job 4 Gem"},
    {"ChangeItsTimer", {{"after 1s", "after 200ms"}}, "", kShown + "; cancel shoot; log rest 0.4s; log job 4 Gem"},
    {"AddAComputedTimer", {{"after 1s", "after 1s * (shots - 2)"}}, "", kShown + "; log shots 3; cancel shoot; log rest 1.3s; log job 4 Gem"},
    {"AddAnInterrupt", {{"do shoot(Axe);", "do shoot(Axe); interrupt when kills < 0 do aim();"}}, ""},

    {"AddAVariable", {{"var kills", "var first = 1.5\n var kills"}, {"log(kills", "log(first, kills"}}, "",
     "log 1.5 7 Axe halt [well, tower] well 1 2 6; " + kGoesOn},
    {"ReorderVariables", {{"var kills = 0", ""}, {"group Squad", "var kills = 99\n group Squad"}}, ""},
    {"RemoveAVariable", {{"var kills = 0", "const kills = 1"}, {"kills = 7;", ""}}, "reset dropped kills",
     "log 1 Axe halt [well, tower] well 1 2 6; " + kGoesOn},
    {"RenameAVariable", {{"kills", "wins"}}, "reset dropped kills", "log 0 Axe halt [well, tower] well 1 2 6; " + kGoesOn},
    {"WidenAVariable", {{"var kills = 0", "drive kills = 0"}}, ""},
    {"RetypeAVariable", {{"kills = 0", "kills = 1s"}, {"kills = 7", "kills = 7s"}}, "reset value kills",
     "log 1s Axe halt [well, tower] well 1 2 6; " + kGoesOn},
    {"RemoveAString", {{"halt", "stop"}}, ""},
    {"AddALocal", {{"var shots", "var misses = 8\n var shots"}, {"shots) }", "shots, misses) }"}}, "", kShown + "; log shots 3 8; " + kRested},
    {"AddAComputedLocal", {{"var shots", "var start = kills\n var shots"}, {"shots) }", "shots, start) }"}},
     "", kShown + "; log shots 3 7; " + kRested},
    {"RenameALocal", {{"var shots", "var fired"}, {"shots +=", "fired +="}, {", shots)", ", fired)"}}, "reset dropped Attack.shots",
     kShown + "; log shots 0; " + kRested},

    {"AddAMember", {{"{ Wood, Axe", "{ Rope, Wood, Axe"}}, ""},
    {"ReorderMembers", {{"Wood, Axe, Gem", "Gem, Wood, Axe"}}, ""},
    {"RemoveAnotherMember", {{"Wood, ", ""}, {"Item.Wood", "Item.Gem"}}, ""},
    {"RenameAMember", {{"Gem", "Ruby"}}, "reset dropped Job; reset dropped Intel.stock",
     "log 7 Axe halt [well, tower] well 1 2 0; log shots 3; cancel shoot; log rest 1.2s"},
    {"RemoveAMemberInUse", {{"Axe, ", ""}, {"Axe", "Gem"}},
     "cancel shoot; reset value held; reset dropped Intel.stock",
     "log 7 Wood halt [well, tower] well 1 2 6; log shots 3; start shoot; " + kRested},

    {"AddANode", {{"node gate", "node pit at (1, 1); node gate"}}, ""},
    {"ReorderNodes", {{"node well at (5, 0); ", ""}, {"node gate", "node well at (5, 0); node gate"}}, ""},
    {"RenameTheNode", {{"well", "pond"}}, "reset value Camp.well; reset value route; reset dropped Camp.well",
     "log 7 Axe halt [gate] none 1 2 6; " + kGoesOn},
    {"RemoveANode", {{"node tower at (9, 0); ", ""}, {"; well -- tower", ""}, {", tower]", "]"}},
     "reset value route; reset dropped Camp.well", "log 7 Axe halt [gate] well 1 2 6; " + kGoesOn},

    {"AddAVariant", {{"behavior Attack() = ", "behavior Attack() as Role.Medic = aim()\n behavior Attack() = "}}, ""},
    {"ReorderVariantsAndValues", {{"behavior Attack() = walk(gate)", ""}, {"agent", "behavior Attack() = walk(gate)\n agent"},
                                  {"Sniper, Medic", "Medic, Support { Sniper }"}}, ""},
    {"RemoveTheVariant", {{"Attack() as Role.Sniper", "Attack() as Role.Medic"}}, "cancel shoot; log exit; reset activity Attack", kShown + "; start walk"},
    {"RenameItsValue", {{"Sniper", "Archer"}}, "cancel shoot; log exit; reset value Role; reset activity Attack", kShown + "; " + kStartsAgain},
    {"RenameTheBehavior", {{"Attack", "Assault"}}, "cancel shoot; log exit; reset activity Guard", kShown + "; " + kStartsAgain},

    {"ReorderAMessagesFields", {{"n: int, item: Item", "item: Item, n: int"}, {"Job(n, item)", "Job(item, n)"}}, ""},
    {"AddAMessagesField", {{"n: int, item: Item", "n: int, item: Item, more: int"}}, ""},
    {"RemoveAMessagesField", {{"n: int, item: Item", "n: int"}, {"Job(n, item)", "Job(n)"}, {"n, item) }", "n, Gem) }"}}, "reset dropped Job.item"},
    {"AddGroupsAndBoards", {{"group Squad", "group First\n board Early { x: int }\n group Squad"}, {"count: int", "x: bool, count: int"}}, ""},
    {"RenameAGroupAndAField", {{"Squad", "Team"}, {"count", "total"}}, "reset dropped Squad; reset dropped Intel.count",
     "log 7 Axe halt [well, tower] well 0 0 6; " + kGoesOn},
    {"AddAnEvery", {{"join(Squad)", "join(Squad); every 1s { log(\"every\", now) }"}}, "", kShown + "; " + kGoesOn + "; log every 1.3s"},
    {"RenameTheKind", {{"Guard", "Sentry"}}, "cancel shoot; log exit; reset agent Guard", ""},

    {"RenameEverythingWithWas",
     {{"Item", "Thing"}, {"enum Thing", "enum Thing was Item"}, {"Gem", "Ruby"}, {"Ruby }", "Ruby was Gem }"}, {"shoot", "fire"},
      {"action fire", "action fire was shoot"}, {"Job", "Task"}, {"message Task(n:", "message Task was Job(count was n:"},
      {"kills", "wins"}, {"var wins", "var wins was score or kills"}, {"Squad", "Team"}, {"group Team", "group Team was Squad"},
      {"Intel", "Facts"}, {"board Facts { count", "board Facts was Intel { total was count"}, {"Facts.count", "Facts.total"},
      {"Role", "Duty"}, {"Sniper", "Archer"}, {"descriptor Duty { Archer", "descriptor Duty was Role { Archer was Sniper"},
      {"Camp", "Fort"}, {"network Fort", "network Fort was Camp"}, {"well", "pond"}, {"node pond", "node pond was well"},
      {"Attack", "Assault"}, {"behavior Assault() =", "behavior Assault was Attack() ="}, {"Fire", "Blast"},
      {"state Blast", "state Blast was Fire"}, {"var shots", "var fired was shots"}, {"shots +=", "fired +="}, {", shots)", ", fired)"},
      {"agent Guard", "agent Sentry was Guard"}},
     "", "log 7 Axe halt [pond, tower] pond 1 2 6; log shots 3; cancel fire; log rest 1.2s; log job 4 Ruby"},
    {"MergeStates", {{"-> Fire", "-> Rest"}, {"state Fire {", "// "}, {"state Rest {", "state Rest was Fire { do shoot(Axe);"}}, "",
     kShown + "; log job 4 Gem"},
};
// clang-format on

std::string patched(const Patch& patch) { return edited(kBefore, patch.edits); }

bhv_agent set_up(Game& game) {
  const bhv_agent guard = game.spawn("Guard");
  const bhv_value job[] = {of_int(4), of_index(2)};
  EXPECT_OK(bhv_send(game.world, 0, guard, "Job(int, Item)", job));
  EXPECT_OK(bhv_place(game.world, guard, game.node("Camp.well")));
  EXPECT_OK(bhv_set_link_open(game.world, game.node("Camp.well"), game.node("Camp.tower"), 0));
  EXPECT_EQ(game.tick(3), "#1 start aim; #1 cancel aim; #1 start shoot");
  return guard;
}

class Patches : public ::testing::TestWithParam<Patch> {
 protected:
  static void expect_outcome(Game& game, bhv_agent guard) {
    const auto without_numbers = [](const std::string& events) {
      return replaced(replaced(events, "#1 ", ""), "#? ", "");
    };
    EXPECT_EQ(without_numbers(game.take()), GetParam().at_once);
    if (bhv_is_alive(game.world, guard) != 0) {
      EXPECT_OK(bhv_send(game.world, 0, guard, "Show", nullptr));
    }
    EXPECT_EQ(without_numbers(game.tick(13)), GetParam().afterwards);
  }
};

TEST_P(Patches, KeepWhatFitsAndReportTheRest) {
  static const Program kOld(kBefore);
  const Program next(patched(GetParam()));
  Game game(kOld, BHV_KEEP_RUNNING);
  const bhv_agent guard = set_up(game);

  Game later(next, BHV_KEEP_RUNNING);
  later.runs = game.runs;
  EXPECT_EQ(later.outcome(later.load(game.save())), "ok");
  expect_outcome(later, guard);

  EXPECT_OK(game.reload(next));
  if (!game.reset_texts.empty()) {
    EXPECT_FALSE(compat::find_losses(*kOld.get(), *next.get()).empty());
  }
  expect_outcome(game, guard);
  EXPECT_EQ(game.hash(), later.hash());
}

INSTANTIATE_TEST_SUITE_P(Guard, Patches, ::testing::ValuesIn(kPatches),
                         [](const auto& each) { return each.param.name; });

TEST(Resets, AreSentencesForTheLog) {
  Game game(kBefore);
  set_up(game);
  EXPECT_OK(game.reload(
      patched({"", {{"Fire", "Blast"}, {"kills", "wins"}, {"{ Wood, Axe,", "{ Wood,"}, {"Axe", "Wood"}}})));
  EXPECT_OK(game.reload(patched({"", {{"Guard", "Sentry"}, {"Squad", "Team"}}})));
  EXPECT_EQ(game.reset_texts,
            (std::vector<std::string>{
                "agent #1: the variable `kills` is gone",
                "agent #1: the variable `held` held a value that no longer fits, so it is reset",
                "agent #1: the state `Attack.Fire` is gone, so the activity starts again",
                "the field `Intel.stock` had entries that no longer fit",
                "agent #1: the kind `Guard` is gone, and so is the agent", "the group `Squad` is gone"}));
}

TEST(Reload, CarriesBindingsAndHandlesOver) {
  Game game(kBefore);
  const bhv_agent guard = set_up(game);
  uint64_t group = 0;
  uint64_t board = 0;
  EXPECT_OK(bhv_group_create(game.world, &group));
  EXPECT_OK(bhv_group_join(game.world, group, guard));
  EXPECT_OK(bhv_board_create(game.world, "Intel", &board));
  const Program next(std::string("action first()\ngroup Early\nboard Older { x: int }\n") + kBefore);
  EXPECT_OK(bhv_reload(game.world, next.get(), nullptr));
  game.program = next;
  EXPECT_EQ(game.members(group), Agents{guard});
  bhv_value value;
  EXPECT_OK(bhv_board_get(game.world, board, "count: int", nullptr, &value));
  uint32_t hop = 1;
  EXPECT_OK(bhv_get_route(game.world, game.node("Camp.well"), game.node("Camp.tower"), &hop, nullptr));
  EXPECT_EQ(hop, 0U) << "the link is still closed";
  EXPECT_EQ(game.tick(9), "#1 cancel shoot; #1 log rest 1.2s; #1 log job 4 Gem");
}

TEST(Resets, WithoutAHandlerRefuseALossOfData) {
  Game game(kBefore);
  set_up(game);
  const Bytes save = game.save();
  const uint64_t hash = game.hash();
  const Program lossy(edited(kBefore, {{"kills", "wins"}, {"Fire", "Blast"}}));
  const std::string refusal =
      "this would lose data, and there is no reset handler to tell: agent #1: the variable `kills` is gone";
  EXPECT_ERROR(bhv_reload(game.world, lossy.get(), nullptr), BHV_ERROR_LOSS, refusal);
  EXPECT_EQ(game.hash(), hash);
  EXPECT_EQ(game.take(), "") << "no action is cancelled, and no `exit` is heard of";

  Game later(lossy);
  const uint64_t empty = later.hash();
  EXPECT_EQ(bhv_load(later.world, save.data(), save.size(), nullptr, nullptr), BHV_ERROR_LOSS);
  EXPECT_EQ(later.hash(), empty);

  const Program restarting(edited(kBefore, {{"Fire", "Blast"}}));
  EXPECT_OK(bhv_reload(game.world, restarting.get(), nullptr));
  game.program = restarting;
  EXPECT_EQ(game.take(), "#1 cancel shoot; #1 log exit");
}

TEST(Reload, MergesKindsAndVariables) {
  const char* const talk = " { every tick { gold += 1; log(gold) } }\n";
  Game game(std::string("var gold = 0; var coins = 5\nagent Smith") + talk +
            "agent Baker { coins = 7; gold = 1 }\nagent Cook" + talk);
  for (const char* kind : {"Smith", "Cook", "Baker", "Smith"}) game.spawn(kind);
  game.tick();
  EXPECT_OK(
      game.reload("var coins was gold = 0\nagent Smith was Cook or Baker { every tick { log(coins) } }"));
  EXPECT_EQ(game.tick(), "#3 reset dropped gold; #1 log 1; #2 log 1; #3 log 7; #4 log 1");
}

TEST(OnPatched, WaitsForTheAgentsFirstTurnAlsoThroughASave) {
  const Program next("agent A { on patched { log(now) } }");
  Game game("agent A { }");
  const bhv_agent paused = game.spawn("A");
  const bhv_agent restarted = game.spawn("A");
  game.spawn("A");
  EXPECT_OK(bhv_set_paused(game.world, paused, 1));
  EXPECT_OK(game.reload(next));
  EXPECT_OK(bhv_restart(game.world, restarted));
  game.spawn("A");
  EXPECT_EQ(game.tick(2), "#3 log 0.1s");
  EXPECT_OK(game.load(game.save()));
  EXPECT_OK(game.reload(next));
  EXPECT_OK(bhv_set_paused(game.world, paused, 0));
  EXPECT_EQ(game.tick(2), "#1 log 0.3s");
}

TEST(OldExits, TalkToTheGameInTheNewProgramsNumbers) {
  const std::string source = R"(
    enum Tool { Axe, Pick }
    input held: Tool
    extern fn price(tool: Tool) -> Tool
    extern fn sell(tool: Tool, word: string)
    extern fn wave()
    behavior Work() { exit { sell(price(held), "sold"); wave() }; state S {} }
    agent A { do Work() })";
  Game game(source);
  game.spawn("A");
  game.tick();
  Game later(edited(source, {{"{ Axe", "{ Saw, Axe"},
                             {"behavior Work", "// "},
                             {"do Work()", "do wait(1s)"},
                             {"extern fn wave()", ""}}));
  later.inputs["held"][0] = of_index(2);
  later.answers["price"] = [](const bhv_call& call) {
    call.result->as_index = call.args[0].as_index - 1;
    return BHV_SUCCESS;
  };
  later.answers["sell"] = [&](const bhv_call& call) {
    later.note(call.agent, bhv_string_text(later.program.get(), call.args[1].as_index),
               bhv_enum_name(later.program.get(), "Tool", call.args[0].as_index));
    return BHV_SUCCESS;
  };
  EXPECT_EQ(later.outcome(later.load(game.save())), "ok");
  EXPECT_EQ(later.take(),
            "#? call price; #1 call sell; #1 sold Axe; #1 reset activity A; #1 reset exit Work");
}

TEST(OldExits, ChangeNothingIfMemoryRunsOut) {
  const Program next(edited(kBefore, {{"Fire", "Blast"}, {"halt", "stop"}}));
  Game game(kBefore);
  set_up(game);
  Game later(next);
  const Bytes save = game.save();
  const uint64_t hash = later.hash();
  for (size_t skipped = 0;; ++skipped) {
    later.memory.fails_from = later.memory.requests + skipped;
    later.memory.fails_until = later.memory.fails_from + 1;
    const bhv_result result = later.load(save);
    if (result == BHV_OK) break;
    ASSERT_EQ(result, BHV_ERROR_MEMORY) << skipped;
    ASSERT_EQ(later.hash(), hash);
    ASSERT_EQ(later.take(), "");
  }
  EXPECT_GT(later.memory.failures, 20U);
  EXPECT_EQ(later.take(), "#1 log exit; #1 reset activity Attack.Fire");
}

TEST(Reload, EndsAChangedInterruptAndResumesWhatItSuspended) {
  const std::string source = R"(
    action duck()
    message Shot
    behavior Work() {
      state Dig { do sequence { wait(500ms), run { log(now) } }; interrupt on Shot do duck() }
    }
    agent A { do Work() })";
  Game game(source);
  const bhv_agent agent = game.spawn("A");
  game.tick(2);
  EXPECT_OK(bhv_send(game.world, 0, agent, "Shot", nullptr));
  EXPECT_EQ(game.tick(8), "#1 start duck");
  EXPECT_OK(game.reload(replaced(source, "on Shot", "on Shot when false")));
  EXPECT_EQ(game.tick(), "");
  EXPECT_OK(game.reload(replaced(source, "do duck()", "do duck() for 1s")));
  EXPECT_EQ(game.tick(4), "#1 cancel duck; #1 reset activity Work.Dig; #1 log 1.5s");
}

TEST(Reload, KeepsATaskUnlessItOrItsListChanges) {
  const std::string source = R"(
    action dig(depth: int)
    action rest()
    drive x = 0
    drive y = 0
    personality Keen(x, y) { else: { weight 1: dig(1); weight 0: rest() } }
    agent A { use personality Keen })";
  const auto after = [&](const char* from, const char* to) {
    Game game(source);
    game.spawn("A");
    EXPECT_EQ(game.tick(), "#1 start dig");
    EXPECT_OK(game.reload(replaced(source, from, to)));
    return replaced(game.tick(2), "#1 ", "");
  };
  EXPECT_EQ(after("weight 1: dig(1); weight 0: rest()", "weight 1: rest(); weight 0: dig(1)"), "");
  EXPECT_EQ(after("{ else:", "{ x high: rest(); else:"), "");
  EXPECT_EQ(after("dig(1)", "dig(2)"), "cancel dig; start dig");
  EXPECT_EQ(after("dig(1)", "wait(1s)"), "cancel dig; reset activity Keen: else");
  EXPECT_EQ(
      after("Keen(x, y) { else: { weight 1: dig(1); weight 0: rest() } }\n    agent A { use personality Keen",
            "Eager was Keen(x, y) { else: { weight 1: dig(1); weight 0: rest() } }\n agent A { use "
            "personality Eager"),
      "");
  EXPECT_EQ(after("Keen", "Eager"),
            "cancel dig; reset value personality; reset activity Keen: else; start dig");
}

// Deletes a line, swaps two, or changes a number or a name.
std::string mutant_of(const std::string& source, std::mt19937& random) {
  static const std::pair<const char*, const char*> kSwaps[] = {
      {"00ms", "50ms"},     {"Labor", "Toil"},
      {"Fisher", "Angler"}, {"Stone", "Iron"},
      {"mill", "barn"},     {"all {", "race {"},
      {"atomic ", ""},      {"Rounds", "Laps"},
      {"stop", "leg"},      {"do hide()", "do knock(none)"}};
  if (random() % 3 == 0) {
    const auto& [from, to] = kSwaps[random() % std::size(kSwaps)];
    return replaced(source, from, to);
  }
  std::vector<std::string> lines;
  std::istringstream text(source);
  for (std::string line; std::getline(text, line);) lines.push_back(line + "\n");
  const size_t at = random() % (lines.size() - 1);
  if (random() % 2 == 0) {
    lines[at].clear();
  } else {
    std::swap(lines[at], lines[at + 1]);
  }
  std::string joined;
  for (const std::string& line : lines) joined += line;
  return joined;
}

// Whatever the edit, runs get their ends, `bhv compat` foresees any loss, and the new world is one that the
// new program can save and load.
TEST(Reload, IntoMutantsAndBackLeavesAWholeWorld) {
  const Program original(village_source());
  Game game(original);
  build_village(game);
  std::mt19937 random(7);
  size_t resets = 0;
  for (int round = 0; round < 60 && !HasFailure(); ++round) {
    std::string source = village_source();
    std::string errors;
    for (int tries = 0; tries < 4; ++tries) {
      if (std::string next = mutant_of(source, random); !compile(next, errors).empty())
        source = std::move(next);
    }
    SCOPED_TRACE(source);
    for (const Program& next : {Program(source), original}) {
      const bool may_lose = !compat::find_losses(*game.program.get(), *next.get()).empty();
      EXPECT_OK(game.reload(next));
      EXPECT_TRUE(may_lose || game.reset_texts.empty()) << game.reset_texts[0];
      resets += std::exchange(game.reset_texts, {}).size();
      const uint64_t hash = game.hash();
      EXPECT_OK(game.reload(next));
      EXPECT_EQ(game.reset_texts, std::vector<std::string>());
      EXPECT_EQ(game.hash(), hash);
      game.tick(1 + int(random() % 9));
    }
    for (const bhv_agent agent : game.agents()) {
      if (bhv_is_alive(game.world, agent) == 0) {
        EXPECT_OK(bhv_restart(game.world, agent));
      }
    }
  }
  EXPECT_GT(resets, 60U);
}

}  // namespace
}  // namespace bhv::test
