#include "runtime/paths.h"

#include <functional>

namespace bhv::runtime {
namespace {

constexpr uint64_t kMostKeptRoutes = 1 << 20;

// For each node, the nodes that link to it.
class IncomingLinks {
 public:
  bool build(const vm::Allocator& allocator, vm::Table<vm::Node> nodes) {
    if (!starts_.resize(allocator, nodes.size() + 1)) return false;
    for (const vm::Node& node : nodes) {
      for (const uint32_t to : node.links) ++starts_[to];
    }
    for (size_t index = 1; index <= nodes.size(); ++index) starts_[index] += starts_[index - 1];
    if (!sources_.resize(allocator, starts_.back())) return false;
    for (uint32_t from = 0; from < nodes.size(); ++from) {
      for (const uint32_t to : nodes[from].links) sources_[--starts_[to]] = from;
    }
    return true;
  }

  uint32_t size() const { return sources_.size(); }
  std::span<const uint32_t> of(uint32_t node) const {
    return {sources_.begin() + starts_[node], sources_.begin() + starts_[node + 1]};
  }

 private:
  vm::Vector<uint32_t> starts_;
  vm::Vector<uint32_t> sources_;
};

}  // namespace

void NearestNode::consider(uint64_t node) {
  const vm::Program::NodeEntry* entry = program_.node(node);
  if (entry == nullptr) return;
  const float apart = distance(entry->node->position, position_);
  if (node_ != 0 && !(apart < distance_)) return;
  node_ = uint32_t(node);
  distance_ = apart;
}

bool Paths::route(uint64_t from, uint64_t to, Route& route) {
  route = {};
  const vm::Program::NodeEntry* start = program_.node(from);
  const vm::Program::NodeEntry* goal = program_.node(to);
  if (start == nullptr || goal == nullptr || start->network != goal->network) return true;
  if (!routes_to_.resize(allocator_, program_.node_count())) return false;
  if (routes_to_[to - 1].empty()) {
    if (kept_routes_ > kMostKeptRoutes) {
      for (vm::Vector<Route>& routes : routes_to_) routes = {};
      kept_routes_ = 0;
    }
    vm::Vector<Route> routes;
    if (!search(*goal, routes)) return false;
    kept_routes_ += routes.size();
    routes_to_[to - 1] = std::move(routes);
  }
  route = routes_to_[to - 1][start->index];
  return true;
}

// Dijkstra's algorithm, backwards. Lengths add up in binary64, where the order of the links does not decide
// a tie. A hop only leads to a node settled earlier, so links of length zero cannot form a circle.
bool Paths::search(const vm::Program::NodeEntry& goal, vm::Vector<Route>& routes) {
  using Candidate = std::pair<double, uint32_t>;
  const vm::Table<vm::Node> nodes = program_.module().networks[goal.network].nodes;
  const uint32_t first = program_.first_node(goal.network);
  IncomingLinks incoming;
  vm::Vector<double> lengths;
  vm::Vector<Candidate> heap;
  if (!incoming.build(allocator_, nodes) || !routes.resize(allocator_, nodes.size()) ||
      !lengths.resize(allocator_, nodes.size()) || !heap.reserve(allocator_, incoming.size() + 1)) {
    return false;
  }
  const auto is_settled = [&](uint32_t node) { return routes[node].next_hop != 0; };
  const auto through = [&](uint32_t from, uint32_t next) {
    return lengths[next] + distance(nodes[from].position, nodes[next].position);
  };

  heap.push_reserved({0.0, goal.index});
  while (!heap.empty()) {
    std::pop_heap(heap.begin(), heap.end(), std::greater<>());
    const auto [length, node] = heap.pop();
    if (is_settled(node)) continue;
    uint32_t hop = node;
    for (const uint32_t next : nodes[node].links) {
      if (is_settled(next) && through(node, next) <= length && (hop == node || next < hop)) hop = next;
    }
    lengths[node] = length;
    routes[node] = {first + hop, float(length)};
    for (const uint32_t from : incoming.of(node)) {
      if (is_settled(from) || !std::isfinite(through(from, node))) continue;
      heap.push_reserved({through(from, node), from});
      std::push_heap(heap.begin(), heap.end(), std::greater<>());
    }
  }
  return true;
}

}  // namespace bhv::runtime
