// The options of the command line, and what it prints.
#include "tests/cli/workspace.h"

namespace bhv::test {
namespace {

constexpr const char* kMiner = R"(action dig(depth: int)
descriptor Skill { Master }
drive vigor = 80
drive greed = 10
behavior Work() = dig(1)
behavior Work() as Skill.Master {
  state Dig { do dig(3); on success -> Rest }
  state Rest {}
}
personality Dour(vigor, greed) { else: { 90% Work(); 10% dig(0) } }
agent Miner as Skill.Master { use personality Dour }
agent Gambler { every tick { log(random_int(0, 1000000)) } }
test "a shift" { spawn Miner; tick; log("done") }
test "a bet" { seed 5; spawn Gambler; tick }
)";

constexpr const char* kFailing = R"(var health = 7
agent Guard { health += 1 }
test "wrong" {
  let g = spawn Guard
  expect g.health == 2 * 5
  log("not reached")
}
test "right" { expect true }
)";

class Commands : public Workspace {
 protected:
  Commands() {
    write("miner.bhv", kMiner);
    write("failing.bhv", kFailing);
    write("broken.bhv", "const A = oops\n");
  }
};

TEST_F(Commands, Version) {
  const Outcome outcome = bhv({"--version"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.output, "bhv " BHV_PROJECT_VERSION "\n");
}

TEST_F(Commands, HelpNamesEachCommandAndEachHasItsOwn) {
  const Outcome overview = bhv({"--help"});
  EXPECT_EQ(overview.status, 0);
  for (const std::string command : {"check", "build", "run", "test", "dis"}) {
    EXPECT_TRUE(contains(overview.output, "\n  " + command + " "));
    const Outcome help = bhv({command, "--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_TRUE(contains(help.output, "bhv " + command));
    EXPECT_TRUE(contains(help.output, "--import-path"));
  }
}

TEST_F(Commands, AWrongCallGivesStatusTwo) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> calls{
      {{}, "Usage"},
      {{"frobnicate"}, "frobnicate"},
      {{"check"}, "PATH"},
      {{"check", "miner.bhv", "--fast"}, "--fast"},
      {{"check", "miner.bhv", "-I", "absent"}, "absent"},
      {{"run", "miner.bhv", "--backend", "gpu"}, "gpu"},
      {{"run", "miner.bhv", "--show", "log,thoughts"}, "thoughts"},
      {{"run", "miner.bhv", "--seed", "-1"}, "-1"},
      {{"run", "miner.bhv", "--seed", "18446744073709551616"}, "whole number"},
      {{"run", "miner.bhv", "--ticks", "3"}, "--spawn"},
      {{"run", "miner.bhv", "--test", "a nap"}, R"("a shift", "a bet")"},
      {{"run", "miner.bhv", "--spawn", "Minor"}, R"("Miner", "Gambler")"},
      {{"run", "miner.bhv", "--spawn", "Miner:many"}, "Kind:N"},
  };
  for (const auto& [arguments, words] : calls) EXPECT_TRUE(is_refused(bhv(arguments), 2, words)) << words;
}

TEST_F(Commands, CheckIsSilentAndRunsNoTest) {
  const Outcome outcome = bhv({"check", "miner.bhv", "failing.bhv"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.output + outcome.errors, "");
  EXPECT_EQ(listing(), "broken.bhv failing.bhv miner.bhv");
}

TEST_F(Commands, RunExplainsItself) {
  const std::string trace =
      "1 Miner#1 list from personality Dour, cell vigor high, greed low\n"
      "1 Miner#1 task 90% Work() (rolled 65.24%)\n"
      "1 Miner#1 variant Work as Skill.Master\n"
      "1 Miner#1 state Work.Dig (start)\n"
      "1 Miner#1 start dig(3)\n"
      "1 Miner#1 success dig\n"
      "1 Miner#1 state Work.Rest (on success)\n"
      "1 test log done\n";
  bhv({"build", "miner.bhv", "--with-tests"});
  for (const char* file : {"miner.bhv", "miner.bhc"}) {
    EXPECT_EQ(bhv({"run", file}).output, trace);
    EXPECT_EQ(bhv({"run", file, "--backend", BHV_HAS_JIT ? "jit" : "vm"}).output, trace);
  }
}

TEST_F(Commands, ShowChoosesTheLines) {
  EXPECT_EQ(bhv({"run", "miner.bhv", "--show", "variants,log"}).output,
            "1 Miner#1 variant Work as Skill.Master\n1 test log done\n");
  EXPECT_EQ(bhv({"run", "miner.bhv", "--show", "actions"}).output,
            "1 Miner#1 start dig(3)\n1 Miner#1 success dig\n");
  const Outcome silent = bhv({"run", "miner.bhv", "--show", "none"});
  EXPECT_EQ(silent.status, 0);
  EXPECT_EQ(silent.output, "");
}

TEST_F(Commands, TheSeedOptionWinsOverATestsOwn) {
  const std::string own = bhv({"run", "miner.bhv", "--test", "a bet"}).output;
  EXPECT_TRUE(own.starts_with("1 Gambler#1 log ")) << own;
  EXPECT_EQ(bhv({"run", "miner.bhv", "--spawn", "Gambler", "--ticks", "1", "--seed", "5"}).output, own);
  EXPECT_NE(bhv({"run", "miner.bhv", "--test", "a bet", "--seed", "6"}).output, own);
}

TEST_F(Commands, SpawnRunsAgentsWithoutATest) {
  write("a.bhv", "agent A { every tick { log(now) } }\n");
  EXPECT_EQ(bhv({"run", "a.bhv", "--spawn", "A:2", "--ticks", "2"}).output,
            "1 A#1 log 0.1s\n1 A#2 log 0.1s\n2 A#1 log 0.2s\n2 A#2 log 0.2s\n");
  EXPECT_TRUE(is_refused(bhv({"run", "a.bhv"}), 2, "--spawn"));
}

TEST_F(Commands, TheJitRunsOrIsRefusedButNeverSkipped) {
  const Outcome outcome = bhv({"test", "miner.bhv", "--backend", "jit"});
  EXPECT_EQ(outcome.status, BHV_HAS_JIT ? 0 : 2);
  EXPECT_TRUE(BHV_HAS_JIT ? contains(outcome.output, "2 passed, 0 failed") : contains(outcome.errors, "JIT"));
}

TEST_F(Commands, AFailedExpectShowsItsPlaceAndValues) {
  const Outcome outcome = bhv({"test", "failing.bhv"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.output, "FAIL failing.bhv: wrong\nok   failing.bhv: right\n1 passed, 1 failed\n");
  EXPECT_EQ(outcome.errors,
            "failing.bhv:5:3: error: `expect g.health == 2 * 5` failed\n"
            "    5 |   expect g.health == 2 * 5\n"
            "  note: `g.health` is 8\n"
            "  note: `2 * 5` is 10\n");
  EXPECT_TRUE(is_refused(bhv({"run", "failing.bhv"}), 1, outcome.errors));
}

TEST_F(Commands, EachWayOfFailingFailsATest) {
  const std::vector<std::pair<std::string, std::string>> bodies{
      {"tick until false within 3", "ran out of ticks"},
      {"with g { log(1 / zero) }", "divide-by-zero"},
      {"with g { log(1 / zero) }; expect fault g \"budget\"", "budget"},
      {"let other = spawn A; with g { log(1 / zero) }; expect fault other \"divide-by-zero\"",
       "A#2 has not faulted"},
      {"expect fault g \"game\"", "has not faulted with game"},
      {"expect fault g \"out-of-memory\"", "has not faulted with out-of-memory"},
      {"stub dig { expect zero == 1 }; tick", "`zero` is 0"},
      {"log([1][g.zero + 1])", "out-of-range"},
      {"despawn g; with g {}", "A#1 has been despawned"},
      {"despawn g; expect fault g \"budget\"", "A#1 has not faulted"},
  };
  for (const auto& [body, words] : bodies) {
    write("a.bhv",
          "var zero = 0\naction dig()\nagent A { zero = 0; do dig() }\ntest \"t\" {\nlet g = spawn A\n" +
              body + "\n}\n");
    const Outcome outcome = bhv({"test", "a.bhv"});
    EXPECT_EQ(outcome.output, "FAIL a.bhv: t\n0 passed, 1 failed\n") << body;
    EXPECT_TRUE(is_refused(outcome, 1, words)) << body;
  }
}

TEST_F(Commands, TheTestsOfImportsDoNotRun) {
  write("a.bhv", "import \"failing.bhv\"\ntest \"own\" { spawn Guard }\n");
  EXPECT_EQ(bhv({"test", "a.bhv"}).output, "ok   a.bhv: own\n1 passed, 0 failed\n");
}

TEST_F(Commands, DisListsSourceAndBytecodeAlike) {
  bhv({"build", "miner.bhv"});
  const Outcome outcome = bhv({"dis", "miner.bhc"});
  EXPECT_EQ(outcome.status, 0);
  for (const char* part : {"dig(depth: int)", "Miner.turn", " Act ", " Return "})
    EXPECT_TRUE(contains(outcome.output, part));
  EXPECT_EQ(bhv({"dis", "miner.bhv"}).output, outcome.output);
}

TEST_F(Commands, AnOutputThatCannotBeWrittenIsAnError) {
  const Outcome outcome = bhv({"dis", "miner.bhv"}, {.largest_file = 100});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(contains(outcome.errors, "cannot write"));
}

TEST_F(Commands, AStreamHasColorOnlyOnATerminal) {
  using enum Setting::Terminal;
  const auto colored = [&](const Setting& setting) {
    const Outcome outcome = bhv({"test", "broken.bhv", "failing.bhv"}, setting);
    EXPECT_TRUE(contains(outcome.output, "1 passed, 2 failed"));
    EXPECT_TRUE(contains(outcome.errors, "oops"));
    return std::pair{bool(contains(outcome.output, "\x1b[")), bool(contains(outcome.errors, "\x1b["))};
  };
  EXPECT_EQ(colored({.variables = {"TERM=xterm"}}), std::pair(false, false));
  EXPECT_EQ(colored({.variables = {"TERM=xterm"}, .terminal = Output}), std::pair(true, false));
  EXPECT_EQ(colored({.variables = {"TERM=xterm", "NO_COLOR="}, .terminal = Errors}), std::pair(false, true));
  for (const Setting::Terminal terminal : {Output, Errors}) {
    EXPECT_EQ(colored({.variables = {"TERM=xterm", "NO_COLOR=1"}, .terminal = terminal}),
              std::pair(false, false));
    EXPECT_EQ(colored({.variables = {"TERM=dumb"}, .terminal = terminal}), std::pair(false, false));
  }
}

}  // namespace
}  // namespace bhv::test
