// Both sides of the limits that show only once a program is lowered. A program is refused with `too-large`,
// or else gives bytecode that loads.
#include <gtest/gtest.h>

#include "tests/support/text.h"
#include "tests/vm/compilation.h"
#include "vm/bytecode/limits.h"

namespace bhv::test {
namespace {

void expect_fits(const std::string& text) {
  const Compilation result = compile(text);
  ASSERT_EQ(result.errors, "");
  EXPECT_EQ(load(result.bytecode).code, BHV_OK);
}

void expect_too_large(const std::string& text, const std::string& words) {
  const Compilation result = compile(text);
  EXPECT_TRUE(result.bytecode.empty());
  EXPECT_TRUE(result.errors.ends_with(" [too-large]\n")) << result.errors;
  EXPECT_NE(result.errors.find(words), std::string::npos) << result.errors;
}

// `program(n)` must fit for some n from `fits` on, and not for the next, which is at most `too_many`. The
// bounds leave room for the few bytes or registers that the compiler takes for itself.
template <class Program>
void expect_limit_between(size_t fits, size_t too_many, const std::string& words, Program program) {
  expect_fits(program(fits));
  expect_too_large(program(too_many), words);
  while (too_many - fits > 1) {
    const size_t middle = (fits + too_many) / 2;
    const Compilation result = compile(program(middle));
    if (result.bytecode.empty()) {
      EXPECT_TRUE(result.errors.ends_with(" [too-large]\n")) << result.errors;
      too_many = middle;
    } else {
      EXPECT_EQ(load(result.bytecode).code, BHV_OK);
      fits = middle;
    }
  }
}

TEST(SizeLimits, BytesOfAnAgent) {
  constexpr size_t kDurations = vm::kMaxAgentSize / 8;
  expect_limit_between(kDurations - 8, kDurations, "bytes",
                       [](size_t count) { return "agent A {\n" + numbered("var d# = 1s\n", count) + "}"; });
  expect_limit_between(kDurations - 8, kDurations, "bytes", [](size_t count) {
    return numbered("var d# = 1s\n", count) + "agent A {\n" + numbered("d# = now\n", count) + "}";
  });
}

TEST(SizeLimits, ParallelActions) {
  // Each has an action slot of 16 bytes and a tag of 2.
  constexpr size_t kActions = vm::kMaxAgentSize / 18;
  expect_limit_between(kActions - 4, kActions + 1, "bytes", [](size_t count) {
    return "action a()\nagent A { do all { " + repeat("a(), ", count) + "} }";
  });
}

TEST(SizeLimits, NestedActivities) {
  expect_limit_between(496, 500, "nested more than 500 deep", [](size_t depth) {
    return numbered("behavior B#() = B@()\n", depth) + "behavior B" + std::to_string(depth) +
           "() = wait(1s)\nagent A { do B0() }";
  });
}

TEST(SizeLimits, NestedCalls) {
  expect_limit_between(vm::kMaxCallDepth - 4, vm::kMaxCallDepth, "nested calls", [](size_t depth) {
    return numbered("fn f#() { f@(); f@() }\n", depth) + "fn f" + std::to_string(depth) +
           "() { log(1) }\nagent A { f0() }";
  });
}

std::string function_with_live_values(size_t number, size_t count, const std::string& meanwhile) {
  return "fn f" + std::to_string(number) + "() {\n" + numbered("let v# = random()\n", count) + meanwhile +
         "\n" + numbered("log(v#)\n", count) + "}\n";
}

TEST(SizeLimits, RegistersOfAFunction) {
  expect_limit_between(vm::kMaxRegisters - 3, vm::kMaxRegisters + 1, "registers", [](size_t count) {
    return function_with_live_values(0, count, "") + "agent A { f0() }";
  });
}

TEST(SizeLimits, RegistersAlongAChainOfCalls) {
  const auto program = [](size_t depth) {
    std::string text = "agent A { f0() }\nfn f" + std::to_string(depth) + "() {}\n";
    for (size_t i = 0; i < depth; ++i)
      text += function_with_live_values(i, 1000, "f" + std::to_string(i + 1) + "()");
    return text;
  };
  expect_fits(program(vm::kMaxStackWords / 1000));
  expect_too_large(program(vm::kMaxStackWords / 1000 + 1), "words of stack");
}

TEST(SizeLimits, PlacesToWaitIn) {
  expect_limit_between(65'534, 65'536, "places to wait", [](size_t count) {
    return "action a()\nagent A { do sequence { " + repeat("a(), ", count) + "} }";
  });
}

TEST(SizeLimits, States) {
  // A state without an activity has one place to wait in.
  const auto program = [](size_t count) {
    return "behavior B() {\n" + numbered("state S# {}\n", count) + "}\nagent A { do B() }";
  };
  expect_fits(program(65'500));
  expect_too_large(program(65'536), "places to wait");
}

TEST(SizeLimits, ExpansionOfActivityParameters) {
  // Each call doubles what is inside it, and none has a place to wait in.
  const auto program = [](size_t depth) {
    return "behavior Twice(x: activity) = sequence { x, x }\nagent A { do " + repeat("Twice(", depth) +
           "run {}" + repeat(")", depth) + " }";
  };
  expect_fits(program(14));
  expect_too_large(program(17), "more than");
}

TEST(SizeLimits, ArgumentsThatDoubleWithoutEndAreRefused) {
  for (const std::string body : {"sequence { x, x }", "all { x, x }", "tasks { 50% x; 50% x }"}) {
    expect_too_large("behavior Twice(x: activity) = " + body + "\nagent A { do " + repeat("Twice(", 60) +
                         "run {}" + repeat(")", 60) + " }",
                     "more than");
  }
}

TEST(SizeLimits, Actions) {
  expect_fits(numbered("action a#()\n", vm::kMaxActions));
  expect_too_large(numbered("action a#()\n", vm::kMaxActions + 1), "actions");
}

TEST(SizeLimits, Kinds) {
  expect_fits(numbered("agent A# {}\n", vm::kMaxKinds));
  expect_too_large(numbered("agent A# {}\n", vm::kMaxKinds + 1), "kinds of agent");
}

}  // namespace
}  // namespace bhv::test
