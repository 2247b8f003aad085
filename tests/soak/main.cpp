// bhv-soak [AGENTS TICKS]: a long game in which agents keep coming and going. It fails if memory grows.
//
// Loading and reloading build a world's state afresh, which would hide a leak. So two worlds play the same
// game, and only one of them goes through those. They must stay equal.
#include <algorithm>
#include <array>
#include <cstdio>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "bhv/compiler.h"
#include "tests/support/compile.h"

namespace {

constexpr int kPeriods = 10;
// For chance: the busiest tick of a later period may be a little busier than any of the early ones.
constexpr double kMostGrowth = 1.05;

bhv_program* compile(uint32_t flags) {
  const std::vector<uint8_t> bytecode = bhv::test::compile_project_file("tests/soak/town.bhv", flags);
  bhv_program* program = nullptr;
  bhv_error error{};
  if (bhv_program_load(bytecode.data(), bytecode.size(), nullptr, &program, &error) != BHV_OK)
    throw std::runtime_error(error.message);
  return program;
}

class Town {
 public:
  Town(const bhv_program* program, size_t agents) : agents_(agents) {
    bhv_allocator allocator{.user = this};
    allocator.allocate = [](void* user, size_t size) {
      static_cast<Town*>(user)->bytes += size;
      return ::operator new(size);
    };
    allocator.release = [](void* user, void* memory, size_t size) {
      static_cast<Town*>(user)->bytes -= size;
      ::operator delete(memory);
    };
    bhv_world_options options{.size = sizeof options, .allocator = &allocator};
    // Faults and full mailboxes are part of the town's load.
    options.on_fault = [](void*, const bhv_fault*) {};
    options.on_drop = [](void*, bhv_agent, const char*) {};
    check(bhv_world_create(program, &options, &world_, nullptr));
    const bhv_callback work = [](void*, const bhv_call* call) -> bhv_answer {
      return ++*static_cast<int32_t*>(call->scratch) < call->args[0].as_int ? BHV_RUNNING : BHV_SUCCESS;
    };
    check(bhv_bind_action(world_, "work(int)", work, nullptr, nullptr, BHV_KEEP_RUNNING | BHV_INDEPENDENT));
    for (bhv_agent& agent : agents_) spawn(agent);
  }
  Town(const Town&) = delete;
  Town& operator=(const Town&) = delete;
  ~Town() { close(); }

  void close() { bhv_world_destroy(std::exchange(world_, nullptr)); }

  // One agent in 500 is replaced, and a few more are written to, paused, paced or listened for.
  void tick() {
    for (size_t count = 0; count < agents_.size() / 500 + 1; ++count) {
      bhv_agent& leaver = anyone();
      despawn(leaver);
      spawn(leaver);
      const bhv_value mood{.as_float = float(dice_() % 100) / 100};
      const bhv_agent sender = anyone();
      check(bhv_send(world_, sender, anyone(), "Greeting(float)", &mood));
      const auto roll = uint32_t(dice_());
      check(bhv_set_paused(world_, anyone(), int(roll % 16 == 0)));
      check(bhv_set_pace(world_, anyone(), roll % 8 == 1 ? 3 : 1));
      check(bhv_set_listening(world_, anyone(), int(roll % 8 == 2)));
    }
    check(bhv_tick(world_, 16'667));
  }

  std::string save() {
    std::string file;
    const bhv_write append = [](void* user, const void* more, size_t size) {
      static_cast<std::string*>(user)->append(static_cast<const char*>(more), size);
      return 1;
    };
    check(bhv_save(world_, append, &file));
    return file;
  }

  void load(const std::string& file) { check(bhv_load(world_, file.data(), file.size(), nullptr, nullptr)); }
  void reload(const bhv_program* program) { check(bhv_reload(world_, program, nullptr)); }

  uint64_t hash() {
    uint64_t value = 0;
    check(bhv_hash(world_, &value));
    return value;
  }

  size_t bytes = 0;

 private:
  void check(bhv_result result) const {
    if (result != BHV_OK) throw std::runtime_error(bhv_world_error(world_));
  }

  bhv_agent& anyone() { return agents_[dice_() % agents_.size()]; }

  void spawn(bhv_agent& agent) {
    check(bhv_spawn(world_, dice_() % 2 == 0 ? "Citizen" : "Visitor", 0, &agent));
    check(bhv_place(world_, agent, uint32_t(dice_() % 3 + 1)));
  }

  void despawn(bhv_agent agent) {
    bhv_value owned;
    check(bhv_get_variable(world_, agent, "diary: Diary", &owned));
    if (owned.as_handle != 0) check(bhv_board_destroy(world_, owned.as_handle));
    check(bhv_get_variable(world_, agent, "friends: group", &owned));
    if (owned.as_handle != 0) check(bhv_group_destroy(world_, owned.as_handle));
    check(bhv_despawn(world_, agent));
  }

  bhv_world* world_ = nullptr;
  std::vector<bhv_agent> agents_;
  std::mt19937 dice_{1};
};

void soak(const std::array<bhv_program*, 2>& programs, size_t agents, int ticks) {
  Town steady(programs[0], agents);
  Town rebuilt(programs[0], agents);
  std::array<std::array<size_t, 2>, kPeriods> peaks{};
  std::puts("up to tick  most bytes: never loaded  loaded and reloaded");
  for (int period = 0, tick = 1; period < kPeriods; ++period) {
    for (; tick <= ticks / kPeriods * (period + 1); ++tick) {
      steady.tick();
      rebuilt.tick();
      if (tick % 500 == 100) rebuilt.load(steady.save());
      if (tick % 500 == 300) rebuilt.reload(programs[size_t(tick / 500 % 2)]);
      if (tick % 500 == 0 && steady.hash() != rebuilt.hash())
        throw std::runtime_error("the worlds differ at tick " + std::to_string(tick));
      peaks[period] = {std::max(peaks[period][0], steady.bytes), std::max(peaks[period][1], rebuilt.bytes)};
    }
    std::printf("%10d %25zu %20zu\n", tick - 1, peaks[period][0], peaks[period][1]);
  }
  for (const size_t town : {0, 1}) {
    size_t early = 0;
    for (int period = 0; period < kPeriods / 2; ++period) early = std::max(early, peaks[period][town]);
    if (double(peaks.back()[town]) > double(early) * kMostGrowth) throw std::runtime_error("memory grows");
  }
  steady.close();
  rebuilt.close();
  if (steady.bytes + rebuilt.bytes != 0) throw std::runtime_error("memory has leaked");
}

}  // namespace

int main(int count, char** arguments) try {
  const size_t agents = count == 3 ? std::stoul(arguments[1]) : 10'000;
  const int ticks = count == 3 ? std::stoi(arguments[2]) : 100'000;
  if ((count != 1 && count != 3) || agents == 0) throw std::runtime_error("usage: bhv-soak [AGENTS TICKS]");
  const std::array programs{compile(0), compile(BHV_COMPILE_UNOPTIMIZED)};
  soak(programs, agents, ticks);
  for (bhv_program* program : programs) bhv_program_destroy(program);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
