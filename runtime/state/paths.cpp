#include "runtime/state/paths.h"

#include <functional>

namespace bhv::runtime {
namespace {

constexpr size_t kMostKeptRoutes = 1 << 20;

}  // namespace

bool Paths::prepare(const vm::Program& program) {
  const uint32_t nodes = program.node_count();
  size_t largest = 1;
  for (const vm::Network& network : program.module().networks)
    largest = std::max(largest, network.nodes.size());
  if (!tree_to_.resize(allocator_, nodes) || !first_incoming_.resize(allocator_, nodes + 1) ||
      !incoming_.resize(allocator_, program.link_count()) || !lengths_.resize(allocator_, largest) ||
      !heap_.reserve(allocator_, program.link_count() + 1)) {
    return false;
  }
  const auto for_each_link = [&](auto visit) {
    for (uint32_t node = 1; node <= nodes; ++node) {
      const vm::Program::NodeEntry& from = *program.node(node);
      uint32_t link = from.first_link;
      for (const uint32_t to : from.node->links)
        visit(node - 1 - from.index + to, Incoming{from.index, link++});
    }
  };
  for_each_link([&](uint32_t to, Incoming) { ++first_incoming_[to]; });
  for (uint32_t index = 1; index <= nodes; ++index) first_incoming_[index] += first_incoming_[index - 1];
  for_each_link([&](uint32_t to, Incoming link) { incoming_[--first_incoming_[to]] = link; });
  most_trees_ = uint32_t(std::max<size_t>(kMostKeptRoutes / largest, 1));
  return true;
}

void Paths::forget(Version version) {
  for (Tree& tree : trees_) {
    if (tree.goal != 0) tree_to_[std::exchange(tree.goal, 0) - 1] = 0;
  }
  next_tree_ = 0;
  if (std::exchange(version_, version).program == version.program) return;
  trees_.truncate(0);
  first_incoming_.truncate(0);
  most_trees_ = 0;
}

Paths::Tree* Paths::spare_tree() {
  if (next_tree_ == most_trees_) next_tree_ = 0;
  if (next_tree_ == trees_.size() && !trees_.push(allocator_, {})) return nullptr;
  Tree& tree = trees_[next_tree_++];
  if (tree.goal != 0) tree_to_[std::exchange(tree.goal, 0) - 1] = 0;
  tree.routes.truncate(0);
  return &tree;
}

bool Paths::route(const Networks& networks, Version version, uint64_t from, uint64_t to, Route& route) {
  const vm::Program& program = networks.program();
  route = {};
  const vm::Program::NodeEntry* start = program.node(from);
  const vm::Program::NodeEntry* goal = program.node(to);
  if (start == nullptr || goal == nullptr || start->network != goal->network) return true;
  if (version != version_) forget(version);
  if (most_trees_ == 0 && !prepare(program)) return false;
  uint32_t& known = tree_to_[size_t(to - 1)];
  if (known == 0) {
    Tree* tree = spare_tree();
    if (tree == nullptr ||
        !tree->routes.resize(allocator_, program.module().networks[goal->network].nodes.size()))
      return false;
    search(networks, *goal, tree->routes);
    tree->goal = uint32_t(to);
    known = uint32_t(tree - trees_.begin()) + 1;
  }
  route = trees_[known - 1].routes[start->index];
  return true;
}

// Dijkstra's algorithm, backwards. Lengths add up in binary64, where the order of the links does not decide
// a tie. A hop only leads to a node settled earlier, so links of length zero cannot form a circle.
void Paths::search(const Networks& networks, const vm::Program::NodeEntry& goal, vm::Vector<Route>& routes) {
  const vm::Program& program = networks.program();
  const uint32_t first = program.first_node(goal.network);
  const auto is_settled = [&](uint32_t node) { return routes[node].next_hop != 0; };
  const auto through = [&](uint32_t from, uint32_t next) {
    return lengths_[next] + distance(networks.position(first + from), networks.position(first + next));
  };

  heap_.push_reserved({0.0, goal.index});
  while (!heap_.empty()) {
    std::pop_heap(heap_.begin(), heap_.end(), std::greater<>());
    const auto [length, node] = heap_.pop();
    if (is_settled(node)) continue;
    const vm::Program::NodeEntry& entry = *program.node(first + node);
    uint32_t hop = node;
    uint32_t link = entry.first_link;
    for (const uint32_t next : entry.node->links) {
      if (networks.is_closed(link++) || !is_settled(next)) continue;
      if (through(node, next) <= length && (hop == node || next < hop)) hop = next;
    }
    lengths_[node] = length;
    routes[node] = {first + hop, float(length)};
    for (uint32_t at = first_incoming_[first + node - 1]; at < first_incoming_[first + node]; ++at) {
      const Incoming& in = incoming_[at];
      if (networks.is_closed(in.link) || is_settled(in.from) || !std::isfinite(through(in.from, node)))
        continue;
      heap_.push_reserved({through(in.from, node), in.from});
      std::push_heap(heap_.begin(), heap_.end(), std::greater<>());
    }
  }
}

}  // namespace bhv::runtime
