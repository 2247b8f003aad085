// The ids of a program's elements, and the walk that finds them.
#include <gtest/gtest.h>

#include <set>
#include <string>
#include <vector>

#include "compiler/front/model/walker.h"
#include "tests/frontend/analysis.h"

namespace bhv::test {
namespace {

using namespace sema;

constexpr const char* kProgram = R"(
input health: float
drive anger = 0
action walk()
message Hit()
descriptor Role { Sniper }
network Town { node gate at (0, 0, 0) }
fn calm() { if anger > 1 { anger = 0 } }
behavior Fight() {
  when health < 1 -> fail
  state Aim {
    do sequence { walk(), tasks { 100% wait(1s) } }
    interrupt when anger > 2 do walk()
  }
}
behavior Fight() as Role.Sniper = loop walk()
tasks Idle { 100% wait(2s) }
personality Mood(health, anger) {
  health low: Idle
  else: wait(3s)
}
parent script Rounds on Town { gate, all: wait(4s) }
agent Guard {
  on Hit { anger += 1 }
  every 1s { calm() }
  do Fight()
}
)";
constexpr const char* kTest = "test \"t\" { let g = spawn Guard; with g { anger = 5 } }\n";

// The kinds of an element and of all the elements around it, innermost first.
std::vector<ElementKind> path_of(const Program& program, ElementId id) {
  std::vector<ElementKind> path;
  for (; id != kNoElement; id = program.elements.at(id).parent) path.push_back(program.elements.at(id).kind);
  return path;
}

// The same, for the innermost element that has this text.
std::vector<ElementKind> path_of(const Analysis& analysis, std::string_view text) {
  const std::vector<Element>& elements = analysis.program->elements;
  auto id = ElementId(elements.size() - 1);
  while (id != kNoElement && analysis.sources.text(elements[id].range) != text) --id;
  return path_of(*analysis.program, id);
}

TEST(Elements, KnowWhereTheyAreWritten) {
  using enum ElementKind;
  using Path = std::vector<ElementKind>;
  const Analysis analysis(std::string(kProgram) + kTest);
  ASSERT_EQ(analysis.report(), "");
  EXPECT_EQ(path_of(analysis, "anger = 0"), (Path{Statement, Statement, Function}));
  EXPECT_EQ(path_of(analysis, "when health < 1 -> fail"), (Path{Rule, Variant, Behavior}));
  EXPECT_EQ(path_of(analysis, "interrupt when anger > 2 do walk()"),
            (Path{Interrupt, State, Variant, Behavior}));
  EXPECT_EQ(path_of(analysis, "wait(1s)"),
            (Path{Activity, Task, TaskList, Activity, Activity, State, Variant, Behavior}));
  EXPECT_EQ(path_of(analysis, "loop walk()"), (Path{Activity, State, Variant, Behavior}));
  EXPECT_EQ(path_of(analysis, "wait(2s)"), (Path{Activity, Task, TaskList}));
  EXPECT_EQ(path_of(analysis, "wait(3s)"), (Path{Activity, Task, TaskList, Entry, Personality}));
  EXPECT_EQ(path_of(analysis, "wait(4s)"), (Path{Activity, Task, TaskList, Entry, Script}));
  EXPECT_EQ(path_of(analysis, "health low"), (Path{Cell, Personality}));
  EXPECT_EQ(path_of(analysis, "anger += 1"), (Path{Statement, Handler, Agent}));
  EXPECT_EQ(path_of(analysis, "calm()"), (Path{Statement, Every, Agent}));
  EXPECT_EQ(path_of(analysis, "Fight()"), (Path{Activity, Agent}));
  EXPECT_EQ(path_of(analysis, "gate"), (Path{Node, Data}));
  EXPECT_EQ(path_of(analysis, "anger = 5"), (Path{Statement, Statement, ElementKind::Test}));
}

TEST(Elements, AreFoundByTheIdsInTheModel) {
  const Analysis analysis(kProgram);
  const Program& program = *analysis.program;
  EXPECT_EQ(program.elements.at(kNoElement).kind, ElementKind::None);
  const Behavior& fight = program.behaviors.at(0);
  const State& aim = fight.variants.at(1).states.at(0);
  EXPECT_EQ(analysis.sources.text(program.elements.at(aim.id).range), "Aim");
  EXPECT_EQ(program.elements.at(aim.id).parent, fight.variants[1].id);
  EXPECT_EQ(program.elements.at(aim.rules.at(0).handler->id).parent, aim.rules[0].id);
  EXPECT_EQ(program.elements.at(fight.variants[0].id).parent, fight.id);
  std::set<ElementId> cells;
  for (const auto& row : program.personalities.at(0).cell_ids) cells.insert(row.begin(), row.end());
  EXPECT_EQ(cells.size(), 9U);
  size_t lists = 0;
  for (const Element& element : program.elements) lists += element.kind == ElementKind::TaskList ? 1 : 0;
  EXPECT_EQ(lists, program.task_lists.size());
}

TEST(Elements, KeepTheirIdsWhenTestsAreAdded) {
  const Analysis without(kProgram);
  const Analysis with(std::string(kTest) + kProgram);
  const std::vector<Element>& before = without.program->elements;
  const std::vector<Element>& after = with.program->elements;
  ASSERT_EQ(after.size(), before.size() + 4);
  for (size_t id = 1; id < before.size(); ++id) {
    EXPECT_EQ(after[id].kind, before[id].kind);
    EXPECT_EQ(after[id].parent, before[id].parent);
    EXPECT_LT(after[id].parent, id);
    EXPECT_EQ(with.sources.text(after[id].range), without.sources.text(before[id].range));
  }
}

TEST(Walker, FindsOnlyTheDirectChildrenOfAnActivity) {
  const Analysis analysis(kProgram);
  const auto texts_in = [&](const Activity& parent) {
    std::string texts;
    for (const Activity* child : child_activities(parent))
      texts.append(analysis.sources.text(child->range)).append(";");
    return texts;
  };
  const Activity& sequence = *analysis.program->behaviors.at(0).variants.at(1).states.at(0).activity;
  EXPECT_EQ(texts_in(sequence), "walk();tasks { 100% wait(1s) };");
  EXPECT_EQ(texts_in(*child_activities(sequence).at(1)), "wait(1s);");
  EXPECT_EQ(texts_in(*analysis.program->agents.at(0).activity), "");
}

}  // namespace
}  // namespace bhv::test
