// Each optimization, pinned by what is left of an agent's turn. The cases under tests/cases and the
// differential tests show that the results stay the same.
#include <gtest/gtest.h>

#include "compiler/back/codegen/compile.h"
#include "compiler/front/sema/analyze.h"
#include "vm/verify/program.h"

namespace bhv::test {
namespace {

using vm::Op;

class Turn {
 public:
  Turn(const std::string& source, bool optimize) {
    SourceSet sources;
    Diagnostics diagnostics;
    const auto model = sema::analyze("test.bhv", source, {}, sources, diagnostics);
    if (diagnostics.has_errors()) throw std::runtime_error("the source has errors");
    const auto bytes = codegen::compile(*model, sources, {.strip = true, .optimize = optimize}, diagnostics);
    vm::LoadError error;
    if (!bytes || !program_.load(*bytes, error)) throw std::runtime_error("the program does not load");
  }

  vm::Table<vm::Instruction> code() const {
    return program_.module().functions[program_.module().kinds[0].turn].code;
  }

  ptrdiff_t count(Op op) const { return std::ranges::count(code(), op, &vm::Instruction::op); }

  std::string listing() const {
    std::string names;
    for (const vm::Instruction& each : code())
      names.append(names.empty() ? "" : " ").append(vm::name_of(each.op));
    return names;
  }

 private:
  vm::Program program_{vm::system_allocator()};
};

using Counts = std::pair<ptrdiff_t, ptrdiff_t>;

// With -O0, and optimized.
Counts counts(const std::string& source, Op op) {
  return {Turn(source, false).count(op), Turn(source, true).count(op)};
}

TEST(Optimizer, InlinesAndFoldsButKeepsTheBudget) {
  const std::string source = R"(
    input x: int
    var sum = 0
    fn twice(n: int) -> int { return n * 2 }
    agent A { every tick { if twice(3) == 6 { sum += x } else { sum = 1 / x } }; do once until(x == 0) })";
  EXPECT_EQ(counts(source, Op::Call), Counts(1, 0));
  EXPECT_EQ(counts(source, Op::DivideInt), Counts(1, 0));
  EXPECT_TRUE(Turn(source, true).listing().starts_with("Burn Load32 Input AddInt Store32 SwitchTag"))
      << Turn(source, true).listing();
}

TEST(Optimizer, KeepsADivisionByZero) {
  EXPECT_EQ(
      counts("fn f(n: int) -> int { return 1 / n }\nagent A { every tick { log(f(0)) } }", Op::DivideInt)
          .second,
      1);
}

TEST(Optimizer, ChecksAnInputAgainOnlyAfterACallOfTheGame) {
  // The log keeps the agent awake, so no sleep check reads the input.
  const auto reads = [](const std::string& between) {
    return counts("input x: int\nextern fn poke()\nvar n = 0\nagent A { every tick { log(1); if x < 5 { " +
                      between + "; if x < 5 { n = 1 } } } }",
                  Op::Input);
  };
  EXPECT_EQ(reads("n = 2"), Counts(2, 1));
  EXPECT_EQ(reads("poke()"), Counts(2, 2));
}

TEST(Optimizer, ReadsAnItemInPlaceWhateverTheCapacity) {
  const auto listing = [](const std::string& storage, const std::string& capacity) {
    return Turn("struct Stop { wait: int, at: float }\n" + storage + " stops: [Stop; " + capacity +
                    "]\nvar i = 0\nvar x = 0.0\nagent A { every tick { x = stops[i].at }; do once "
                    "until(false) }",
                true)
        .listing();
  };
  EXPECT_TRUE(listing("var", "2").starts_with("Load32 Load32 Index Address LoadAt32 Store32"))
      << listing("var", "2");
  EXPECT_EQ(listing("var", "2"), listing("var", "1000"));
  EXPECT_EQ(listing("input", "2"), listing("input", "1000"));
  EXPECT_EQ(listing("input", "2").find("Copy"), std::string::npos);
}

TEST(Optimizer, LetsAnAgentSleepWhileItWatchesItsOwnList) {
  const auto sleeps = [](const std::string& declaration) {
    return Turn(
               "enum Order { Stop, Walk(to: int) }\n"
               "fn first(list: [Order]) -> Order { return list[0] }\n" +
                   declaration + "\nagent A { do until(first(orders()) == Walk(2)) }",
               true)
        .count(Op::Sleep);
  };
  EXPECT_EQ(sleeps("var own: [Order; 4]\nfn orders() -> [Order; 4] { return own }"), 1);
  EXPECT_EQ(sleeps("extern fn orders() -> [Order; 4]"), 0);
}

TEST(Optimizer, EndsATurnWithoutASleepCheckIfTheNextStartsAnAction) {
  const Turn turn(R"(
    input x: int
    action a()
    behavior B() { state S { do loop a(); when x == 1 -> fail } }
    agent A { do B() })",
                  true);
  const auto code = turn.code();
  const auto act = std::ranges::find(code, Op::Act, &vm::Instruction::op);
  const uint32_t after_success = act->operands[4];
  EXPECT_EQ(code[act->operands[3]].op, Op::IfPolled) << turn.listing();
  ASSERT_EQ(code[after_success].op, Op::SetTag) << turn.listing();
  const vm::Instruction& next = code[after_success + 1];
  EXPECT_EQ(next.op == Op::Jump ? code[next.operands[0]].op : next.op, Op::Return) << turn.listing();
}

TEST(Optimizer, LetsAnAgentSleepThatCallsLargeBehaviorsSeveralTimes) {
  std::string source = "action a(n: int)\n";
  std::string rules;
  std::string steps = "a(0)";
  for (int rule = 0; rule < 10; ++rule) {
    source += "input i" + std::to_string(rule) + ": int\n";
    rules += "when i" + std::to_string(rule) + " == 1 -> Z\n";
  }
  for (int step = 1; step < 60; ++step) steps += ", a(" + std::to_string(step) + ")";
  source +=
      "behavior B() {\n" + rules + "state S { do sequence { " + steps + " } }\nstate Z { after 1s -> S } }\n";
  source += "agent A { do sequence { B(), B(), B(), B(), B(), B() } }";
  EXPECT_GT(Turn(source, true).count(Op::Sleep), 0);
}

TEST(Optimizer, KnowsADescriptorAfterBecome) {
  EXPECT_EQ(counts(R"(
    descriptor Role { Medic }
    extern fn shoot()
    agent A { every tick { become Role.Medic; if not (self is Role.Medic) { shoot() } } })",
                   Op::CallExtern),
            Counts(1, 0));
}

TEST(Optimizer, DropsFlagsThatNothingCanTest) {
  const std::string source = R"(
    extern fn x() -> int
    action a()
    behavior B() {
      state First { do a(); when x() == 1 -> Second }
      state Second { do loop a() }
    }
    agent A { do B() })";
  EXPECT_GT(counts(source, Op::SetBit).first + counts(source, Op::IfBit).first, 0);
  EXPECT_EQ(counts(source, Op::SetBit).second + counts(source, Op::IfBit).second, 0);
}

TEST(Optimizer, LeadsEachPointStraightThroughItsRules) {
  const Turn turn(R"(
    input x: int
    action a()
    action b()
    behavior B() { state S { do sequence { a(), b() }; when x == 1 -> fail } }
    agent A { do B() })",
                  true);
  EXPECT_NE(turn.listing().find("Input Const32 IfEqualInt Act Input Const32 IfEqualInt Act"),
            std::string::npos)
      << turn.listing();
}

TEST(Optimizer, AddsSleepOnlyWhereNothingElseCanChange) {
  const auto sleeps = [](const std::string& rule) {
    return counts(
        "input x: int\nvar n = 0\nmessage M\nboard Notes { n: int }\nbehavior B() { state S { do wait(9s); " +
            rule + " -> fail } }\nagent A { do B() }",
        Op::Sleep);
  };
  for (const char* rule : {"after 5s", "on M", "when n > 3", "when x > 3", "when now > 3s"}) {
    EXPECT_EQ(sleeps(rule).first, 0) << rule;
    EXPECT_GT(sleeps(rule).second, 0) << rule;
  }
  for (const char* rule : {"when Notes.n > 3", "when now == 3s", "when chance(0.1)"})
    EXPECT_EQ(sleeps(rule), Counts(0, 0)) << rule;
}

}  // namespace
}  // namespace bhv::test
