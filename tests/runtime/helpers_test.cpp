// Saves and patches of programs whose behaviors take activities.
#include <string>

#include "tests/runtime/game.h"
#include "tests/support/text.h"

namespace bhv::test {
namespace {

// That release had one timer for all uses of a helper, and a `While` without states.
TEST(Helpers, LoadWholeFromASaveOfVersion1) {
  const std::string kept = project_file("tests/runtime/kept/helpers.save");
  Game game(project_file("tests/runtime/kept/helpers.bhv"));
  EXPECT_EQ(game.outcome(game.load({kept.begin(), kept.end()})), "ok");
  EXPECT_EQ(game.take(), "");
  EXPECT_EQ(game.tick(10),
            "#2 log shout 0.4s; #2 log cast 0.5s; #3 log done 0.7s 77; #1 log fire 1.1s; #1 log frost 1.2s");
}

std::string mage(const std::string& abilities) {
  return R"(behavior Ability(rest: duration, task: activity) = task cooldown rest
            behavior Fire() = run { log("fire", now) }
            behavior Frost() = run { log("frost", now) }
            behavior Storm() = run { log("storm", now) }
            agent Mage { do fallback { )" +
         abilities + " } }";
}

TEST(Helpers, KeepEachUsesCooldownThroughAPatch) {
  Game game(mage("Ability(1s, Fire()), Ability(500ms, Frost())"));
  game.spawn("Mage");
  EXPECT_EQ(game.tick(3), "#1 log fire 0.1s; #1 log frost 0.2s");
  EXPECT_OK(game.reload(mage("Ability(9s, Storm()), Ability(8s, Frost()), Ability(7s, Fire())")));
  EXPECT_EQ(game.tick(10), "#1 log storm 0.4s; #1 log frost 0.7s; #1 log fire 1.1s");
}

TEST(Helpers, KeepTheirPlaceWhenTheyGetStates) {
  const std::string rest = "\naction walk()\nagent Guard { do Try(walk()) }";
  Game game("behavior Try(task: activity) = loop task" + rest, BHV_KEEP_RUNNING);
  game.spawn("Guard");
  EXPECT_EQ(game.tick(), "#1 start walk");
  EXPECT_OK(game.reload(
      "behavior Try(task: activity) { state First { do task }; state Again { do loop task } }" + rest));
  EXPECT_EQ(game.tick(), "");

  Game other("behavior Try(task: activity) = loop task" + rest, BHV_KEEP_RUNNING);
  other.spawn("Guard");
  other.tick();
  EXPECT_OK(other.reload("behavior Try(task: activity) { state First { do task } }" + rest));
  EXPECT_EQ(other.take(), "#1 cancel walk; #1 reset activity Try");
}

}  // namespace
}  // namespace bhv::test
