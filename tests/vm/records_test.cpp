// Records other than vec3, in hand-made modules: their layout, their limits, and their way through the
// runtime.
#include <gtest/gtest.h>

#include <deque>

#include "compiler/back/codegen/writer.h"
#include "runtime/state/value_text.h"
#include "runtime/world/world.h"
#include "tests/vm/compilation.h"
#include "vm/bytecode/reader.h"

namespace bhv::test {
namespace {

using Words = std::vector<uint64_t>;

constexpr const char* kHost = R"(
  enum Mood { Calm, Angry }
  input goal: vec3
  input mood: Mood
  input age: duration
  input is_sure: bool
  board Memory { first: int = 1, second: int = 2, third: int = 3 }
  agent Guard {})";

// A world of a module.
struct Loaded {
  explicit Loaded(const Bytes& bytecode) {
    bhv_error error{};
    EXPECT_EQ(bhv_program_load(bytecode.data(), bytecode.size(), nullptr, &program, &error), BHV_OK)
        << error.message;
    EXPECT_EQ(bhv_world_create(program, nullptr, &world, nullptr), BHV_OK);
  }
  Loaded(const Loaded&) = delete;
  Loaded& operator=(const Loaded&) = delete;
  ~Loaded() {
    bhv_world_destroy(world);
    bhv_program_destroy(program);
  }

  runtime::State& state() const { return *runtime::World::of(world).state; }
  std::span<uint64_t> field(uint32_t index) const {
    return state().boards.value(*state().boards.find(1), index);
  }

  std::string text(uint32_t index) const {
    const vm::Module& module = program->module();
    runtime::TextBuffer printed(state().allocator);
    runtime::print_value(state(), module.types[module.boards[0].fields[index].type], field(index), printed);
    return printed.c_str();
  }

  uint64_t hash() const {
    uint64_t value = 0;
    EXPECT_EQ(bhv_hash(world, &value), BHV_OK);
    return value;
  }

  bhv_program* program = nullptr;
  bhv_world* world = nullptr;
};

class Records : public ::testing::Test {
 protected:
  Records() {
    vm::LoadError error;
    EXPECT_TRUE(vm::read_module(bytecode_of(kHost), arena_, module, error)) << error.message;
    types_.assign(module.types.begin(), module.types.end());
  }

  uint32_t type(std::string_view name) const {
    const auto found = std::ranges::find(types_, name, &vm::Type::name);
    EXPECT_NE(found, types_.end()) << name;
    return uint32_t(found - types_.begin());
  }

  uint32_t add(const vm::Type& type) {
    types_.push_back(type);
    module.types = types_;
    return uint32_t(types_.size() - 1);
  }

  uint32_t add_record(vm::Text name, std::vector<vm::Parameter> fields,
                      vm::TypeKind kind = vm::TypeKind::Record) {
    return add({.kind = kind, .name = name, .fields = fields_.emplace_back(std::move(fields))});
  }

  uint32_t add_sighting() {
    return add_record(
        "Sighting",
        {{"is_sure", type("bool")}, {"age", type("duration")}, {"at", type("vec3")}, {"mood", type("Mood")}});
  }

  // Gives the board's middle field this type, and a value of zeros.
  void hold(uint32_t record, size_t words) {
    module.boards[0].fields[1].type = record;
    module.boards[0].fields[1].initial = initials_.emplace_back(words);
  }

  Bytes bytecode() const { return codegen::write_module(module); }
  std::string refusal() const { return load(bytecode()).message; }

  vm::Module module;

 private:
  vm::Arena arena_{vm::system_allocator()};
  std::vector<vm::Type> types_;
  std::deque<std::vector<vm::Parameter>> fields_;
  std::deque<Words> initials_;
};

TEST_F(Records, AreLaidOutAsCStructs) {
  struct Sighting {
    bool is_sure;
    alignas(8) int64_t age;
    float at[3];
    uint32_t mood;
  };
  const uint32_t sighting = add_sighting();
  const Loaded loaded(bytecode());
  const vm::Type& record = loaded.program->module().types[sighting];
  std::vector<size_t> offsets;
  for (const vm::Scalar& scalar : record.scalars) offsets.push_back(scalar.offset);
  const size_t at = offsetof(Sighting, at);
  EXPECT_EQ(offsets, (std::vector{offsetof(Sighting, is_sure), offsetof(Sighting, age), at, at + 4, at + 8,
                                  offsetof(Sighting, mood)}));
  EXPECT_EQ(record.extent.size, sizeof(Sighting));
}

TEST_F(Records, ArePrintedHashedAndSavedByTheNamesOfTheirFields) {
  hold(add_sighting(), 6);
  const Loaded before(bytecode());
  const Words value{1, 2'500'000, vm::to_word(1.0F), vm::to_word(2.0F), vm::to_word(3.0F), 1};
  for (size_t word = 0; word < value.size(); ++word) {
    const uint64_t hash = before.hash();
    before.field(1)[word] = value[word];
    EXPECT_NE(before.hash(), hash) << word;
  }
  EXPECT_EQ(before.text(0) + " " + before.text(1) + " " + before.text(2),
            "1 Sighting(is_sure: true, age: 2.5s, at: (1, 2, 3), mood: Angry) 3");

  hold(add_record("Glimpse", {{"mood", type("Mood")}, {"at", type("vec3")}, {"is_sure", type("bool")}}), 5);
  const Loaded patched(bytecode());
  const bhv_write load_into = [](void* world, const void* bytes, size_t size) {
    const bhv_reset_handler expect_age = [](void*, const bhv_reset* reset) {
      EXPECT_STREQ(reset->name, "Glimpse.age");
    };
    return int(bhv_load(static_cast<bhv_world*>(world), bytes, size, expect_age, nullptr) == BHV_OK);
  };
  ASSERT_EQ(bhv_save(before.world, load_into, patched.world), BHV_OK);
  EXPECT_EQ(patched.text(1), "Glimpse(mood: Angry, at: (1, 2, 3), is_sure: true)");
}

TEST_F(Records, PassByPointerAndAreChecked) {
  struct Order {
    uint32_t mood;
    alignas(8) int64_t time;
  };
  hold(add_record("Order", {{"mood", type("Mood")}, {"time", type("duration")}}), 2);
  const Loaded loaded(bytecode());
  const auto set = [&](Order order) {
    const bhv_value cell{.as_pointer = &order};
    return bhv_board_set(loaded.world, 1, "second: Order{mood: Mood, time: duration}", nullptr, &cell);
  };
  EXPECT_EQ(set({1, 500'000}), BHV_OK);
  EXPECT_EQ(set({2, 0}), BHV_ERROR_TYPE);
  EXPECT_STREQ(bhv_world_error(loaded.world), "2 is no value of the type `Mood`");
  EXPECT_EQ(loaded.text(1), "Order(mood: Angry, time: 0.5s)");
}

TEST_F(Records, NeedTheirLayoutAndAPointerFromTheGame) {
  hold(add_sighting(), 6);
  const Loaded loaded(bytecode());
  const char* field = "second: Sighting{is_sure: bool, age: duration, at: vec3, mood: Mood}";
  bhv_value cell{.as_pointer = nullptr};
  EXPECT_EQ(bhv_board_get(loaded.world, 1, field, nullptr, &cell), BHV_ERROR_ARGUMENT);
  EXPECT_EQ(bhv_board_set(loaded.world, 1, field, nullptr, &cell), BHV_ERROR_ARGUMENT);
  EXPECT_EQ(bhv_board_get(loaded.world, 1, "second: Sighting{is_sure: bool, at: vec3}", nullptr, &cell),
            BHV_ERROR_TYPE);
}

TEST_F(Records, NeedAnInitialValueOfTheirSize) {
  hold(add_sighting(), 5);
  EXPECT_EQ(refusal(), "the bytecode is invalid: an initial value of the wrong size");
}

TEST_F(Records, CannotContainThemselves) {
  add_record("Ring", {{"next", uint32_t(module.types.size())}});
  EXPECT_EQ(refusal(), "the bytecode is invalid: a record that contains itself");
}

TEST_F(Records, HaveALimitedSize) {
  const uint32_t full =
      add_record("Full", std::vector<vm::Parameter>(vm::kMaxValueSize / 8, {"age", type("duration")}));
  EXPECT_EQ(load(bytecode()).code, BHV_OK);
  add_record("Overfull", {{"most", full}, {"more", type("bool")}});
  EXPECT_EQ(refusal(), "the program has more than 8192 bytes in one type");
}

TEST_F(Records, ACapacityCannotOverflowTheSize) {
  add({.kind = vm::TypeKind::BoundedList, .element = type("duration"), .capacity = (1U << 29) + 1});
  EXPECT_EQ(refusal(), "the program has more than 8192 bytes in one type");
}

TEST_F(Records, ABoundedListNeedsRoom) {
  add({.kind = vm::TypeKind::BoundedList, .element = type("bool")});
  EXPECT_EQ(refusal(), "the bytecode is invalid: a bounded list without room");
}

// Cases overlay each other, so the size alone would let a type double with each level.
TEST_F(Records, AUnionHasALimitedNumberOfParts) {
  uint32_t inner = type("bool");
  for (int level = 0; level < 40; ++level) {
    const uint32_t fields = add_record("Case", {{"inner", inner}});
    inner = add_record("Either", {{"Left", fields}, {"Right", fields}}, vm::TypeKind::Union);
  }
  EXPECT_EQ(refusal(), "the program has more than 8192 fields and cases in one type");
}

}  // namespace
}  // namespace bhv::test
