// For each thing that the code verifier proves, a module that keeps the rule and one that just breaks it.
#include <gtest/gtest.h>

#include <deque>

#include "compiler/back/codegen/writer.h"
#include "tests/vm/compilation.h"
#include "vm/abi/agent.h"
#include "vm/bytecode/reader.h"
#include "vm/bytecode/services.h"

namespace bhv::test {
namespace {

using vm::Instruction;
using enum vm::Op;

constexpr const char* kHost = R"(
  input goal: vec3
  action walk_to(at: vec3)
  extern fn is_near(at: vec3) -> bool
  agent Guard { do sequence { check(is_near(goal)), walk_to(goal) } }
)";

// List operands, which every hand-made function has.
constexpr uint32_t kNoItems = 0;
constexpr uint32_t kJustZero = 1;
constexpr uint32_t kThreeZeros = 3;
constexpr uint32_t kJustNine = 7;

constexpr Instruction kEnd{Return, {kNoItems}};
constexpr Instruction kClear{Const32, {0, 0}};

struct Code {
  std::vector<Instruction> instructions;
  uint32_t registers = 1;
  uint32_t parameters = 0;
  uint32_t results = 0;
};

Instruction call(uint32_t function, uint32_t frame_offset = 0, uint32_t first_action_slot = 0) {
  return {Call, {function, frame_offset, first_action_slot, kNoItems, kNoItems}};
}

// Puts hand-made functions after those of a compiled module.
class Verifier : public ::testing::Test {
 protected:
  Verifier() {
    vm::LoadError error;
    EXPECT_TRUE(vm::read_module(bytecode_of(kHost), arena_, host_, error)) << error.message;
  }

  // The index that the first hand-made function gets.
  uint32_t first() const { return uint32_t(host_.functions.size()); }

  // Nothing calls them, unless they call each other.
  Verdict adding(std::vector<Code> added) {
    vm::Module module = host_;
    std::vector<vm::Function> functions(host_.functions.begin(), host_.functions.end());
    for (Code& each : added) functions.push_back(function_of(each));
    module.functions = functions;
    return load(codegen::write_module(module));
  }

  Verdict with(std::vector<Instruction> instructions, uint32_t registers = 1) {
    return adding({{std::move(instructions), registers}});
  }

  Verdict as_turn(Code code) {
    vm::Function& turn = host_.functions[turn_index()];
    const vm::Function compiled = std::exchange(turn, function_of(code));
    host_.kinds[0].waits.resume = vm::WaitTable::kNoResume;
    Verdict verdict = load(codegen::write_module(host_));
    turn = compiled;
    return verdict;
  }

  uint32_t turn_index() const {
    for (uint32_t index = 0; index < first(); ++index) {
      if (host_.functions[index].name == "Guard.turn") return index;
    }
    throw std::logic_error("the host has no turn");
  }

  template <class T>
  Verdict appending(vm::Table<T> vm::Module::* table, std::vector<T> added) {
    vm::Module module = host_;
    added.insert(added.begin(), (module.*table).begin(), (module.*table).end());
    module.*table = added;
    return load(codegen::write_module(module));
  }

  // Each calls the one before it `calls` times.
  std::vector<Code> chain(uint32_t length, uint32_t registers, uint32_t calls,
                          const std::vector<Instruction>& opening = {}) const {
    std::vector<Code> functions(length, {opening, registers});
    for (uint32_t index = 0; index < length; ++index) {
      std::vector<Instruction>& code = functions[index].instructions;
      if (index > 0) code.insert(code.end(), calls, call(first() + index - 1));
      code.push_back(kEnd);
    }
    return functions;
  }

  const vm::Module& host() const { return host_; }

 private:
  vm::Function function_of(Code& code) {
    // The file holds a list once for each use, and gives their total size first.
    const std::vector<uint32_t> known{0, 1, 0, 3, 0, 0, 0, 1, 9};
    std::vector<uint32_t>& lists = lists_.emplace_back();
    for (Instruction& instruction : code.instructions) {
      const std::string_view signature = vm::signature_of(instruction.op);
      for (size_t i = 0; i < signature.size(); ++i) {
        if (!vm::is_list(signature[i])) continue;
        const auto list = known.begin() + std::exchange(instruction.operands[i], uint32_t(lists.size()));
        lists.insert(lists.end(), list, list + 1 + *list);
      }
    }
    return {.name = "made",
            .parameter_count = code.parameters,
            .result_count = code.results,
            .register_count = code.registers,
            .code = code.instructions,
            .lists = lists};
  }

  vm::Allocator allocator_ = vm::system_allocator();
  vm::Arena arena_{allocator_};
  vm::Module host_;
  std::deque<std::vector<uint32_t>> lists_;
};

::testing::AssertionResult says(const Verdict& verdict, bhv_result code, const char* words) {
  if (verdict.code == code && verdict.message.find(words) != std::string::npos)
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "result " << verdict.code << ": " << verdict.message;
}

::testing::AssertionResult loads(const Verdict& verdict) { return says(verdict, BHV_OK, ""); }
::testing::AssertionResult is_invalid(const Verdict& verdict, const char* words) {
  return says(verdict, BHV_ERROR_CORRUPT, words);
}
::testing::AssertionResult is_too_large(const Verdict& verdict, const char* words) {
  return says(verdict, BHV_ERROR_TOO_LARGE, words);
}

TEST_F(Verifier, RegistersExist) {
  EXPECT_TRUE(loads(with({{Const32, {1, 0}}, kEnd}, 2)));
  EXPECT_TRUE(is_invalid(with({{Const32, {2, 0}}, kEnd}, 2), "unknown register"));
  EXPECT_TRUE(is_invalid(with({{Move, {0, 2}}, kEnd}, 2), "unknown register"));
  EXPECT_TRUE(
      is_invalid(adding({{.instructions = {{Return, {kJustNine}}}, .results = 1}}), "unknown register"));
  EXPECT_TRUE(loads(with({kEnd}, vm::kMaxRegisters)));
  EXPECT_TRUE(is_too_large(with({kEnd}, vm::kMaxRegisters + 1), "registers"));
}

TEST_F(Verifier, SignaturesArePossible) {
  EXPECT_TRUE(loads(adding({{.instructions = {kEnd}, .registers = 2, .parameters = 2}})));
  EXPECT_TRUE(is_invalid(adding({{.instructions = {kEnd}, .registers = 2, .parameters = 3}}), "signature"));
  EXPECT_TRUE(
      is_invalid(adding({{.instructions = {kEnd}, .results = vm::kMaxPassedRegisters + 1}}), "signature"));
}

TEST_F(Verifier, RegistersAreWrittenBeforeTheyAreRead) {
  // The verifier follows 64 registers at a time.
  for (const uint32_t reg : {1U, 63U, 64U, 200U}) {
    const Instruction write{Const32, {reg, 0}};
    const Instruction read{Move, {0, reg}};
    EXPECT_TRUE(loads(with({write, read, kEnd}, 201)));
    EXPECT_TRUE(is_invalid(with({read, write, kEnd}, 201), "before writing"));
    EXPECT_TRUE(is_invalid(with({{Move, {reg, reg}}, kEnd}, 201), "before writing"));
  }
  EXPECT_TRUE(loads(adding({{.instructions = {{Move, {1, 0}}, kEnd}, .registers = 2, .parameters = 1}})));
  EXPECT_TRUE(is_invalid(adding({{.instructions = {{Move, {0, 1}}, kEnd}, .registers = 2, .parameters = 1}}),
                         "before writing"));
  EXPECT_TRUE(
      is_invalid(adding({{.instructions = {{Return, {kJustZero}}}, .results = 1}}), "before writing"));
}

TEST_F(Verifier, RegistersAreWrittenOnEveryPath) {
  const auto branching_to = [&](uint32_t target) {
    return with({kClear, {IfSame, {0, 0, 2, target}}, {Const32, {1, 0}}, {Move, {0, 1}}, kEnd}, 2);
  };
  EXPECT_TRUE(loads(branching_to(4)));
  EXPECT_TRUE(is_invalid(branching_to(3), "before writing"));
  // The second round would find it written, but the first does not.
  EXPECT_TRUE(is_invalid(with({{Burn}, {Move, {1, 0}}, kClear, {Jump, {0}}}, 2), "before writing"));
}

TEST_F(Verifier, ControlStaysInsideTheCode) {
  EXPECT_TRUE(loads(with({{Jump, {1}}, kEnd})));
  EXPECT_TRUE(is_invalid(with({{Jump, {2}}, kEnd}), "jumps outside"));
  EXPECT_TRUE(is_invalid(with({kClear, {IfSame, {0, 0, 2, 3}}, kEnd}), "jumps outside"));
  std::vector<Instruction> switching{kClear, {Switch, {0, 0, kJustNine, 2}}};
  switching.resize(10, kEnd);
  EXPECT_TRUE(loads(with(switching)));
  switching.pop_back();
  EXPECT_TRUE(is_invalid(with(switching), "jumps outside"));
  EXPECT_TRUE(is_invalid(with({kClear}), "runs past its end"));
  EXPECT_TRUE(is_invalid(with({}), "runs past its end"));
}

TEST_F(Verifier, SlotsLieBetweenTheHeaderAndTheSizeLimit) {
  const auto loading = [&](uint32_t slot) { return with({{Load64, {0, slot}}, kEnd}); };
  EXPECT_TRUE(loads(loading(vm::field_slot(sizeof(vm::AgentHeader)))));
  EXPECT_TRUE(is_invalid(loading(vm::field_slot(sizeof(vm::AgentHeader) - 1)), "header"));
  for (const auto slot : {vm::field_slot, vm::frame_slot}) {
    EXPECT_TRUE(loads(loading(slot(vm::kMaxAgentSize - 8))));
    EXPECT_TRUE(is_too_large(loading(slot(vm::kMaxAgentSize - 7)), "bytes in an agent"));
    EXPECT_TRUE(is_too_large(loading(slot(INT32_MAX)), "bytes in an agent"));
  }
}

TEST_F(Verifier, ActionArgumentsAndCalleesCountTowardsTheFrame) {
  const auto acting = [&](uint32_t offset) { return with({{Act, {0, 0, offset, 1, 1, 1}}, kEnd}); };
  EXPECT_TRUE(loads(acting(vm::kMaxAgentSize - 12)));
  EXPECT_TRUE(is_too_large(acting(vm::kMaxAgentSize - 11), "bytes in an agent"));
  const auto calling = [&](uint32_t offset) {
    return adding({{{{Load64, {0, vm::frame_slot(0)}}, kEnd}}, {{call(first(), offset), kEnd}}});
  };
  EXPECT_TRUE(loads(calling(vm::kMaxAgentSize - 8)));
  EXPECT_TRUE(is_too_large(calling(vm::kMaxAgentSize - 7), "bytes in an agent"));
  EXPECT_TRUE(is_too_large(calling(UINT32_MAX), "bytes in an agent"));
}

TEST_F(Verifier, ActionSlotsAreLimited) {
  constexpr uint32_t kActionSlots = vm::kMaxAgentSize / sizeof(vm::ActionSlot);
  EXPECT_TRUE(loads(with({{Cancel, {kActionSlots - 1}}, kEnd})));
  EXPECT_TRUE(is_too_large(with({{Cancel, {kActionSlots}}, kEnd}), "parallel actions"));
  const auto calling = [&](uint32_t action_slot) {
    return adding({{{{Cancel, {0}}, kEnd}}, {{call(first(), 0, action_slot), kEnd}}});
  };
  EXPECT_TRUE(loads(calling(kActionSlots - 1)));
  EXPECT_TRUE(is_too_large(calling(kActionSlots), "parallel actions"));
  EXPECT_TRUE(is_too_large(calling(UINT32_MAX), "parallel actions"));
}

TEST_F(Verifier, ATurnStaysInsideItsAgent) {
  EXPECT_TRUE(loads(as_turn({{{Load8, {0, vm::frame_slot(0)}}, {Cancel, {0}}, kEnd}})));
  EXPECT_TRUE(is_invalid(as_turn({{{Load8, {0, vm::frame_slot(1000)}}, kEnd}}), "does not fit"));
  EXPECT_TRUE(is_invalid(as_turn({{{Load8, {0, vm::field_slot(1000)}}, kEnd}}), "does not fit"));
  EXPECT_TRUE(is_invalid(as_turn({{{Cancel, {1}}, kEnd}}), "does not fit"));
  EXPECT_TRUE(is_invalid(as_turn({.instructions = {kEnd}, .parameters = 1}), "does not fit"));
}

TEST_F(Verifier, IndicesNameWhatExists) {
  EXPECT_TRUE(loads(with({{Input, {0, 0, 2}}, kEnd})));
  EXPECT_TRUE(is_invalid(with({{Input, {0, 0, 3}}, kEnd}), "wrong number"));
  EXPECT_TRUE(is_invalid(with({{Input, {0, 1, 0}}, kEnd}), "unknown input"));
  EXPECT_TRUE(is_invalid(with({{Act, {1, 0, 0, 1, 1, 1}}, kEnd}), "unknown action"));
  EXPECT_TRUE(is_invalid(with({{CallExtern, {1, kNoItems, kNoItems}}, kEnd}), "unknown extern"));
  EXPECT_TRUE(
      is_invalid(with({{CallService, {vm::kServiceCount, kNoItems, kNoItems}}, kEnd}), "unknown service"));
  EXPECT_TRUE(
      is_invalid(with({{Trace, {uint32_t(host().trace_points.size()), kNoItems}}, kEnd}), "unknown trace"));
}

TEST_F(Verifier, CallsPassAndTakeTheRightNumberOfValues) {
  const auto asking = [&](uint32_t arguments, uint32_t results) {
    return with({kClear, {CallExtern, {0, arguments, results}}, kEnd});
  };
  EXPECT_TRUE(loads(asking(kThreeZeros, kJustZero)));
  EXPECT_TRUE(is_invalid(asking(kJustZero, kJustZero), "wrong number"));
  EXPECT_TRUE(is_invalid(asking(kThreeZeros, kNoItems), "wrong number"));

  const auto calling = [&](uint32_t arguments, uint32_t results) {
    return adding({{.instructions = {{Return, {kJustZero}}}, .parameters = 1, .results = 1},
                   {{kClear, {Call, {first(), 0, 0, arguments, results}}, kEnd}}});
  };
  EXPECT_TRUE(loads(calling(kJustZero, kJustZero)));
  EXPECT_TRUE(is_invalid(calling(kNoItems, kJustZero), "wrong number"));
  EXPECT_TRUE(is_invalid(calling(kJustZero, kThreeZeros), "wrong number"));

  const auto serving = [&](uint32_t arguments, uint32_t results) {
    return with({kClear, {CallService, {uint32_t(vm::Service::Sine), arguments, results}}, kEnd});
  };
  EXPECT_TRUE(loads(serving(kJustZero, kJustZero)));
  EXPECT_TRUE(is_invalid(serving(kNoItems, kJustZero), "wrong number"));
  EXPECT_TRUE(is_invalid(serving(kJustZero, kNoItems), "wrong number"));

  EXPECT_TRUE(is_invalid(with({kClear, {Return, {kJustZero}}}), "wrong number"));
}

TEST_F(Verifier, CallsHaveNoCycle) {
  EXPECT_TRUE(loads(adding({{{kEnd}}, {{call(first()), kEnd}}})));
  EXPECT_TRUE(is_invalid(with({call(first()), kEnd}), "may not"));
  EXPECT_TRUE(is_invalid(adding({{{call(first() + 1), kEnd}}, {{call(first()), kEnd}}}), "may not"));
}

TEST_F(Verifier, NothingCallsATurn) { EXPECT_TRUE(is_invalid(with({call(turn_index()), kEnd}), "may not")); }

TEST_F(Verifier, EveryLoopSpendsBudget) {
  EXPECT_TRUE(loads(with({{Burn}, {Jump, {0}}})));
  EXPECT_TRUE(is_invalid(with({{Jump, {0}}}), "spends no budget"));
  EXPECT_TRUE(is_invalid(with({{Burn}, kClear, {Jump, {1}}}), "spends no budget"));
  EXPECT_TRUE(is_invalid(with({kClear, {IfSame, {0, 0, 2, 3}}, {Burn}, {Jump, {0}}}), "spends no budget"));
  EXPECT_TRUE(is_invalid(with({kClear, {Switch, {0, 0, kJustZero, 2}}, kEnd}), "spends no budget"));
}

// A chain of n functions that each call the next twice runs 2^(n + 1) - 3 instructions.
TEST_F(Verifier, CallsThatMultiplySpendBudget) {
  static_assert(vm::kMaxUnmeteredPath == 1 << 20);
  EXPECT_TRUE(loads(adding(chain(19, 1, 2))));
  EXPECT_TRUE(is_too_large(adding(chain(20, 1, 2)), "instructions in a row"));
  EXPECT_TRUE(loads(adding(chain(60, 1, 2, {{Burn}}))));
}

TEST_F(Verifier, TheStackIsCapped) {
  EXPECT_TRUE(loads(adding(chain(vm::kMaxCallDepth, 1, 1))));
  EXPECT_TRUE(is_too_large(adding(chain(vm::kMaxCallDepth + 1, 1, 1)), "nested calls"));

  constexpr uint32_t kLength = vm::kMaxStackWords / vm::kMaxRegisters;
  std::vector<Code> functions = chain(kLength, vm::kMaxRegisters, 1);
  EXPECT_TRUE(loads(adding(functions)));
  functions.push_back({{call(first() + kLength - 1), kEnd}});
  EXPECT_TRUE(is_too_large(adding(functions), "words of stack"));
}

TEST_F(Verifier, InstructionsAreCapped) {
  uint32_t room = vm::kMaxInstructions;
  for (const vm::Function& function : host().functions) room -= uint32_t(function.code.size());
  std::vector<Instruction> code(room, {Burn});
  code.back() = kEnd;
  EXPECT_TRUE(loads(with(code)));
  code.push_back(kEnd);
  EXPECT_TRUE(is_too_large(with(code), "instructions"));
}

TEST_F(Verifier, NestedListTypesAreCapped) {
  std::vector<vm::Type> types{{vm::TypeKind::Int, "int"}};
  const auto nest = [&] {
    types.push_back({vm::TypeKind::List, "list", uint32_t(host().types.size() + types.size() - 1)});
  };
  while (types.size() <= vm::kMaxTypeDepth) nest();
  EXPECT_TRUE(loads(appending(&vm::Module::types, types)));
  nest();
  EXPECT_TRUE(is_too_large(appending(&vm::Module::types, types), "nested list types"));
}

TEST_F(Verifier, ACauseLiesInsideTheTextOfItsTracePoint) {
  const auto with_cause = [&](uint32_t size) {
    return appending<vm::TracePoint>(&vm::Module::trace_points, {{.text = "four", .cause_size = size}});
  };
  EXPECT_TRUE(loads(with_cause(4)));
  EXPECT_TRUE(is_invalid(with_cause(5), "cause"));
}

TEST_F(Verifier, NestedScopesAreCapped) {
  const auto nested = [&](uint32_t depth) {
    std::vector<vm::Scope> scopes;
    while (depth-- > 0) scopes.push_back({.kind = vm::ScopeKind::Part, .inner_count = depth});
    return appending(&vm::Module::frames, {{scopes}});
  };
  EXPECT_TRUE(loads(nested(vm::kMaxScopeDepth)));
  EXPECT_TRUE(is_too_large(nested(vm::kMaxScopeDepth + 1), "nested too deeply"));
}

// Each frame runs the one before it twice, so a walk over the n-th meets 2^(n + 3) - 7 scopes.
TEST_F(Verifier, ScopesThatMultiplyAreCapped) {
  static_assert(vm::kMaxScopeWalk == 1 << 22);
  const auto doubled = [&](uint32_t times) {
    std::deque<std::vector<vm::Scope>> scopes{{{}}};
    std::vector<vm::Frame> frames{{scopes.back()}};
    while (times-- > 0) {
      const vm::Scope branch{.kind = vm::ScopeKind::Branch, .inner_count = 1};
      const vm::Scope call{.kind = vm::ScopeKind::Frame,
                           .id = uint32_t(host().frames.size() + frames.size() - 1)};
      scopes.push_back({{.inner_count = 4}, branch, call, branch, call});
      frames.push_back({scopes.back()});
    }
    return appending(&vm::Module::frames, frames);
  };
  EXPECT_TRUE(loads(doubled(19)));
  EXPECT_TRUE(is_too_large(doubled(20), "too many run at once"));
}

TEST_F(Verifier, TheMemoryOfALoadedProgramIsCapped) {
  std::vector<vm::Text> strings(30'000'000);
  EXPECT_TRUE(is_too_large(appending(&vm::Module::strings, std::move(strings)), "MiB of memory"));
}

}  // namespace
}  // namespace bhv::test
