// A set of agents, in which one can find the next by spawn number. It is a sorted array and a short unsorted
// tail, so each change and each question takes about the square root of the size.
#pragma once

#include "runtime/state/column.h"

namespace bhv::runtime {

class SpawnOrder {
 public:
  // For an agent that is not in it. Returns false if memory ran out.
  bool add(const vm::Allocator& allocator, bhv_agent agent);
  // For an agent that is in it.
  void remove(bhv_agent agent);
  // The agent with the lowest spawn number above this one, or 0.
  bhv_agent next_after(uint32_t number) const;

  // About the most items that `next_after` looks at in a set of this size.
  static uint32_t search_length(uint32_t size);

  bool assign(const vm::Allocator& allocator, const SpawnOrder& other) {
    sorted_ = other.sorted_;
    removed_ = other.removed_;
    return ids_.reserve(allocator, uint64_t{other.ids_.size()} * 2 - sorted_) &&
           ids_.assign(allocator, other.ids_);
  }

 private:
  void tidy_if_needed();

  vm::Vector<bhv_agent> ids_;
  uint32_t sorted_ = 0;
  uint32_t removed_ = 0;  // of the sorted ones. They keep their spawn numbers.
};

}  // namespace bhv::runtime
