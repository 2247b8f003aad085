// Paths and nearest nodes come from caches and trees. Here they must equal what the reference's rules give
// when they are followed plainly, whatever was asked before.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>

#include "tests/runtime/game.h"
#include "tests/support/text.h"

namespace bhv::test {
namespace {

using Position = std::array<float, 3>;

float distance(const Position& a, const Position& b) {
  const float x = a[0] - b[0];
  const float y = a[1] - b[1];
  const float z = a[2] - b[2];
  return std::sqrt(x * x + y * y + z * z);
}

// A network of one-way and two-way links, in a world and as plain data. Nodes are indices here.
class RandomNetwork : public testing::Test {
 protected:
  static constexpr uint32_t kNodes = 200;

  enum class Layout { Lattice, Scattered, Stacked, Vast };

  struct Route {
    uint32_t hop = 0;  // a node's value
    float length = INFINITY;
  };

  RandomNetwork() : game(program()) {
    for (const auto& [from, to] : links()) is_open[from][to] = true;
  }

  static const std::set<std::pair<uint32_t, uint32_t>>& links() {
    static const auto chosen = [] {
      std::mt19937 dice(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
      std::set<std::pair<uint32_t, uint32_t>> all;
      for (uint32_t from = 0; from < kNodes; ++from) {
        for (const uint32_t to : {from + 1, from + 10, uint32_t(dice()) % (kNodes * 8)}) {
          if (to >= kNodes || to == from || dice() % 8 == 0) continue;
          all.emplace(from, to);
          if (dice() % 4 != 0) all.emplace(to, from);
        }
      }
      return all;
    }();
    return chosen;
  }

  // The large network leaves room for fewer path trees than the small one has goals.
  static const Program& program() {
    static const Program compiled = [] {
      std::string source = "network Net {\n" + numbered("node n# at (#, 0)\n", kNodes);
      for (const auto& [from, to] : links())
        source += "n" + std::to_string(from) + " -> n" + std::to_string(to) + "\n";
      source += "}\nnetwork Large {\n" + numbered("node m# at (#, 0)\n", 8000) + "}\nconst BACKWARDS = [";
      for (uint32_t node = kNodes; node-- > 0;) source += "n" + std::to_string(node) + ", ";
      return Program(source +
                     "]\nvar found: node\nagent A { every tick { found = nearest(BACKWARDS, position) } }");
    }();
    return compiled;
  }

  uint32_t below(uint32_t limit) { return uint32_t(dice() % limit); }

  // A lattice has many ties, stacked nodes have links of length zero, and a vast layout has sums that round.
  Position position_for(Layout layout, uint32_t node) {
    const uint32_t row = node / 10;
    switch (layout) {
      case Layout::Lattice: return {float(node % 10), float(row), 0};
      case Layout::Scattered: return {float(below(9000)) / 7, float(below(9000)) / 7, float(below(50)) / 7};
      case Layout::Stacked: return {float(below(3)), float(below(2)), 0};
      case Layout::Vast: return {std::ldexp(float(below(3)), int(below(4)) * 30 - 30), float(below(2)), 0};
    }
    return {};
  }

  void move(uint32_t node, const Position& position) {
    positions[node] = position;
    EXPECT_OK(bhv_move_node(game.world, node + 1, position.data()));
  }

  void lay_out(Layout layout) {
    for (uint32_t node = 0; node < kNodes; ++node) move(node, position_for(layout, node));
  }

  void toggle_a_link() {
    const auto [from, to] = *std::next(links().begin(), below(uint32_t(links().size())));
    is_open[from][to] = !is_open[from][to];
    EXPECT_OK(bhv_set_link_open(game.world, from + 1, to + 1, is_open[from][to] ? 1 : 0));
  }

  // Settles the nodes in the order of their distance from the goal, and keeps each one's earliest hop.
  std::vector<Route> routes_to(uint32_t goal) const {
    std::vector<Route> routes(kNodes);
    std::vector<std::pair<double, uint32_t>> best(kNodes, {INFINITY, 0});
    std::set<std::pair<double, uint32_t>> open{{0, goal}};
    best[goal] = {0, goal};
    while (!open.empty()) {
      const auto [length, node] = open.extract(open.begin()).value();
      if (routes[node].hop != 0) continue;
      routes[node] = {best[node].second + 1, float(length)};
      for (uint32_t from = 0; from < kNodes; ++from) {
        if (!is_open[from][node] || routes[from].hop != 0) continue;
        best[from] = std::min(best[from], {length + distance(positions[from], positions[node]), node});
        if (std::isfinite(best[from].first)) open.emplace(best[from].first, from);
      }
    }
    return routes;
  }

  std::vector<uint32_t> nodes_by_distance(const Position& position) const {
    std::vector<uint32_t> nodes(kNodes);
    std::iota(nodes.begin(), nodes.end(), 1);
    std::ranges::stable_sort(nodes, {},
                             [&](uint32_t node) { return distance(positions[node - 1], position); });
    return nodes;
  }

  Game game;
  std::mt19937 dice{2};  // NOLINT(bugprone-random-generator-seed): the test must repeat
  std::array<Position, kNodes> positions{};
  std::array<std::array<bool, kNodes>, kNodes> is_open{};
};

TEST_F(RandomNetwork, RoutesDoNotDependOnEarlierQuestions) {
  for (const Layout layout : {Layout::Lattice, Layout::Scattered, Layout::Stacked, Layout::Vast}) {
    lay_out(layout);
    for (int round = 0; round < 2; ++round) {
      for (int link = 0; link < 30; ++link) toggle_a_link();
      std::vector<std::vector<Route>> expected(kNodes);
      for (uint32_t goal = 0; goal < kNodes; ++goal) expected[goal] = routes_to(goal);
      int wrong = 0;
      const auto ask = [&](uint32_t from, uint32_t to, bool needs_hop) {
        Route found{expected[to][from].hop};
        EXPECT_OK(
            bhv_get_route(game.world, from + 1, to + 1, needs_hop ? &found.hop : nullptr, &found.length));
        wrong += found.hop != expected[to][from].hop || found.length != expected[to][from].length ? 1 : 0;
        return found.hop != 0 ? found.hop - 1 : from;
      };

      for (int start = 0; start < 20; ++start) {
        const uint32_t from = below(kNodes);
        for (uint32_t to = 0; to < kNodes; ++to) ask(from, to, start % 2 == 0);
      }
      EXPECT_EQ(std::exchange(wrong, 0), 0) << "from one start, in layout " << int(layout);

      std::vector<uint32_t> walkers(kNodes);
      for (uint32_t& at : walkers) at = below(kNodes);
      for (int step = 0; step < 12; ++step) {
        for (uint32_t goal = 0; goal < kNodes; ++goal) walkers[goal] = ask(walkers[goal], goal, true);
      }
      EXPECT_EQ(wrong, 0) << "on the way, in layout " << int(layout);
    }
  }
}

TEST_F(RandomNetwork, NodesAreFoundByDistanceAndThenByOrder) {
  const bhv_agent agent = game.spawn("A");
  const bhv_reachable refuse = [](void* asked, bhv_agent, const float*, uint32_t node) {
    static_cast<std::vector<uint32_t>*>(asked)->push_back(node);
    return 0;
  };
  for (const Layout layout : {Layout::Lattice, Layout::Scattered, Layout::Stacked, Layout::Vast}) {
    lay_out(layout);
    for (int round = 0; round < 150; ++round) {
      if (round % 10 == 0) move(below(kNodes), position_for(layout, below(kNodes)));
      Position position = position_for(layout, below(kNodes));
      position[0] += round % 50 == 0 ? 3e38F : float(below(3)) / 2;
      const std::vector<uint32_t> expected = nodes_by_distance(position);

      std::vector<uint32_t> asked;
      EXPECT_OK(bhv_place_at(game.world, agent, position.data(), "Net", refuse, &asked));
      ASSERT_EQ(asked, expected) << int(layout);
      EXPECT_OK(bhv_place_at(game.world, agent, position.data(), "Net", nullptr, nullptr));
      ASSERT_EQ(game.info(agent).node, expected[0]) << int(layout);

      // In a tie, `nearest` takes the earlier item of its list.
      const auto gap = [&](uint32_t node) { return distance(positions[node - 1], position); };
      const auto farther =
          std::ranges::find_if(expected, [&](uint32_t it) { return gap(it) != gap(expected[0]); });
      game.tick();
      ASSERT_EQ(game.get(agent, "found: node").as_index, farther[-1]) << int(layout);
    }
  }
}

}  // namespace
}  // namespace bhv::test
