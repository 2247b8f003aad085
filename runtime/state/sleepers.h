// Which agents of one kind sleep, and until when. Agents are given by their index in the kind.
//
// An agent sleeps only while its turns would do nothing, so waking it early is always safe, and sleep is no
// part of a save or of the hash. So a timing wheel with coarse slots is enough. It may also keep an agent
// that has woken.
#pragma once

#include "runtime/state/expectations.h"

namespace bhv::runtime {

class Sleepers {
 public:
  // ---- A worker may call these for the words of its own block.

  // A bit for each of the 64 agents from `64 * word` on.
  uint64_t awake(uint32_t word) const { return word < words_.size() ? ~words_[word].asleep : ~uint64_t{0}; }
  uint64_t quiet(uint32_t word) const { return word < words_.size() ? words_[word].quiet : 0; }
  // It may also look at the other agents of the first and the last word.
  bool are_all_awake(uint32_t first, uint32_t end) const;

  bool has_room_for(uint32_t agent) const { return agent / kLanes < words_.size(); }
  // Needs room.
  void add_without_alarm(uint32_t agent, bool is_quiet) {
    Word& word = words_[agent / kLanes];
    word.asleep |= lane_bit(agent);
    word.quiet |= uint64_t{is_quiet} << agent % kLanes;
  }
  // Whether the wheel still has the agent for this time, from an earlier sleep. Needs room.
  bool has_alarm_at(uint32_t agent, int64_t until) const {
    return (words_[agent / kLanes].linked & lane_bit(agent)) != 0 &&
           slots_[agent] == slot_for(until) % kSlots && slot_for(until) > slot_;
  }
  void wake_lanes(uint32_t word, uint64_t lanes) {
    words_[word].asleep &= ~lanes;
    words_[word].quiet &= ~lanes;
  }

  // A mark that outlasts the agent's sleep; clocks.h explains it. Setting it needs room.
  bool lags(uint32_t agent) const {
    return has_room_for(agent) && (words_[agent / kLanes].lagging & lane_bit(agent)) != 0;
  }
  void set_lagging(uint32_t agent, bool is_lagging) {
    uint64_t& bits = words_[agent / kLanes].lagging;
    bits = (bits & ~lane_bit(agent)) | uint64_t{is_lagging} << agent % kLanes;
  }

  // ---- These are for the main thread.

  bool make_room(const vm::Allocator& allocator, uint32_t population) {
    return population / kLanes < words_.size() || words_.resize(allocator, population / kLanes + 1);
  }
  // The agent stays awake if memory runs out, or if the time is very near.
  void add(const vm::Allocator& allocator, uint32_t agent, uint32_t population, int64_t until, bool is_quiet);

  void prefetch(uint32_t agent) const {
    if (has_room_for(agent)) vm::prefetch(&words_[agent / kLanes]);
  }
  // Returns whether the agent was asleep.
  bool wake(uint32_t agent) {
    if ((awake(agent / kLanes) & lane_bit(agent)) != 0) return false;
    wake_lanes(agent / kLanes, lane_bit(agent));
    return true;
  }
  uint64_t count_quiet() const;
  void wake_quiet();
  void wake_all();

  // Wakes all agents whose time has come, and perhaps a few more.
  void advance(int64_t now);

  // Whether the lists, the bits and the count agree, for a kind with so many agents.
  bool is_consistent(uint32_t population) const;

  bool assign(const vm::Allocator& allocator, const Sleepers& other);

  Expectations expectations;

 private:
  static constexpr uint32_t kSlotShift = 14;  // about 16 ms
  // An agent that sleeps longer takes one turn in each lap of the wheel.
  static constexpr uint32_t kSlots = 2048;
  static constexpr uint32_t kRingsPerSlot = 4;
  static constexpr uint32_t kRings = kSlots * kRingsPerSlot;

  struct Word {
    uint64_t asleep;
    uint64_t quiet;  // only of those that are asleep
    uint64_t linked;
    uint64_t lagging;
  };

  // A ring is a circular list of agents. The first kRings links are the rings' heads, and the agents' follow.
  struct Link {
    uint32_t next;
    uint32_t previous;
  };

  int64_t slot_for(int64_t time) const { return std::min(time >> kSlotShift, slot_ + kSlots - 1); }
  bool make_links(const vm::Allocator& allocator, uint32_t population);
  void unlink(uint32_t agent);
  void wake_slot(uint32_t slot);

  vm::Vector<Word> words_;
  vm::Vector<Link> links_;
  vm::Vector<uint16_t> slots_;  // of the agents that are linked
  int64_t slot_ = 0;            // of the world's clock, counted from its start
  uint32_t linked_count_ = 0;
};

}  // namespace bhv::runtime
