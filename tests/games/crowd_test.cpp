// The strategy game's units in far greater numbers than a match has.
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "examples/shared/files.h"
#include "examples/skirmish/battle.h"
#include "examples/skirmish/product.h"

namespace games::test {
namespace {

namespace api = skirmish::api;

// Soldiers on a line of nodes. Their actions take a few ticks, and change nothing.
class Crowd {
 public:
  static constexpr uint32_t kNodes = 16;

  Crowd() {
    allocator_.user = &bytes_;
    allocator_.allocate = [](void* user, size_t size) {
      *static_cast<std::atomic<size_t>*>(user) += size;
      return ::operator new(size, std::align_val_t{16});
    };
    allocator_.release = [](void* user, void* memory, size_t size) {
      *static_cast<std::atomic<size_t>*>(user) -= size;
      ::operator delete(memory, std::align_val_t{16});
    };
    world = value_of(bhv::World::create(
        value_of(bhv::Program::load(read_file(skirmish::product().bytecode_path), &allocator_))));
    const auto walk = [](bhv::Run<Timer> run, bhv::Node) {
      return run.scratch().has_run(2 * kTickSeconds) ? bhv::Answer::success : bhv::Answer::running;
    };
    const auto dig = [](bhv::Node) -> bhv::Outcome<int32_t, api::Trouble> { return bhv::succeed(1); };
    const bhv::Flags flags = bhv::Flags::independent;
    need(world.bind(api::actions::walk_to(walk, flags), api::actions::strike([](bhv::Agent) {}, flags),
                    api::actions::dig(dig, flags), api::actions::unload([](int32_t) {}, flags),
                    api::inputs::visible(&nobody_, size_t{1} << 20, size_t{0})));
    need(world.bind_defaults());
    bhv::Level::Nodes nodes;
    bhv::Level::Links links;
    for (uint32_t key = 0; key < kNodes; ++key) {
      nodes.push_back({key, {float(key), 0, 0}});
      if (key > 0) links.push_back({key - 1, key});
    }
    need(world.level(api::networks::Level).set(nodes, links));
  }
  Crowd(const Crowd&) = delete;
  Crowd& operator=(const Crowd&) = delete;

  bhv::Node node(uint32_t number) const { return world.level(api::networks::Level).node(number % kNodes); }

  // With a full queue.
  bhv::Agent spawn(uint32_t row) {
    bhv::SpawnOptions options;
    options.row = row;
    options.node = node(row);
    const bhv::Agent soldier = value_of(world.spawn(api::kinds::Soldier, options, node(0), bhv::Agent::none));
    bhv::BoundedList<api::Order, 16> orders;
    for (uint32_t index = 0; index < orders.capacity(); ++index)
      orders.push_back(api::Order::Move{node(row * index)});
    need(world.set(soldier, api::variables::orders, orders));
    return soldier;
  }

  size_t bytes() const { return bytes_; }

 private:
  std::atomic<size_t> bytes_ = 0;
  bhv_allocator allocator_{};
  bhv::BoundedList<bhv::Agent, 4> nobody_;

 public:
  bhv::World world;  // last, as its end calls the allocator
};

TEST(SkirmishCrowd, AUnitTakesUnder600Bytes) {
  constexpr uint32_t kUnits = 8000;
  Crowd crowd;
  const size_t before = crowd.bytes();
  for (uint32_t row = 0; row < kUnits; ++row) {
    need(crowd.world.send(crowd.spawn(row), api::messages::Charge));
    if (row % 400 == 0) need(crowd.world.tick(kTick));
  }
  for (int tick = 0; tick < 3; ++tick) need(crowd.world.tick(kTick));

  EXPECT_LT((crowd.bytes() - before) / kUnits, 600U);
}

TEST(SkirmishCrowd, SpawnsAndDespawnsLeaveMemoryFlat) {
  Crowd crowd;
  std::vector<bhv::Agent> soldiers(300);
  size_t early = 0;
  for (uint32_t spawned = 0; spawned < 30'000; ++spawned) {
    const auto row = uint32_t(spawned % soldiers.size());
    if (soldiers[row] != bhv::Agent::none) need(crowd.world.despawn(soldiers[row]));
    soldiers[row] = crowd.spawn(row);
    need(crowd.world.send(soldiers[row], api::messages::Charge));
    if (spawned % 100 == 0) need(crowd.world.tick(kTick));
    if (spawned < 3000) early = std::max(early, crowd.bytes());
  }
  EXPECT_LE(crowd.bytes(), early);
}

TEST(SkirmishCrowd, TicksOnSeveralThreadsToTheSameHash) {
  Crowd alone;
  Crowd shared;
  uint32_t most_threads = 0;
  bhv::Schedule schedule;
  schedule.workers = 3;
  schedule.parallel_for = [&](bhv::Job job, uint32_t count) {
    most_threads = std::max(most_threads, count);
    std::vector<std::jthread> threads(count);
    for (uint32_t worker = 0; worker < count; ++worker) threads[worker] = std::jthread(job, worker);
  };
  need(shared.world.set_schedule(schedule));
  need(shared.world.check_independent(api::kinds::Soldier));
  need(shared.world.check_independent(api::kinds::Worker));
  bhv::Agent last = bhv::Agent::none;
  for (Crowd* crowd : {&alone, &shared}) {
    for (uint32_t row = 0; row < 9000; ++row) last = crowd->spawn(row);
    for (int tick = 0; tick < 20; ++tick) need(crowd->world.tick(kTick));
  }
  EXPECT_EQ(most_threads, 3U);
  EXPECT_EQ(value_of(shared.world.hash()), value_of(alone.world.hash()));
  EXPECT_LT(value_of(shared.world.get(last, api::variables::orders)).size(), 16U);
}

}  // namespace
}  // namespace games::test
