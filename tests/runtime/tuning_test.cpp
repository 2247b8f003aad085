// What a patch must keep: the place of each agent, what it has done already, and what it holds.
#include <random>
#include <regex>

#include "tests/runtime/edits.h"
#include "tests/runtime/village.h"
#include "tests/support/text.h"
#include "tools/compat/losses.h"

namespace bhv::test {
namespace {

const std::string kCommon = R"(
  import std.team
  action dig(depth: int)
  action idle()
  extern fn shout(text: string)
  board Pit { diggers: int, tokens: int }
  network Wall { node east at (9, 0); node west at (-9, 0) }
  var gold = 0
  behavior Nuke(power: int) = run { log("nuke", power) }
  behavior Heal() = run { log("heal") }
  behavior Shift(task: activity) {
    enter { Pit.diggers += 1; log("in") }
    exit { Pit.diggers -= 1; log("out") }
    state Work { do task }
  }
  agent Clerk { every 500ms { log("clerk", Pit.diggers, Pit.tokens, holder_of(east), holder_of(west)) } }
)";

// An agent of the kind A runs for three ticks. `events` are those of the patch, and after the bar those of
// three more ticks.
struct Case {
  const char* name;
  std::string source;
  Edits edits;
  std::string events;
  bool has_clerk = false;
};

// clang-format off
const Case kCases[] = {
    {"FinishedStep", R"(agent A { do sequence { run { log("helo") }, dig(1) } })", {{"helo", "hello"}}, "|"},
    {"ChangedCall", "agent A { do sequence { Heal(), all { dig(1), idle() } } }", {{"dig(1)", "dig(2)"}}, "cancel dig|start dig"},
    {"ComputedArgument", "agent A { do dig(gold + 1) }", {{"+ 1)", "+ 2)"}}, "cancel dig|start dig"},
    {"StepsAroundIt", "agent A { do sequence { wait(100ms), Heal(), dig(1) } }", {{"{ wait", "{ idle(), dig(7), wait"}, {"dig(1)", "dig(1), idle()"}}, "|"},
    {"EqualSteps", "agent A { do sequence { wait(100ms), Heal(), wait(300ms), Nuke(1), wait(100ms), Nuke(2), idle() } }",
     {{"{ wait(100ms)", "{ wait(300ms), wait(100ms)"}}, "|log nuke 1; log nuke 2; start idle"},
    {"AllNumbersShift", "agent A { do sequence { wait(100ms), Nuke(1), wait(200ms), Nuke(2), wait(300ms), Nuke(3), idle() } }",
     {{"300ms", "400ms"}, {"200ms", "300ms"}, {"{ wait(100ms)", "{ wait(200ms)"}}, "|log nuke 2"},
    {"EndedPart", "agent A { do all { Nuke(1), idle() } }", {{"all { Nuke(1)", "all { Heal(), Nuke(2)"}}, "|log heal"},
    {"EndedDoOnce", "agent A { do once Nuke(1) }", {{"Nuke(1) }", "Nuke(2) }"}}, "|"},
    {"LongerDoOnce", "agent A { do once sequence { Nuke(1) } }", {{"Nuke(1) }", "Heal(), Nuke(2) }"}}, "|"},
    {"AnotherDoOnce", "agent A { do once Nuke(1) }", {{"Nuke(1) }", "Heal() }"}}, "reset activity A|log heal"},
    {"SpentOnce", R"(behavior Q() { once when gold >= 0 -> Pay; state Wait {}; state Pay { enter { log("paid") }; else -> Wait } }
                     agent A { do Q() })", {{"gold >= 0", "Pit.tokens < 5"}}, "|"},
    {"SpentOnceAmongNewOnes", R"(behavior Q() { once when gold >= 0 -> Pay; state Wait {}; state Pay { enter { log("paid") }; else -> Wait } }
                     agent A { do Q() })", {{"{ once when gold >= 0", "{ once when gold < 0 -> Wait; once when gold >= -1"}}, "|"},
    {"SpentAfter", R"(behavior Q() { after 100ms -> Pay; state Wait {}; state Pay { enter { log("paid") }; else -> Wait } }
                     agent A { do Q() })", {{"after 100ms", "after 400ms"}}, "|"},
    {"RemovedOnce", R"(behavior Q() { once when gold >= 0 -> Pay; state Wait {}; state Pay { else -> Wait } }
                     agent A { do Q() })", {{"once when gold >= 0 -> Pay;", ""}}, "reset progress Q|"},

    {"Cooldown", "agent A { do fallback { Nuke(1) cooldown 1min, Heal() cooldown 1min } }", {{"Nuke(1) cooldown 1min", "Nuke(2) cooldown 2min"}}, "|"},
    {"CooldownsThatTradePlaces", "agent A { do fallback { Nuke(1) cooldown 1min, Nuke(2) cooldown 400ms } }",
     {{"Nuke(1) cooldown 1min, Nuke(2) cooldown 400ms", "Nuke(2) cooldown 400ms, Nuke(1) cooldown 1min"}}, "|log nuke 2"},
    {"CooldownsThatAreAllRaised", "agent A { do fallback { Nuke(1) cooldown 1min, Nuke(2) cooldown 400ms } }",
     {{"Nuke(2)", "Nuke(3)"}, {"Nuke(1)", "Nuke(2)"}}, "|log nuke 3"},
    {"CooldownOfAnotherAbility", "agent A { do Nuke(1) cooldown 1min }", {{"do Nuke(1)", "do Heal()"}}, "reset progress A|log heal"},
    {"CooldownInAHelper", "behavior Use(task: activity) = task cooldown 1min\nagent A { do fallback { Use(Nuke(1)), Use(Heal()) } }",
     {{"Use(Nuke(1)), Use(Heal())", "Use(Heal()), Use(Nuke(5))"}}, "|"},
    {"CooldownOfAnEndedActivity", "agent A { do sequence { dig(1), idle() } cooldown 1min }", {{"dig(1), idle()", "idle()"}},
     "cancel dig; reset activity A|"},
    {"EndlessCooldown", "agent A { do Nuke(1) cooldown 1min * 1e30 }", {{"Nuke(1) cool", "Nuke(2) cool"}}, "|"},
    {"NewEvery", R"(agent A { every 500ms { log("old") } })", {{"A { every", R"(A { every 500ms { log("new") }; every)"}}, "|log old"},
    {"EditedEvery", R"(agent A { every 500ms { log("old") } })", {{R"(log("old"))", "gold += 1; log(gold)"}}, "|log 1"},
    {"ReplacedEvery", R"(agent A { every 400ms { log("a") }; every 500ms { log("b") } })",
     {{R"(400ms { log("a") }; every 500ms { log("b") })", R"(500ms { log("b") }; every 600ms { log("c") })"}}, "|log b"},

    {"ShorterAfter", R"(const FUSE = 60min
       behavior B() { state S { after FUSE -> T { log(now) } }; state T {} }
       agent A { do B() })", {{"60min", "400ms"}}, "|log 0.5s"},
    {"LongerWait", "agent A { do sequence { wait(300ms), run { log(now) }, idle() } }", {{"300ms", "500ms"}}, "|log 0.6s; start idle"},
    {"ConstantLet", "behavior B() { let speed = 1; let twice = speed * 2; var kept = 1; state S { after 300ms -> T { log(speed, twice, kept) } }; state T {} }\nagent A { do B() }",
     {{"speed = 1", "speed = 5"}, {"kept = 1", "kept = 5"}}, "|log 5 10 1"},
    {"RolledLet", "agent A { gold = 3; let start = gold + 1; every 500ms { log(start) } }", {{"gold + 1", "gold + 2"}}, "|log 4"},
    {"TunedParameter", "behavior In(n: int) = dig(n + 1)\nbehavior Out(n: int) = sequence { Heal(), In(n) }\nagent A { do Out(1) }",
     {{"Out(1)", "Out(2)"}}, "cancel dig|start dig"},
    {"NewLocals", "behavior B() { state S { do idle(); after 300ms -> T { log(gold) } }; state T {} }\nagent A { gold = 4; do B() }",
     {{"B() { state", "B() { let half = gold / 2; state"}, {"log(gold)", "log(half)"}, {"gold = 4;", "gold = 4; let pace = random_int(3, 4); every 300ms { log(9 / pace) };"}},
     "|cancel idle; log 2; log 3"},
    {"NewParameter", "behavior B() { state S { do idle(); after 300ms -> T { log(0) } }; state T {} }\nagent A { do B() }",
     {{"behavior B()", "behavior B(pace: int = 7)"}, {"log(0)", "log(pace)"}}, "|cancel idle; log 7"},
    {"NewMessageField", "queued message Job(n: int)\nbehavior B() { state S { after 300ms -> T }; state T { on Job(n) { log(n) } } }\nagent A { send Job(4) to self; do B() }",
     {{"n: int)\n", "n: int, rush: int = 2, far: bool)\n"}, {"Job(4)", "Job(4, 0, true)"}, {"Job(n) { log(n)", "Job(n, rush, far) { log(n, rush, far)"}}, "|log 4 2 false"},

    {"ChosenPart", "agent A { do if gold == 0 { Heal(), dig(1) } else { idle() } }", {{"gold == 0", "gold > 5"}}, "|"},
    {"SwappedArms", "agent A { do if gold == 0 { dig(1) } else { dig(2) } }", {{"== 0 { dig(1) } else { dig(2)", "!= 0 { dig(2) } else { dig(1)"}}, "|"},
    {"NewFirstArm", "agent A { do if gold > 0 { dig(1) } else if gold == 0 { dig(2) } else { dig(3) } }", {{"do if", "do if gold > 9 { dig(0) } else if"}}, "|"},
    {"NewFirstItem", "enum Ore { Iron, Gold }\nagent A { do once for ore in Ore { Smelt(ore) } }\nbehavior Smelt(ore: Ore) = sequence { wait(300ms), run { log(ore) } }",
     {{"{ Iron", "{ Coal, Iron"}, {"300ms", "200ms"}}, "|log Iron; log Gold"},
    {"RemovedEarlierItem", "agent A { do once for n in [1, 2, 3] { wait(200ms), Nuke(n) } }", {{"[1, 2", "[2"}, {"200ms", "100ms"}}, "|log nuke 2; log nuke 3"},
    {"NewParametersWithoutDefaults", "behavior B() { state I { else -> S }; state S { after 300ms -> I { log(1) } } }\nagent A { do B() }",
     {{"-> S }; state S", "-> S(5) }; state S(n: int)"}, {"log(1)", "log(n)"}, {"agent A", "agent A(pay: int)"}}, "|log 0"},
    {"NewFieldOfAnArm", "enum Job { Dig(depth: int) }\nvar job = Dig(2)\nagent A { do once match job { Dig(depth): sequence { wait(300ms), Nuke(depth) } } }",
     {{"depth: int)", "depth: int, pace: int = 7)"}, {"Dig(depth):", "Dig(depth, pace):"}, {"Nuke(depth)", "Nuke(depth * pace)"}}, "|log nuke 14"},
    {"MovedArms", "enum Job { Dig(depth: int), Rest }\nvar job = Dig(2)\nagent A { do match job { Dig(depth): dig(depth); Rest: idle() } }",
     {{"Dig(depth): dig(depth); Rest: idle()", "Rest: idle(); Dig(depth): dig(depth)"}, {"{ Dig(depth: int), Rest }", "{ Rest, Dig(depth: int) }"}}, "|"},
    {"LongerRange", "agent A { do once for i in 0..2 { wait(200ms), Nuke(i) } }", {{"0..2", "0..3"}, {"200ms", "100ms"}}, "|log nuke 1; log nuke 2"},
    {"TunedItems", "agent A { do once for n in [1, 2] { wait(300ms), Nuke(n) } }", {{"[1, 2]", "[1, 7]"}, {"300ms", "200ms"}}, "|log nuke 1; log nuke 7"},
    {"NewHigherPart", "agent A { do priority { idle() while gold > 0, dig(1) while gold < 5 } }",
     {{"{ idle()", "{ Heal() while gold > 9, idle()"}, {"gold < 5", "gold < 6"}}, "|"},
    {"RemovedRunningPart", "agent A { do priority { Shift(dig(1)), idle() } }", {{"Shift(dig(1))", "check(false)"}},
     "cancel dig; log out; reset activity A|start idle"},
    {"InsideATry", "agent A { do try sequence { Heal(), dig(1) } catch idle() }", {{"dig(1)", "dig(2)"}}, "cancel dig|start dig"},
    {"FirstTryOfAProgram", "agent A { do Shift(dig(1) cooldown 1s) }", {{"agent A", "agent B { do try idle() catch Heal() }\nagent A"}}, "|"},
    {"DataOfAState", R"(behavior B() { state S { else -> T(4) }; state T(n: int) { var sum = n; every 400ms { log(sum, time_in_state) } } }
                     agent A { do B() })", {{"T(n: int) {", "T(n: int, more: int = 2) { let twice = n * 2;"}, {"log(sum,", "log(sum, more, twice,"}}, "|log 4 2 8 0.4s"},
    {"InterruptOfABehavior", "behavior B() { once interrupt when gold == 0 do dig(1); state S { do idle() } }\nagent A { do B() }", {{"gold == 0", "gold == 1"}}, "|"},
    {"LetsOfASequence", "behavior Roll() -> int { state S { else -> succeed(4) } }\n"
     "agent A { do sequence { let a = Roll(), let b = 1, wait(300ms), Nuke(a + b), idle() } }", {{"b = 1", "b = 2, let c = a * 10"}, {"a + b", "a + b + c"}}, "|log nuke 46; start idle"},
    {"NamedCooldown", "cooldown Volley\nagent A { do Nuke(1) cooldown Volley 1min }",
     {{"cooldown Volley\n", "cooldown Salvo was Volley\n"}, {"Nuke(1) cooldown Volley", "Nuke(2) cooldown Salvo"}}, "|"},

    {"NamedLists", "const ONE = [1]; const SAME = [1]\nvar a: [int]; var b: [int]; var c: [int]; var way: [node]\n"
       "agent A { a = ONE; b = SAME; c = [1]; way = Wall; every 500ms { log(a, b, c, way, a == b, b == c, b in [[1]]) } }",
     {{"ONE = [1]", "ONE = [1, 2]"}, {"node west", "node mid at (0, 0); node west"}}, "|log [1, 2] [1] [1] [east, mid, west] false true true"},
    {"LostStringsAndLists", R"(var word = ""; var words: [string]
       agent A { word = "old"; words = ["old", "older"]; every 500ms { log(word, words, word == words[0], word in words); shout(word) } })",
     {{R"("old")", R"("new")"}, {R"("older")", R"("newer")"}}, R"(|log old ["old", "older"] true true; call shout; shout old)"},

    {"ChangedClaim", "agent A { do sequence { Heal(), Claim(east, idle()) } }", {{"Claim(east", "Claim(west"}},
     "cancel idle; reset activity Claim|start idle; log clerk 0 0 none A#1", true},
    {"ClaimThroughAParameter", "behavior Post(at: node) = Claim(at, idle())\nagent A { do Post(east) }", {{"Post(east", "Post(west"}},
     "cancel idle; reset activity Claim|start idle; log clerk 0 0 none A#1", true},
    {"ActionInsideAHold", "agent A { do Shift(dig(1)) }", {{"dig(1)", "dig(2)"}}, "cancel dig|start dig; log clerk 1 0 none none", true},
    {"RemovedCode", R"(behavior B() { enter { Pit.tokens += 2 }; exit { Pit.tokens -= 2; shout("bye") }; state S { do Shift(Claim(east, idle())) } }
       agent A { do B() })", {{"behavior B()", "// "}, {"do B()", "do dig(1)"}},
     "cancel idle; log out; call shout; shout bye; reset activity A|start dig; log clerk 0 0 none none", true},
    {"RemovedKind", "agent A { do Shift(Claim(east, idle())) }", {{"agent A", "// "}}, "cancel idle; log out; reset agent A|log clerk 0 0 none none", true},
    {"ChangedEnterAndExit", "behavior B() { state S { enter { gold += 5; Pit.tokens += 1 }; exit { Pit.tokens -= 1 }; after 500ms -> T }; state T { enter { log(gold, Pit.tokens) } } }\nagent A { do B() }",
     {{"tokens += 1", "tokens += 3"}, {"tokens -= 1", "tokens -= 3"}}, "|log clerk 0 3 none none; log 5 0", true},
    {"ChangedAmount", "behavior B(n: int) { enter { Pit.tokens += n }; exit { Pit.tokens -= n }; state S { do idle() } }\nagent A { do B(1) }",
     {{"B(1)", "B(4)"}}, "|log clerk 0 4 none none", true},
    {"FaultInAnOldExit", "behavior B() { exit { log(1 / gold) }; state S { do idle() } }\nagent A { do B() }", {{"do B()", "do dig(1)"}},
     "cancel idle; reset activity A; reset exit B|start dig"},

    {"OnPatched", "agent A { every 500ms { log(gold) } }", {{"A { every", "A { on patched { gold += 1; log(now) }; every"}}, "|log 0.4s; log 1"},
};
// clang-format on

void record_shouts(Game& game) {
  game.answers["shout"] = [&game](const bhv_call& call) {
    game.note(call.agent, "shout", bhv_string_text(bhv_world_program(call.world), call.args[0].as_index));
    return BHV_SUCCESS;
  };
}

std::string outcome_of(Game& game) {
  const std::string at_once = game.take();
  return std::regex_replace(at_once + "|" + game.tick(3), std::regex("#[0-9?] "), "");
}

class Tuning : public ::testing::TestWithParam<Case> {};

TEST_P(Tuning, GivesTheSameForALoadAndAReload) {
  const Case& each = GetParam();
  const Program old(kCommon + each.source);
  const Program next(edited(kCommon + each.source, each.edits));
  Game game(old, BHV_KEEP_RUNNING);
  Game later(next, BHV_KEEP_RUNNING);
  record_shouts(game);
  record_shouts(later);
  game.spawn("A");
  if (each.has_clerk) game.spawn("Clerk");
  game.tick(3);
  later.runs = game.runs;
  EXPECT_EQ(later.outcome(later.load(game.save())), "ok");
  EXPECT_OK(game.reload(next));
  EXPECT_EQ(game.hash(), later.hash());
  EXPECT_EQ(compat::find_losses(*old.get(), *next.get()).empty(), game.reset_texts.empty());
  EXPECT_EQ(outcome_of(game), each.events);
  EXPECT_EQ(outcome_of(later), each.events);

  Game again(next, BHV_KEEP_RUNNING);
  EXPECT_EQ(again.outcome(again.load(game.save())), "ok");
  again.runs = game.runs;
  EXPECT_EQ(again.hash(), game.hash());
  EXPECT_EQ(again.take(), "");
}

INSTANTIATE_TEST_SUITE_P(Edit, Tuning, ::testing::ValuesIn(kCases),
                         [](const auto& each) { return each.param.name; });

TEST(Tuning, OfRandomNumbersLosesNothing) {
  const Program original(village_source());
  std::mt19937 random(3);
  const std::regex time("[0-9]+ms");
  for (int round = 0; round < 8; ++round) {
    std::string source;
    std::string rest = village_source();
    for (std::smatch match; std::regex_search(rest, match, time); rest = match.suffix())
      source += match.prefix().str() +
                (random() % 2 == 0 ? match.str() : std::to_string(100 + random() % 9 * 100) + "ms");
    const Program next(source + rest);
    Game game(original);
    build_village(game);
    game.tick(1 + int(random() % 40));
    EXPECT_OK(game.reload(next));
    EXPECT_EQ(game.reset_texts, std::vector<std::string>());
    EXPECT_EQ(compat::find_losses(*original.get(), *next.get()).size(), 0U);
  }
}

TEST(Tuning, ReachesASaveOfVersion1) {
  const std::string source = project_file("tests/runtime/kept/tuned.bhv");
  const std::string kept = project_file("tests/runtime/kept/tuned.save");
  Game unchanged(source);
  EXPECT_EQ(unchanged.outcome(unchanged.load({kept.begin(), kept.end()})), "ok");
  EXPECT_EQ(unchanged.tick(7), "#4 log 100 [east, west] hush Archer#1 none 1");

  Game game(edited(source, {{"Claim(east", "Claim(west"},
                            {"helo", "hello"},
                            {"\"gift\", 1", "\"gift\", 2"},
                            {"60min", "1s"},
                            {"reward = 100", "reward = 200"},
                            {">= 0", ">= -1"},
                            {"hush", "quiet"},
                            {"gold", "coins"},
                            {"var coins", "var coins was gold"},
                            {"state Work", "state Toil"},
                            {"node west", "node mid at (0, 0); node west"}}));
  EXPECT_OK(game.load({kept.begin(), kept.end()}));
  EXPECT_EQ(game.take(), "#1 reset activity Claim; #2 reset activity Shift.Work");
  EXPECT_EQ(game.tick(10), "#4 log 100 [east, west] hush none Archer#1 1; #4 log late 200");
}

}  // namespace
}  // namespace bhv::test
