#include "runtime/world/lifecycle.h"

namespace bhv::runtime {
namespace {

// The arguments lie side by side.
void clear_all_but_arguments(const vm::Module& module, AgentRef agent) {
  const vm::Kind& kind = module.kinds[agent.kind];
  uint32_t next = sizeof(vm::AgentHeader);
  for (const vm::Slot& slot : module.argument_slots(kind)) {
    const uint32_t offset = kind.frame_offset + slot.offset;
    if (offset > next) std::memset(agent.block + next, 0, offset - next);
    next = std::max(next, offset + module.size_of(slot.type));
  }
  std::memset(agent.block + next, 0, vm::agent_size(kind) - next);
}

void set_presets(State& state, AgentRef agent, std::span<const vm::Preset> presets) {
  for (const vm::Preset& preset : presets) {
    if (state.address_of(agent, preset.field) != nullptr) state.set_word(agent, preset.field, preset.value);
  }
}

}  // namespace

void Lifecycle::run(AgentRef agent, uint32_t function) {
  BHV_ASSERT(main_.is_in_callback());
  if (const Fault fault = main_.invoke(agent.block, environment_.module().kinds[agent.kind], function))
    main_.raise(agent, fault);
}

void Lifecycle::start(AgentRef agent, bool is_restart) {
  BHV_ASSERT(agent.life() == vm::Life::Unborn || agent.life() == vm::Life::Stopped);
  State& state = *environment_.state;
  const vm::Kind& kind = state.module().kinds[agent.kind];
  uint8_t* stream = state.address_of(agent, vm::FieldRole::RandomStream);
  const uint64_t random =
      is_restart && stream != nullptr ? vm::read<uint64_t>(stream) : state.first_random_state(agent.id());
  clear_all_but_arguments(state.module(), agent);
  if (stream != nullptr) vm::write(stream, random);
  state.targets.reset(agent.id());
  state.unused_fields.reset(agent.id());
  set_presets(state, agent, kind.presets.first(kind.initial_preset_count));
  if (const auto* given = state.spawn_values.find(agent.id()))
    set_presets(state, agent, {given->begin(), given->end()});
  agent.header().set_life(vm::Life::Active);
  if (Timing* timing = state.clocks.timings.find(agent.id()); timing != nullptr && timing->is_paused) {
    timing->paused_at = state.now;
    agent.set_resting(true);
  }
  run(agent, kind.spawn);
}

void Lifecycle::stop(AgentRef agent) {
  if (agent.is_going()) run(agent, environment_.module().kinds[agent.kind].stop);
  if (agent.is_alive()) mark_stopped(agent);
}

void Lifecycle::mark_stopped(AgentRef agent) {
  main_.cancel_actions(agent, *environment_.instance);
  State& state = *environment_.state;
  state.groups.leave_all(agent.id());
  state.awaiting_on_patched.remove(agent.id());
  state.mailboxes.reset(agent.id());
  if (Inbox* inbox = state.inboxes.find(agent.id())) inbox->messages = {};
  agent.header().set_life(vm::Life::Stopped);
  state.agents.count_stop(agent.id());
}

void Lifecycle::despawn(AgentRef agent) {
  BHV_ASSERT(!agent.is_alive());
  State& state = *environment_.state;
  if (state.clocks.timing(agent.id()).pace > 1) state.clocks.set_pace(agent, 1);
  state.clocks.timings.reset(agent.id());
  state.targets.reset(agent.id());
  state.places.reset(agent.id());
  state.inboxes.reset(agent.id());
  state.unused_fields.reset(agent.id());
  state.spawn_values.reset(agent.id());
  state.agents.remove(agent);
}

void Lifecycle::handle_fault(AgentRef agent, const Fault& fault) {
  BHV_ASSERT(!agent.is_going());
  environment_.listeners.report_fault(environment_.module(), agent.id(), fault.kind, fault.location);
  main_.cancel_actions(agent, *environment_.instance);
}

void Lifecycle::stop_faulted() {
  environment_.state->agents.take_faulted([&](AgentRef agent) { mark_stopped(agent); });
}

// `manage_tasks` drops its task when it finds that the count of switches has changed.
bool Lifecycle::use_script(AgentRef agent, uint32_t field, std::span<const uint64_t> choice) {
  State& state = *environment_.state;
  const auto active_list = [&] { return main_.ask(agent, state.module().kinds[agent.kind].active_list); };
  uint8_t* switches = agent.is_going() ? state.address_of(agent, vm::FieldRole::GameSwitches) : nullptr;
  const uint32_t before = switches != nullptr ? active_list() : 0;
  if (!state.set_field(agent, field, choice)) return false;
  if (switches != nullptr && active_list() != before) vm::write(switches, vm::read<uint32_t>(switches) + 1);
  return true;
}

void Lifecycle::shut_down() {
  if (Observers* observers = std::exchange(environment_.listeners.observers, nullptr))
    observers->world_ends();
  is_shut_down_ = true;
  environment_.state->agents.for_each(
      [&](AgentRef agent) { main_.cancel_actions(agent, *environment_.instance); });
}

}  // namespace bhv::runtime
