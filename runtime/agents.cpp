#include "runtime/agents.h"

#include <bit>

namespace bhv::runtime {
namespace {

constexpr uint32_t kChunkBytes = 16 << 10;

}  // namespace

bool Agents::prepare() {
  if (!populations_.resize(allocator_, module_.kinds.size()) ||
      !order_.reserve(allocator_, module_.kinds.size())) {
    return false;
  }
  for (uint32_t kind = 0; kind < populations_.size(); ++kind) {
    Population& population = populations_[kind];
    population.stride = vm::agent_size(module_.kinds[kind]);
    population.chunk_shift = uint32_t(std::bit_width(std::max(kChunkBytes / population.stride, 1U))) - 1;
  }
  return true;
}

AgentRef Agents::at(uint32_t kind, uint32_t index) {
  Population& population = populations_[kind];
  auto* chunk = reinterpret_cast<uint8_t*>(population.chunks[index >> population.chunk_shift].data());
  return {chunk + size_t{index & ((1U << population.chunk_shift) - 1)} * population.stride, kind};
}

uint32_t Agents::run_length(uint32_t kind, uint32_t index) const {
  const Population& population = populations_[kind];
  const uint32_t per_chunk = 1U << population.chunk_shift;
  return std::min(per_chunk - index % per_chunk, population.count - index);
}

AgentRef Agents::add(uint32_t kind, uint32_t row) {
  Population& population = populations_[kind];
  if (population.count >> population.chunk_shift == population.chunks.size()) {
    vm::Vector<uint64_t> chunk;
    if (!chunk.resize(allocator_, (population.stride << population.chunk_shift) / sizeof(uint64_t)) ||
        !population.chunks.push(allocator_, std::move(chunk))) {
      return {};
    }
  }
  if (first_free_ == kNoSeat) {
    if (!seats_.push(allocator_, {kNoSeat, kFreeSeat, 0})) return {};
    first_free_ = seats_.size() - 1;
  }
  const uint32_t seat = std::exchange(first_free_, seats_[first_free_].index);
  seats_[seat] = {population.count, uint16_t(kind), 0};
  if (!std::exchange(population.is_ordered, true)) order_.push_reserved(kind);

  const AgentRef agent = at(kind, population.count++);
  std::memset(agent.block, 0, population.stride);
  agent.header() = {uint64_t{++spawned_} << 32 | seat, row, uint32_t(vm::Life::Unborn)};
  return agent;
}

void Agents::remove(AgentRef agent) {
  agent.header().set_life(vm::Life::Gone);
  ++populations_[agent.kind].tombstones;
  const uint32_t seat = seat_of(agent.id());
  seats_[seat] = {std::exchange(first_free_, seat), kFreeSeat, 0};
}

AgentRef Agents::find(bhv_agent id) {
  if (seat_of(id) >= seats_.size()) return {};
  const Seat& seat = seats_[seat_of(id)];
  if (seat.kind == kFreeSeat) return {};
  const AgentRef agent = at(seat.kind, seat.index);
  return agent.id() == id ? agent : AgentRef();
}

void Agents::compact() {
  for (const uint32_t kind : order_) {
    Population& population = populations_[kind];
    // Skipping a tombstone is cheaper than moving everyone behind it, until there are many.
    if (population.tombstones <= population.count / 8) continue;
    uint32_t kept = 0;
    for (uint32_t index = 0; index < population.count; ++index) {
      const AgentRef agent = at(kind, index);
      if (agent.life() == vm::Life::Gone) continue;
      seats_[seat_of(agent.id())].index = kept;
      std::memmove(at(kind, kept++).block, agent.block, population.stride);
    }
    population.count = kept;
    population.tombstones = 0;
    population.chunks.truncate((kept >> population.chunk_shift) + 1);
  }
}

}  // namespace bhv::runtime
