// The world's commands: spawning, stopping, restarting, despawning and placing.
#include "runtime/world.h"
#include "vm/arithmetic.h"

namespace bhv::runtime {
namespace {

// Commands can cause commands without end, as when a fault handler restarts an agent that faults at spawn.
// What is left after this many rounds waits for the next occasion.
constexpr int kMostRounds = 16;

bool stops_agent(Change change) {
  return change == Change::Stop || change == Change::Restart || change == Change::Despawn;
}

}  // namespace

bhv_result World::stale(bhv_agent agent) {
  if (agent == 0) return set_error(&error_, BHV_ERROR_STALE, "the agent is `none`");
  return set_error(&error_, BHV_ERROR_STALE, "agent #%u has been despawned, or never was",
                   spawn_number(agent));
}

bhv_result World::spawn(uint32_t kind, uint32_t row, bhv_agent* spawned) {
  if (is_shut_down_) return refuse("the world is being destroyed, so nothing can be spawned");
  if (agents_.spawned() == UINT32_MAX) {
    return set_error(&error_, BHV_ERROR_TOO_LARGE, "a world can spawn at most %u agents", UINT32_MAX);
  }
  if (const bhv_result result = bindings_.admit(kind, row); result != BHV_OK) return result;
  if (!commands_.reserve(allocator_, commands_.size() + 1)) return out_of_memory(&error_);
  const AgentRef agent = agents_.add(kind, row);
  if (!agent) return out_of_memory(&error_);
  if (spawned != nullptr) *spawned = agent.id();
  return request({Change::Spawn, agent.id()});
}

bhv_result World::change_life(bhv_agent agent, Change change) {
  return agents_.find(agent) ? request({change, agent}) : stale(agent);
}

bhv_result World::become(bhv_agent agent, uint32_t descriptor, uint32_t value) {
  const AgentRef found = agents_.find(agent);
  if (!found) return stale(agent);
  const Command command{Change::Become, agent, {}, descriptor, value};
  // Its spawn would overwrite the value.
  if (found.life() == vm::Life::Unborn) return request(command);
  carry_out(command);
  return BHV_OK;
}

bhv_result World::place_at_node(bhv_agent agent, uint64_t node) {
  const vm::Program::NodeEntry* entry = program().node(node);
  if (entry == nullptr) return set_error(&error_, BHV_ERROR_ARGUMENT, "an agent cannot be placed at `none`");
  return place(agent, {uint32_t(node), entry->node->position});
}

bhv_result World::place_on_network(bhv_agent agent, uint32_t network, const Position& position) {
  if (network >= module().networks.size())
    return set_error(&error_, BHV_ERROR_ARGUMENT, "there is no such network");
  NearestNode nearest(program(), position);
  for (size_t index = 0; index < module().networks[network].nodes.size(); ++index) {
    nearest.consider(program().first_node(network) + index);
  }
  return place(agent, {nearest.node(), position});
}

bhv_result World::place(bhv_agent agent, const Place& where) {
  if (!agents_.find(agent)) return stale(agent);
  Whereabouts* whereabouts = places_.obtain(allocator_, agent);
  if (whereabouts == nullptr || !commands_.reserve(allocator_, commands_.size() + 1))
    return out_of_memory(&error_);
  if (is_running(agent)) {
    whereabouts->own = where;
    whereabouts->has_own = true;
  }
  return request({Change::Place, agent, where});
}

Place World::place_of(bhv_agent agent, bhv_agent viewer) {
  const Whereabouts* whereabouts = agents_.find(agent) ? places_.find(agent) : nullptr;
  if (whereabouts == nullptr) return {};
  return whereabouts->has_own && agent == viewer ? whereabouts->own : whereabouts->seen;
}

bhv_result World::request(const Command& command) {
  if (!commands_.push(allocator_, command)) return out_of_memory(&error_);
  work_off_commands();
  return BHV_OK;
}

void World::work_off_commands() {
  if (is_busy()) return;
  const Busy busy(*this);
  const auto retire_faulted = [&] {
    if (!std::exchange(has_faulted_agents_, false)) return;
    agents_.for_each([&](AgentRef agent) {
      if (agent.life() == vm::Life::Faulted) retire(agent);
    });
  };
  retire_faulted();
  uint32_t done = 0;
  for (int round = 0; round < kMostRounds && done < commands_.size(); ++round) {
    for (const uint32_t end = commands_.size(); done < end; ++done) {
      const Command command = commands_[done];
      // A test's `with` block is running as this agent, and the command waits for it to end.
      if (stops_agent(command.change) && is_running(command.agent)) break;
      carry_out(command);
    }
    retire_faulted();
  }
  std::copy(commands_.begin() + done, commands_.end(), commands_.begin());
  commands_.truncate(commands_.size() - done);
}

void World::carry_out(const Command& command) {
  const AgentRef agent = agents_.find(command.agent);
  if (!agent) return;
  if (stops_agent(command.change)) stop(agent);
  switch (command.change) {
    case Change::Stop: break;
    case Change::Spawn: start(agent, true); break;
    case Change::Restart: start(agent, false); break;
    case Change::Despawn:
      targets_.reset(command.agent);
      places_.reset(command.agent);
      agents_.remove(agent);
      break;
    case Change::Place: *places_.find(command.agent) = {command.place, {}, false}; break;
    case Change::Become:
      vm::write(agent.block + module().descriptors[command.descriptor].offset, uint16_t(command.value));
      break;
  }
}

void World::start(AgentRef agent, bool is_first_time) {
  const vm::Kind& kind = module().kinds[agent.kind];
  uint8_t* stream = agent.block + kind.random_offset;
  const uint64_t random = is_first_time ? vm::mix(options_.seed + spawn_number(agent.id()) * vm::kRandomStep)
                                        : vm::read<uint64_t>(stream);
  std::memset(agent.block + sizeof(vm::AgentHeader), 0, vm::agent_size(kind) - sizeof(vm::AgentHeader));
  if (kind.random_offset != 0) vm::write(stream, random);
  targets_.reset(agent.id());
  agent.header().set_life(vm::Life::Active);
  run(agent, kind.spawn);
}

void World::stop(AgentRef agent) {
  if (agent.life() == vm::Life::Active) run(agent, module().kinds[agent.kind].stop);
  if (agent.is_alive()) retire(agent);
}

void World::retire(AgentRef agent) {
  cancel_actions(agent);
  groups_.leave_all(agent.id());
  mailboxes_.reset(agent.id());
  agent.header().set_life(vm::Life::Stopped);
  ++agents_.lives(agent.id());
}

}  // namespace bhv::runtime
