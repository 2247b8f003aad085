#include "runtime/host/peers.h"

namespace bhv::runtime {

void Peers::begin_tick(State& state, const Bindings& bindings, const vm::Allocator& allocator) {
  is_ticking_ = true;
  const vm::Module& module = state.module();
  watched_.truncate(0);
  if (!module.has_watched) return;
  const auto make_room = [&] {
    const uint64_t size = record_size_ * state.agents.handle_count();
    return size <= records_.size() || records_.resize(allocator, size);
  };
  if (!list_watched(module, allocator) || !make_room()) watched_.truncate(0);
  for (const uint32_t kind : state.agents.kinds()) {
    for (const Watched& each : watched_) copy(each, state, bindings, kind);
  }
}

bool Peers::list_watched(const vm::Module& module, const vm::Allocator& allocator) {
  record_size_ = 0;
  const auto add = [&](bool is_descriptor, uint32_t index, uint32_t size) {
    const auto offset = uint32_t(std::exchange(record_size_, record_size_ + size));
    return record_size_ <= UINT32_MAX && watched_.push(allocator, {is_descriptor, index, offset, size});
  };
  for (uint32_t index = 0; index < module.inputs.size(); ++index) {
    const vm::Input& input = module.inputs[index];
    if (input.is_watched && !add(false, index, module.size_of(input.type))) return false;
  }
  for (uint32_t index = 0; index < module.fields.size(); ++index) {
    if (module.fields[index].is_watched && !add(true, index, sizeof(uint16_t))) return false;
  }
  return true;
}

void Peers::copy(const Watched& watched, State& state, const Bindings& bindings, uint32_t kind) {
  const vm::Module& module = state.module();
  for (uint32_t index = 0; index < state.agents.count(kind); ++index) {
    const AgentRef agent = state.agents.at(kind, index);
    if (agent.life() == vm::Life::Gone) continue;
    uint8_t* to = records_.data() + handle_index(agent.id()) * record_size_ + watched.offset;
    const uint8_t* from = watched.is_descriptor ? state.address_of(agent, watched.index)
                                                : bindings.input_at(watched.index, agent.header().row);
    if (from != nullptr) {
      std::memcpy(to, from, watched.size);
    } else if (watched.is_descriptor) {
      vm::write(to, uint16_t{0});
    } else {
      const vm::Input& input = module.inputs[watched.index];
      vm::write_value(module.types[input.type], input.initial, to);
    }
  }
}

const uint8_t* Peers::find(AgentRef agent, bool is_descriptor, uint32_t index) const {
  for (const Watched& each : watched_) {
    if (each.is_descriptor == is_descriptor && each.index == index)
      return records_.begin() + handle_index(agent.id()) * record_size_ + each.offset;
  }
  return nullptr;
}

}  // namespace bhv::runtime
