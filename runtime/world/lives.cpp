// An agent's life, from its spawn to its removal.
#include <cstring>

#include "runtime/support/error.h"
#include "runtime/world/world.h"

namespace bhv::runtime {

bhv_result World::spawn(uint32_t kind, uint32_t row, bhv_agent* spawned) {
  Agents& agents = state_->agents;
  if (require_order("an agent cannot be spawned") != BHV_OK) return error_.code;
  if (is_shut_down_) return set_error(&error_, BHV_ERROR_BUSY, "the world is being destroyed");
  if (agents.spawned() == UINT32_MAX)
    return set_error(&error_, BHV_ERROR_TOO_LARGE, "a world can spawn at most %u agents", UINT32_MAX);
  if (bindings().admit(kind, row) != BHV_OK || enqueue({Change::Spawn, 0}) != BHV_OK) return error_.code;
  const AgentRef agent = agents.add(kind, row);
  if (!agent) {
    commands_.pop();
    return out_of_memory(&error_);
  }
  commands_.back().agent = agent.id();
  if (spawned != nullptr) *spawned = agent.id();
  work_off_commands();
  return BHV_OK;
}

bhv_result World::set_row(bhv_agent agent, uint32_t row) {
  const AgentRef found = state_->agents.find(agent);
  if (!found) return stale(agent);
  if (require_order("a row cannot be changed") != BHV_OK) return error_.code;
  // Running code holds on to its row.
  if (is_running(agent))
    return set_error(&error_, BHV_ERROR_BUSY, "an agent's row cannot change in its own callback");
  if (bindings().admit(found.kind, row) != BHV_OK) return error_.code;
  state_->agents.set_row(found, row);
  return BHV_OK;
}

// manage_tasks drops its task when it finds the count of switches changed.
bool World::use(AgentRef agent, uint32_t field, const vm::Words& choice) {
  uint8_t* switches = agent.is_going() ? state_->address_of(agent, vm::FieldRole::GameSwitches) : nullptr;
  const uint32_t before = switches != nullptr ? active_list(agent) : 0;
  if (!state_->set_field(agent, field, choice)) return false;
  if (switches != nullptr && active_list(agent) != before)
    vm::write(switches, vm::read<uint32_t>(switches) + 1);
  return true;
}

void World::retire_faulted() {
  if (!std::exchange(has_faulted_agents_, false)) return;
  state_->agents.for_each([&](AgentRef agent) {
    if (agent.life() == vm::Life::Faulted) retire(agent);
  });
}

void World::start(AgentRef agent, bool is_first_time) {
  State& state = *state_;
  const vm::Kind& kind = module().kinds[agent.kind];
  uint8_t* stream = state.address_of(agent, vm::FieldRole::RandomStream);
  const uint64_t random =
      is_first_time || stream == nullptr ? state.first_random_state(agent.id()) : vm::read<uint64_t>(stream);
  std::memset(agent.block + sizeof(vm::AgentHeader), 0, vm::agent_size(kind) - sizeof(vm::AgentHeader));
  if (stream != nullptr) vm::write(stream, random);
  state.targets.reset(agent.id());
  state.unused_fields.reset(agent.id());
  agent.header().set_life(vm::Life::Active);
  if (Timing* timing = state.timings.find(agent.id()); timing != nullptr && timing->is_paused) {
    timing->paused_at = state.now;
    agent.set_resting(true);
  }
  run(agent, kind.spawn);
}

void World::stop(AgentRef agent) {
  if (agent.is_going()) run(agent, module().kinds[agent.kind].stop);
  if (agent.is_alive()) retire(agent);
}

void World::retire(AgentRef agent) {
  cancel_actions(agent, *setup_);
  State& state = *state_;
  state.groups.leave_all(agent.id());
  state.mailboxes.reset(agent.id());
  if (Inbox* inbox = state.inboxes.find(agent.id())) inbox->letters = {};
  agent.header().set_life(vm::Life::Stopped);
  state.agents.count_stop(agent.id());
}

void World::despawn(AgentRef agent) {
  State& state = *state_;
  if (state.timing(agent.id()).pace > 1) state.set_pace(agent, 1);
  state.timings.reset(agent.id());
  state.targets.reset(agent.id());
  state.places.reset(agent.id());
  state.inboxes.reset(agent.id());
  state.unused_fields.reset(agent.id());
  state.agents.remove(agent);
}

}  // namespace bhv::runtime
