#include "runtime/state/paths.h"

namespace bhv::runtime {
namespace {

constexpr size_t kMostRoutesInTrees = 1 << 20;
// Queries that share a start or a goal count as one search, so their trees must fit together.
constexpr size_t kFewestTrees = 4;

// For each of the two maps of hops.
constexpr uint64_t kUsualMostHops = 1 << 18;
constexpr uint64_t kHopsPerAgent = 4;
constexpr size_t kMemoryLimitPerHop = 2048;  // a hop takes about 40 bytes, and each thread has its own

uint64_t key_of(uint32_t from, uint32_t to) { return uint64_t{from} << 32 | to; }

}  // namespace

bool Paths::route(const Networks& networks, NetworksVersion version, uint32_t agents, const Query& query,
                  Route& route) {
  const NodeGraph& graph = networks.graph();
  route = {};
  const NodeGraph::Entry* start = graph.node(query.from);
  const NodeGraph::Entry* goal = graph.node(query.to);
  if (start == nullptr || goal == nullptr || start->network != goal->network) return true;
  if (version != version_) forget(version);
  if (most_trees_ == 0 && !prepare(graph)) return false;
  const auto from = uint32_t(query.from);
  const auto to = uint32_t(query.to);

  if (tree_number(from, Direction::FromStart) != 0 && answer_from_start(networks, query, route)) return true;
  if (lacks_trees_ && recall_hop(from, to, agents, route)) return true;
  if (tree_number(to, Direction::ToGoal) == 0) {
    // Two new goals in a row from one start suggest that more will follow.
    if (std::exchange(last_searched_start_, from) == from && tree_number(from, Direction::FromStart) == 0) {
      if (!add_tree(graph, from, Direction::FromStart)) return false;
      if (answer_from_start(networks, query, route)) return true;
    }
    if (!add_tree(graph, to, Direction::ToGoal)) return false;
  }
  const PathTree& tree = tree_that_knows(networks, to, Direction::ToGoal, start->index);
  route = tree.routes[start->index];
  if (lacks_trees_) keep_path(tree, from - start->index, from, agents);
  return true;
}

bool Paths::prepare(const NodeGraph& graph) {
  if (!search_.prepare(graph, allocator_) ||
      !tree_numbers_.resize(allocator_, uint64_t{graph.node_count()} * 2)) {
    return false;
  }
  size_t largest = 1;
  for (const vm::Network& network : graph.networks()) largest = std::max(largest, network.nodes.size());
  most_trees_ = uint32_t(std::max(kMostRoutesInTrees / largest, kFewestTrees));
  return true;
}

void Paths::forget(NetworksVersion version) {
  for (PathTree& tree : trees_) {
    if (tree.root != 0) tree_number(std::exchange(tree.root, 0), tree.direction) = 0;
  }
  next_tree_ = 0;
  lacks_trees_ = false;
  last_searched_start_ = 0;
  newer_hops_ = {};
  older_hops_ = {};
  const NetworksVersion old = std::exchange(version_, version);
  if (old.graph != version.graph || old.positions != version.positions) search_.forget_lengths();
  if (old.graph == version.graph) return;
  trees_.truncate(0);
  most_trees_ = 0;
}

// ---- Trees

bool Paths::add_tree(const NodeGraph& graph, uint32_t root, Direction direction) {
  if (next_tree_ == most_trees_) {
    next_tree_ = 0;
    lacks_trees_ = true;
  }
  if (next_tree_ == trees_.size() && !trees_.push(allocator_, {})) return false;
  PathTree& tree = trees_[next_tree_];
  if (tree.root != 0) tree_number(std::exchange(tree.root, 0), tree.direction) = 0;
  if (!tree.routes.resize(allocator_, graph.networks()[graph.node(root)->network].nodes.size())) return false;
  tree.root = root;
  tree.direction = direction;
  tree.settled = 0;
  tree_number(root, direction) = ++next_tree_;
  return true;
}

const PathTree& Paths::tree_that_knows(const Networks& networks, uint64_t root, Direction direction,
                                       uint32_t index) {
  PathTree& tree = trees_[tree_number(root, direction) - 1];
  if (tree.settled == 0 || !tree.knows(index)) search_.extend(networks, tree, index);
  return tree;
}

bool Paths::answer_from_start(const Networks& networks, const Query& query, Route& route) {
  const uint32_t goal = networks.graph().node(query.to)->index;
  route = tree_that_knows(networks, query.from, Direction::FromStart, goal).routes[goal];
  return is_found_from_start(networks, query, route);
}

// ---- Hops. If there is no memory for one, it is searched for again.

uint32_t Paths::most_hops(uint32_t agents) const {
  return uint32_t(std::min<uint64_t>({std::max(kUsualMostHops, agents * kHopsPerAgent),
                                      memory_limit_ / kMemoryLimitPerHop, uint64_t{1} << 28}));
}

bool Paths::recall_hop(uint32_t from, uint32_t to, uint32_t agents, Route& route) {
  const uint64_t* newer = newer_hops_.find(key_of(from, to));
  const uint64_t* found = newer != nullptr ? newer : older_hops_.find(key_of(from, to));
  if (found == nullptr) return false;
  route = __builtin_bit_cast(Route, *found);
  if (newer == nullptr) keep_hop(from, to, agents, route);
  return true;
}

// Returns whether the hop was added.
bool Paths::keep_hop(uint32_t from, uint32_t to, uint32_t agents, Route route) {
  if (newer_hops_.size() >= most_hops(agents)) older_hops_ = std::exchange(newer_hops_, {});
  const uint32_t before = newer_hops_.size();
  uint64_t* value = newer_hops_.insert(allocator_, key_of(from, to));
  if (value != nullptr) *value = __builtin_bit_cast(uint64_t, route);
  return newer_hops_.size() != before;
}

// Once the map is half full, each agent gets only its share of the rest. Otherwise the paths of one tick
// could push each other out, and every agent would search again in every tick.
void Paths::keep_path(const PathTree& tree, uint32_t first, uint32_t from, uint32_t agents) {
  const uint32_t half = most_hops(agents) / 2;
  const uint32_t share = std::max(half / std::max(agents, 1U), 1U);
  for (uint32_t kept = 0; from != 0 && (kept < share || newer_hops_.size() < half); ++kept) {
    const Route route = tree.routes[from - first];
    if (!keep_hop(from, tree.root, agents, route)) return;
    from = route.next_hop;
  }
}

}  // namespace bhv::runtime
