// The services for an agent's surroundings: other agents, places and targets.
#include "runtime/exec/places.h"
#include "runtime/exec/service_call.h"

namespace bhv::runtime::services {

SERVICE(IsAlive) { return r.give(r.state.agents.find(r[0]).is_alive()); }
SERVICE(Here) {
  return r.give(r.self() != 0 ? r.state.levels->if_present(r.executor.own_place(r.self()).node) : 0);
}
SERVICE(NodeOf) { return r.give(r.state.levels->if_present(place_of(r.executor, r[0], r.self()).node)); }

SERVICE(PositionOfEntity) {
  if (!r.state.agents.find(r[0])) return r.raise(Fault::NoPlace);
  return r.give_position(place_of(r.executor, r[0], r.self()).position);
}

SERVICE(PositionOfNode) {
  Position position;
  return r.state.find_position(r[0], position) ? r.give_position(position) : r.raise(Fault::NoPlace);
}

// A query counts as a search of the whole network, unless the last search that was counted answers it too.
// Which searches are really needed depends on this thread's cache, and that must not decide whether the agent
// faults.
static bool find_route(ServiceCall r, bool needs_hop, Route& route) {
  const Paths::Query query{r[0], r[1], needs_hop};
  Navigator::Answer answer;
  if (!r.allocated(r.executor.route(query, answer))) return false;
  route = answer.route;
  Activation::Usage& usage = r.usage();
  if (answer.network_size == 0 || query.to == usage.searched_goal) return true;
  if (query.from == usage.searched_start && r.executor.navigator().is_found_from_start(r.state, query, route))
    return true;
  usage.searched_start = query.from;
  usage.searched_goal = query.to;
  return r.count_items(answer.network_size);
}

SERVICE(NextHop) {
  Route route;
  return find_route(r, true, route) && r.give(route.next_hop);
}

SERVICE(PathLength) {
  Route route;
  return find_route(r, false, route) && r.give(route.length);
}

SERVICE(Target) {
  Targets* targets = r.own(r.state.targets);
  return r.give(targets != nullptr ? targets->most_important(r.state.agents) : bhv_agent{0});
}

SERVICE(AddTarget) {
  if (r.self() == 0) return true;
  Targets* targets = r.state.targets.obtain(r.state.allocator, r.self());
  if (targets != nullptr) targets->add(r.state.agents, r[0], as_float(r[1]));
  return r.allocated(targets != nullptr);
}

SERVICE(RemoveTarget) {
  if (Targets* targets = r.own(r.state.targets)) targets->remove(r[0]);
  return true;
}

SERVICE(Answer) {
  r.activation.answer = uint32_t(r[0]);
  return true;
}

}  // namespace bhv::runtime::services
