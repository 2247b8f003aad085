// Runs random behaviors, and requires that nothing happens which the linter has called impossible.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "compiler/back/codegen/compile.h"
#include "tests/lint/linted.h"
#include "tools/testing/runner.h"

namespace bhv::test {
namespace {

constexpr const char* kWorld = R"bhv(enum Mood { Calm, Wary, Angry }
const INTS = [-2147483648, -1, 0, 1, 2, 3, 2147483647]
const FLOATS = [0.0 / 0.0, -1.0 / 0.0, -1.0, 0.0, 0.5, 1.0, 2.0, 3.0, 100.0, 1.0 / 0.0]
const MOODS = [Calm, Wary, Angry]
var i = 0; var j = 0; var x = 0.0; var y = 0.0; var b = false; var mood = Calm; drive d = 0
message Hit(power: int)
fn is_low(limit: float) -> bool { return x < limit }
behavior Either(one: activity, other: activity) { state A { do one; on failure -> B }; state B { do other } }
fn bump() -> bool { i += 1; return i > 1 }
agent Subject {
  every tick {
    i = INTS[random_int(0, 7)]; j = INTS[random_int(0, 7)]; b = chance(0.5); mood = MOODS[random_int(0, 3)]
    x = FLOATS[random_int(0, 10)]; y = FLOATS[random_int(0, 10)]; d = FLOATS[random_int(0, 10)]
    for n in 0..random_int(0, 3) { send Hit(random_int(0, 4)) to self }
  }
  do Random() for 2s
}
test "run" { spawn Subject; tick 400 }
)bhv";

// Each state and each rule stands on a line of its own, and logs its number.
class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  std::string program() {
    text_ = kWorld;
    text_ += "behavior Random() {\n";
    for (size_t count = below(3); count > 0; --count) add_rule(false);
    for (int state = 0; state < 3; ++state) {
      text_ += fmt::format("state S{} {{ enter {{ log({}) }}\n", state, line());
      text_ += pick({"", "do wait(300ms)", "do atomic wait(300ms)", "do loop wait(1s)", "do check(b)",
                     "do Either(check(b), loop wait(1s))", "do Either(wait(100ms), check(b))",
                     "do Either(check(b), atomic wait(200ms))", "do run { i = j; b = not b }",
                     "do race { until(b), check(false) cooldown 1s }", "do atomic loop wait(1s) within 500ms",
                     "do all { wait(100ms), loop check(b) }"}) +
               "\n";
      for (size_t count = below(6); count > 0; --count) add_rule(true);
      text_ += "}\n";
    }
    return text_ + "}\n";
  }

 private:
  size_t below(size_t count) { return random_() % count; }
  std::string pick(std::initializer_list<const char*> choices) {
    return choices.begin()[below(choices.size())];
  }
  size_t line() const { return size_t(std::ranges::count(text_, '\n')) + 1; }

  std::string condition(int depth) {
    std::string text;
    if (depth > 0 && below(3) == 0) {
      text = pick({"(", "not ("}) + condition(depth - 1);
      text += pick({" and ", " or "});
      return text + condition(depth - 1) + ")";
    }
    const size_t kind = below(3);
    if (kind == 0)
      return pick({"b", "not b", "mood == Calm", "mood != Wary", "mood in [Wary, Angry]", "is_low(1)",
                   "is_low(y)", "bump()", "chance(0.5)", "pending(Hit) > 0", "pending(Hit) == 0"});
    text = kind == 1 ? pick({"i", "i", "i", "j", "i + 1", "-i", "abs(i)", "i % 2", "i / 2", "min(i, 2)"})
                     : pick({"x", "x", "x", "d", "d - 1", "-d", "d * d", "abs(x)", "sqrt(x)", "max(d, x)",
                             "min(x, 1)", "clamp(x, 0, 2)"});
    text += pick({" < ", " <= ", " > ", " >= ", " == ", " != "});
    return text + pick({"0", "1", "2", "-1", kind == 1 ? "j" : "y", kind == 1 ? "i" : "x"});
  }

  void add_rule(bool is_in_state) {
    const std::string log = fmt::format("log({})", line());
    const std::string block = " { " + log + pick({"", "", "; i = 2", "; b = not b"}) + " }";
    const std::string target = " -> " + pick({"S0", "S1", "S2", "S1", "S2", "succeed", "fail"}) + block;
    const std::string modifier = pick({"", "", "", "urgent ", "once "});
    const std::string guard = below(2) == 0 ? " when " + condition(2) : "";
    const std::string message =
        "on Hit(power)" +
        (below(2) == 0 ? guard : pick({" when power > 1", " when power > i", " when power < 3"}));
    const std::string handler =
        " do sequence { run { " + log + " }, " + pick({"wait(200ms) }", "atomic wait(200ms) }"});
    switch (below(is_in_state ? 11 : 7)) {
      case 0: text_ += modifier + "else" + target; break;
      case 1: text_ += modifier + pick({"after 0s", "after 100ms", "after 200ms"}) + guard + target; break;
      case 2: text_ += modifier + message + target; break;
      case 3: text_ += message + block; break;
      case 7: text_ += modifier + "interrupt " + message + handler; break;
      case 8: text_ += modifier + "interrupt when " + condition(1) + handler; break;
      case 9:
      case 10: text_ += pick({"on success", "on failure"}) + guard + target; break;
      default: text_ += modifier + "when " + condition(2) + target;
    }
    text_ += "\n";
  }

  std::mt19937 random_;
  std::string text_;
};

std::set<uint32_t> logged_lines(const Linted& linted) {
  Diagnostics errors;
  const auto bytecode = codegen::compile(*linted.program, linted.sources, {.with_tests = true}, errors);
  testing::Executable executable(bytecode.value(), testing::Backend::Vm, false);
  std::set<uint32_t> lines;
  testing::RunOptions options;
  options.shown = {.log = true};
  options.print = [&](const std::string& line) {
    lines.insert(uint32_t(std::stoul(line.substr(line.rfind(' ')))));
  };
  EXPECT_FALSE(testing::run_test(executable, executable.module().tests[0], options).has_value());
  return lines;
}

// Of a rule's whole condition, and not of a part.
bool is_never_true(const lint::Finding& finding, const SourceSet& sources) {
  const std::string_view text = sources.file(0).text;
  return finding.message.ends_with("is never true") && text.substr(0, finding.range.begin).ends_with("when ");
}

// `--gtest_shuffle --gtest_repeat=N` tries other seeds.
TEST(LintSoundness, WhatIsCalledImpossibleNeverHappens) {
  Generator generator(GTEST_FLAG_GET(shuffle) ? unsigned(::testing::UnitTest::GetInstance()->random_seed())
                                              : 1);
  size_t claims = 0;
  size_t events = 0;
  for (int round = 0; round < 400; ++round) {
    const std::string text = generator.program();
    const Linted linted(text);
    ASSERT_EQ(linted.report.find("error:"), std::string::npos) << linted.report;
    const std::set<uint32_t> happened = logged_lines(linted);
    events += happened.size();
    for (const lint::Finding& each : linted.findings) {
      if (each.code != Code::ShadowedRule && each.code != Code::UnreachableState &&
          !is_never_true(each, linted.sources))
        continue;
      ++claims;
      ASSERT_FALSE(happened.contains(linted.sources.start(each.range).line))
          << text << render(each, linted.sources, false);
    }
  }
  EXPECT_GT(claims, 300U);
  EXPECT_GT(events, 1000U);
}

}  // namespace
}  // namespace bhv::test
