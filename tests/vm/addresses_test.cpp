// Hand-made turns with good and bad addresses. Every backend must stay inside the agent's data, the
// temporaries and the input.
#include <gtest/gtest.h>

#include "bhv/jit.h"
#include "compiler/back/codegen/writer.h"
#include "tests/vm/compilation.h"
#include "vm/abi/agent.h"
#include "vm/bytecode/fault.h"
#include "vm/bytecode/reader.h"

namespace bhv::test {
namespace {

using vm::Instruction;
using enum vm::Op;

constexpr const char* kHost = R"(
  input numbers: [int; 2]
  var result = 0
  action idle()
  agent Guard { every tick { result = len(numbers) }; do idle() })";

constexpr uint32_t kTemporarySize = 16;
constexpr uint32_t kValue = 0;  // the register that ends up in `result`
constexpr uint32_t kFirst = 1;
constexpr uint32_t kSecond = 2;

class Addresses : public ::testing::TestWithParam<bool> {
 protected:
  Addresses() {
    vm::LoadError error;
    EXPECT_TRUE(vm::read_module(bytecode_of(kHost), arena_, module_, error)) << error.message;
    module_.temporary_words = kTemporarySize / 8;
    module_.kinds[0].waits.resume = vm::WaitTable::kNoResume;
  }

  uint32_t data_size() const { return module_.kinds[0].action_slots_offset - vm::kAgentHeaderSize; }
  uint32_t list_type() const { return module_.inputs[0].type; }
  uint32_t int_type() const { return module_.types[list_type()].element; }

  Bytes with_turn(std::vector<Instruction> code) {
    std::vector<uint32_t> no_results{0};
    code.push_back(
        {Store32,
         {kValue, vm::field_slot(std::ranges::find(module_.fields, "result", &vm::Field::name)->offset)}});
    code.push_back({Return, {0}});
    module_.functions[module_.kinds[0].turn] = {
        .name = "made", .register_count = 3, .code = code, .lists = no_results};
    return codegen::write_module(module_);
  }

  int32_t result_of(std::vector<Instruction> code) {
    const Bytes bytes = with_turn(std::move(code));
    bhv_program* program = nullptr;
    bhv_world* world = nullptr;
    bhv_native* native = nullptr;
    bhv_agent guard = 0;
    bhv_value result{};
    // The length is too large, and the fourth number is not part of the input.
    const uint32_t row[] = {9, 11, 22, 33};
    EXPECT_EQ(bhv_program_load(bytes.data(), bytes.size(), nullptr, &program, nullptr), BHV_OK);
    EXPECT_EQ(bhv_world_create(program, nullptr, &world, nullptr), BHV_OK);
#ifdef BHV_HAS_JIT
    if (GetParam()) {
      EXPECT_EQ(bhv_jit_compile(program, &native, nullptr), BHV_OK);
    }
#endif
    EXPECT_EQ(bhv_world_use_native(world, native), BHV_OK);
    EXPECT_EQ(bhv_bind_input(world, "numbers: [int; 2]", row, 0, 1), BHV_OK);
    EXPECT_EQ(bhv_spawn(world, "Guard", 0, &guard), BHV_OK);
    EXPECT_EQ(bhv_tick(world, 1), BHV_OK);
    EXPECT_EQ(bhv_get_variable(world, guard, "result: int", &result), BHV_OK);
    bhv_world_destroy(world);
#ifdef BHV_HAS_JIT
    bhv_jit_destroy(native);
#endif
    bhv_program_destroy(program);
    return result.as_int;
  }

  // Stores 7, and gives what it can then load from there.
  int32_t round_trip(uint32_t address, uint32_t offset) {
    return result_of({{Const32, {kFirst, address}},
                      {Const32, {kSecond, 7}},
                      {StoreAt32, {kSecond, kFirst, offset}},
                      {LoadAt32, {kValue, kFirst, offset}}});
  }

  int32_t input_at(uint32_t offset, uint32_t type) {
    return result_of({{Const32, {kFirst, offset}}, {InputAt, {kValue, 0, kFirst, type}}});
  }

 private:
  vm::Arena arena_{vm::system_allocator()};
  vm::Module module_;
};

TEST_P(Addresses, EndBeforeTheActionSlots) {
  EXPECT_EQ(round_trip(data_size() - 4, 0), 7);
  EXPECT_EQ(round_trip(data_size() - 3, 0), 0);
  EXPECT_EQ(round_trip(0, data_size() - 3), 0);
  EXPECT_EQ(round_trip(8, UINT32_MAX - 7), 0);
}

TEST_P(Addresses, EndWithTheTemporaries) {
  EXPECT_EQ(round_trip(vm::kTemporary, kTemporarySize - 4), 7);
  EXPECT_EQ(round_trip(vm::kTemporary, kTemporarySize - 3), 0);
  EXPECT_EQ(round_trip(UINT32_MAX, 1), 0);
}

TEST_P(Addresses, ACopyIsMadeWholeOrNotAtAll) {
  const auto copied = [&](uint32_t size) {
    return result_of({{Const32, {kFirst, vm::kTemporary}},
                      {Const32, {kSecond, vm::kTemporary + 4}},
                      {Const32, {kValue, 7}},
                      {StoreAt32, {kValue, kSecond, 0}},
                      {Copy, {kFirst, kSecond, size}},
                      {LoadAt32, {kValue, kFirst, 0}}});
  };
  EXPECT_EQ(copied(kTemporarySize - 4), 7);
  EXPECT_EQ(copied(kTemporarySize - 3), 0);
}

TEST_P(Addresses, AnInputIsReadOnlyWithinItsType) {
  EXPECT_EQ(input_at(8, int_type()), 22);
  EXPECT_EQ(input_at(9, int_type()), 0);
  EXPECT_EQ(input_at(UINT32_MAX - 3, int_type()), 0);
  EXPECT_EQ(input_at(0, list_type()), 2);
  const auto copied = [&](uint32_t offset) {
    return result_of({{Const32, {kFirst, vm::kTemporary}},
                      {Const32, {kSecond, offset}},
                      {CopyInput, {kFirst, 0, kSecond, list_type()}},
                      {LoadAt32, {kValue, kFirst, 0}}});
  };
  EXPECT_EQ(copied(0), 2);
  EXPECT_EQ(copied(4), 0);
}

TEST_P(Addresses, TheVerifierChecksTheConstants) {
  const auto refusal = [&](const Instruction& instruction) {
    return load(with_turn({{Const32, {kValue, 0}}, instruction})).message;
  };
  const auto mentions = [](const std::string& text, const char* words) {
    return text.find(words) != text.npos;
  };
  EXPECT_EQ(refusal({Copy, {kValue, kValue, vm::kMaxCopySize}}), "");
  EXPECT_TRUE(mentions(refusal({Copy, {kValue, kValue, vm::kMaxCopySize + 1}}), "too much"));
  EXPECT_TRUE(mentions(refusal({InputAt, {kValue, 0, kValue, 0}}), "cannot hold"));
  EXPECT_TRUE(mentions(refusal({CopyInput, {kValue, 0, kValue, 99}}), "cannot hold"));
  EXPECT_TRUE(mentions(refusal({Index, {kValue, kValue, kValue, 4, uint32_t(vm::Fault::None)}}), "a fault"));
}

#ifdef BHV_HAS_JIT
INSTANTIATE_TEST_SUITE_P(InterpreterAndJit, Addresses, ::testing::Bool());
#else
INSTANTIATE_TEST_SUITE_P(Interpreter, Addresses, ::testing::Values(false));
#endif

}  // namespace
}  // namespace bhv::test
