// What a game pays for besides ticks.
#include <fmt/format.h>

#include <cstring>

#include "tests/bench/benchmarks.h"
#include "tests/bench/bhv_game.h"

namespace bench {
namespace {

template <class Work>
double fastest(uint32_t repeats, Work work) {
  double best = nanoseconds_for(work);
  for (uint32_t repeat = 1; repeat < repeats; ++repeat) best = std::min(best, nanoseconds_for(work));
  return best;
}

void measure_program(const Script& script, const Size& size) {
  const Bytecode bytecode = bytecode_of(script);
  const BhvGame game(bytecode, {"vm"});
  const double loading = fastest(size.repeats, [&] {
    bhv_program* program = nullptr;
    game.check(bhv_program_load(bytecode.data(), bytecode.size(), nullptr, &program, nullptr));
    bhv_program_destroy(program);
  });
  std::string compiling;
  if (kHasJit) {
    const double time = fastest(size.repeats, [&] { jit_compile(game.program()); });
    compiling = fmt::format(R"(,"jit_ms":{:.0f})", time / 1e6);
  }
  fmt::print(R"({{"benchmark":"program","workload":"{}","bhc_bytes":{},"load_ms":{:.2f}{}}})"
             "\n",
             script.name, bytecode.size(), loading / 1e6, compiling);
}

// As a rollback game does, it keeps its actions running across a restore.
void measure_state(const char* name, Engine& engine, std::span<Unit> units, const Size& size) {
  const auto& game = static_cast<BhvGame&>(engine);
  bhv_world* world = game.world();
  for (size_t action = 0; action < kActionCount; ++action) {
    bhv_bind_action(world, kSignatures[action], host.for_bhv.act[action], host.for_bhv.cancel[action],
                    units.data(), BHV_KEEP_RUNNING);
  }
  for (uint32_t tick = 0; tick < 100; ++tick) {
    perturb(units, tick);
    engine.tick();
  }
  const uint32_t repeats = size.repeats * 10;
  const std::vector<uint8_t> from(game.bytes(), 1);
  std::vector<uint8_t> to(from.size());
  void* (*volatile copy)(void*, const void*, size_t) = std::memcpy;
  const double copying = fastest(repeats, [&] { copy(to.data(), from.data(), from.size()); });
  bhv_checkpoint* checkpoint = nullptr;
  const double taking = fastest(repeats, [&] { game.check(bhv_checkpoint_take(world, &checkpoint)); });
  const double restoring = fastest(repeats, [&] { game.check(bhv_checkpoint_restore(world, checkpoint)); });
  bhv_checkpoint_destroy(checkpoint);

  uint64_t hash = 0;
  const double hashing = fastest(size.repeats, [&] { game.check(bhv_hash(world, &hash)); });
  std::string save;
  const bhv_write write = [](void* user, const void* bytes, size_t count) {
    static_cast<std::string*>(user)->append(static_cast<const char*>(bytes), count);
    return 1;
  };
  const double saving = fastest(size.repeats, [&] {
    save.clear();
    game.check(bhv_save(world, write, &save));
  });
  const double loading =
      fastest(size.repeats, [&] { game.check(bhv_load(world, save.data(), save.size(), nullptr, nullptr)); });
  const double agents = size.agents;
  fmt::print(R"({{"benchmark":"state","workload":"{}","agents":{},"checkpoint_ns_per_agent":{:.1f},)"
             R"("checkpoint_vs_memcpy":{:.2f},"restore_vs_memcpy":{:.2f},"hash_ns_per_agent":{:.0f},)"
             R"("save_ns_per_agent":{:.0f},"load_ns_per_agent":{:.0f},"save_bytes_per_agent":{:.0f}}})"
             "\n",
             name, size.agents, taking / agents, taking / copying, restoring / copying, hashing / agents,
             saving / agents, loading / agents, double(save.size()) / agents);
}

void measure_spawning(const Size& size) {
  std::vector<Unit> units(size.agents);
  BhvGame game(bytecode_of(kGuards), {"vm"});
  game.bind(units);
  std::vector<bhv_agent> guards(size.agents);
  const double spawning = nanoseconds_for([&] {
    for (uint32_t row = 0; row < size.agents; ++row) guards[row] = game.spawn("Guard", row);
  });
  game.tick();
  const double despawning = nanoseconds_for([&] {
    for (const bhv_agent guard : guards) game.check(bhv_despawn(game.world(), guard));
  });
  fmt::print(R"({{"benchmark":"spawning","agents":{},"spawn_ns":{:.0f},"despawn_ns":{:.0f}}})"
             "\n",
             size.agents, spawning / size.agents, despawning / size.agents);
}

void measure_network(uint32_t side) {
  constexpr uint32_t kQuestions = 300;
  const uint32_t nodes = side * side;
  const BhvGame game(compile("agent Walker {}\n" + grid_source(side)), {"vm"});
  const bhv_agent walker = game.spawn("Walker", 0);
  const auto scattered = [&](uint32_t index) { return 1 + index * 7'919 % nodes; };
  const auto each = [&](auto ask) {
    const double time = nanoseconds_for([&] {
      for (uint32_t index = 0; index < kQuestions; ++index) game.check(ask(index));
    });
    return time / kQuestions / 1e3;
  };
  const double placing = each([&](uint32_t index) {
    const float position[3] = {float(index % side), float(scattered(index) % side), 0};
    return bhv_place_at(game.world(), walker, position, "Grid", nullptr, nullptr);
  });
  uint32_t hop = 0;
  const double to_new_goal = each([&](uint32_t index) {
    return bhv_get_route(game.world(), 1 + index % 2, scattered(index), &hop, nullptr);
  });
  const auto ask_for_one_goal = [&](uint32_t index) {
    return bhv_get_route(game.world(), scattered(index), scattered(kQuestions - 1), &hop, nullptr);
  };
  // A search stops once it has passed the start, so the goal is known only after a round of questions.
  each(ask_for_one_goal);
  const double to_known_goal = each(ask_for_one_goal);
  fmt::print(R"({{"benchmark":"network","nodes":{},"place_us":{:.1f},"next_hop_new_goal_us":{:.0f},)"
             R"("next_hop_known_goal_us":{:.3f},"world_bytes":{}}})"
             "\n",
             nodes, placing, to_new_goal, to_known_goal, game.bytes());
}

}  // namespace

void measure_costs(const Size& size) {
  const auto measure = [&](const Script& script, auto make) {
    measure_program(script, size);
    std::vector<Unit> units(size.agents);
    measure_state(script.name, *make(units, {"vm"}), units, size);
  };
  measure(kGuards, make_bhv_guards);
  measure(kVillage, make_bhv_village);
  measure(kSquads, make_bhv_squads);
  measure_spawning(size);
  measure_network(100);
}

}  // namespace bench
