// Which agents of one kind sleep, and until when. Agents are given by their index in the kind.
//
// An agent sleeps only while its turns would do nothing, so waking it early is always safe, and sleep is no
// part of a save or of the hash. That lets the alarms be a wheel of coarse slots that holds no times at all.
#pragma once

#include "vm/support/memory.h"

namespace bhv::runtime {

class Sleepers {
 public:
  bool is_empty() const { return count_ == 0; }

  // A bit for each of the 64 agents from `64 * word` on.
  uint64_t awake(uint32_t word) const { return word < asleep_.size() ? ~asleep_[word] : ~uint64_t{0}; }

  // Without the memory, or for a very short time, the agent just stays awake.
  void add(const vm::Allocator& allocator, uint32_t agent, uint32_t population, int64_t until);

  // Gives whether it slept.
  bool wake(uint32_t agent);
  void wake_all();

  // Wakes all whose time has come, and perhaps a few more.
  void advance(int64_t now);

  bool assign(const vm::Allocator& allocator, const Sleepers& other);

 private:
  static constexpr uint32_t kSlotShift = 15;  // about 33 ms
  static constexpr uint32_t kSlots = 1024;    // who sleeps longer than a lap takes one turn in each
  static constexpr uint32_t kRingsPerSlot = 4;
  static constexpr uint32_t kRings = kSlots * kRingsPerSlot;

  // Each ring begins at its own link; the agents' links follow those.
  struct Link {
    uint32_t next;
    uint32_t previous;
  };

  bool make_room(const vm::Allocator& allocator, uint32_t population);
  void ring_bell(uint32_t slot);

  vm::Vector<uint64_t> asleep_;
  vm::Vector<Link> links_;
  int64_t slot_ = 0;  // of the world's clock, counted from its start
  uint32_t count_ = 0;
};

}  // namespace bhv::runtime
