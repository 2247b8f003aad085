// bhv_program_load_aot, with a real object and with altered copies of its symbol.
#include <gtest/gtest.h>

#include <bit>

#include "bhv/aot.h"
#include "compiler/back/native/layout.h"

BHV_AOT_DECLARE(bhv_aot_echo);

namespace bhv::test {
namespace {

std::string refusal(const bhv_aot* object, bhv_result code) {
  bhv_program* program = nullptr;
  bhv_error error{};
  EXPECT_EQ(bhv_program_load_aot(object, nullptr, &program, &error), code);
  EXPECT_EQ(program, nullptr);
  return error.message;
}

int native_turns = 0;

bool count_turns(vm::Context* context, const void* first, void* second) {
  ++native_turns;
  return bhv_aot_echo.turns[0](context, first, second);
}

TEST(Aot, WorldsRunTheNativeCodeUnasked) {
  const runtime::NativeFunction turns[] = {count_turns};
  bhv_aot counting = bhv_aot_echo;
  counting.turns = turns;
  bhv_program* program = nullptr;
  bhv_world* world = nullptr;
  ASSERT_EQ(bhv_program_load_aot(&counting, nullptr, &program, nullptr), BHV_OK);
  ASSERT_EQ(bhv_world_create(program, nullptr, &world, nullptr), BHV_OK);
  EXPECT_EQ(bhv_spawn(world, "Worker", 0, nullptr), BHV_OK);
  EXPECT_EQ(bhv_tick(world, 1), BHV_OK);
  EXPECT_EQ(native_turns, 1);

  EXPECT_EQ(bhv_world_use_native(world, nullptr), BHV_OK);
  // Long enough for the agent to wake.
  EXPECT_EQ(bhv_tick(world, 1'000'000), BHV_OK);
  EXPECT_EQ(native_turns, 2);
  bhv_world_destroy(world);
  bhv_program_destroy(program);
}

TEST(Aot, RefusesAnotherAbi) {
  bhv_aot object = bhv_aot_echo;
  object.abi = 99;
  EXPECT_TRUE(refusal(&object, BHV_ERROR_NATIVE).starts_with("the object has native ABI 99 and"));
  size_t size = 1;
  EXPECT_EQ(bhv_aot_bytecode(&object, &size), nullptr);
  EXPECT_EQ(size, 0);
}

TEST(Aot, RefusesALayoutThatDiffersAnywhere) {
  using Offsets = std::array<uint32_t, sizeof(native::Layout) / sizeof(uint32_t)>;
  std::vector layouts{native::layout_for(sizeof(void*) == 8 ? 4 : 8)};
  for (size_t index = 0; index < Offsets().size(); ++index) {
    auto offsets = std::bit_cast<Offsets>(runtime::kOwnLayout);
    offsets[index] += 4;
    layouts.push_back(std::bit_cast<native::Layout>(offsets));
  }
  for (const native::Layout& layout : layouts) {
    bhv_aot object = bhv_aot_echo;
    object.layout = runtime::fingerprint(layout);
    EXPECT_TRUE(refusal(&object, BHV_ERROR_NATIVE).starts_with("the object assumes another layout"));
  }
}

TEST(Aot, RefusesWhatIsNoObject) {
  const bhv_aot zeros{};
  EXPECT_EQ(refusal(&zeros, BHV_ERROR_NATIVE), "this symbol is not from `bhv build --emit object`");
  refusal(nullptr, BHV_ERROR_ARGUMENT);
  EXPECT_EQ(bhv_program_load_aot(&bhv_aot_echo, nullptr, nullptr, nullptr), BHV_ERROR_ARGUMENT);
  EXPECT_EQ(bhv_aot_bytecode(nullptr, nullptr), nullptr);
}

TEST(Aot, VerifiesItsBytecode) {
  bhv_aot object = bhv_aot_echo;
  --object.bytecode_size;
  refusal(&object, BHV_ERROR_CORRUPT);
}

TEST(Aot, TakesItsMemoryFromTheGame) {
  const bhv_allocator none{[](void*, size_t) -> void* { return nullptr; }, [](void*, void*, size_t) {}};
  bhv_program* program = nullptr;
  EXPECT_EQ(bhv_program_load_aot(&bhv_aot_echo, &none, &program, nullptr), BHV_ERROR_MEMORY);
  EXPECT_EQ(program, nullptr);
}

}  // namespace
}  // namespace bhv::test
