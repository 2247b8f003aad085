#include "runtime/state/state.h"

#include "vm/abi/values.h"
#include "vm/support/arithmetic.h"

namespace bhv::runtime {

State::State(const bhv_program& loaded, const vm::Allocator& source, size_t most_bytes,
             std::atomic<bool>* is_at_limit)
    : program(loaded),
      memory(source, most_bytes, is_at_limit),
      agents(module(), allocator),
      clocks(loaded, agents, now, ticks),
      groups(loaded, allocator),
      boards(module(), allocator),
      networks(NodeGraph(loaded.verified), allocator) {
  static constexpr vm::VectorMemory kNoPages;
  const bool has_levels = network_of_level(module(), 1) != nullptr;
  views = {.places = has_levels ? &kNoPages : &places.view(),
           .targets = &targets.view(),
           .stops = &agents.stops(),
           .target_size = sizeof(Targets)};
  boards.describe(views);
}

State* State::create(const bhv_program& program, const vm::Allocator& source, size_t most_bytes,
                     std::atomic<bool>* is_at_limit) {
  auto* state = vm::create<State>(source, program, source, most_bytes, is_at_limit);
  if (state != nullptr && state->agents.prepare() && state->clocks.prepare(state->allocator) &&
      state->groups.prepare() && state->boards.prepare())
    return state;
  destroy(state);
  return nullptr;
}

bool State::assign(const State& other) {
  seed = other.seed;
  now = other.now;
  ticks = other.ticks;
  return agents.assign(other.agents) && groups.assign(other.groups) && boards.assign(other.boards) &&
         networks.assign(other.networks) && mailboxes.assign(allocator, other.mailboxes) &&
         inboxes.assign(allocator, other.inboxes) && targets.assign(allocator, other.targets) &&
         places.assign(allocator, other.places) && clocks.assign(allocator, other.clocks) &&
         unused_fields.assign(allocator, other.unused_fields) &&
         spawn_values.assign(allocator, other.spawn_values) &&
         awaiting_on_patched.assign(allocator, other.awaiting_on_patched);
}

// ---- Fields

uint8_t* State::address_of(AgentRef agent, uint32_t field) const {
  const vm::Table<uint32_t> own = module().kinds[agent.kind].fields;
  return std::binary_search(own.begin(), own.end(), field) ? agent.block + module().fields[field].offset
                                                           : nullptr;
}

// A descriptor is kept as a tag, in two bytes, so that code can switch on it.
vm::Value State::own_field(AgentRef agent, uint32_t field, vm::ValueBuffer& buffer) const {
  const vm::Field& info = module().fields[field];
  const vm::Type& type = module().types[info.type];
  const uint8_t* address = agent.block + info.offset;
  if (info.role != vm::FieldRole::Descriptor) return buffer.read(type, address);
  const std::span<uint64_t> words = buffer.words_for(type);
  words[0] = type.scalars[0].sanitize(vm::read<uint16_t>(address));
  return words;
}

vm::Value State::field(AgentRef agent, uint32_t field, vm::ValueBuffer& buffer) {
  if (address_of(agent, field) != nullptr) return own_field(agent, field, buffer);
  const vm::Value initial = module().fields[field].initial;
  const UnusedFields* unused = unused_fields.find(agent.id());
  const uint64_t* value = unused != nullptr ? unused->find(field) : nullptr;
  return value != nullptr ? vm::Value(value, initial.size()) : initial;
}

bool State::set_field(AgentRef agent, uint32_t field, vm::Value value) {
  const vm::Field& info = module().fields[field];
  BHV_ASSERT(value.size() == module().word_count_of(info.type));
  uint64_t clamped = 0;
  if (info.role == vm::FieldRole::Drive) {
    clamped = vm::to_word(vm::clamp_drive(vm::as_float(value[0])));
    value = {&clamped, 1};
  }
  uint8_t* address = address_of(agent, field);
  if (address == nullptr) {
    UnusedFields* unused = unused_fields.obtain(allocator, agent.id());
    return unused != nullptr && unused->set(allocator, field, value);
  }
  if (info.role == vm::FieldRole::Descriptor) {
    vm::write(address, uint16_t(value[0]));
  } else {
    vm::write_value(module().types[info.type], value, address);
  }
  return true;
}

uint64_t State::first_random_state(bhv_agent agent) const {
  return vm::mix(seed + spawn_number(agent) * vm::kRandomStep);
}

bool State::find_position(uint64_t node, Position& position) const {
  const bool is_level = levels->level_of(node) != 0;
  const uint64_t number = is_level ? levels->number_of(node) : node;
  const Networks& side = is_level ? levels->networks() : networks;
  if (side.graph().node(number) == nullptr) return false;
  position = side.position(uint32_t(number));
  return true;
}

void State::wake_all() {
  for (const uint32_t kind : agents.kinds()) agents.sleepers(kind).wake_all();
}

}  // namespace bhv::runtime
