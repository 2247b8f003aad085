// Where agents are stored: those of one kind side by side, in spawn order, in chunks that never move.
//
// - An agent's id holds its handle index. The handle table gives its kind and its index within that kind.
// - A despawned agent leaves a tombstone. Only `compact` removes those, and so moves agents. It runs between
//   ticks.
// - Within a kind, spawn numbers ascend with the index.
#pragma once

#include <atomic>

#include "runtime/state/column.h"
#include "runtime/state/row_bounds.h"
#include "runtime/state/sleepers.h"
#include "vm/abi/agent.h"
#include "vm/support/assert.h"

namespace bhv::runtime {

struct AgentRef {
  uint8_t* block = nullptr;
  uint32_t kind = 0;

  explicit operator bool() const { return block != nullptr; }
  vm::AgentHeader& header() const { return vm::header_of(block); }
  bhv_agent id() const { return header().id; }
  vm::Life life() const { return header().life(); }
  // Alive and not faulted, so that its frame means something.
  bool is_going() const {
    return block != nullptr && (life() == vm::Life::Active || life() == vm::Life::Resting);
  }
  bool is_alive() const { return is_going() || (block != nullptr && life() == vm::Life::Faulted); }

  void set_resting(bool is_resting) const {
    if (!is_going()) return;
    header().set_life(is_resting ? vm::Life::Resting : vm::Life::Active);
    // The agent may have missed the tick in which a message arrived, so it must look at its mailbox.
    if (header().no_mail() != vm::AgentHeader::kNoMail) header().set_no_mail(0);
  }
};

class Agents {
 public:
  // An independent kind is ticked, and grouped, in blocks of so many agents.
  static constexpr uint32_t kBlockSize = 4096;
  // `list_awake` adds up to so many agents at a time.
  static constexpr uint32_t kListSlack = 64;

  Agents(const vm::Module& module, const vm::Allocator& allocator) : module_(module), allocator_(allocator) {}

  // The functions that allocate return false or a null AgentRef if memory ran out.
  bool prepare();
  bool assign(const Agents& other);

  // ---- Adding and removing

  // Adds a zeroed, Unborn agent.
  AgentRef add(uint32_t kind, uint32_t row);
  void remove(AgentRef agent);
  void compact();

  // `undo` forgets that agents and kinds were added after `mark`. The agents must have been removed, the last
  // one first.
  struct Mark {
    uint32_t spawned;
    uint32_t handles;
    uint32_t kinds;
  };
  Mark mark() const { return {spawned_, handles_.size(), order_.size()}; }
  void undo(const Mark& mark);

  // A load first makes the handle table, and then adds the kinds in their order. Each handle must then be
  // given to an agent or be freed. The handle that is freed last is reused first.
  bool begin_load(uint32_t handles, uint32_t spawned);
  bool is_unassigned(uint32_t handle) const {
    return handle < handles_.size() && handles_[handle].kind == kFreeHandle &&
           handles_[handle].index == kUnassigned;
  }
  void add_kind(uint32_t kind);
  AgentRef add_as(uint32_t kind, uint32_t row, bhv_agent id);
  // For a kind whose agents were not added in the order of their spawns.
  bool sort(uint32_t kind);
  bool is_in_spawn_order(uint32_t kind);
  void free_handle(uint32_t handle) {
    handles_[handle] = {std::exchange(first_free_, handle), kFreeHandle, 0};
  }

  uint32_t handle_count() const { return handles_.size(); }
  // In the order in which they will be reused.
  template <class Visit>
  void for_each_free_handle(Visit visit) const {
    for (uint32_t handle = first_free_; handle != kNoHandle; handle = handles_[handle].index) visit(handle);
  }

  // ---- Finding

  AgentRef find(bhv_agent id) {
    if (handle_index(id) >= handles_.size()) return {};
    const HandleEntry& entry = handles_[handle_index(id)];
    if (entry.kind == kFreeHandle) return {};
    const AgentRef agent = at(entry.kind, entry.index);
    return agent.id() == id ? agent : AgentRef();
  }

  // Start to fetch what `find` and `wake` read: first the handle, and some time later the agent.
  void prefetch_handle(bhv_agent id) const {
    if (handle_index(id) < handles_.size()) vm::prefetch(&handles_[handle_index(id)]);
  }
  void prefetch_agent(bhv_agent id) {
    if (handle_index(id) >= handles_.size() || handles_[handle_index(id)].kind == kFreeHandle) return;
    const AgentRef agent = at(kind_of(id), index_of(id));
    vm::prefetch(agent.block);
    vm::prefetch(agent.block + populations_[agent.kind].stride - 1);
    sleepers(agent.kind).prefetch(index_of(id));
  }

  // These two are for an agent that exists.
  uint32_t index_of(bhv_agent id) const { return entry_of(id).index; }
  uint32_t kind_of(bhv_agent id) const { return entry_of(id).kind; }

  AgentRef at(uint32_t kind, uint32_t index) {
    Population& population = populations_[kind];
    BHV_ASSERT(index < population.count);
    auto* chunk = reinterpret_cast<uint8_t*>(population.chunks[index >> population.chunk_shift].data());
    return {chunk + size_t{index & ((1U << population.chunk_shift) - 1)} * population.stride, kind};
  }

  uint32_t spawned() const { return spawned_; }
  // In the order in which each kind was first spawned.
  const vm::Vector<uint32_t>& kinds() const { return order_; }
  // With the tombstones, and without them.
  uint32_t count(uint32_t kind) const { return populations_[kind].count; }
  uint32_t count_present(uint32_t kind) const { return count(kind) - populations_[kind].tombstones; }
  bool is_empty(uint32_t kind) const { return count_present(kind) == 0; }

  // Visits the tombstones too. `visit` may add agents.
  template <class Visit>
  void for_each(Visit visit) {
    for (uint32_t place = 0; place < order_.size(); ++place) {  // NOLINT(modernize-loop-convert): it may grow
      for (uint32_t index = 0; index < count(order_[place]); ++index) visit(at(order_[place], index));
    }
  }

  // ---- Rows

  // Calls `visit(handle index, kind, row)` for each agent that exists.
  template <class Visit>
  void for_each_row(Visit visit) const {
    const HandleEntry* const entries = handles_.begin();
    for (uint32_t handle = 0, count = handles_.size(); handle < count; ++handle) {
      if (entries[handle].kind != kFreeHandle) visit(handle, entries[handle].kind, entries[handle].row);
    }
  }

  void set_row(AgentRef agent, uint32_t row);
  bool rows_are_below(uint32_t kind, uint32_t rows);
  // No agent of the kind has a higher row. It is exact right after `rows_are_below` has returned false.
  uint32_t highest_row(uint32_t kind) const { return populations_[kind].rows.highest(); }

  // ---- Who takes a turn

  void put_to_sleep(bhv_agent id, int64_t until, bool is_quiet) {
    Population& population = populations_[kind_of(id)];
    population.sleepers.add(allocator_, index_of(id), population.count, until, is_quiet);
  }
  // For an agent that exists. Returns whether it was asleep.
  bool wake(bhv_agent id) { return sleepers(kind_of(id)).wake(index_of(id)); }
  bool wake(AgentRef agent) { return sleepers(agent.kind).has_room_for(0) && wake(agent.id()); }
  Sleepers& sleepers(uint32_t kind) { return populations_[kind].sleepers; }

  // Lists the agents from the index `next` on that are awake, and moves `next` past them. It stops at `end`,
  // or before the list could have more than `room` agents, which is at least kListSlack. Returns the list's
  // end.
  uint8_t** list_awake(uint32_t kind, uint32_t& next, uint32_t end, uint8_t** list, uint32_t room);

  // The kind's agents in the order of the last grouped tick, which sorts each block in place. It lacks the
  // agents that were added after the last call of `extend_last_order`.
  std::span<uint8_t*> last_order(uint32_t kind) {
    return {populations_[kind].last_order.data(), populations_[kind].last_order.size()};
  }
  bool extend_last_order(uint32_t kind);

  // ---- Faults and stops

  // Any thread may mark the agent whose turn it has just run.
  void mark_faulted(AgentRef agent) {
    if (agent.is_going()) agent.header().set_life(vm::Life::Faulted);
    has_faulted_.store(true, std::memory_order_relaxed);
  }
  bool has_faulted() const { return has_faulted_.load(std::memory_order_relaxed); }
  // `visit` must stop each agent that it is given.
  template <class Visit>
  void take_faulted(Visit visit) {
    if (!has_faulted()) return;
    has_faulted_.store(false, std::memory_order_relaxed);
    for_each([&](AgentRef agent) {
      if (agent.life() == vm::Life::Faulted) visit(agent);
    });
  }

  // It changes whenever the agent stops, and so tells a restarted agent from its earlier self.
  uint16_t generation(bhv_agent id) const { return entry_of(id).generation; }
  // It changes whenever any agent stops.
  const uint64_t& stops() const { return stops_; }
  void count_stop(bhv_agent id) {
    ++handles_[handle_index(id)].generation;
    ++stops_;
  }

 private:
  struct Population {
    vm::Vector<vm::Vector<uint64_t>> chunks;
    uint32_t stride = 0;
    uint32_t chunk_shift = 0;
    uint32_t count = 0;  // tombstones included
    uint32_t tombstones = 0;
    bool is_in_order = false;  // whether order_ has this kind
    RowBounds rows;
    Sleepers sleepers;
    vm::Vector<uint8_t*> last_order;
  };

  static constexpr uint16_t kFreeHandle = 0xFFFF;
  static constexpr uint32_t kNoHandle = UINT32_MAX;
  static constexpr uint32_t kUnassigned = UINT32_MAX - 1;

  struct HandleEntry {
    uint32_t index;  // within the kind; for a free handle, the next free one
    uint16_t kind;   // or kFreeHandle
    uint16_t generation;
    uint32_t row;  // as in the agent's header, which is slower to reach
  };

  const HandleEntry& entry_of(bhv_agent id) const {
    BHV_ASSERT(handles_[handle_index(id)].kind != kFreeHandle);
    return handles_[handle_index(id)];
  }
  // How many agents lie side by side in memory from this one on.
  uint32_t run_length(uint32_t kind, uint32_t index) const;
  bool make_room(Population& population, uint32_t count);

  const vm::Module& module_;
  const vm::Allocator& allocator_;
  vm::Vector<Population> populations_;
  vm::Vector<uint32_t> order_;
  vm::Vector<HandleEntry> handles_;
  uint32_t first_free_ = kNoHandle;
  uint32_t spawned_ = 0;
  uint64_t stops_ = 1;
  std::atomic<bool> has_faulted_ = false;
};

}  // namespace bhv::runtime
