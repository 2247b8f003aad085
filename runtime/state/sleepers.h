// Which agents of one kind sleep, and until when. Agents are given by their index in the kind.
//
// An agent sleeps only while its turns would do nothing, so waking it early is always safe, and sleep is no
// part of a save or of the hash. So a timing wheel with coarse slots is enough, and it stores no times.
#pragma once

#include "vm/support/memory.h"

namespace bhv::runtime {

class Sleepers {
 public:
  bool is_empty() const { return count_ == 0; }

  // A bit for each of the 64 agents from `64 * word` on.
  uint64_t awake(uint32_t word) const { return word < asleep_.size() ? ~asleep_[word] : ~uint64_t{0}; }

  // The agent stays awake if memory runs out, or if the time is very near.
  void add(const vm::Allocator& allocator, uint32_t agent, uint32_t population, int64_t until);

  // Returns whether the agent was asleep.
  bool wake(uint32_t agent);
  void wake_all();

  // Wakes all agents whose time has come, and perhaps a few more.
  void advance(int64_t now);

  // Whether the lists, the bits and the count agree, for a kind with so many agents.
  bool is_consistent(uint32_t population) const;

  bool assign(const vm::Allocator& allocator, const Sleepers& other);

 private:
  static constexpr uint32_t kSlotShift = 15;  // about 33 ms
  static constexpr uint32_t kSlots =
      1024;  // an agent that sleeps longer takes one turn in each lap of the wheel
  static constexpr uint32_t kRingsPerSlot = 4;
  static constexpr uint32_t kRings = kSlots * kRingsPerSlot;

  // A ring is a circular list of sleepers. The first kRings links are the rings' heads, and the agents'
  // follow.
  struct Link {
    uint32_t next;
    uint32_t previous;
  };

  bool make_room(const vm::Allocator& allocator, uint32_t population);
  void wake_slot(uint32_t slot);

  vm::Vector<uint64_t> asleep_;
  vm::Vector<Link> links_;
  int64_t slot_ = 0;  // of the world's clock, counted from its start
  uint32_t count_ = 0;
};

}  // namespace bhv::runtime
