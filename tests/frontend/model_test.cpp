// What the syntax tree and the checked model hold.
#include <gtest/gtest.h>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/syntax/keywords.h"
#include "compiler/front/syntax/parse.h"
#include "tests/frontend/analysis.h"

namespace bhv::test {
namespace {

using namespace sema;

TEST(SyntaxTree, KeepsCommentsDocumentationAndRanges) {
  SourceSet sources;
  Diagnostics diagnostics;
  const ast::File file = syntax::parse("a.bhv", "a.bhv",
                                       "/// Lost.\n\n/// Größe.\n///   More.\nprivate const A = (1 /* one */ "
                                       "+ 2) * 3 /// Beside.\nconst B = 1",
                                       sources, diagnostics);
  ASSERT_EQ(file.comments.size(), 5U);
  EXPECT_EQ(sources.text(file.comments[3]), "/* one */");
  EXPECT_EQ(file.declarations.at(0).documentation, "Größe.\n  More.");
  EXPECT_EQ(file.declarations.at(1).documentation, "");
  EXPECT_EQ(sources.text(file.declarations[0].range), "private const A = (1 /* one */ + 2) * 3");
  const ast::Expr& group = std::get<ast::Data>(file.declarations[0].node).value->operands.at(0);
  EXPECT_EQ(sources.text(group.range), "(1 /* one */ + 2)");
  EXPECT_EQ(sources.text(group.operands.at(0).word.range), "+");
}

TEST(SyntaxTree, KeepsWhatSurroundsAnError) {
  SourceSet sources;
  Diagnostics diagnostics;
  const ast::File file = syntax::parse(
      "a.bhv", "a.bhv", "behavior B() {\n  state A { when -> A; do a() }\n  state C {\naction a(", sources,
      diagnostics);
  ASSERT_EQ(file.declarations.size(), 2U);
  EXPECT_TRUE(file.declarations[0].is_damaged);
  const std::vector<ast::Member>& states = std::get<ast::Behavior>(file.declarations[0].node).members;
  ASSERT_EQ(states.size(), 2U);
  EXPECT_EQ(states[0].members.at(0).kind, ast::Member::Kind::Do);
  EXPECT_EQ(file.declarations[1].name.text, "a");
}

TEST(Keywords, ComeFromTheGrammar) {
  using syntax::Construct;
  const auto list = [](Construct construct) {
    std::string words;
    for (const std::string& word : syntax::keywords_that_start(construct)) words += word + " ";
    return words;
  };
  EXPECT_EQ(list(Construct::Task), "interruptible " + list(Construct::Activity));
  EXPECT_EQ(list(Construct::Activity), "atomic loop try " + list(Construct::BlockActivity));
  EXPECT_TRUE(syntax::can_start(Construct::BlockActivity, "race"));
  EXPECT_TRUE(syntax::can_start(Construct::Declaration, "message"));  // after the optional `queued`
  EXPECT_FALSE(syntax::can_start(Construct::Declaration, "script"));
  EXPECT_TRUE(syntax::can_start(Construct::Statement, "let"));
  EXPECT_FALSE(syntax::can_start(Construct::Statement, "spawn"));  // starts an expression
  EXPECT_FALSE(syntax::can_start(Construct::Statement, "state"));  // can be a variable
}

TEST(Constants, FollowTheLanguagesArithmetic) {
  for (const std::string fact : {
           "1 + 2 * 3 - 4 == 3 and not 1 > 2 or false",
           "2147483647 + 1 == -2147483648",
           "-2147483648 / -1 == -2147483648",
           "abs(-2147483648) < 0",
           "-7 / 2 == -3 and -7 % 2 == -1 and 7 / 2.0 == 3.5 and -7.5 % 2 == -1.5",
           "16777216.0 + 1 == 16777216.0 and 1e3 == 1_000",
           "int(1e30) == 2147483647 and int(-2.9) == -2",
           "int(0.0 / 0) == 0 and int(16777217) == 16777217",
           "0.0 / 0 != 0.0 / 0 and not 0.0 / 0 <= 1 and min(1, 0.0 / 0) == 1 and 1 / -0.0 < 0",
           "1.5s + 250ms == 1750ms and 2min / 4 == 30s and 2 * 1.1s == 2200ms",
           "0.001ms / 2 == 0.001ms and -0.001ms * 0.5 == -0.001ms",
           "1s * (0.0 / 0) == 0s",
           "9223372036854s * 2 == 9223372036854s + 9223372036854s",
           "5s % 2s == 1s and 1s / 4s == 0.25 and seconds(250ms) == 0.25 and abs(-1s) >= 1s",
           "clamp(5, 3, 1) == 1 and max(1s, 999ms) == 1s",
           "lerp(2, 4, 0.25) == 2.5",
           "floor(-1.5) == -2 and ceil(1.5) == 2 and sqrt(9) == 3",
           "sin(0) == 0 and cos(0) == 1 and atan2(0, 1) == 0",
           "2 * vec3(1, 2, 3) - vec3(1, 1, 1) / 0.5 == vec3(0, 2, 4) and (-vec3(1, 2, 3)).z == -3",
           "length(vec3(3, 4, 0)) == 5",
           "distance(vec3(1, 0, 0), vec3(1, 0, 2)) == 2",
           "cross(vec3(1, 0, 0), vec3(0, 1, 0)) == vec3(0, 0, 1)",
           "dot(vec3(1, 2, 3), vec3(4, 5, 6)) == 32",
           "normalize(vec3(0, 0, 0)) == vec3(0, 0, 0) and normalize(vec3(0, 2, 0)).y == 1",
           "[[1], [2.5]][0] == [1.0] and 2 in [1, 2]",
           "len([[], [1]]) == 2 and [1] != [1, 1]",
           "N[1] == b and none != a and len(N) == 2 and Y != E.X and G == G and G != none",
           R"("a\tb\n\"\\" != "" and (if false { "a" } else { "b" }) == "b")",
       }) {
    const Analysis analysis("const FACT = " + fact +
                            "\nnetwork N { node a at (0, 0); node b at (1, 0) }\nenum E { X, Y }\ngroup G");
    ASSERT_EQ(analysis.report(), "");
    EXPECT_TRUE(std::get<bool>(analysis.program->constants[0].value.value)) << fact;
  }
}

TEST(Constants, HoldStructsEnumsListsAndBits) {
  const std::string types = R"bhv(
    struct P { x: int, y: float = 2 }
    enum O { Stop, Walk(to: P), Wait(ticks: int = 3) }
    const QUEUE: [O; 4] = [Walk(P(1)), Stop]
    const FLOATS: [[float; 2]; 2] = [[1], [2, 3]])bhv";
  for (const std::string fact : {
           "P(y: 5, x: 1) == P(1, 5) and P(1).y == 2 and P(1) != P(1, 3) and P(1, 0.0 / 0) != P(1, 0.0 / 0)",
           "Walk(P(1)) != Walk(P(2)) and Wait() == Wait(3) and Wait(0) != Stop and int(Wait()) == 2",
           "len(QUEUE) == 2 and capacity(QUEUE) == 4 and capacity([1, 2, 3]) == 3",
           "QUEUE == [Walk(P(1)), Stop] and [Stop] != QUEUE and Stop in QUEUE and FLOATS[1][1] / 2 == 1.5",
           "match QUEUE[0] { Stop, Wait: 1, Walk: 2 } + match QUEUE[1] { Walk: 10, else: 20 } == 22",
           "0xFFFF_FFFF == -1 and 0x7f == 127 and ~5 == -6 and 6 & 3 == 2 and 6 | 3 == 7 and 6 ^ 3 == 5",
           "1 << 31 < 0 and 1 << 33 == 2 and -8 >> 1 == -4 and 64 >> 2 >> 1 == 8",
           "1 << 1 + 1 == 4 and 3 & 1 << 1 == 2 and 1 ^ 3 & 2 == 3 and 1 | 1 ^ 1 == 1 and 1 ^ 1 | 1 == 1",
       }) {
    const Analysis analysis(("const FACT = " + fact).append(types));
    ASSERT_EQ(analysis.report(), "");
    EXPECT_TRUE(std::get<bool>(analysis.program->constants[0].value.value)) << fact;
  }
}

TEST(Model, AVariableWithoutAValueHasTheDefaultsOfItsFields) {
  const Analysis analysis(
      "struct In { a: int, b: int = 7 }\nstruct Out { c: int = 3, inner: In }\nvar v: Out");
  const Constant& initial = analysis.program->variables.at(0).initial;
  EXPECT_EQ(value_of<int32_t>(field_of(initial, 0)), 3);
  EXPECT_EQ(value_of<int32_t>(field_of(field_of(initial, 1), 0)), 0);
  EXPECT_EQ(value_of<int32_t>(field_of(field_of(initial, 1), 1)), 7);
}

TEST(Model, NamedArgumentsAreEvaluatedAsWritten) {
  const Analysis analysis("fn g(a: int, b: float, c: int) {}\nfn f(i: int) { g(i, c: i, b: i) }");
  const auto& statement = std::get<stmt::Evaluate>(analysis.program->functions.at(1).body.at(0).node);
  EXPECT_EQ(evaluation_order(std::get<expr::Call>(statement.call->node).arguments),
            (std::vector<size_t>{0, 2, 1}));
}

TEST(Model, EachCapacityHasOneInstanceWithTheIdsOfItsOriginal) {
  const Analysis analysis(
      "var a: [int; 2]\nvar b: [int; 3]\nfn size(list: [int]) -> int { return len(list) }\n"
      "behavior B(list: [int]) { state S { do tasks { 100% check(size(list) > 0) }; on success -> S } }\n"
      "agent A { log(size(a), size(a), size([1])); do B(b) }");
  ASSERT_EQ(analysis.report(), "");
  const Program& program = *analysis.program;
  std::vector<std::string> types;
  for (const Function& each : program.instances.functions) {
    types.push_back(type_name(*each.parameters[0].local->type));
    EXPECT_EQ(each.body.at(0).id, program.functions[0].body.at(0).id);
  }
  EXPECT_EQ(types, (std::vector<std::string>{"[int; 2]", "[int; 3]"}));
  EXPECT_EQ(program.instances.behaviors.at(0).variants.at(0).states.at(0).rules.at(0).id,
            program.behaviors[0].variants[0].states[0].rules[0].id);
  EXPECT_EQ(program.instances.task_lists.at(0).id, program.task_lists.at(0).id);
  EXPECT_EQ(program.task_lists.size(), 1U);
}

TEST(Model, ActivitiesPassOnWhatTheirPartsHandBack) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"sequence { why(), count() }", "int string"},
      {"sequence { count(), why() }", "- string"},
      {"fallback { count(), loop why(), both() }", "int string"},
      {"priority { both(), count() }", "int -"},
      {"race { count(), wait(1s) }", "- -"},
      {"all { both(), both() }", "- string"},
      {"atomic both() within 1s while true cooldown 1s", "int string"},
      {"both() for 1s", "- string"},
      {"if true { count() }", "- -"},
      {"if true { count() } else { check(false) }", "int -"},
      {"try both() catch other()", "- -"},
      {"for i in 0..2 { both() }", "- string"},
  };
  const auto name = [](const Type* type) { return type != nullptr ? type_name(*type) : "-"; };
  for (const auto& [text, expected] : cases) {
    const Analysis analysis(
        "action count() -> int\naction why() fails string\naction both() -> int fails string\n"
        "action other() -> float fails bool\nagent A { do " +
        text + " }");
    ASSERT_EQ(analysis.report(), "");
    const Outcome outcome = analysis.program->agents[0].activity->outcome;
    EXPECT_EQ(name(outcome.result) + " " + name(outcome.reason), expected) << text;
  }
}

TEST(Model, DrivesStartClamped) {
  const Analysis analysis("drive a = 150\ndrive b = -1\ndrive c = 0.0 / 0");
  std::vector<float> levels;
  for (const Variable& drive : analysis.program->variables)
    levels.push_back(std::get<float>(drive.initial.value));
  EXPECT_EQ(levels, (std::vector<float>{100, 0, 0}));
}

TEST(Model, ConversionsAndDefaultsAreExplicit) {
  const Analysis analysis("fn g(a: float, b: node, c: float = 2) {}\nfn f(i: int) { g((i), none) }");
  const auto& statement = std::get<stmt::Evaluate>(analysis.program->functions.at(1).body.at(0).node);
  const Arguments& arguments = std::get<expr::Call>(statement.call->node).arguments;
  ASSERT_EQ(arguments.size(), 3U);
  EXPECT_EQ(std::get<expr::BuiltinCall>(arguments[0]->node).builtin, Builtin::ToFloat);
  EXPECT_EQ(arguments[1]->type->kind, TypeKind::Node);
  EXPECT_EQ(std::get<float>(std::get<expr::Value>(arguments[2]->node).constant.value), 2);
}

TEST(Model, VariantsAreSortedByPrecedenceAndThenDepth) {
  const Analysis analysis(
      "descriptor Role { Rescuer { Leader }, Defender }\ndescriptor Morale { Low }\nprecedence Morale\n"
      "behavior B() as Role.Rescuer = run {}\nbehavior B() = run {}\nbehavior B() as Morale.Low = run {}\n"
      "behavior B() as Role.Leader = run {}\nbehavior B() as Morale.Low, Role.Rescuer = run {}");
  ASSERT_EQ(analysis.report(), "");
  std::vector<uint32_t> lines;
  for (const Variant& variant : analysis.program->behaviors[0].variants)
    lines.push_back(analysis.sources.start(variant.range).line);
  EXPECT_EQ(lines, (std::vector<uint32_t>{8, 6, 7, 4, 5}));
  const std::vector<Descriptor::Value>& values = analysis.program->descriptors[0].values;
  EXPECT_EQ((std::vector{values[0].end, values[1].end, values[2].depth}), (std::vector<uint32_t>{4, 3, 2}));
}

TEST(Model, VariantsThatCannotBothMatchOrHaveACombinationAreNotAmbiguous) {
  const std::string head = "descriptor A { X { Deep }, Y }\ndescriptor B { Z }\nbehavior F() = run {}\n";
  EXPECT_EQ(codes_of(head + "behavior F() as A.Deep = run {}\nbehavior F() as A.Y, B.Z = run {}"), "");
  EXPECT_EQ(
      codes_of(
          head +
          "behavior F() as A.X = run {}\nbehavior F() as B.Z = run {}\nbehavior F() as B.Z, A.X = run {}"),
      "");
}

TEST(Model, TasksGetTheirTimeLimitsAndShares) {
  const Analysis analysis(
      "action a() for 2s\naction b()\ntasks T { 33.33% a(); 0.5% a() within 1s; 16.17% interruptible b(); "
      "50% loop b() for 1s }");
  ASSERT_EQ(analysis.report(), "");
  const std::vector<Task>& tasks = analysis.program->task_lists[0].tasks;
  EXPECT_EQ((std::vector{tasks[0].hundredths, tasks[1].hundredths}), (std::vector<uint32_t>{3333, 50}));
  EXPECT_EQ((std::vector{tasks[0].gives_way, tasks[1].gives_way, tasks[2].gives_way, tasks[3].gives_way}),
            (std::vector{true, false, true, true}));
  EXPECT_EQ(std::get<activity::Timed>(tasks[0].activity->node).limit, TimeLimit::For);
  EXPECT_TRUE(
      std::holds_alternative<activity::Call>(std::get<activity::Timed>(tasks[1].activity->node).body->node));
  EXPECT_TRUE(
      std::holds_alternative<activity::Loop>(std::get<activity::Timed>(tasks[3].activity->node).body->node));
}

TEST(Model, TheFirstEntryThatFitsGetsACell) {
  const Analysis analysis(
      "drive a\nvar b = 0\ntasks T {}\npersonality P(a medium 25..75, b) { b high, a low: T; a low: {}; b "
      "medium: T; else: run {} }");
  ASSERT_EQ(analysis.report(), "");
  const Personality& personality = analysis.program->personalities[0];
  EXPECT_EQ(personality.cells, (std::array<std::array<uint32_t, 3>, 3>{{{1, 1, 0}, {3, 2, 3}, {3, 2, 3}}}));
  EXPECT_EQ(personality.axes[0].high_from, 75);
  EXPECT_EQ(personality.entries[2].list, &analysis.program->task_lists[0]);
  EXPECT_EQ(analysis.program->task_lists.size(), 3U);
}

TEST(Model, RulesAndAgents) {
  const Analysis analysis(
      "message M(a: int, b: int)\nbehavior B() { after 1s -> C; state A { after 1s -> fail; on M(_, b) { "
      "log(sender) } }; state C {} }\n"
      "agent Player {}\nagent Npc { mailbox 2 }");
  ASSERT_EQ(analysis.report(), "");
  const Variant& variant = analysis.program->behaviors[0].variants[0];
  EXPECT_TRUE(variant.rules[0].is_once);
  EXPECT_EQ(variant.rules[0].target, 1U);
  EXPECT_FALSE(variant.states[0].rules[0].is_once);
  const Rule& consume = variant.states[0].rules[1];
  EXPECT_EQ(analysis.sources.text(consume.head), "on M(_, b)");
  EXPECT_EQ(consume.effect, Effect::Consume);
  EXPECT_EQ(consume.pattern.fields[0], nullptr);
  EXPECT_NE(consume.pattern.sender, nullptr);
  EXPECT_EQ(analysis.program->agents[0].activity, nullptr);
  EXPECT_TRUE(std::holds_alternative<activity::ManageTasks>(analysis.program->agents[1].activity->node));
}

}  // namespace
}  // namespace bhv::test
