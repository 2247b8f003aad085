// The options of `bhv test`: filters, seeds, JUnit XML, coverage and progress.
#include "tests/cli/workspace.h"

namespace bhv::test {
namespace {

constexpr const char* kLibrary = R"(action act()
message Ping
descriptor Mood { Calm, Wild }
drive a = 0
drive b = 0
network Net { node n1 at (0, 0); node n2 at (1, 0); n1 -- n2 }
behavior Work() {
  when a > 50 -> Late
  else -> First
  state First { do act(); on Ping { b += 1 }; on success -> First; on failure -> fail }
  state Late { interrupt when b > 90 do act() }
}
behavior Work() as Mood.Wild = act()
private behavior Unused() { state Only { after 1s -> succeed } }
tasks Shared { 100% act(); 0% Unused() }
personality Mind(a, b) { a low: Shared; else: { weight 1: act() } }
parent script One on Net { n1: act(); n2: none; all: Shared }
parent script Two on Net { all: Shared }
agent Worker { do Work() }
agent Other { do Work() }
agent Thinker { use personality Mind }
)";

constexpr const char* kDice = R"(agent Die { every tick { log(1 / random_int(0, 4)) } }
test "it's lucky" { spawn Die; tick }
test "pinned" { seed 0; spawn Die; tick }
test "sure" { expect true }
)";

class Testing : public Workspace {
 protected:
  Testing() {
    write("lib/lib.bhv", kLibrary);
    write("dice.bhv", kDice);
    write("one.bhv", R"(import "lib/lib.bhv"
test "works" { let w = spawn Worker; spawn Other; send Ping to w; send Ping to w; tick 3 }
)");
    write("sub/two.bhv", R"(import "../lib/lib.bhv"
test "thinks" {
  spawn Worker
  let t = spawn Thinker
  tick
  t.b = 50
  tick
  with t { use parent script Two }
  place t at n1
  tick 2
})");
  }
};

TEST_F(Testing, AFilterKeepsTheTestsWhoseFileOrTitleContainsIt) {
  EXPECT_EQ(bhv({"test", ".", "--filter", "sure", "--filter", "sub/"}).output,
            "ok   ./dice.bhv: sure\nok   ./sub/two.bhv: thinks\n2 passed, 0 failed\n");
  EXPECT_TRUE(is_refused(bhv({"test", ".", "--filter", "Sure"}), 2, "no test matches"));
}

TEST_F(Testing, SeedsNameTheFirstThatFails) {
  int first = 0;
  while (bhv({"test", "dice.bhv", "--filter", "lucky", "--seed", std::to_string(first)}).status == 0) ++first;
  ASSERT_GT(first, 0);
  const std::string seed = std::to_string(first);
  EXPECT_EQ(bhv({"test", "dice.bhv", "--seeds", seed}).status, 0);

  const Outcome outcome = bhv({"test", "dice.bhv", "--seeds", "1000"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.output, "FAIL dice.bhv: it's lucky (seed " + seed +
                                ")\nok   dice.bhv: pinned (only under its own seed)\nok   dice.bhv: sure\n"
                                "2 passed, 1 failed\n");
  EXPECT_TRUE(contains(outcome.errors, "bhv run dice.bhv --test 'it'\\''s lucky' --seed " + seed + "\n"));
  // With --seed, no test keeps its own.
  EXPECT_TRUE(contains(bhv({"test", "dice.bhv", "--seeds", "1000", "--seed", "0"}).output,
                       "FAIL dice.bhv: pinned (seed " + seed + ")"));
}

TEST_F(Testing, JUnitHasEachVerdictAndKeepsTextAsText) {
  write("a&b.bhv", "test \"<a> \\\"b\\\"\\n\x1b\xEF\xBF\xBF\" { expect 1 < 0 }\ntest \"fine\" {}\n");
  write("broken.bhv", "const A = oops\n");
  EXPECT_EQ(bhv({"test", "a&b.bhv", "broken.bhv", "lib", "--junit", "out.xml"}).status, 1);
  std::string xml = read("out.xml");
  for (size_t at = 0; (at = xml.find(" time=\"", at)) != std::string::npos;)
    xml.erase(at, xml.find('"', at + 7) + 1 - at);
  EXPECT_EQ(xml, R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="bhv" tests="3" failures="1" errors="1">
  <testsuite name="a&amp;b.bhv" tests="2" failures="1" errors="0">
    <testcase name="&lt;a&gt; &quot;b&quot;&lt;U+000A&gt;&lt;U+001B&gt;&lt;U+FFFF&gt;" classname="a&amp;b" file="a&amp;b.bhv">
      <failure message="`expect 1 &lt; 0` failed">a&amp;b.bhv:1:24: error: `expect 1 &lt; 0` failed
    1 | test &quot;&lt;a&gt; \&quot;b\&quot;\n&lt;U+001B&gt;&lt;U+FFFF&gt;&quot; { expect 1 &lt; 0 }
</failure>
    </testcase>
    <testcase name="fine" classname="a&amp;b" file="a&amp;b.bhv"/>
  </testsuite>
  <testsuite name="broken.bhv" tests="1" failures="0" errors="1">
    <testcase name="loading" classname="broken" file="broken.bhv">
      <error message="broken.bhv could not be loaded">broken.bhv:1:11: error: unknown name `oops` [unknown-name]
    1 | const A = oops
      |           ^^^^
</error>
    </testcase>
  </testsuite>
</testsuites>
)");
}

TEST_F(Testing, JUnitNamesAClassAsJenkinsSplitsIt) {
  write("ai/v1.2/guard.test.bhv", "test \"t\" {}\n");
  bhv({"test", "./ai", "--junit", "out.xml"});
  EXPECT_TRUE(contains(read("out.xml"), R"(classname="ai.v1_2.guard_test" file="./ai/v1.2/guard.test.bhv")"));
}

TEST_F(Testing, JUnitGivesEachFileTheErrorThatStoppedIt) {
  write("shared.bhv", "const A = oops\n");
  write("bad/bhv.toml", "nonsense = 1\n");
  for (const char* name : {"a.bhv", "b.bhv", "bad/c.bhv", "bad/d.bhv"})
    write(name, "import \"shared.bhv\"\n");
  bhv({"test", "a.bhv", "b.bhv", "bad/c.bhv", "bad/d.bhv", "absent.bhv", "--junit", "out.xml"});
  for (const char* error : {"a.bhv could not be loaded\">shared.bhv:1:11: error: unknown name",
                            "b.bhv could not be loaded\">shared.bhv:1:11: error: unknown name",
                            "c.bhv could not be loaded\">bad/bhv.toml:1:1: error: unknown key",
                            "d.bhv could not be loaded\">bad/bhv.toml:1:1: error: unknown key",
                            "absent.bhv could not be loaded\">absent.bhv: error: cannot read it"}) {
    EXPECT_TRUE(contains(read("out.xml"), error));
  }
}

// genhtml 2.1 and later refuse a file that breaks this.
TEST_F(Testing, LcovCountsTheFirstLineOfEachFunctionAndKeepsFunctionsApart) {
  write("lists.bhv", R"(tasks Used {
  100% wait(1s) }; tasks Spare {
  100% wait(2s)
}
tasks Last { 0% wait(3s)
  100% wait(4s) }
agent A { do all { Used, Last } }
test "t" { spawn A; tick }
)");
  EXPECT_EQ(bhv({"test", "lists.bhv", "--lcov", "out.info"}).status, 0);
  EXPECT_EQ(read("out.info"),
            "TN:\nSF:lists.bhv\nFN:1,tasks Used\nFN:2,tasks Spare\nFN:5,tasks Last\n"
            "FNDA:1,tasks Used\nFNDA:0,tasks Spare\nFNDA:1,tasks Last\nFNF:3\nFNH:2\n"
            "BRDA:1,0,0,1\nBRDA:3,0,0,-\nBRDA:5,0,0,0\nBRDA:6,0,0,1\nBRF:4\nBRH:2\n"
            "DA:1,1\nDA:2,0\nDA:3,0\nDA:5,1\nDA:6,1\nLF:5\nLH:3\nend_of_record\n");
}

TEST_F(Testing, AReportNeverTakesThePlaceOfAProgram) {
  std::filesystem::create_symlink("dice.bhv", path("link.xml"));
  for (const char* option : {"--junit", "--lcov"}) {
    EXPECT_TRUE(is_refused(bhv({"test", option, "dice.bhv", "one.bhv"}), 2, "source or bytecode"));
    EXPECT_TRUE(is_refused(bhv({"test", option, "link.xml", "one.bhv"}), 2, "source or bytecode"));
    EXPECT_TRUE(is_refused(bhv({"test", option, "absent/out", "one.bhv"}), 2, "folder does not exist"));
  }
  EXPECT_EQ(read("dice.bhv"), kDice);
  EXPECT_TRUE(is_refused(bhv({"test", "one.bhv", "--junit", "x", "--lcov", "x"}), 2, "a file each"));
  EXPECT_TRUE(is_refused(bhv({"test", "one.bhv", "--seeds", "0"}), 2, "at least 1"));
}

TEST_F(Testing, CoverageMergesKindsAndFilesAndCountsWhatNothingUses) {
  const Outcome outcome = bhv({"test", "one.bhv", "sub", "--lcov", "out.info"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.output, R"(ok   one.bhv: works
ok   sub/two.bhv: thinks

lib/lib.bhv:8:3: never held: rule `when a > 50` in Work
lib/lib.bhv:10:68: never held: rule `on failure` in state First of Work
lib/lib.bhv:11:9: never entered: state Late of Work
lib/lib.bhv:11:16: never held: rule `interrupt when b > 90` in state Late of Work
lib/lib.bhv:13:10: never started: variant Work as Mood.Wild
lib/lib.bhv:14:18: never started: behavior Unused
lib/lib.bhv:14:35: never entered: state Only of Unused
lib/lib.bhv:14:42: never held: rule `after 1s` in state Only of Unused
lib/lib.bhv:15:28: never chosen: task `0% Unused()` of tasks Shared
lib/lib.bhv:16:26: never used: cell a low, b high of personality Mind
lib/lib.bhv:16:41: never used: cell a medium, b low of personality Mind
lib/lib.bhv:16:41: never used: cell a medium, b medium of personality Mind
lib/lib.bhv:16:41: never used: cell a medium, b high of personality Mind
lib/lib.bhv:16:41: never used: cell a high, b low of personality Mind
lib/lib.bhv:16:41: never used: cell a high, b medium of personality Mind
lib/lib.bhv:16:41: never used: cell a high, b high of personality Mind
lib/lib.bhv:16:49: never chosen: task `weight 1: act()` of personality Mind
lib/lib.bhv:17:15: never used: entry `all` of parent script One
lib/lib.bhv:17:28: never used: entry `n1` of parent script One
lib/lib.bhv:17:32: never chosen: task `act()` of parent script One

states  rules  tasks  cells  entries  variants  all  file
   1/3    3/7    1/4    2/9      1/3       1/3  31%  lib/lib.bhv

2 passed, 0 failed
)");
  // Three agents start Work and have 10 turns in all, and the second Ping adds a pass. In each pass, First
  // succeeds and is entered again.
  const std::string lcov = read("out.info");
  EXPECT_TRUE(lcov.starts_with("TN:\nSF:lib/lib.bhv\nFN:7,Work\nFN:13,Work as Mood.Wild\n"));
  EXPECT_TRUE(contains(lcov, "FNDA:3,Work\nFNDA:0,Work as Mood.Wild\nFNDA:0,Unused\nFNDA:4,tasks Shared\n"));
  EXPECT_TRUE(contains(lcov,
                       "BRDA:9,0,0,11\nBRDA:10,0,0,14\nBRDA:10,0,1,2\nBRDA:10,0,2,11\nBRDA:10,0,3,0\n"
                       "BRDA:11,0,0,-\n"));
  EXPECT_TRUE(contains(lcov, "BRF:29\nBRH:9\nDA:7,3\nDA:8,0\nDA:9,11\nDA:10,14\nDA:11,0\n"));
  EXPECT_TRUE(lcov.ends_with("DA:17,0\nDA:18,2\nLF:11\nLH:6\nend_of_record\n"));

  if (BHV_HAS_JIT) {
    bhv({"test", "one.bhv", "sub", "--lcov", "jit.info", "--backend", "jit"});
    EXPECT_EQ(read("jit.info"), lcov);
  }
}

TEST_F(Testing, TheStandardLibraryCountsOnlyWhereItsSourceIsNamed) {
  write("user.bhv", "import std.flow\nagent A { do Retry(2, wait(0s)) }\ntest \"t\" { spawn A; tick }\n");
  EXPECT_TRUE(contains(bhv({"test", "user.bhv", "--coverage"}).output, "there is no behavior"));
  std::filesystem::copy_file(BHV_SOURCE_DIR "/stdlib/flow.bhv", path("flow.bhv"));
  bhv({"test", "flow.bhv", "user.bhv", "--lcov", "out.info"});
  EXPECT_TRUE(contains(read("out.info"), "SF:flow.bhv\n"));
  EXPECT_TRUE(contains(read("out.info"), "FNDA:1,Retry\n"));
}

TEST_F(Testing, CoverageNeedsSource) {
  bhv({"build", "one.bhv", "--with-tests"});
  EXPECT_EQ(bhv({"test", "one.bhc", "--coverage"}).status, 2);
  EXPECT_TRUE(contains(bhv({"test", "dice.bhv", "--coverage"}).output, "there is no behavior"));
}

TEST_F(Testing, ALongRunShowsProgressOnlyOnATerminal) {
  write("long.bhv",
        "agent A { every tick {} }\ntest \"endless\" { spawn A; for i in 0..999 { tick 999999999 } }");
  // The system ends the run after a second of work.
  const std::vector<std::string> words{"-c", "ulimit -t 1; exec \"$0\" test long.bhv --seeds 3", BHV_PROGRAM};
  const std::string shown = run("/bin/sh", words, {.terminal = Setting::Terminal::Errors}).errors;
  EXPECT_TRUE(contains(shown, "file 1/1, seed 1/3, tick "));
  EXPECT_TRUE(contains(shown, ": long.bhv: endless"));
  EXPECT_EQ(run("/bin/sh", words).errors, "");
}

}  // namespace
}  // namespace bhv::test
