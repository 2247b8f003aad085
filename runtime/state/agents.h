// Where agents lie: those of a kind side by side, in spawn order, in chunks that never move. Only
// `compact` moves an agent, and the world calls it between ticks.
#pragma once

#include "runtime/state/column.h"
#include "runtime/state/sleepers.h"
#include "vm/abi/agent.h"

namespace bhv::runtime {

struct AgentRef {
  uint8_t* block = nullptr;
  uint32_t kind = 0;

  explicit operator bool() const { return block != nullptr; }
  vm::AgentHeader& header() const { return vm::header_of(block); }
  bhv_agent id() const { return header().id; }
  vm::Life life() const { return header().life(); }
  bool is_alive() const { return block != nullptr && life() <= vm::Life::Faulted; }

  // Alive and not faulted, so that its frame means something.
  bool is_going() const { return block != nullptr && life() <= vm::Life::Resting; }
  void set_resting(bool is_resting) const {
    if (!is_going()) return;
    header().set_life(is_resting ? vm::Life::Resting : vm::Life::Active);
    // Its mail may have missed its tick.
    if (header().no_mail() != vm::AgentHeader::kNoMail) header().set_no_mail(0);
  }
};

class Agents {
 public:
  Agents(const vm::Module& module, const vm::Allocator& allocator) : module_(module), allocator_(allocator) {}

  bool prepare();

  // Adds a zeroed, Unborn agent. Gives nothing if memory ran out.
  AgentRef add(uint32_t kind, uint32_t row);

  // For a load: first the handles, and then the kinds in their order. Each handle must then be given an agent
  // or be freed, the last to be used again first. These give false or nothing if memory ran out.
  bool begin_load(uint32_t handles, uint32_t spawned);
  bool is_unassigned(uint32_t handle) const {
    return handle < handles_.size() && handles_[handle].kind == kFreeHandle &&
           handles_[handle].index == kUnassigned;
  }
  void add_kind(uint32_t kind);
  AgentRef add_as(uint32_t kind, uint32_t row, bhv_agent id);
  void free_handle(uint32_t handle) {
    handles_[handle] = {std::exchange(first_free_, handle), kFreeHandle, 0};
  }

  uint32_t handle_count() const { return handles_.size(); }

  // In the order in which they will be used.
  template <class Visit>
  void for_each_free_handle(Visit visit) const {
    for (uint32_t handle = first_free_; handle != kNoHandle; handle = handles_[handle].index) visit(handle);
  }

  bool assign(const Agents& other);

  void set_row(AgentRef agent, uint32_t row);
  bool rows_are_below(uint32_t kind, uint32_t rows);

  // Right after `rows_are_below` has said no.
  uint32_t highest_row(uint32_t kind) const { return populations_[kind].highest_row; }

  // Leaves a tombstone.
  void remove(AgentRef agent);
  void compact();

  AgentRef find(bhv_agent id) {
    if (handle_index(id) >= handles_.size()) return {};
    const HandleEntry& handle = handles_[handle_index(id)];
    if (handle.kind == kFreeHandle) return {};
    const AgentRef agent = at(handle.kind, handle.index);
    return agent.id() == id ? agent : AgentRef();
  }

  // These three are for an agent that exists.
  uint32_t index_of(bhv_agent id) const { return handles_[handle_index(id)].index; }
  uint32_t kind_of(bhv_agent id) const { return handles_[handle_index(id)].kind; }
  void put_to_sleep(bhv_agent id, int64_t until) {
    Population& population = populations_[kind_of(id)];
    population.sleepers.add(allocator_, index_of(id), population.count, until);
  }

  // Gives whether it slept.
  bool wake(AgentRef agent) {
    return !sleepers(agent.kind).is_empty() && sleepers(agent.kind).wake(index_of(agent.id()));
  }
  Sleepers& sleepers(uint32_t kind) { return populations_[kind].sleepers; }

  // Lists the agents from `next` on that do not sleep, and moves `next` behind them. It stops at `end`, and
  // before there could be more than `room`, which is at least 64. Gives the end of the list.
  uint8_t** list_awake(uint32_t kind, uint32_t& next, uint32_t end, uint8_t** list, uint32_t room);

  // All agents of the kind, in an order that grouped ticking may change within each kBlockSize. Gives nothing
  // if memory ran out.
  static constexpr uint32_t kBlockSize = 4096;
  std::span<uint8_t*> line_up(uint32_t kind);
  uint32_t lined_up(uint32_t kind) const { return populations_[kind].line.size(); }

  // Changes whenever the agent stops, which tells a restarted agent from its earlier self.
  uint16_t lives(bhv_agent id) const { return handles_[handle_index(id)].lives; }
  uint64_t stops() const { return stops_; }
  void count_stop(bhv_agent id) {
    ++handles_[handle_index(id)].lives;
    ++stops_;
  }

  uint32_t spawned() const { return spawned_; }

  // In the order in which each was first spawned.
  const vm::Vector<uint32_t>& kinds() const { return order_; }
  uint32_t count(uint32_t kind) const { return populations_[kind].count; }
  uint32_t count_present(uint32_t kind) const { return count(kind) - populations_[kind].tombstones; }
  bool is_empty(uint32_t kind) const { return count_present(kind) == 0; }
  AgentRef at(uint32_t kind, uint32_t index) {
    Population& population = populations_[kind];
    auto* chunk = reinterpret_cast<uint8_t*>(population.chunks[index >> population.chunk_shift].data());
    return {chunk + size_t{index & ((1U << population.chunk_shift) - 1)} * population.stride, kind};
  }

  // `visit` may add agents.
  template <class Visit>
  void for_each(Visit visit) {
    for (uint32_t place = 0; place < order_.size(); ++place) {  // NOLINT(modernize-loop-convert): it may grow
      for (uint32_t index = 0; index < count(order_[place]); ++index) visit(at(order_[place], index));
    }
  }

 private:
  struct Population {
    vm::Vector<vm::Vector<uint64_t>> chunks;
    uint32_t stride = 0;
    uint32_t chunk_shift = 0;
    uint32_t count = 0;  // tombstones included
    uint32_t tombstones = 0;
    uint32_t highest_row = 0;  // or more; despawning does not lower it
    bool is_ordered = false;
    Sleepers sleepers;
    vm::Vector<uint8_t*> line;
  };

  static constexpr uint16_t kFreeHandle = 0xFFFF;
  static constexpr uint32_t kNoHandle = UINT32_MAX;
  static constexpr uint32_t kUnassigned = UINT32_MAX - 1;

  struct HandleEntry {
    uint32_t index;  // in its population; of a free handle, the next free one
    uint16_t kind;
    uint16_t lives;
  };

  // How many agents lie side by side from this one on.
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
};

}  // namespace bhv::runtime
