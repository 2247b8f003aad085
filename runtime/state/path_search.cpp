#include "runtime/state/path_search.h"

#include <functional>

#include "vm/support/strict_float.h"

namespace bhv::runtime {
namespace {

// A smaller search saves less than it costs to repeat.
constexpr uint32_t kFewestSettled = 64;

// The highest power of two that divides a positive, normal float.
float lowest_bit_of(float value) {
  const auto bits = __builtin_bit_cast(uint32_t, value);
  const bool is_power_of_two = (bits & 0x7F'FFFF) == 0;
  return is_power_of_two ? value : value - __builtin_bit_cast(float, bits&(bits - 1));
}

}  // namespace

bool PathSearch::prepare(const NodeGraph& graph, const vm::Allocator& allocator) {
  const uint32_t nodes = graph.node_count();
  first_incoming_.truncate(0);
  if (!first_incoming_.resize(allocator, nodes + 1) || !incoming_.resize(allocator, graph.link_count()) ||
      !heap_.reserve(allocator, uint64_t{graph.link_count()} + 1) ||
      !exact_below_.resize(allocator, graph.networks().size()) || !has_zero_link_.resize(allocator, nodes)) {
    return false;
  }
  const auto for_each_link = [&](auto visit) {
    for (uint32_t node = 1; node <= nodes; ++node) {
      const NodeGraph::Entry& from = *graph.node(node);
      uint32_t link = from.first_link;
      for (const uint32_t to : from.node->links)
        visit(node - 1 - from.index + to, Incoming{from.index, link++});
    }
  };
  for_each_link([&](uint32_t to, Incoming) { ++first_incoming_[to]; });
  for (uint32_t index = 1; index <= nodes; ++index) first_incoming_[index] += first_incoming_[index - 1];
  for_each_link([&](uint32_t to, Incoming link) { incoming_[--first_incoming_[to]] = link; });
  return true;
}

void PathSearch::extend(const Networks& networks, PathTree& tree, uint32_t index) {
  const NodeGraph& graph = networks.graph();
  const uint32_t root = graph.node(tree.root)->index;
  const uint32_t first = tree.root - root;
  const bool is_to_goal = tree.direction == Direction::ToGoal;
  const uint32_t fewest = std::max(kFewestSettled, 2 * std::exchange(tree.settled, 0));
  vm::Vector<Route>& routes = tree.routes;
  std::fill(routes.begin(), routes.end(), Route());

  // Toward a goal, equally distant nodes settle in their own order. From a start, they settle in the order of
  // their first hops, so that a link of length zero passes on the earliest one.
  const auto order_of = [&](uint64_t node, uint64_t hop) {
    return is_to_goal ? node << 32 | hop : hop << 32 | node;
  };
  heap_.truncate(0);
  heap_.push_reserved({0.0, order_of(root, root)});
  while (!heap_.empty() && (tree.settled < fewest || routes[index].next_hop == 0)) {
    std::pop_heap(heap_.begin(), heap_.end(), std::greater<>());
    const Candidate best = heap_.pop();
    const auto node = uint32_t(is_to_goal ? best.order >> 32 : best.order);
    const auto hop = uint32_t(is_to_goal ? best.order : best.order >> 32);
    if (routes[node].next_hop != 0) continue;
    routes[node] = {first + hop, float(best.length)};
    ++tree.settled;

    const auto reach = [&](uint32_t neighbor, uint32_t link, uint32_t neighbors_hop) {
      if (networks.is_closed(link) || routes[neighbor].next_hop != 0) return;
      const double length =
          best.length + distance(networks.position(first + neighbor), networks.position(first + node));
      if (!vm::is_finite(length)) return;
      heap_.push_reserved({length, order_of(neighbor, neighbors_hop)});
      std::push_heap(heap_.begin(), heap_.end(), std::greater<>());
    };
    if (is_to_goal) {
      for (uint32_t at = first_incoming_[first + node - 1]; at < first_incoming_[first + node]; ++at)
        reach(incoming_[at].from, incoming_[at].link, node);
    } else {
      const NodeGraph::Entry& entry = *graph.node(first + node);
      uint32_t link = entry.first_link;
      for (const uint32_t next : entry.node->links) reach(next, link++, node == root ? next : hop);
    }
  }
  tree.is_complete = heap_.empty();
}

// Whether there is a path never depends on the direction. An exact sum does not depend on the order of its
// terms. With exact sums, both searches choose the earliest neighbor on a shortest path, unless a neighbor is
// as far from the goal as the start is.
bool PathSearch::agrees(const Networks& networks, uint32_t start, const Route& route, bool needs_hop) {
  if (route.next_hop == 0) return true;
  const uint32_t network = networks.graph().node(start)->network;
  if (exact_below_[network] == 0) measure_links(networks, network);
  return route.length < exact_below_[network] && !(needs_hop && has_zero_link_[start - 1]);
}

// All sums are multiples of the lowest bit of any link's length, and binary64 holds 2^53 such multiples. A
// length is a square root, and so is never subnormal.
void PathSearch::measure_links(const Networks& networks, uint32_t network) {
  const NodeGraph& graph = networks.graph();
  uint32_t node = graph.first_node(network);
  const uint32_t first = node;
  float lowest_bit = 0x1p64F;
  for (const vm::Node& from : graph.networks()[network].nodes) {
    bool has_zero_link = false;
    for (const uint32_t to : from.links) {
      const float length = distance(networks.position(node), networks.position(first + to));
      if (length == 0) {
        has_zero_link |= first + to != node;
      } else if (vm::is_finite(length)) {
        lowest_bit = std::min(lowest_bit, lowest_bit_of(length));
      }
    }
    has_zero_link_[node++ - 1] = has_zero_link;
  }
  exact_below_[network] = lowest_bit * 0x1p53F;
}

}  // namespace bhv::runtime
