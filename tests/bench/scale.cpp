// Work whose cost could grow faster than its size. Each case runs at a size and at ten times that size.
#include <fmt/format.h>

#include <cmath>
#include <ctime>
#include <functional>
#include <map>

#include "bhv/levels.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/bhv_game.h"

namespace bench {
namespace {

constexpr const char* kTravellers = R"(
import std.nav
import std.team
action walk(n: node)
var goal: node
var hop: node
agent Wanderer { do Wander(Grid, walk) }
agent Fleer { do FleeFrom(vec3(0, 0, 0), Grid, walk) }
agent Seeker { every tick { goal = nearest_by_path(Grid) } }
agent Looker { every tick { goal = nearest(Grid, position) } }
agent Walker { every tick { hop = next_hop(here, goal) } }
agent Claimant { do Claim(goal, walk(goal)) }
)";

constexpr const char* kTeams = R"(
import std.team
action work()
input delay: duration
group Team
agent Waiter { join(Team); do loop sequence { wait(delay), Barrier(Team) } }
agent Late { join(Team); do work() }
agent Mover { do BoundingOverwatch(Team, work(), work()) }
message Route(stops: [int; 500])
var stops: [int; 500]
agent Guide { every tick { send Route(stops) to Team } }
agent Follower { join(Team); on Route {} }
)";

bhv_answer keep_running(void*, const bhv_call*) { return BHV_RUNNING; }

// Processor time, which other programs on the machine disturb less than they do the clock.
double microseconds_for(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  return double(std::clock() - start) * 1e6 / CLOCKS_PER_SEC;
}

// The average of so many ticks.
double tick_time(BhvGame& game, uint32_t ticks) {
  const auto run = [&] {
    for (uint32_t tick = 0; tick < ticks; ++tick) game.tick();
  };
  return microseconds_for(run) / ticks;
}

class Grid : public BhvGame {
 public:
  explicit Grid(uint32_t size)
      : BhvGame(compile_once(side_for(size)), {"vm"}), side(side_for(size)), nodes(side * side) {
    check(bhv_bind_action(world(), "walk(node)", keep_running, nullptr, nullptr, 0));
  }

  uint32_t scattered(uint32_t index) const { return 1 + uint32_t(uint64_t{index} * 7'919 % nodes); }

  bhv_agent add(const char* kind, uint32_t at, uint32_t goal = 0) {
    const bhv_agent agent = spawn(kind, 0);
    bhv_value value{};
    value.as_index = goal;
    check(bhv_place(world(), agent, at));
    check(bhv_set_variable(world(), agent, "goal: node", &value));
    return agent;
  }

  const uint32_t side;
  const uint32_t nodes;

 private:
  static uint32_t side_for(uint32_t size) { return uint32_t(std::lround(std::sqrt(size))); }

  static const Bytecode& compile_once(uint32_t side) {
    static std::map<uint32_t, Bytecode> compiled;
    if (!compiled.contains(side)) compiled[side] = compile(kTravellers + grid_source(side));
    return compiled[side];
  }
};

// The first turn of one agent, which considers every node.
double choose(const char* kind, uint32_t nodes) {
  constexpr uint32_t kAgents = 4;
  Grid grid(nodes);
  for (uint32_t index = 0; index < kAgents; ++index) grid.add(kind, grid.scattered(index));
  return tick_time(grid, 1) / kAgents;
}

// Each walker has its own start and goal, and takes one hop in each tick. The first ticks search.
double walk(uint32_t nodes, uint32_t count, bool times_first_tick) {
  constexpr uint32_t kTicks = 20;
  Grid grid(nodes);
  std::vector<bhv_agent> walkers(count);
  for (uint32_t index = 0; index < count; ++index)
    walkers[index] = grid.add("Walker", grid.scattered(index * 3 + 1), grid.scattered(index));
  if (const double first = tick_time(grid, 1); times_first_tick) return first;
  grid.tick();
  double time = 0;
  for (uint32_t tick = 0; tick < kTicks; ++tick) {
    for (const bhv_agent walker : walkers) {
      bhv_value hop{};
      grid.check(bhv_get_variable(grid.world(), walker, "hop: node", &hop));
      grid.check(bhv_place(grid.world(), walker, hop.as_index));
    }
    time += tick_time(grid, 1);
  }
  return time / kTicks;
}

// With `is_choosy`, the game refuses three nodes in four.
double place(uint32_t nodes, bool is_choosy) {
  constexpr uint32_t kCalls = 10'000;
  Grid grid(nodes);
  const bhv_agent agent = grid.add("Walker", 1);
  const bhv_reachable choosy = [](void*, bhv_agent, const float*, uint32_t node) {
    return int(node % 4 == 0);
  };
  const auto run = [&] {
    for (uint32_t index = 0; index < kCalls; ++index) {
      const uint32_t row = grid.scattered(index) / grid.side;
      const float position[3] = {float(index % grid.side) + 0.3F, float(row) + 0.4F, 0};
      grid.check(bhv_place_at(grid.world(), agent, position, "Grid", is_choosy ? choosy : nullptr, nullptr));
    }
  };
  return microseconds_for(run) / kCalls;
}

double find_nearest(uint32_t nodes) {
  constexpr uint32_t kAgents = 1000;
  Grid grid(nodes);
  for (uint32_t index = 0; index < kAgents; ++index) grid.add("Looker", grid.scattered(index));
  return tick_time(grid, 10) / kAgents;
}

double claim(uint32_t count) {
  Grid grid(count);
  for (uint32_t node = 1; node <= grid.nodes; ++node) grid.add("Claimant", node, node);
  return tick_time(grid, 1);
}

class Team : public BhvGame {
 public:
  Team(const char* kind, uint32_t count) : BhvGame(bytecode(), {"vm"}), delays(count), agents(count) {
    check(bhv_bind_action(world(), "work()", keep_running, nullptr, nullptr, 0));
    bind_delays();
    for (uint32_t row = 0; row < count; ++row) agents[row] = spawn(kind, row);
  }

  void bind_delays() {
    check(
        bhv_bind_input(world(), "delay: duration", delays.data(), sizeof(int64_t), uint32_t(delays.size())));
  }

  std::vector<int64_t> delays;
  std::vector<bhv_agent> agents;

 private:
  static const Bytecode& bytecode() {
    static const Bytecode compiled = compile(kTeams);
    return compiled;
  }
};

double wait_at_barrier(uint32_t count) {
  Team team("Waiter", count);
  team.spawn("Late", 0);
  tick_time(team, 2);
  return tick_time(team, 10);
}

// The members arrive in a scattered order, over several ticks, again and again.
double cross_barrier(uint32_t count) {
  Team team("Waiter", count);
  for (uint32_t row = 0; row < count; ++row) team.delays[row] = row * 7'919 % 5 * kTickMicros;
  return tick_time(team, 20);
}

double take_turns(uint32_t count) {
  Team team("Mover", count);
  team.tick();
  return tick_time(team, 10);
}

double broadcast(uint32_t count) {
  Team team("Follower", count);
  team.spawn("Guide", 0);
  tick_time(team, 3);
  return tick_time(team, 10);
}

// As the embedding guide does it: the last row moves into the gap, and the input is bound again.
double remove_all(uint32_t count) {
  Team team("Waiter", count);
  return microseconds_for([&] {
    for (uint32_t left = count; left > 0; --left) {
      const auto row = uint32_t(uint64_t{left} * 7'919 % count % left);
      team.check(bhv_despawn(team.world(), team.agents[row]));
      team.agents[row] = team.agents.back();
      team.agents.pop_back();
      team.delays.pop_back();
      if (row < team.agents.size()) team.check(bhv_set_row(team.world(), team.agents[row], row));
      team.bind_delays();
    }
  });
}

// From the game's arrays to the first agent that stands on the level. The keys are in a scattered order.
double load_level(uint32_t count) {
  static const Bytecode bytecode = compile("extern network Level { tag cover }\nagent Walker {}");
  const BhvGame game(bytecode, {"vm"});
  const bhv_agent walker = game.spawn("Walker", 0);
  const auto side = uint32_t(std::sqrt(count));
  const auto key_of = [](uint32_t index) { return index * 2'654'435'761U & BHV_MAX_NODE_KEY; };
  std::vector<bhv_node_data> nodes;
  std::vector<bhv_link_data> links;
  for (uint32_t index = 0; index < count; ++index) {
    const uint32_t row = index / side;
    nodes.push_back({key_of(index), {float(index % side), float(row), 0}, index % 8 == 0 ? 1U : 0U, nullptr});
    if (index % side != 0) links.push_back({key_of(index - 1), key_of(index), 0});
    if (row != 0) links.push_back({key_of(index - side), key_of(index), 0});
  }
  const float position[3] = {};
  return microseconds_for([&] {
    game.check(
        bhv_level_set(game.world(), "Level", nodes.data(), count, links.data(), uint32_t(links.size())));
    game.check(bhv_place_at(game.world(), walker, position, "Level", nullptr, nullptr));
  });
}

}  // namespace

void measure_scale(const Size& size) {
  const auto measure = [&](const char* name, const char* unit, uint32_t larger, const auto& run) {
    const uint32_t smaller = std::max(larger / 10, 1U);
    const auto fastest = [&](uint32_t count) {
      double best = run(count);
      for (uint32_t repeat = 1; repeat < size.repeats; ++repeat) best = std::min(best, run(count));
      return best;
    };
    const double small_time = fastest(smaller);
    fmt::print(R"({{"benchmark":"scale","case":"{}","unit":"{}","sizes":[{},{}],"cpu_us":[{:.2f},{:.2f}]}})"
               "\n",
               name, unit, smaller, 10 * smaller, small_time, fastest(10 * smaller));
    std::fflush(stdout);
  };
  // A network of many more nodes would be over the limit for one declaration.
  const uint32_t nodes = std::clamp(size.agents, 100U, 40'000U);
  const uint32_t walkers = size.agents / 10;
  measure("wander", "nodes", nodes, [](uint32_t count) { return choose("Wanderer", count); });
  measure("flee", "nodes", nodes, [](uint32_t count) { return choose("Fleer", count); });
  measure("nearest_by_path", "nodes", nodes, [](uint32_t count) { return choose("Seeker", count); });
  measure("walkers_first_tick", "agents", walkers, [&](uint32_t count) { return walk(nodes, count, true); });
  measure("walkers", "agents", walkers, [&](uint32_t count) { return walk(nodes, count, false); });
  measure("place_at", "nodes", nodes, [](uint32_t count) { return place(count, false); });
  measure("place_at_reachable", "nodes", nodes, [](uint32_t count) { return place(count, true); });
  measure("nearest", "nodes", nodes, find_nearest);
  measure("claim", "agents", nodes, claim);
  measure("barrier_waiting", "agents", size.agents, wait_at_barrier);
  measure("barrier_crossing", "agents", size.agents, cross_barrier);
  measure("bounding_overwatch", "agents", size.agents, take_turns);
  measure("broadcast", "agents", size.agents, broadcast);
  measure("load_level", "nodes", 10 * size.agents, load_level);
  measure("despawn_and_bind", "agents", size.agents * 10, remove_all);
}

}  // namespace bench
