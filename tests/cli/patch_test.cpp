// bhv compat, and the statement `patch` in tests.
#include "tests/cli/workspace.h"

namespace bhv::test {
namespace {

const std::string kOld = R"(var gold = 0
enum Ore { Iron, Tin }
var ore = Iron
action dig(depth: int)
behavior Work() { state Dig { do dig(1) } }
agent Miner { gold = 1; ore = Tin; do Work() }
)";

const std::string kRenamed = R"(var coins = 0
enum Ore { Iron, Tin }
var ore = Iron
action dig(depth: int)
behavior Work() { state Digging { do dig(2) } }
agent Miner { coins = 1; ore = Tin; do Work() }
)";

class Compat : public Workspace {
 protected:
  Compat() {
    write("old.bhv", kOld);
    write("new.bhv", kRenamed);
  }
};

TEST_F(Compat, SuggestsWasAtTheNewName) {
  const Outcome outcome = bhv({"compat", "old.bhv", "new.bhv"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.errors,
                       "new.bhv:1:5: error: the variable `gold` is gone: its value is dropped [save-loss]"));
  EXPECT_TRUE(contains(outcome.errors, "write `coins was gold`"));
  EXPECT_TRUE(contains(outcome.errors, "new.bhv:5:25: error: the state `Work.Dig` is gone"));
  EXPECT_TRUE(contains(outcome.errors, "2 possible losses"));
}

TEST_F(Compat, PassesTuningRenamesAndWhatIsAccepted) {
  std::string mended = kRenamed;
  mended.replace(mended.find("coins"), 5, "coins was gold")
      .replace(mended.find("Digging"), 7, "Digging was Dig");
  write("mended.bhv", mended);
  for (const Outcome& outcome :
       {bhv({"compat", "old.bhv", "mended.bhv"}), bhv({"compat", "old.bhv", "old.bhv"}),
        bhv({"compat", "old.bhv", "new.bhv", "--accept", "gold", "--accept", "Work"})}) {
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.output + outcome.errors, "");
  }
  EXPECT_EQ(bhv({"compat", "old.bhv", "new.bhv", "--accept", "gold,Work.Di"}).status, 1);
}

TEST_F(Compat, TakesBytecodeAndWritesLintsFormats) {
  ASSERT_EQ(bhv({"build", "old.bhv", "--strip"}).status, 0);
  write("new.bhv", "var gold = 0s\nenum Ore { Iron }\nvar ore = Iron\nagent Miner { ore = Iron }\n");
  const Outcome text = bhv({"compat", "old.bhc", "new.bhv"});
  EXPECT_EQ(text.status, 1);
  EXPECT_TRUE(
      contains(text.errors, "old.bhc: error: the variable `gold` has changed from `int` to `duration`"));
  EXPECT_TRUE(contains(text.errors, "the member `Ore.Tin` is gone"));
  EXPECT_TRUE(
      contains(bhv({"compat", "old.bhc", "new.bhv", "--format", "json"}).output, R"("code": "save-loss")"));
  EXPECT_TRUE(contains(bhv({"compat", "old.bhv", "new.bhv", "--format", "sarif"}).output,
                       R"("ruleId": "save-loss")"));
  EXPECT_TRUE(contains(bhv({"compat", "old.bhv", "new.bhv", "--format", "github"}).output,
                       "::error file=old.bhv,line=2,col=18"));
  EXPECT_TRUE(is_refused(bhv({"compat", "old.bhv", "missing.bhv"}), 2, "cannot read it"));
}

class PatchInTests : public Workspace {
 protected:
  Outcome test_with(const std::string& statements) {
    write("next.bhv", R"(
      private var coins was gold = 0
      enum Ore { Lead, Iron, Tin }
      var ore = Iron
      input depth: int = 9
      action mine was dig(depth: int)
      extern fn price() -> int
      behavior Work() { state Dig { do mine(1); on success -> Done }; state Done { enter { coins += price() } } }
      agent Miner { on patched { coins *= 10 }; do Work() })");
    write("main.bhv",
          kOld + "input depth: int\nextern fn price() -> int\ntest \"it\" {\n" + statements + "\n}\n");
    return bhv({"test", "main.bhv"});
  }
};

TEST_F(PatchInTests, KeepsLocalsStubsAndInputs) {
  const Outcome outcome = test_with(R"(
    let wanted = Ore.Tin
    var digs = 0
    stub dig takes 4 { digs += 1 }
    stub price = gold + depth
    let miner = spawn Miner
    miner.depth = 3
    tick 2
    patch "next.bhv"
    tick
    expect miner.coins == 10 and miner doing mine and miner.ore == wanted and wanted != Lead
    patch "next.bhv"
    tick
    expect miner.gold == 203 and digs == 1 and starts(miner, mine) == 1)");
  EXPECT_EQ(outcome.output + outcome.errors, "ok   main.bhv: it\n1 passed, 0 failed\n");
}

TEST_F(PatchInTests, NamesWhatGoesWrong) {
  EXPECT_TRUE(contains(test_with("let m = spawn Miner\npatch \"next.bhv\"\nexpect m.coins == 5").errors,
                       "main.bhv:12:1: error: `expect m.coins == 5` failed"));
  EXPECT_TRUE(contains(test_with("patch \"next.bhv\"\nspawn Baker").errors,
                       "main.bhv:11:7: error: unknown agent kind `Baker`"));
  EXPECT_TRUE(contains(test_with("patch \"missing.bhv\"").errors, "missing.bhv: error: cannot read it"));
  EXPECT_TRUE(
      contains(test_with("if true { patch \"next.bhv\" }").errors, "`patch` stands only directly in a test"));
  write("lossy.bhv", kRenamed);
  const Outcome lossy = test_with("spawn Miner\npatch \"lossy.bhv\"");
  EXPECT_EQ(lossy.status, 1);
  EXPECT_TRUE(contains(lossy.errors, "note: agent #1: the variable `gold` is gone"));
  ASSERT_EQ(bhv({"build", "main.bhv", "--with-tests"}).status, 0);
  EXPECT_TRUE(contains(bhv({"test", "main.bhc"}).errors, "that needs the test's source"));
}

}  // namespace
}  // namespace bhv::test
