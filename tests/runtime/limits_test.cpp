// Both sides of the limits of a running world.
#include "runtime/support/limits.h"

#include "runtime/support/text_buffer.h"
#include "tests/runtime/game.h"
#include "tests/support/text.h"

namespace bhv::test {
namespace {

// With the default budget and malloc. It writes down faults and logs.
class WorldLimits : public ::testing::Test {
 protected:
  ~WorldLimits() override { bhv_world_destroy(world); }

  void start(const std::string& source, size_t memory_limit = 0) {
    bhv_world_destroy(world);
    program_.emplace(source);
    bhv_world_options options{.size = sizeof options, .user = &events_, .memory_limit = memory_limit};
    options.on_log = [](void* user, bhv_agent, const char* text) {
      static_cast<std::string*>(user)->append(text).append(";");
    };
    options.on_fault = [](void* user, const bhv_fault* fault) {
      static_cast<std::string*>(user)
          ->append(fault->name)
          .append(" in line " + std::to_string(fault->location.line) + ";");
    };
    ASSERT_EQ(bhv_world_create(program_->get(), &options, &world, nullptr), BHV_OK);
    ASSERT_EQ(bhv_world_use_native(world, program_->native()), BHV_OK);
  }

  // The program has a `var count`.
  bhv_agent spawn(const char* kind, uint64_t count) const {
    bhv_agent agent = 0;
    const bhv_value value = of_int(int32_t(count));
    EXPECT_EQ(bhv_spawn(world, kind, 0, &agent), BHV_OK);
    EXPECT_EQ(bhv_set_variable(world, agent, "count: int", &value), BHV_OK);
    return agent;
  }

  std::string tick() {
    EXPECT_EQ(bhv_tick(world, Game::kStep), BHV_OK);
    return std::exchange(events_, "");
  }

  // In each of two ticks, one agent does `statement` as often as it may, and in the first another tries more.
  void expect_most_in_a_turn(uint64_t most, const std::string& statement, const std::string& fault,
                             const std::string& declarations) {
    start("var count = 0\nagent A { every tick { for i in 0..count { " + statement + " }; log(count) } }\n" +
          "agent Bystander { join(All) }\ngroup All\n" + declarations);
    for (int member = 0; member < 100; ++member) spawn("Bystander", 0);
    spawn("A", most + 1);
    spawn("A", most);
    EXPECT_EQ(tick(), fault + " in line 2;" + std::to_string(most) + ";") << statement;
    EXPECT_EQ(tick(), std::to_string(most) + ";") << statement;
  }

  bhv_world* world = nullptr;

 private:
  std::optional<Program> program_;
  std::string events_;
};

TEST_F(WorldLimits, MessagesOfOneTurn) {
  expect_most_in_a_turn(runtime::kMaxMessages, "send M to self", "too-many", "message M");
  expect_most_in_a_turn(runtime::kMaxMessages / 100, "send M to All", "too-many", "message M");
}

TEST_F(WorldLimits, ItemsOfOneTurn) {
  expect_most_in_a_turn(runtime::kMaxItems / 10'000, "if i * 0 in ZEROS {}", "budget",
                        "const ZEROS = [" + repeat("0, ", 10'000) + "]");
  expect_most_in_a_turn(runtime::kMaxItems / 1000, "next = next_hop(N[i % 2], N[2 + i % 2])", "budget",
                        "var next: node\nnetwork N {\n" + numbered("node n# at (#, 0)\n", 1000) + "}");
}

TEST_F(WorldLimits, PathsFromOneStartCountAsOneSearch) {
  start(
      "var count = 0\nvar next: node\n"
      "agent A { every tick { for i in 0..count { next = next_hop(n0, N[i % 1000]) }; log(count) } }\n"
      "network N {\n" +
      numbered("node n# at (#, 0)\n", 1000) + "n0 -- n1\n}");
  spawn("A", runtime::kMaxItems / 1000 + 1);
  EXPECT_EQ(tick(), "100001;");
}

TEST_F(WorldLimits, ALogLineIsCutOff) {
  const std::string longest(runtime::TextBuffer::kMaxLength, 'x');
  start("const TEXT = \"" + longest + "\"\nvar count = 0\nagent A { log(TEXT); log(TEXT, count) }");
  spawn("A", 0);
  EXPECT_TRUE(tick() == longest + ";" + longest + ";");
}

TEST_F(WorldLimits, BoardsAndGroups) {
  for (const std::string type : {"B", "group"}) {
    std::string source = "var count = 0\nagent A { every tick { for i in 0..count { made = new ";
    start(source.append(type)
              .append(" }; log(count); count = 0 } }\nboard B { n: int }\nvar made: ")
              .append(type));
    const bhv_agent first = spawn("A", runtime::kMaxHandles);
    spawn("A", 1);
    EXPECT_EQ(tick(), "1000000;too-many in line 2;");

    bhv_value last;
    uint64_t made = 0;
    const auto create = [&] {
      return type == "B" ? bhv_board_create(world, "B", &made) : bhv_group_create(world, &made);
    };
    EXPECT_EQ(create(), BHV_ERROR_TOO_LARGE);
    EXPECT_EQ(bhv_world_error(world),
              std::string("a world can have at most 1000000 new ") + (type == "B" ? "boards" : "groups"));
    ASSERT_EQ(bhv_get_variable(world, first, ("made: " + type).c_str(), &last), BHV_OK);
    EXPECT_EQ((type == "B" ? bhv_board_destroy : bhv_group_destroy)(world, last.as_handle), BHV_OK);
    EXPECT_EQ(create(), BHV_OK);
  }
}

TEST_F(WorldLimits, AFullWorldFaultsWhoeverAsksForMoreAndStillSavesAndLoads) {
  start(
      "var count = 0\nagent A { every tick { for i in 0..count { B.seen[i] = 1 }; log(count) } }\n"
      "board B { seen: map<int, int> }",
      1 << 20);
  spawn("A", 1000);
  spawn("A", 1'000'000);
  EXPECT_EQ(tick(), "1000;out-of-memory in line 2;");

  bhv_result result = BHV_OK;
  while (result == BHV_OK) result = bhv_spawn(world, "A", 0, nullptr);
  EXPECT_EQ(result, BHV_ERROR_MEMORY);
  EXPECT_STREQ(bhv_world_error(world), "the world has reached its `memory_limit`");

  std::string save;
  const bhv_write append = [](void* user, const void* bytes, size_t size) {
    static_cast<std::string*>(user)->append(static_cast<const char*>(bytes), size);
    return 1;
  };
  EXPECT_EQ(bhv_save(world, append, &save), BHV_OK);
  EXPECT_EQ(bhv_load(world, save.data(), save.size(), nullptr, nullptr), BHV_OK) << bhv_world_error(world);
}

}  // namespace
}  // namespace bhv::test
