#include "runtime/state/state.h"

#include "runtime/state/scopes.h"
#include "vm/abi/values.h"
#include "vm/support/arithmetic.h"

namespace bhv::runtime {

State::State(const bhv_program& loaded, const vm::Allocator& source, size_t most_bytes,
             std::atomic<bool>* is_at_limit)
    : program(loaded),
      memory(source, most_bytes, is_at_limit),
      agents(module(), allocator),
      groups(module(), allocator),
      boards(module(), allocator),
      networks(loaded.verified, allocator) {}

State* State::create(const bhv_program& program, const vm::Allocator& source, size_t most_bytes,
                     std::atomic<bool>* is_at_limit) {
  auto* state = vm::create<State>(source, program, source, most_bytes, is_at_limit);
  if (state != nullptr && state->agents.prepare() && state->groups.prepare() && state->boards.prepare())
    return state;
  destroy(state);
  return nullptr;
}

bool State::assign(const State& other) {
  seed = other.seed;
  now = other.now;
  ticks = other.ticks;
  paced_agents = other.paced_agents;
  return agents.assign(other.agents) && groups.assign(other.groups) && boards.assign(other.boards) &&
         networks.assign(other.networks) && mailboxes.assign(allocator, other.mailboxes) &&
         inboxes.assign(allocator, other.inboxes) && targets.assign(allocator, other.targets) &&
         places.assign(allocator, other.places) && timings.assign(allocator, other.timings) &&
         unused_fields.assign(allocator, other.unused_fields);
}

// ---- Fields

uint8_t* State::address_of(AgentRef agent, uint32_t field) const {
  const vm::Table<uint32_t> own = module().kinds[agent.kind].fields;
  return std::binary_search(own.begin(), own.end(), field) ? agent.block + module().fields[field].offset
                                                           : nullptr;
}

vm::Words State::own_field(AgentRef agent, uint32_t field) const {
  const vm::Field& info = module().fields[field];
  const uint8_t* address = agent.block + info.offset;
  if (info.role != vm::FieldRole::Descriptor) return vm::read_value(program.verified, info.type, address);
  return {program.verified.sanitize(info.type, vm::read<uint16_t>(address))};
}

vm::Words State::field(AgentRef agent, uint32_t field) {
  if (address_of(agent, field) != nullptr) return own_field(agent, field);
  const OrderedMap* aside = unused_fields.find(agent.id());
  const vm::Words* value = aside != nullptr ? aside->find(field) : nullptr;
  return value != nullptr ? *value : module().fields[field].initial;
}

bool State::set_field(AgentRef agent, uint32_t field, std::span<const uint64_t> given) {
  vm::Words value{};
  std::copy(given.begin(), given.end(), value.begin());
  const vm::Field& info = module().fields[field];
  if (info.role == vm::FieldRole::Drive) value[0] = vm::to_word(vm::clamp_drive(vm::as_float(value[0])));
  uint8_t* address = address_of(agent, field);
  if (address == nullptr) {
    OrderedMap* aside = unused_fields.obtain(allocator, agent.id());
    vm::Words* entry = aside != nullptr ? aside->insert(allocator, field) : nullptr;
    if (entry != nullptr) *entry = value;
    return entry != nullptr;
  }
  if (info.role == vm::FieldRole::Descriptor) {
    vm::write(address, uint16_t(value[0]));
  } else {
    vm::write_value(module().kind_of(info.type), address, value);
  }
  return true;
}

uint64_t State::first_random_state(bhv_agent agent) const {
  return vm::mix(seed + spawn_number(agent) * vm::kRandomStep);
}

// ---- Pace and pauses

void State::set_pace(AgentRef agent, uint32_t pace) {
  Timing& timing = *timings.find(agent.id());
  paced_agents += (pace > 1 ? 1 : 0) - (timing.pace > 1 ? 1 : 0);
  timing.pace = pace;
  agent.set_resting(timing.is_paused);
}

void State::set_paused(AgentRef agent, bool is_paused) {
  Timing& timing = *timings.find(agent.id());
  if (std::exchange(timing.is_paused, is_paused) == is_paused) return;
  agent.set_resting(is_paused);
  const int64_t lost_time = now - std::exchange(timing.paused_at, is_paused ? now : 0);
  if (is_paused) return;
  const auto postpone = [&](uint8_t* time) {
    // A negative timer is suspended, and holds what is left of it.
    if (const auto old = vm::read<int64_t>(time); old >= 0) vm::write(time, vm::add_duration(old, lost_time));
  };
  if (uint8_t* last_turn = address_of(agent, vm::FieldRole::LastTurn)) postpone(last_turn);
  for_each_live_scope(module(), agent, [&](const Cursor& at, Surroundings) {
    for (const vm::Slot& slot : at.scope->slots) {
      if (slot.kind == vm::SlotKind::Timer) postpone(at.frame + slot.offset);
    }
  });
}

void State::mark_due_agents() {
  if (paced_agents == 0) return;
  agents.for_each([&](AgentRef agent) {
    const Timing* timing = timings.find(agent.id());
    if (timing == nullptr || timing->pace == 1 || timing->is_paused) return;
    agent.set_resting((ticks + spawn_number(agent.id())) % timing->pace != 0);
  });
}

}  // namespace bhv::runtime
