// A game that leaves things out: the bindings of inputs with defaults, the handlers, and rows.
#include <random>

#include "tests/runtime/game.h"

namespace bhv::test {
namespace {

// A world with no bindings, and no handlers but those that a test sets.
class BareWorld : public testing::Test {
 protected:
  ~BareWorld() override { bhv_world_destroy(world); }

  void start(const std::string& source, bhv_world_options options = {}) {
    bhv_world_destroy(world);
    options.size = sizeof options;
    options.user = &told;
    options.on_log = [](void* user, bhv_agent, const char* text) {
      *static_cast<std::string*>(user) += text;
    };
    ASSERT_EQ(bhv_world_create(programs_.emplace_back(source).get(), &options, &world, nullptr), BHV_OK);
    ASSERT_EQ(bhv_world_use_native(world, programs_.back().native()), BHV_OK);
  }

  std::string outcome(bhv_result result) const {
    return result == BHV_OK ? "ok" : std::to_string(result) + " " + bhv_world_error(world);
  }

  // What was logged, and then the result.
  std::string tick() {
    const std::string result = outcome(bhv_tick(world, Game::kStep));
    return std::exchange(told, "") + "; " + result;
  }

  // The resets, and then the result.
  std::string reload(const std::string& source) {
    bhv_reload_options options{.size = sizeof options, .user = &told};
    options.on_reset = [](void* user, const bhv_reset* reset) {
      EXPECT_EQ(reset->kind, BHV_RESET_INPUT);
      *static_cast<std::string*>(user) += std::string(reset->name) + ": " + reset->text;
    };
    const std::string result = outcome(bhv_reload(world, programs_.emplace_back(source).get(), &options));
    return std::exchange(told, "") + "; " + result;
  }

  bhv_agent spawn(const char* kind, uint32_t row = 0) const {
    bhv_agent agent = 0;
    EXPECT_EQ(outcome(bhv_spawn(world, kind, row, &agent)), "ok");
    return agent;
  }

  bhv_world* world = nullptr;
  std::string told;

 private:
  std::vector<Program> programs_;
};

std::string logger(const std::string& inputs, const std::string& values) {
  return inputs + "\nagent A { every tick { log(" + values + ") } }";
}

TEST_F(BareWorld, DefaultsApplyOnlyIfTheGameAsks) {
  start(logger("input a: int = 0\ninput b: vec3 = vec3(1, 2, 3)\ninput c: int = 5\ninput d: int",
               "a, b, c, d"));
  const int32_t seven = 7;
  EXPECT_EQ(bhv_bind_input(world, "c: int", &seven, 0, 100), BHV_OK);
  EXPECT_EQ(outcome(bhv_spawn(world, "A", 0, nullptr)),
            "9 A needs what is not bound: input `a: int`, input `b: vec3`, input `d: int`");
  EXPECT_EQ(bhv_bind_defaults(world), BHV_OK);
  EXPECT_EQ(outcome(bhv_spawn(world, "A", 0, nullptr)), "9 A needs what is not bound: input `d: int`");
  EXPECT_EQ(outcome(bhv_bind_default(world, "d: int")), "9 the input `d: int` has no default");
  EXPECT_EQ(bhv_bind_default(world, "a: float"), BHV_ERROR_TYPE);
  EXPECT_EQ(bhv_bind_default(world, "e: int"), BHV_ERROR_NOT_FOUND);
  EXPECT_EQ(bhv_bind_default(world, nullptr), BHV_ERROR_ARGUMENT);
  EXPECT_EQ(bhv_bind_defaults(nullptr), BHV_ERROR_ARGUMENT);

  EXPECT_EQ(bhv_bind_input(world, "d: int", &seven, 0, 100), BHV_OK);
  spawn("A", 99);
  EXPECT_EQ(tick(), "0 (1, 2, 3) 7 7; ok");
  EXPECT_EQ(bhv_bind_default(world, "c: int"), BHV_OK);
  EXPECT_EQ(bhv_bind_input(world, "a: int", &seven, 0, 100), BHV_OK);
  EXPECT_EQ(tick(), "7 (1, 2, 3) 5 7; ok");
}

TEST_F(BareWorld, AReloadGivesANewInputItsDefault) {
  start(logger("", "1"));
  spawn("A", 3);
  EXPECT_EQ(reload(logger("input fog: int", "fog")), "; 9 A needs what is not bound: input `fog: int`");
  EXPECT_EQ(reload(logger("input fog: int = 0", "fog")),
            "fog: the input `fog` is new and not bound, so it has its default; ok");
  EXPECT_EQ(tick(), "0; ok");
  EXPECT_EQ(reload(logger("input fog: string = \"thick\"", "fog")), "; ok");
  EXPECT_EQ(tick(), "thick; ok");
  EXPECT_EQ(reload(logger("input fog: string", "fog")), "; 9 A needs what is not bound: input `fog: string`");
  EXPECT_EQ(tick(), "thick; ok");
}

TEST_F(BareWorld, AReloadDoesNotHideAForgottenOrMistypedBinding) {
  const std::string inputs = "input forgotten: int = 1\ninput bound: ";
  start(logger(inputs + "int = 2", "bound"));
  const int32_t seven = 7;
  EXPECT_EQ(bhv_bind_input(world, "bound: int", &seven, 0, 1), BHV_OK);
  spawn("A");
  EXPECT_EQ(reload(logger(inputs + "int = 2", "forgotten")),
            "; 9 A needs what is not bound: input `forgotten: int`");
  EXPECT_EQ(reload(logger(inputs + "float = 2", "bound")),
            "; 9 A needs what is not bound: input `bound: float`");
  EXPECT_EQ(reload(logger(inputs + "int = 3", "bound")), "; ok");
  EXPECT_EQ(tick(), "7; ok");
}

constexpr const char* kTroubles = R"(var zero = 0
agent Divider { every tick { zero = 1 / zero } }
agent Stillborn { zero = 1 / zero }
agent Logger { every tick { log("on") } }
queued message Job
agent Hoarder { mailbox 1; every tick { zero = pending(Job) } })";

TEST_F(BareWorld, ATickTellsOfFaultsThatHadNoHandler) {
  start(kTroubles);
  const bhv_agent divider = spawn("Divider");
  spawn("Logger");
  EXPECT_EQ(tick(), "on; 17 agent #1 stopped with the fault `divide-by-zero` at main.bhv:2:37");
  EXPECT_EQ(bhv_is_alive(world, divider), 0);
  EXPECT_EQ(tick(), "on; ok");

  spawn("Stillborn");
  spawn("Divider");
  spawn("Divider");
  EXPECT_EQ(tick(),
            "on; 17 agent #3 stopped with the fault `divide-by-zero` at main.bhv:3:26 (and 2 more faults or "
            "drops)");
}

TEST_F(BareWorld, ATickTellsOfDropsThatHadNoHandler) {
  bhv_world_options options{};
  options.on_fault = [](void*, const bhv_fault*) {};
  for (const bool has_handler : {false, true}) {
    if (has_handler) options.on_drop = [](void*, bhv_agent, const char*) {};
    start(kTroubles, options);
    const bhv_agent hoarder = spawn("Hoarder");
    spawn("Divider");
    for (int job = 0; job < 2; ++job) EXPECT_EQ(bhv_send(world, 0, hoarder, "Job", nullptr), BHV_OK);
    EXPECT_EQ(tick(),
              has_handler ? "; ok" : "; 17 agent #1 dropped the message `Job`, because its mailbox is full");
    EXPECT_EQ(tick(), "; ok");
  }
}

TEST_F(BareWorld, AnInputNeedsExactlyTheHighestRow) {
  start("input x: int\nvar y = 0\nagent A { y = x }");
  const int32_t value = 0;
  const auto bind = [&](uint32_t rows) { return outcome(bhv_bind_input(world, "x: int", &value, 0, rows)); };
  std::mt19937 dice(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  std::multimap<uint32_t, bhv_agent> by_row;
  ASSERT_EQ(bind(UINT32_MAX), "ok");
  for (int count = 0; count < 9000; ++count) {
    const auto row = uint32_t(dice() % 1'000'000);
    by_row.emplace(row, spawn("A", row));
  }
  bhv_checkpoint* checkpoint = nullptr;
  for (int step = 1; by_row.size() > 1; ++step) {
    const auto [row, agent] = *by_row.rbegin();
    ASSERT_EQ(bind(row + 1), "ok");
    ASSERT_EQ(bind(row), "2 the input `x` has " + std::to_string(row) + " rows, but an agent needs row " +
                             std::to_string(row));
    by_row.erase(std::prev(by_row.end()));
    if (step % 4 == 0) {
      ASSERT_EQ(bhv_set_row(world, agent, by_row.emplace(row / 2, agent)->first), BHV_OK);
    } else {
      ASSERT_EQ(bhv_despawn(world, agent), BHV_OK);
    }
    if (step % 2000 != 0) continue;
    // A tick closes the gaps between the agents, and a restore copies them.
    ASSERT_EQ(bhv_tick(world, 1), BHV_OK);
    ASSERT_EQ(bhv_checkpoint_take(world, &checkpoint), BHV_OK);
    ASSERT_EQ(bhv_checkpoint_restore(world, checkpoint), BHV_OK);
  }
  bhv_checkpoint_destroy(checkpoint);
}

}  // namespace
}  // namespace bhv::test
