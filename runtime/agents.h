// Where agents lie: those of a kind side by side, in spawn order, in chunks that never move. Only
// `compact` moves an agent, and the world calls it between ticks.
#pragma once

#include "runtime/column.h"
#include "vm/agent.h"

namespace bhv::runtime {

struct AgentRef {
  uint8_t* block = nullptr;
  uint32_t kind = 0;

  explicit operator bool() const { return block != nullptr; }
  vm::AgentHeader& header() const { return vm::header_of(block); }
  bhv_agent id() const { return header().id; }
  vm::Life life() const { return header().life(); }
  bool is_alive() const { return block != nullptr && life() <= vm::Life::Faulted; }
};

class Agents {
 public:
  Agents(const vm::Module& module, const vm::Allocator& allocator) : module_(module), allocator_(allocator) {}

  bool prepare();

  // Adds a zeroed, Unborn agent. Gives nothing if memory ran out.
  AgentRef add(uint32_t kind, uint32_t row);

  // Leaves a tombstone.
  void remove(AgentRef agent);
  void compact();

  AgentRef find(bhv_agent id);

  // Changes whenever the agent stops, which tells a restarted agent from its earlier self.
  uint16_t& lives(bhv_agent id) { return seats_[seat_of(id)].lives; }

  uint32_t spawned() const { return spawned_; }

  // In the order in which each was first spawned.
  const vm::Vector<uint32_t>& kinds() const { return order_; }
  uint32_t count(uint32_t kind) const { return populations_[kind].count; }
  AgentRef at(uint32_t kind, uint32_t index);

  // How many agents lie side by side from this one on.
  uint32_t run_length(uint32_t kind, uint32_t index) const;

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
    bool is_ordered = false;
  };

  static constexpr uint16_t kFreeSeat = 0xFFFF;
  static constexpr uint32_t kNoSeat = UINT32_MAX;

  struct Seat {
    uint32_t index;  // in its population; of a free seat, the next free one
    uint16_t kind;
    uint16_t lives;
  };

  const vm::Module& module_;
  const vm::Allocator& allocator_;
  vm::Vector<Population> populations_;
  vm::Vector<uint32_t> order_;
  vm::Vector<Seat> seats_;
  uint32_t first_free_ = kNoSeat;
  uint32_t spawned_ = 0;
};

}  // namespace bhv::runtime
