// Takes every test of every case apart and puts it together again after each of its ticks, also changing the
// backend. Nothing that it prints, and no hash of its state, may change.
#include "bhv/compiler.h"
#include "bhv/jit.h"
#include "tests/runtime/game.h"
#include "tests/support/text.h"
#include "tools/testing/runner.h"

namespace bhv::test {
namespace {

using Disturbance = std::function<bhv_result(bhv_world*)>;

bhv_result save_and_load(bhv_world* world) {
  const bhv_write append = [](void* user, const void* bytes, size_t size) {
    static_cast<std::string*>(user)->append(static_cast<const char*>(bytes), size);
    return 1;
  };
  const bhv_reset_handler on_reset = [](void*, const bhv_reset* reset) { ADD_FAILURE() << reset->text; };
  std::string save;
  std::string again;
  bhv_result result = bhv_save(world, append, &save);
  if (result == BHV_OK) result = bhv_load(world, save.data(), save.size(), on_reset, nullptr);
  if (result == BHV_OK) result = bhv_save(world, append, &again);
  EXPECT_TRUE(save == again) << "the loaded world gives another save";
  return result;
}

bhv_result reload(bhv_world* world) {
  bhv_reload_options options{.size = sizeof options};
  options.on_reset = [](void*, const bhv_reset* reset) { ADD_FAILURE() << reset->text; };
  return bhv_reload(world, bhv_world_program(world), &options);
}

class EveryTick : public ::testing::TestWithParam<std::string> {
 protected:
  ~EveryTick() override {
    bhv_checkpoint_destroy(checkpoint_);
    bhv_jit_destroy(native_);
  }

  void SetUp() override {
    const bhv_compile_options options{.size = sizeof options, .flags = BHV_COMPILE_WITH_TESTS};
    bhv_compilation* compilation = nullptr;
    ASSERT_EQ(bhv_compile((BHV_SOURCE_DIR "/" + GetParam()).c_str(), &options, &compilation, nullptr),
              BHV_OK);
    size_t size = 0;
    const auto* bytes = static_cast<const uint8_t*>(bhv_compilation_bytecode(compilation, &size));
    executable_ = std::make_unique<testing::Executable>(std::span(bytes, size), testing::Backend::Vm, false);
    bhv_compilation_destroy(compilation);
#ifdef BHV_HAS_JIT
    ASSERT_EQ(bhv_jit_compile(executable_->program(), &native_, nullptr), BHV_OK);
#endif
  }

  // The trace, with a hash after each tick. Without a disturbance, all runs on the interpreter.
  std::string play(const vm::Test& test, const Disturbance& disturb) {
    std::string trace;
    testing::RunOptions options{.shown = {.actions = true, .log = true}};
    options.print = [&](const std::string& line) { trace.append(line).append("\n"); };
    options.after_tick = [&](bhv_world* world) {
      bhv_result result = disturb ? disturb(world) : BHV_OK;
      if (result == BHV_OK && disturb)
        result = bhv_world_use_native(world, bhv_tick_count(world) % 2 != 0 ? native_ : nullptr);
      uint64_t hash = 0;
      if (result == BHV_OK) result = bhv_hash(world, &hash);
      options.print("hash " + std::to_string(hash));
      return result;
    };
    const auto failure = testing::run_test(*executable_, test, options);
    EXPECT_FALSE(failure) << failure->message << " at " << executable_->describe(failure->location);
    return trace;
  }

  bhv_result take_and_restore(bhv_world* world) {
    const bhv_result result = bhv_checkpoint_take(world, &checkpoint_);
    return result == BHV_OK ? bhv_checkpoint_restore(world, checkpoint_) : result;
  }

  const vm::Module& module() const { return executable_->module(); }

 private:
  std::unique_ptr<testing::Executable> executable_;
  bhv_native* native_ = nullptr;
  bhv_checkpoint* checkpoint_ = nullptr;
};

TEST_P(EveryTick, LeavesTheTraceAndTheHash) {
  ASSERT_FALSE(module().tests.empty());
  for (const vm::Test& test : module().tests) {
    SCOPED_TRACE(test.name);
    const std::string wanted = play(test, nullptr);
    EXPECT_EQ(play(test, save_and_load), wanted);
    EXPECT_EQ(play(test, [&](bhv_world* world) { return take_and_restore(world); }), wanted);
    EXPECT_EQ(play(test, reload), wanted);
  }
}

std::string case_name(const ::testing::TestParamInfo<std::string>& info) {
  const size_t start = info.param.rfind('/') + 1;
  return info.param.substr(start, info.param.rfind('.') - start);
}

INSTANTIATE_TEST_SUITE_P(Run, EveryTick, ::testing::ValuesIn(programs_in("tests/cases/run")), case_name);
INSTANTIATE_TEST_SUITE_P(Language, EveryTick, ::testing::ValuesIn(programs_in("tests/cases/language")),
                         case_name);

}  // namespace
}  // namespace bhv::test
