// Each gesture is the edit that a careful person would have typed.
#include "tests/editor/scratch.h"

namespace bhv::test {
namespace {

using Values = std::map<std::string, std::string>;

const std::string kGuard = R"(action walk(speed: float)
action rest()
descriptor Rank { Novice, Master }

/// Keeps watch.
behavior Watch() {
  // Comes first.
  state Patrol {
    do sequence { walk(1),  rest() }   // odd spacing
    when false -> Fight
    after 2s -> Fight  // at the latest
  }

  state Fight { on success -> Patrol }
}
)";
const std::string kPatrol = "behavior Watch/state Patrol";
const std::string kSequence = kPatrol + "/do 1/activity 1";

// The text afterwards, or the refusal.
std::string after(const std::string& text, const std::string& verb, const std::vector<std::string>& nodes,
                  const Values& values = {}) {
  Scratch scratch{{"a.bhv", text}};
  try {
    edit::perform(scratch.project(), {verb, "a.bhv", nodes, values});
  } catch (const edit::Refusal& refusal) {
    EXPECT_EQ(scratch.bytes(), text);
    return refusal.what();
  }
  return scratch.bytes();
}

std::string guard_with(std::initializer_list<std::pair<std::string, std::string>> changes) {
  std::string text = kGuard;
  for (const auto& [from, to] : changes) text.replace(text.find(from), from.size(), to);
  return text;
}

TEST(Gestures, AFieldChangesOnlyItsOwnText) {
  EXPECT_EQ(after(kGuard, "set", {kPatrol + "/rule 1"}, {{"condition", "now > 1s"}}),
            guard_with({{"false", "now > 1s"}}));
  EXPECT_EQ(after(kGuard, "set", {kPatrol + "/rule 2"}, {{"urgent", "on"}}),
            guard_with({{"after", "urgent after"}}));
  EXPECT_EQ(after(kGuard, "set", {kSequence + "/activity 2"}, {{"callee", "walk"}}),
            guard_with({{"  rest() }", "  walk(0) }"}}));
}

TEST(Gestures, ARenamedStateKeepsItsRules) {
  EXPECT_EQ(after(kGuard, "rename", {kPatrol}, {{"name", "Roam"}}),
            guard_with({{"Patrol", "Roam"}, {"Patrol", "Roam"}}));
  EXPECT_EQ(after(kGuard, "rename", {kPatrol}, {{"name", "Fight"}}), "there is a state `Fight` already");
}

TEST(Gestures, ARemovedStateTakesItsRulesAlong) {
  EXPECT_EQ(after(kGuard, "remove", {"behavior Watch/state Fight"}),
            guard_with({{"    when false -> Fight\n    after 2s -> Fight  // at the latest\n", ""},
                        {"\n  state Fight { on success -> Patrol }\n", ""}}));
}

TEST(Gestures, AMovedRuleKeepsItsComment) {
  EXPECT_EQ(
      after(kGuard, "move", {kPatrol + "/rule 2", kPatrol + "/rule 1"}, {{"where", "before"}}),
      guard_with({{"    when false -> Fight\n", ""}, {"latest\n", "latest\n    when false -> Fight\n"}}));
  EXPECT_EQ(after(kGuard, "move", {kSequence, kSequence + "/activity 1"}),
            "that cannot be moved into itself");
}

TEST(Gestures, ActivitiesAreWrappedAndExtracted) {
  EXPECT_EQ(after(kGuard, "wrap", {kSequence + "/activity 2"}, {{"in", "for"}}),
            guard_with({{"rest() }", "rest() for 5s }"}}));
  EXPECT_EQ(after(kGuard, "extract", {kSequence + "/activity 1"}, {{"name", "Stroll"}}),
            guard_with({{"walk(1)", "Stroll()"}}) + "\nbehavior Stroll() = walk(1)\n");
}

TEST(Gestures, AVariantBeginsAsACopy) {
  const std::string text = "descriptor Rank { Master }\n\nbehavior Work() = wait(1s)\n";
  EXPECT_EQ(after(text, "specialize", {"behavior Work"}, {{"for", "Rank.Master"}}),
            text + "behavior Work() as Rank.Master = wait(1s)\n");
}

TEST(Gestures, TextThatWouldBreakTheFileIsRefused) {
  const std::string refusal =
      after(kGuard, "set", {kPatrol + "/rule 1"}, {{"condition", "true } state X {"}});
  EXPECT_EQ(refusal.find("behavior Watch"), std::string::npos) << refusal;
}

TEST(Gestures, OnlyAnImportedLibraryTakesAName) {
  const Values input{{"what", "input"}, {"name", "distance"}};
  EXPECT_EQ(after("", "add", {}, input), "input distance: float = 0\n");
  EXPECT_EQ(after("action distance()\n", "add", {}, input), "the name `distance` is taken");
}

}  // namespace
}  // namespace bhv::test
