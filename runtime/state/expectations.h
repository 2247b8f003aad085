// What the quiet agents of one kind expect of their conditions (see vm/bytecode/conditions.h). A quiet agent
// is one that sleeps until a condition changes. The data is kept for *words* of 64 agents, each of which has
// a lane.
//
// A worker may change the words of its own block.
#pragma once

#include "vm/bytecode/module.h"
#include "vm/support/memory.h"

namespace bhv::runtime {

inline constexpr uint32_t kLanes = 64;

// The agent's bit in its word.
constexpr uint64_t lane_bit(uint32_t agent) { return uint64_t{1} << agent % kLanes; }

// What one agent's sleep check has found.
struct Findings {
  uint64_t agent = 0;
  uint64_t holds = 0;  // a bit for each condition
  uint64_t fails = 0;
  uint32_t captured = 0;          // a bit for each column
  bool is_contradictory = false;  // one column got two values
  uint32_t captures[vm::kMaxCaptures];

  void begin(uint64_t id) {
    if (std::exchange(agent, id) == id) return;
    holds = fails = captured = 0;
    is_contradictory = false;
  }
  void capture(uint32_t column, uint32_t value) {
    is_contradictory |= (captured >> column & 1) != 0 && captures[column] != value;
    captured |= 1U << column;
    captures[column] = value;
  }
};

class Expectations {
 public:
  // A bit for each lane. Those of agents that are not quiet mean nothing.
  struct Condition {
    uint64_t holds;
    uint64_t fails;

    // Takes the lanes in which the condition holds now.
    uint64_t broken_by(uint64_t found) const { return (holds & ~found) | (fails & found); }
  };

  enum class Order : uint8_t { Unknown, Consecutive, Scattered };
  struct Rows {
    Order order;
    uint32_t first;   // if they are consecutive
    uint64_t breaks;  // a bit for each lane whose row does not follow that of the lane before it
  };

  // Returns false if memory ran out.
  bool make_room(const vm::Allocator& allocator, const vm::Kind& kind, uint32_t population);
  bool assign(const vm::Allocator& allocator, const Expectations& other);
  bool has_room_for(uint32_t agent) const { return agent / kLanes < rows_.size(); }

  void set(uint32_t agent, const Findings& findings);
  void forget_row(uint32_t agent) {
    if (has_room_for(agent)) rows_[agent / kLanes].order = Order::Unknown;
  }

  const Condition* conditions(uint32_t word) const { return &conditions_[size_t{word} * condition_count_]; }
  // By word, then by column, then by lane.
  const uint32_t* captures() const { return captures_.begin(); }
  Rows& rows(uint32_t word) { return rows_[word]; }
  uint32_t* row_of_each(uint32_t word) { return &row_of_each_[size_t{word} * kLanes]; }

 private:
  uint32_t condition_count_ = 0;
  uint32_t capture_count_ = 0;
  vm::Vector<Condition> conditions_;
  vm::Vector<uint32_t> captures_;
  vm::Vector<uint32_t> row_of_each_;
  vm::Vector<Rows> rows_;
};

}  // namespace bhv::runtime
