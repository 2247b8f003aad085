// bhv graph: which picture it draws, and where it writes it.
#include "tests/cli/workspace.h"

namespace bhv::test {
namespace {

class GraphCommand : public Workspace {
 protected:
  GraphCommand() {
    write("lib.bhv",
          "action dig()\nprivate behavior Inner() = dig()\nbehavior Work() = Inner()\ntasks Spare {}\n");
    write("a.bhv",
          "import \"lib.bhv\"\ndescriptor Skill { Master }\nprivate behavior Inner() = wait(1s)\n"
          "agent Miner { do Work() }\n");
  }
};

TEST_F(GraphCommand, ANameChoosesThePicture) {
  EXPECT_EQ(bhv({"graph", "a.bhv", "--list"}).output,
            "descriptor Skill\nbehavior Inner\nagent Miner\nbehavior Inner\nbehavior Work\ntasks Spare\n");
  const std::string calls = bhv({"graph", "a.bhv"}).output;
  EXPECT_TRUE(contains(calls, R"("behavior/Work" -> "behavior/Inner@lib.bhv")"));
  EXPECT_FALSE(contains(calls, "Spare"));
  EXPECT_TRUE(contains(bhv({"graph", "a.bhv", "Inner"}).output, "wait(1s)"));
  const std::string below = bhv({"graph", "a.bhv", "Work", "--calls"}).output;
  EXPECT_TRUE(contains(below, "Inner@lib.bhv"));
  EXPECT_FALSE(contains(below, "Miner"));
}

TEST_F(GraphCommand, TheOutputsNameChoosesTheFormat) {
  bhv({"graph", "a.bhv", "-o", "a.GV"});
  bhv({"graph", "a.bhv", "-o", "a.mmd"});
  bhv({"graph", "a.bhv", "-o", "a.dot", "--format", "mermaid"});
  EXPECT_TRUE(read("a.GV").starts_with("digraph"));
  EXPECT_TRUE(contains(read("a.mmd"), "flowchart LR"));
  EXPECT_EQ(read("a.dot"), read("a.mmd"));
}

TEST_F(GraphCommand, AWrongCallNamesItsCauseAndWritesNothing) {
  write("broken.bhv", "behavior B() = oops()\n");
  EXPECT_TRUE(is_refused(bhv({"graph", "a.bhv", "Wrok", "-o", "a.dot"}), 2, "did you mean `Work`"));
  EXPECT_TRUE(is_refused(bhv({"graph", "a.bhv", "Skill", "--calls"}), 2, "calls nothing"));
  EXPECT_TRUE(is_refused(bhv({"graph", "a.bhv", "-o", "a.png"}), 2, "give --format"));
  EXPECT_TRUE(
      is_refused(bhv({"graph", "a.bhv", "-o", "lib.bhv", "--format", "dot"}), 2, "source or bytecode"));
  EXPECT_TRUE(is_refused(bhv({"graph", "broken.bhv", "-o", "a.dot"}), 1, "oops"));
  EXPECT_TRUE(
      is_refused(bhv({"graph", "a.bhv", "-o", "a.svg"}, {.variables = {"PATH=bin"}}), 2, "needs Graphviz"));
  write("bin/dot", "#!/bin/sh\necho '<svg'\nexit 1\n");
  std::filesystem::permissions(path("bin/dot"), std::filesystem::perms::owner_all);
  EXPECT_TRUE(
      is_refused(bhv({"graph", "a.bhv", "-o", "a.svg"}, {.variables = {"PATH=bin"}}), 2, "could not draw"));
  EXPECT_EQ(listing(), "a.bhv bin broken.bhv lib.bhv");
}

}  // namespace
}  // namespace bhv::test
