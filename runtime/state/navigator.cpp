#include "runtime/state/navigator.h"

#include "vm/support/strict_float.h"

namespace bhv::runtime {
namespace {

// Any answer but a hop to a node that is there, with a finite length, means no path.
Route ask_game(Levels& levels, const Paths::Query& query, uint32_t worker) {
  const uint32_t from = levels.id_of(query.from);
  const uint32_t to = levels.id_of(query.to);
  if (from == 0 || level_in(from) != level_in(to)) return {};
  if (from == to) return {levels.value_of_id(to), 0};
  const Levels::Router& router = levels.router(level_in(from));
  bhv_route route{key_in(from), key_in(to), worker, 0, 0};
  if (router.function(router.user, &route) == 0 || route.next_hop > kMaxNodeKey ||
      !vm::is_finite(route.length))
    return {};
  const uint32_t hop = keyed_node(level_in(from), route.next_hop);
  return levels.store().has_node(hop) ? Route{levels.value_of_id(hop), route.length} : Route();
}

}  // namespace

void NearestNode::consider(uint64_t node) {
  Position where;
  if (!state_.find_position(node, where)) return;
  const float apart = distance(where, position_);
  if (best_ != 0 && !(apart < shortest_)) return;
  best_ = uint32_t(node);
  shortest_ = apart;
}

Navigator::Side Navigator::side(State& state, bool is_level) {
  if (!is_level) return {nullptr, state.networks, version_, caches_[0]};
  const Networks& networks = state.levels->networks();
  return {state.levels, networks, state.levels->version(), caches_[1]};
}

bool Navigator::route(State& state, const Paths::Query& query, uint32_t worker, Answer& answer) {
  const uint32_t level = state.levels->level_of(query.to);
  answer = {};
  if (level != 0 && state.levels->router(level).function != nullptr) {
    answer.route = ask_game(*state.levels, query, worker);
    return true;
  }
  const Side graph = side(state, level != 0);
  const Paths::Query numbered{graph.number_of(query.from), graph.number_of(query.to), query.needs_hop};
  if (!graph.caches.paths.route(graph.networks, graph.version, state.agents.handle_count(), numbered,
                                answer.route))
    return false;
  answer.route.next_hop = graph.value_of(answer.route.next_hop);
  if (const NodeGraph::Entry* goal = graph.networks.graph().node(numbered.to))
    answer.network_size = uint32_t(graph.networks.graph().networks()[goal->network].nodes.size());
  return true;
}

bool Navigator::is_found_from_start(State& state, const Paths::Query& query, const Route& route) {
  const Side graph = side(state, state.levels->level_of(query.to) != 0);
  return graph.caches.paths.is_found_from_start(
      graph.networks, {graph.number_of(query.from), graph.number_of(query.to), query.needs_hop}, route);
}

uint32_t Navigator::nearest(State& state, uint64_t list, const Position& position) {
  constexpr size_t kLongestScan = 64;
  const vm::Value nodes = state.list(list).words;
  // If there is no tree, the scan gives the same node.
  if (nodes.size() > kLongestScan && list < state.module().lists.size()) {
    const vm::List& declared = state.module().lists[size_t(list)];
    const Side graph = side(state, declared.level != 0);
    const vm::Value numbers = declared.level != 0 ? state.levels->content_of(declared).numbers : nodes;
    if (NodeTree* tree = graph.caches.trees.of_list(graph.networks, graph.version, uint32_t(list), numbers))
      return graph.value_of(tree->nearest(position));
  }
  NearestNode found(state, position);
  for (const uint64_t node : nodes) found.consider(node);
  return found.node();
}

// The game's test may be a ray cast, so the nodes are tried in order of distance, and only until one is
// accepted.
bool Navigator::nearest_accepted(State& state, uint32_t network, const Position& position,
                                 bool (*accepts)(void*, uint32_t), void* context, uint32_t& node) {
  const uint32_t level = level_of_network(state.module(), network);
  const Side graph = side(state, level != 0);
  node = 0;
  if (graph.networks.graph().node_count() == 0) return true;
  NodeTrees& trees = graph.caches.trees;
  NodeTree* tree = trees.of_network(graph.networks, graph.version, level != 0 ? level - 1 : network);
  if (tree == nullptr) return false;
  node = graph.value_of(tree->nearest(position));
  if (node == 0 || accepts(context, node)) return true;

  // The memory is moved out of the caches, since the game's test may place another agent.
  NodeTree::Heap heap = std::move(trees.spare_heap);
  if (!heap.reserve(graph.caches.allocator, tree->most_candidates())) return false;
  NodeTree::Cursor nodes(*tree, position, heap);
  nodes.next();  // the nearest node has been refused already
  do {
    node = graph.value_of(nodes.next());
  } while (node != 0 && !accepts(context, node));
  trees.spare_heap = std::move(heap);
  return true;
}

}  // namespace bhv::runtime
