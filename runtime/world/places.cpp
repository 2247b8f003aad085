// Placing agents on networks.
#include <functional>

#include "runtime/world/world.h"
#include "vm/abi/values.h"

namespace bhv::runtime {

bhv_result World::place_at_node(bhv_agent agent, uint64_t node) {
  if (program().node(node) == nullptr)
    return set_error(&error_, BHV_ERROR_ARGUMENT, "an agent cannot be placed at %s",
                     node == 0 ? "`none`" : "what is no node");
  return place(agent, {uint32_t(node), state_->networks.position(uint32_t(node))});
}

bhv_result World::place_on_network(bhv_agent agent, uint32_t network, const Position& position,
                                   bhv_reachable is_reachable, void* user) {
  if (network >= module().networks.size())
    return set_error(&error_, BHV_ERROR_ARGUMENT, "there is no such network");
  if (!state_->agents.find(agent)) return stale(agent);
  bhv_result result = BHV_OK;
  {
    const Busy busy(*this);
    Place where{0, position};
    result = find_reachable(agent, network, where, is_reachable, user) ? place(agent, where)
                                                                       : out_of_memory(&error_);
  }
  work_off_commands();
  return result;
}

// Gives false if memory ran out. The game's test may be a ray cast, so it is asked as seldom as can be.
bool World::find_reachable(bhv_agent agent, uint32_t network, Place& where, bhv_reachable is_reachable,
                           void* user) {
  const uint32_t first = program().first_node(network);
  const uint32_t end = first + uint32_t(module().networks[network].nodes.size());
  const auto accepts = [&](uint32_t node) {
    return is_reachable == nullptr || is_reachable(user, agent, where.position.data(), node) != 0;
  };
  NearestNode nearest(state_->networks, where.position);
  for (uint32_t node = first; node < end; ++node) nearest.consider(node);
  where.node = nearest.node();
  if (where.node == 0 || accepts(where.node)) return true;

  // Taken out of the world, since the callback may place another agent.
  vm::Vector<std::pair<float, uint32_t>> heap = std::move(nearby_nodes_);
  heap.truncate(0);
  if (!heap.reserve(allocator_, end - first)) return false;
  for (uint32_t node = first; node < end; ++node) {
    if (node != nearest.node())
      heap.push_reserved({distance(state_->networks.position(node), where.position), node});
  }
  std::make_heap(heap.begin(), heap.end(), std::greater<>());
  for (where.node = 0; where.node == 0 && !heap.empty();) {
    std::pop_heap(heap.begin(), heap.end(), std::greater<>());
    if (const uint32_t node = heap.pop().second; accepts(node)) where.node = node;
  }
  nearby_nodes_ = std::move(heap);
  return true;
}

bhv_result World::place(bhv_agent agent, const Place& where) {
  const auto [x, y, z] = where.position;
  if (request({Change::Place, agent, where.node, {vm::to_word(x), vm::to_word(y), vm::to_word(z)}}) != BHV_OK)
    return error_.code;
  // With the queue empty, everyone sees it already.
  if (is_running(agent) && !commands_.empty()) state_->places.find(agent)->see_early(where);
  return BHV_OK;
}

Place World::place_of(bhv_agent agent, bhv_agent viewer) {
  if (agent == viewer && agent != 0) return own_place(agent);
  const Placement* placement = state_->agents.find(agent) ? state_->places.find(agent) : nullptr;
  return placement != nullptr ? placement->seen : Place();
}

}  // namespace bhv::runtime
