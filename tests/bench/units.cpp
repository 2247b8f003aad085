// `units`: the workers and soldiers of the strategy game, a behavior of real size. The game takes their
// actions as events, and ends each after some ticks.
#include <fmt/format.h>

#include <stdexcept>

#include "bhv/batches.h"
#include "bhv/levels.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/bhv_game.h"

namespace bench {
namespace {

constexpr uint32_t kSide = 16;
constexpr uint32_t kWheelSize = 128;
constexpr const char* kCommand =
    "Command(Order{Hold, Move(to: node), Attack(who: entity), Gather(from: node), Patrol(from: node, to: "
    "node)}, "
    "Queueing)";

struct Order {
  enum Tag : uint32_t { kGather = 3, kPatrol = 4 };

  uint32_t tag;
  alignas(bhv_agent) uint32_t nodes[2];
};

struct Senses {
  uint32_t visible_count = 0;
  bhv_agent visible[4] = {};
  float health = 100;
};

struct Job {
  const char* signature;
  uint32_t ticks;
};
enum : uint8_t { kWalk, kDig };
constexpr Job kJobs[] = {{"walk_to(node)", 60},
                         {"dig(node) -> int fails Trouble", 90},
                         {"strike(entity)", 48},
                         {"unload(int)", 10}};

class Army {
 public:
  Army(uint32_t count, const Contender& contender)
      : game_(bytecode_of(kSkirmish), contender, kSkirmish.object), senses_(count) {
    game_.check(bhv_bind_input(world(), "health: float", &senses_[0].health, sizeof(Senses), count));
    game_.check(bhv_bind_input(world(), "visible: [entity; 4]", senses_.data(), sizeof(Senses), count));
    for (size_t job = 0; job < std::size(kJobs); ++job) {
      game_.check(bhv_bind_events(world(), kJobs[job].signature, 0));
      ids_[job] = bhv_id_of(kJobs[job].signature);
    }
    build_level();
    for (uint32_t row = 0; row < count; ++row) enlist(row);
  }

  // Each unit sees an enemy for one second in twenty.
  void look_around(uint32_t tick) {
    for (uint32_t row = 0; row < senses_.size(); ++row) {
      senses_[row].visible_count = (tick + row * 37) % 1200 < 60 ? 1 : 0;
      senses_[row].visible[0] = agents_[(row + 1) % agents_.size()];
    }
  }

  void tick(uint32_t tick) {
    finish(wheel_[tick % kWheelSize]);
    game_.check(bhv_tick(world(), kFrameMicros));
    for (size_t job = 0; job < std::size(kJobs); ++job) {
      bhv_action_events events;
      game_.check(bhv_take_events(world(), ids_[job], &events));
      starts += events.start_count;
      for (uint32_t index = 0; index < events.start_count; ++index) {
        Endings& later = wheel_[(tick + kJobs[job].ticks + events.starts[index].row % 32) % kWheelSize];
        (job == kDig ? later.digs : later.others).push_back(events.starts[index]);
        if (job == kWalk)
          later.arrivals.emplace_back(events.starts[index].agent, events.args[index].as_index);
      }
    }
  }

  size_t bytes() const { return game_.bytes(); }

  uint64_t starts = 0;

 private:
  struct Endings {
    std::vector<bhv_run> digs;
    std::vector<bhv_run> others;
    std::vector<std::pair<bhv_agent, uint32_t>> arrivals;
  };

  bhv_world* world() const { return game_.world(); }
  uint32_t node(uint32_t key) const { return bhv_level_node(world(), "Level", key % (kSide * kSide)); }

  void build_level();

  // Two in three are soldiers.
  void enlist(uint32_t row) {
    const bool is_worker = row % 3 == 0;
    const bhv_value arguments[2] = {{.as_index = node(row * 7)}, {.as_handle = 0}};
    const bhv_spawn_options options{
        .size = sizeof options, .row = row, .arguments = arguments, .node = arguments[0].as_index};
    game_.check(bhv_spawn_with(world(), is_worker ? "Worker(node, entity)" : "Soldier(node, entity)",
                               &options, &agents_.emplace_back()));
    Order order{is_worker ? Order::kGather : Order::kPatrol, {node(row * 16), node(row * 11)}};
    const bhv_value fields[2] = {{.as_pointer = &order}, {.as_index = 0}};
    game_.check(bhv_send(world(), 0, agents_.back(), kCommand, fields));
  }

  void finish(Endings& due) {
    for (const auto& [agent, place] : due.arrivals) game_.check(bhv_place(world(), agent, place));
    loads_.resize(due.digs.size(), {.as_int = 10});
    game_.check(bhv_finish_many_with(world(), due.digs.data(), uint32_t(due.digs.size()), BHV_SUCCESS,
                                     ids_[kDig], loads_.data(), nullptr));
    game_.check(
        bhv_finish_many(world(), due.others.data(), uint32_t(due.others.size()), BHV_SUCCESS, nullptr));
    due.digs.clear();
    due.others.clear();
    due.arrivals.clear();
  }

  BhvGame game_;
  std::vector<Senses> senses_;
  std::vector<bhv_agent> agents_;
  std::array<bhv_id, std::size(kJobs)> ids_{};
  std::array<Endings, kWheelSize> wheel_;
  std::vector<bhv_value> loads_;
};

// A grid, with a mine at the start of each line.
void Army::build_level() {
  const uint64_t mine = bhv_tag_find(game_.program(), "Level.mine");
  std::vector<bhv_node_data> nodes;
  std::vector<bhv_link_data> links;
  for (uint32_t key = 0; key < kSide * kSide; ++key) {
    const uint32_t line = key / kSide;
    nodes.push_back({key, {float(key % kSide), float(line), 0}, key % kSide == 0 ? mine : 0});
    if (key % kSide != 0) links.push_back({key - 1, key});
    if (line != 0) links.push_back({key - kSide, key});
  }
  game_.check(bhv_level_set(world(), "Level", nodes.data(), uint32_t(nodes.size()), links.data(),
                            uint32_t(links.size())));
}

}  // namespace

void measure_units(const std::vector<Contender>& contenders, const Size& size) {
  uint64_t starts = 0;
  for (const Contender& contender : contenders) {
    TickTimes times;
    size_t bytes = 0;
    for (uint32_t repeat = 0; repeat < size.repeats; ++repeat) {
      Army army(size.agents, contender);
      for (uint32_t tick = 0; tick < size.ticks; ++tick) {
        army.look_around(tick);
        times.add(tick, nanoseconds_for([&] { army.tick(tick); }));
      }
      if (starts == 0) starts = army.starts;
      if (army.starts != starts || starts == 0)
        throw std::runtime_error("the units have not all done the same");
      bytes = army.bytes();
    }
    fmt::print(R"({{"benchmark":"units","engine":"{}","grouped":true,"threads":{},"agents":{},"ticks":{},)"
               R"("ns_per_agent_tick":{:.2f},"bytes_per_agent":{:.1f},"starts":{}}})"
               "\n",
               contender.engine, contender.threads, size.agents, size.ticks,
               times.mean_from(std::min(size.ticks / 2, 100U)) / size.agents, double(bytes) / size.agents,
               starts);
  }
}

}  // namespace bench
