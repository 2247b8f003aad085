// The wait tables: that grouping separates agents by them, that they stay small, and that forged ones are
// refused.
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <set>

#include "compiler/back/codegen/writer.h"
#include "tests/support/text.h"
#include "tests/vm/compilation.h"
#include "vm/bytecode/format.h"
#include "vm/bytecode/reader.h"
#include "vm/bytecode/wait_table_builder.h"

namespace bhv::test {
namespace {

class Decoded {
 public:
  explicit Decoded(const Bytes& bytes) {
    vm::LoadError error;
    EXPECT_TRUE(vm::read_module(bytes, arena, module, error)) << error.message;
  }

  vm::WaitTable& table() { return module.kinds[0].waits; }

  vm::Arena arena{vm::system_allocator()};
  vm::Module module;
};

constexpr const char* kDeclarations = "input job: int\naction work()\n";

// An activity that waits at another point for each value of `subject` below `count`.
std::string choice(const std::string& subject, int count) {
  std::string text = "fallback { ";
  for (int value = 0; value < count; ++value) {
    text += value == 0 ? "" : ", ";
    text += "sequence { check(" + subject + " == " + std::to_string(value) + "), work() }";
  }
  return text + " }";
}

// ---- Grouping

// Spawns Workers whose jobs take turns from 0 to `job_count` - 1, and lets them settle. Gives how many runs
// of equal jobs there are in the order of the next tick.
size_t count_runs(const Bytes& bytecode, uint32_t job_count) {
  bhv_program* program = nullptr;
  EXPECT_EQ(bhv_program_load(bytecode.data(), bytecode.size(), nullptr, &program, nullptr), BHV_OK);
  const std::unique_ptr<bhv_program, decltype(&bhv_program_destroy)> program_owner(program,
                                                                                   bhv_program_destroy);
  bhv_world* world = nullptr;
  EXPECT_EQ(bhv_world_create(program, nullptr, &world, nullptr), BHV_OK);
  const std::unique_ptr<bhv_world, decltype(&bhv_world_destroy)> world_owner(world, bhv_world_destroy);

  constexpr uint32_t kAgents = 1200;
  std::vector<uint32_t> jobs(kAgents);
  std::vector<uint32_t> rows;
  const bhv_callback note_row = [](void* user, const bhv_call* call) -> bhv_answer {
    static_cast<std::vector<uint32_t>*>(user)->push_back(call->row);
    return BHV_RUNNING;
  };
  EXPECT_EQ(bhv_bind_input(world, "job: int", jobs.data(), sizeof jobs[0], kAgents), BHV_OK);
  EXPECT_EQ(bhv_bind_action(world, "work()", note_row, nullptr, &rows, BHV_INDEPENDENT), BHV_OK);
  for (uint32_t row = 0; row < kAgents; ++row) {
    jobs[row] = row % job_count;
    EXPECT_EQ(bhv_spawn(world, "Worker", row, nullptr), BHV_OK);
  }
  for (int tick = 0; tick < 3; ++tick) {
    rows.clear();
    EXPECT_EQ(bhv_tick(world, 1000), BHV_OK);
  }
  EXPECT_EQ(std::set(rows.begin(), rows.end()).size(), kAgents);
  const auto has_same_job = [&](uint32_t a, uint32_t b) { return jobs[a] == jobs[b]; };
  return size_t(std::unique(rows.begin(), rows.end(), has_same_job) - rows.begin());
}

Bytes worker(const std::string& activity, const std::string& behaviors = "") {
  return bytecode_of(kDeclarations + behaviors + "\nagent Worker { do " + activity + " }\n");
}

TEST(WaitTable, GroupsByASingleTag) {
  const Bytes bytecode = worker(choice("job", 5));
  EXPECT_EQ(Decoded(bytecode).table().tags.size(), 1U);
  EXPECT_EQ(count_runs(bytecode, 5), 5U);
}

TEST(WaitTable, GroupsInsideAnOutlinedBehavior) {
  const Bytes bytecode = worker("Large()", "behavior Large() = " + choice("job", 60));
  EXPECT_EQ(Decoded(bytecode).module.frames.size(), 2U) << "the behavior must have a frame of its own";
  EXPECT_EQ(count_runs(bytecode, 60), 60U);
}

TEST(WaitTable, GroupsInsideAndOutsideAnOutlinedBehavior) {
  const Bytes bytecode = worker("fallback { Large(), " + choice("job - 60", 3) + " }",
                                "behavior Large() = " + choice("job", 60));
  EXPECT_EQ(Decoded(bytecode).table().tags.size(), 2U);
  EXPECT_EQ(count_runs(bytecode, 63), 63U);
}

TEST(WaitTable, GroupsByEveryPartOfAnAllAtTheRoot) {
  EXPECT_EQ(count_runs(worker("all { " + choice("job % 3", 3) + ", " + choice("job / 3", 4) + " }"), 12),
            12U);
}

TEST(WaitTable, GroupsInsideAnInterruptHandler) {
  const std::string behavior = "behavior Busy() { state Working {\n do " + choice("job", 2) +
                               "\n interrupt when job >= 2 do " + choice("job - 2", 3) + "\n } }";
  EXPECT_EQ(count_runs(worker("Busy()", behavior), 5), 5U);
}

TEST(WaitTable, GroupsMoreThan256Points) {
  EXPECT_EQ(count_runs(worker(choice("job", 300)), 300), 300U);
  EXPECT_EQ(count_runs(worker("Huge()", "behavior Huge() = " + choice("job", 300)), 300), 300U);
}

// ---- Building

// Each behavior calls the one before it twice, so an agent can wait in 2^levels places.
Bytes doubling(int levels) {
  std::string text = "behavior B0() = work()\n";
  for (int level = 1; level <= levels; ++level) {
    const std::string call = "B" + std::to_string(level - 1) + "()";
    text.append("behavior B").append(std::to_string(level)).append("() = sequence { ");
    text.append(call).append(", ").append(call).append(" }\n");
  }
  return worker("B" + std::to_string(levels) + "()", text);
}

TEST(WaitTable, GrowsWithTheProgramAndNotWithItsPlaces) {
  Decoded decoded(doubling(40));
  size_t scopes = 0;
  for (const vm::Frame& frame : decoded.module.frames) scopes += frame.scopes.size();
  EXPECT_GT(decoded.table().tags.size(), 10U);
  EXPECT_LE(decoded.table().points.size(), 256 + scopes);
}

TEST(WaitTable, IsDerivedForVersion1) {
  const std::string file = project_file("tests/compatibility/version1/village.bhc");
  const Bytes old_bytes(file.begin(), file.end());
  ASSERT_EQ(vm::read<uint32_t>(&old_bytes[vm::kVersionOffset]), 1U);
  EXPECT_EQ(load(old_bytes).code, BHV_OK);
  const Decoded old(old_bytes);
  EXPECT_TRUE(std::ranges::any_of(old.module.kinds, [](const vm::Kind& kind) {
    return kind.waits.tags.size() > 1 && kind.waits.resume != vm::WaitTable::kNoResume;
  }));
  EXPECT_EQ(load(codegen::write_module(old.module)).code, BHV_OK);
}

// Files of version 1 reach the builder before the verifier.
TEST(WaitTable, IsBuiltFromDamagedScopesWithoutHarm) {
  const Bytes bytecode = doubling(12);
  size_t accepted = 0;
  size_t refused = 0;
  Decoded decoded(bytecode);
  for (vm::Frame& frame : decoded.module.frames) {
    for (vm::Scope& scope : frame.scopes.first(std::min<size_t>(frame.scopes.size(), 6))) {
      for (uint32_t* number : {&scope.id, &scope.offset, &scope.tag, &scope.first_point, &scope.last_point,
                               &scope.inner_count}) {
        for (const uint32_t value : {0U, uint32_t(decoded.module.frames.size() - 1), UINT32_MAX}) {
          const uint32_t original = std::exchange(*number, value);
          ASSERT_TRUE(vm::build_wait_tables(decoded.module, decoded.arena));
          const Verdict verdict = load(codegen::write_module(decoded.module));
          ASSERT_EQ(verdict.message.find("wait table"), std::string::npos) << verdict.message;
          ++(verdict.code == BHV_OK ? accepted : refused);
          *number = original;
        }
      }
    }
  }
  EXPECT_GT(accepted, 0U);
  EXPECT_GT(refused, 0U);
}

// ---- Verifying

class ForgedWaitTable : public ::testing::Test {
 protected:
  // What the loader says is wrong with the table, or "" if it loads.
  std::string problem(std::vector<vm::WaitTag> tags, std::vector<vm::WaitPoint> points,
                      uint32_t resume = vm::WaitTable::kNoResume) {
    host_.table() = {tags, points, resume};
    const Verdict verdict = load(codegen::write_module(host_.module));
    host_.table() = {};
    if (verdict.code == BHV_OK) return "";
    EXPECT_EQ(verdict.code, BHV_ERROR_CORRUPT);
    const std::string opening = "the bytecode is invalid: the wait table of Worker ";
    return verdict.message.starts_with(opening) ? verdict.message.substr(opening.size()) : verdict.message;
  }

  std::string chain(uint32_t length) {
    std::vector<vm::WaitTag> tags;
    std::vector<vm::WaitPoint> points;
    for (uint32_t index = 0; index < length; ++index) {
      tags.push_back({0, index, 1});
      points.push_back({index + 1 < length ? index + 1 : 0});
    }
    return problem(tags, points);
  }

  const vm::Kind& kind() const { return host_.module.kinds[0]; }
  const vm::Function& turn() const { return host_.module.functions[kind().turn]; }

 private:
  Decoded host_{worker(choice("job", 3))};
};

TEST_F(ForgedWaitTable, TagsLieInTheFrame) {
  const uint32_t size = kind().action_slots_offset - kind().frame_offset;
  EXPECT_EQ(problem({{size - 2, 0, 1}}, {{}}), "");
  EXPECT_EQ(problem({{size - 1, 0, 1}}, {{}}), "has a tag outside its frame");
  EXPECT_EQ(problem({{UINT32_MAX, 0, 1}}, {{}}), "has a tag outside its frame");
  EXPECT_EQ(problem({}, {}), "has no tag");
}

TEST_F(ForgedWaitTable, TagsShareOutThePoints) {
  const std::string misfit = "has points that do not fit its tags";
  EXPECT_EQ(problem({{0, 0, 2}, {0, 2, 1}}, {{}, {1}, {}}), "");
  EXPECT_EQ(problem({{0, 0, 2}, {0, 1, 1}}, {{}, {1}, {}}), misfit);
  EXPECT_EQ(problem({{0, 0, 2}, {0, 2, 2}}, {{}, {1}, {}}), misfit);
  EXPECT_EQ(problem({{0, 0, 2}, {0, 2, 0}}, {{}, {1}}), misfit);
  EXPECT_EQ(problem({{0, 0, 2}, {0, 2, UINT32_MAX}}, {{1}}), misfit);
  EXPECT_EQ(problem({{0, 0, 1}}, {{}, {}}), misfit);
}

TEST_F(ForgedWaitTable, TagsFormATree) {
  EXPECT_EQ(problem({{0, 0, 1}}, {{1}}), "is not a tree") << "an unknown tag";
  EXPECT_EQ(problem({{0, 0, 1}, {0, 1, 1}}, {{1}, {1}}), "is not a tree") << "a cycle";
  EXPECT_EQ(problem({{0, 0, 1}, {0, 1, 1}}, {{0}, {1}}), "is not a tree") << "a cycle that no walk reaches";
  EXPECT_EQ(problem({{0, 0, 2}, {0, 2, 1}}, {{1}, {1}, {}}), "is not a tree") << "two ways to one tag";
}

TEST_F(ForgedWaitTable, SizeAndDepthAreLimited) {
  EXPECT_EQ(chain(vm::kMaxWaitDepth), "");
  EXPECT_EQ(chain(vm::kMaxWaitDepth + 1), "is too deep");
  const auto flat = [&](uint32_t count) {
    return problem({{0, 0, count}}, std::vector<vm::WaitPoint>(count));
  };
  EXPECT_EQ(flat(vm::kMaxWaitPoints), "");
  EXPECT_EQ(flat(vm::kMaxWaitPoints + 1), "has too many points");
}

TEST_F(ForgedWaitTable, TheTurnResumesAtASwitchOnOneOfTheTags) {
  const uint32_t resume = kind().waits.resume;
  const auto size = uint32_t(turn().code.size());
  ASSERT_LT(resume, size);
  const std::string misfit = "does not resume at a switch on one of its tags";
  EXPECT_EQ(problem({{0, 0, 1}}, {{}}, resume), "");
  EXPECT_EQ(problem({{2, 0, 1}}, {{}}, resume), misfit);
  EXPECT_EQ(problem({{0, 0, 1}}, {{}}, size - 1), misfit);
  EXPECT_EQ(problem({{0, 0, 1}}, {{}}, size), misfit);
}

}  // namespace
}  // namespace bhv::test
