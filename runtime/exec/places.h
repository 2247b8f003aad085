// Placing agents. Each function ends in a Place command, and sets the caller's error if it fails.
#pragma once

#include "runtime/exec/executor.h"

namespace bhv::runtime {

bhv_result place(Executor& caller, bhv_agent agent, const Place& where);
bhv_result place_at_node(Executor& caller, bhv_agent agent, uint64_t node);
// The agent's node becomes the nearest one that the game accepts.
bhv_result place_on_network(Executor& caller, bhv_agent agent, uint32_t network, const Position& position,
                            bhv_reachable is_reachable = nullptr, void* user = nullptr);

// Where `viewer` sees the agent. The viewer is 0, or exists.
inline const Place& place_of(const Executor& caller, bhv_agent agent, bhv_agent viewer) {
  if (agent == viewer && agent != 0) return caller.own_place(agent);
  const Placement* placement = caller.state().placement_of(agent);
  return placement != nullptr ? placement->seen : kNowhere;
}

}  // namespace bhv::runtime
