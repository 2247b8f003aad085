#include "runtime/state/agents.h"

#include <bit>

#include "vm/support/compiler_hints.h"

namespace bhv::runtime {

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
  return population.rows.make_room(allocator_, count);
}

AgentRef Agents::add(uint32_t kind, uint32_t row) {
  if (!make_room(populations_[kind], count(kind) + 1)) return {};
  if (first_free_ == kNoHandle) {
    if (!handles_.push(allocator_, {})) return {};
    free_handle(handles_.size() - 1);
  }
  const uint32_t handle = std::exchange(first_free_, handles_[first_free_].index);
  add_kind(kind);
  return add_as(kind, row, uint64_t{++spawned_} << 32 | handle);
}

bool Agents::assign(const Agents& other) {
  first_free_ = other.first_free_;
  spawned_ = other.spawned_;
  stops_ = other.stops_;
  if (!order_.assign(allocator_, other.order_) || !handles_.assign(allocator_, other.handles_)) return false;
  for (uint32_t kind = 0; kind < populations_.size(); ++kind) {
    Population& to = populations_[kind];
    const Population& from = other.populations_[kind];
    if (!make_room(to, from.count) || !to.rows.assign(allocator_, from.rows) ||
        !to.sleepers.assign(allocator_, from.sleepers))
      return false;
    to.last_order.truncate(0);
    to.count = from.count;
    to.tombstones = from.tombstones;
    to.is_in_order = from.is_in_order;
    for (uint32_t index = 0, chunk = 0; index < to.count; index += run_length(kind, index), ++chunk)
      std::memcpy(to.chunks[chunk].data(), from.chunks[chunk].begin(),
                  size_t{run_length(kind, index)} * to.stride);
  }
  return true;
}

void Agents::set_row(AgentRef agent, uint32_t row) {
  agent.header().row = handles_[handle_index(agent.id())].row = row;
  populations_[agent.kind].rows.raise(index_of(agent.id()), row);
  sleepers(agent.kind).expectations.forget_row(index_of(agent.id()));
}

bool Agents::rows_are_below(uint32_t kind, uint32_t rows) {
  if (is_empty(kind)) return true;
  populations_[kind].rows.tighten(rows, [&](uint32_t index) {
    return index < count(kind) && at(kind, index).life() != vm::Life::Gone ? at(kind, index).header().row : 0;
  });
  return highest_row(kind) < rows;
}

void Agents::remove(AgentRef agent) {
  BHV_ASSERT(find(agent.id()).block == agent.block);
  agent.header().set_life(vm::Life::Gone);
  ++populations_[agent.kind].tombstones;
  wake(agent);
  sleepers(agent.kind).expectations.forget_row(index_of(agent.id()));

  free_handle(handle_index(agent.id()));
}

bool Agents::extend_last_order(uint32_t kind) {
  vm::Vector<uint8_t*>& order = populations_[kind].last_order;
  if (!order.reserve(allocator_, count(kind))) return false;
  while (order.size() < count(kind)) order.push_reserved(at(kind, order.size()).block);
  return true;
}

uint8_t** Agents::list_awake(uint32_t kind, uint32_t& next, uint32_t end, uint8_t** list, uint32_t room) {
  BHV_ASSERT(next <= end && end <= count(kind) && room >= kListSlack);
  const Population& population = populations_[kind];
  uint32_t index = next;
  if (population.sleepers.are_all_awake(index, index + std::min(room, end - index))) {
    const size_t stride = population.stride;
    for (next += std::min(room, end - index); index < next;) {
      uint8_t* agent = at(kind, index).block;
      const uint32_t length = std::min(run_length(kind, index), next - index);
      BHV_UNROLL(4)
      for (uint8_t** const last = list + length; list != last; agent += stride) *list++ = agent;
      index += length;
    }
    return list;
  }
  // How many of a word's agents are awake is hard to predict. So their indices are taken four at a time, of
  // which some may not count, and the agents are then found in one long loop.
  constexpr uint32_t kInRound = 4;
  constexpr uint32_t kInBatch = 192;
  uint32_t indices[kInBatch + kListSlack + 1];
  for (uint32_t left = room - kListSlack + 1, found = 0; index < end && found < left;) {
    left -= std::exchange(found, 0);
    for (const uint32_t most = std::min(left, kInBatch); index < end && found < most;
         index = (index | 63) + 1) {
      uint64_t awake = population.sleepers.awake(index / 64) >> index % 64;
      if (end - index < 64) awake &= (uint64_t{1} << (end - index)) - 1;
      do {
        BHV_UNROLL(kInRound)
        for (uint32_t round = 0; round < kInRound; ++round, awake &= awake - 1) {
          indices[found] = index + uint32_t(std::countr_zero(awake | uint64_t{1} << 63));
          found += awake != 0 ? 1 : 0;
        }
      } while (awake != 0);
    }
    for (const uint32_t each : std::span(indices, found)) {
      *list = at(kind, each).block;
      vm::prefetch(*list);
      vm::prefetch(*list++ + population.stride - 1);
    }
  }
  next = std::min(index, end);
  return list;
}

void Agents::compact() {
  for (const uint32_t kind : order_) {
    Population& population = populations_[kind];
    // While there are few tombstones, skipping them is cheaper than moving all the agents behind them.
    if (population.tombstones <= population.count / 8) continue;
    uint32_t kept = 0;
    for (uint32_t index = 0; index < population.count; ++index) {
      const AgentRef agent = at(kind, index);
      population.sleepers.expectations.forget_row(index);
      if (agent.life() == vm::Life::Gone) continue;
      if (population.sleepers.lags(index)) {
        population.sleepers.set_lagging(index, false);
        population.sleepers.set_lagging(kept, true);
      }
      handles_[handle_index(agent.id())].index = kept;
      population.rows.raise(kept, agent.header().row);
      std::memmove(at(kind, kept++).block, agent.block, population.stride);
    }
    population.count = kept;
    population.sleepers.wake_all();
    population.last_order.truncate(0);
    population.tombstones = 0;
    population.chunks.truncate((kept >> population.chunk_shift) + 1);
  }
}

}  // namespace bhv::runtime
