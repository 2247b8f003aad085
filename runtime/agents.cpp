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

bool Agents::make_room(Population& population, uint32_t count) {
  while (uint64_t{population.chunks.size()} << population.chunk_shift < count) {
    vm::Vector<uint64_t> chunk;
    if (!chunk.resize(allocator_, (population.stride << population.chunk_shift) / sizeof(uint64_t)) ||
        !population.chunks.push(allocator_, std::move(chunk))) {
      return false;
    }
  }
  return true;
}

AgentRef Agents::add(uint32_t kind, uint32_t row) {
  if (!make_room(populations_[kind], count(kind) + 1)) return {};
  if (first_free_ == kNoSeat) {
    if (!seats_.push(allocator_, {})) return {};
    free_seat(seats_.size() - 1);
  }
  const uint32_t seat = std::exchange(first_free_, seats_[first_free_].index);
  add_kind(kind);
  return add_as(kind, row, uint64_t{++spawned_} << 32 | seat);
}

bool Agents::begin_load(uint32_t seats, uint32_t spawned) {
  spawned_ = spawned;
  if (!seats_.resize(allocator_, seats)) return false;
  std::fill(seats_.begin(), seats_.end(), Seat{kUnassigned, kFreeSeat, 0});
  return true;
}

void Agents::add_kind(uint32_t kind) {
  if (!std::exchange(populations_[kind].is_ordered, true)) order_.push_reserved(kind);
}

AgentRef Agents::add_as(uint32_t kind, uint32_t row, bhv_agent id) {
  Population& population = populations_[kind];
  if (!make_room(population, population.count + 1)) return {};
  seats_[seat_of(id)] = {population.count, uint16_t(kind), 0};
  const AgentRef agent = at(kind, population.count++);
  std::memset(agent.block, 0, population.stride);
  agent.header() = {id, 0, uint32_t(vm::Life::Unborn)};
  set_row(agent, row);
  return agent;
}

bool Agents::assign(const Agents& other) {
  first_free_ = other.first_free_;
  spawned_ = other.spawned_;
  if (!order_.assign(allocator_, other.order_) || !seats_.assign(allocator_, other.seats_)) return false;
  for (uint32_t kind = 0; kind < populations_.size(); ++kind) {
    Population& to = populations_[kind];
    const Population& from = other.populations_[kind];
    if (!make_room(to, from.count)) return false;
    to.count = from.count;
    to.tombstones = from.tombstones;
    to.highest_row = from.highest_row;
    to.is_ordered = from.is_ordered;
    for (uint32_t index = 0, chunk = 0; index < to.count; index += run_length(kind, index), ++chunk)
      std::memcpy(to.chunks[chunk].data(), from.chunks[chunk].begin(),
                  size_t{run_length(kind, index)} * to.stride);
  }
  return true;
}

void Agents::set_row(AgentRef agent, uint32_t row) {
  agent.header().row = row;
  uint32_t& highest = populations_[agent.kind].highest_row;
  highest = std::max(highest, row);
}

bool Agents::rows_are_below(uint32_t kind, uint32_t rows) {
  uint32_t& highest = populations_[kind].highest_row;
  if (highest < rows || is_empty(kind)) return true;
  highest = 0;
  for (uint32_t index = 0; index < count(kind); ++index) {
    const AgentRef agent = at(kind, index);
    if (agent.life() != vm::Life::Gone) highest = std::max(highest, agent.header().row);
  }
  return highest < rows;
}

void Agents::remove(AgentRef agent) {
  agent.header().set_life(vm::Life::Gone);
  ++populations_[agent.kind].tombstones;
  free_seat(seat_of(agent.id()));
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
