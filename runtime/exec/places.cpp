#include "runtime/exec/places.h"

#include "runtime/support/error.h"

namespace bhv::runtime {
namespace {

// Sets `where.node`. Returns false if memory ran out. The game's test may be a ray cast, so the nodes are
// tried in order of distance, and only until one is accepted.
template <class Accepts>
bool find_reachable(Executor& caller, uint32_t network, Place& where, Accepts accepts) {
  NodeTrees& trees = caller.node_trees();
  NodeTree* tree = trees.of_network(caller.state().networks, caller.environment().networks_version, network);
  if (tree == nullptr) return false;
  where.node = tree->nearest(where.position);
  if (where.node == 0 || accepts(where.node)) return true;

  // The memory is moved out of the executor, since the game's test may place another agent.
  NodeTree::Heap heap = std::move(trees.spare_heap);
  if (!heap.reserve(caller.allocator(), tree->most_candidates())) return false;
  NodeTree::Cursor nodes(*tree, where.position, heap);
  nodes.next();  // the nearest node has been refused already
  do {
    where.node = nodes.next();
  } while (where.node != 0 && !accepts(where.node));
  trees.spare_heap = std::move(heap);
  return true;
}

}  // namespace

bhv_result place(Executor& caller, bhv_agent agent, const Place& where) {
  const auto position = words_of(where.position);
  return caller.request(
      {EffectKind::Place, agent, where.node, vm::to_word(caller.is_running(agent)), position});
}

bhv_result place_at_node(Executor& caller, bhv_agent agent, uint64_t node) {
  if (caller.program().node(node) == nullptr)
    return set_error(&caller.error(), BHV_ERROR_ARGUMENT, "an agent cannot be placed at %s",
                     node == 0 ? "`none`" : "what is no node");
  return place(caller, agent, {uint32_t(node), caller.state().networks.position(uint32_t(node))});
}

bhv_result place_on_network(Executor& caller, bhv_agent agent, uint32_t network, const Position& position,
                            bhv_reachable is_reachable, void* user) {
  if (network >= caller.module().networks.size())
    return set_error(&caller.error(), BHV_ERROR_ARGUMENT, "there is no such network");
  if (!caller.state().agents.find(agent)) return caller.stale(agent);
  bhv_result result = BHV_OK;
  caller.with_callbacks([&] {
    Place where{0, position};
    const auto accepts = [&](uint32_t node) {
      return is_reachable == nullptr || is_reachable(user, agent, where.position.data(), node) != 0;
    };
    result = find_reachable(caller, network, where, accepts) ? place(caller, agent, where)
                                                             : out_of_memory(&caller.error());
  });
  return result;
}

Place place_of(const Executor& caller, bhv_agent agent, bhv_agent viewer) {
  if (agent == viewer && agent != 0) return caller.own_place(agent);
  State& state = caller.state();
  const Placement* placement = state.agents.find(agent) ? state.places.find(agent) : nullptr;
  return placement != nullptr ? placement->seen : Place();
}

}  // namespace bhv::runtime
