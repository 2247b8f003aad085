// Upper bounds on the rows of one kind's agents, so that binding a shorter input need not look at every
// agent.
//
// There is a bound for each 16 agents, for each 1,024, and for the whole kind. Giving an agent a row raises
// its three bounds. Nothing lowers them until `tighten` needs to, and it visits only the bounds that are too
// high.
#pragma once

#include "vm/support/memory.h"

namespace bhv::runtime {

class RowBounds {
 public:
  // These two return false if memory ran out.
  bool make_room(const vm::Allocator& allocator, uint32_t agents) {
    const uint32_t fine = agents / kAgentsPerFine + 1;
    return fine <= fine_.size() ||
           (coarse_.resize(allocator, fine / kFinePerCoarse + 1) && fine_.resize(allocator, fine));
  }
  bool assign(const vm::Allocator& allocator, const RowBounds& other) {
    highest_ = other.highest_;
    if (coarse_.assign(allocator, other.coarse_) && fine_.assign(allocator, other.fine_)) return true;
    fine_.truncate(0);
    return false;
  }

  void raise(uint32_t index, uint32_t row) {
    for (uint32_t* bound :
         {&fine_[index / kAgentsPerFine], &coarse_[index / kAgentsPerFine / kFinePerCoarse], &highest_})
      *bound = std::max(*bound, row);
  }

  // Afterwards `highest` is below `rows`, or exact. `row_at(index)` is 0 where there is no agent.
  template <class RowAt>
  void tighten(uint32_t rows, RowAt row_at) {
    if (highest_ < rows) return;
    uint32_t highest = 0;
    for (uint32_t coarse = 0; coarse < coarse_.size(); ++coarse) {
      if (coarse_[coarse] >= rows) coarse_[coarse] = tighten_fine_bounds(coarse, rows, row_at);
      highest = std::max(highest, coarse_[coarse]);
    }
    highest_ = highest;
  }

  uint32_t highest() const { return highest_; }

 private:
  static constexpr uint32_t kAgentsPerFine = 16;
  static constexpr uint32_t kFinePerCoarse = 64;

  // Returns the highest of the fine bounds that belong to this coarse one.
  template <class RowAt>
  uint32_t tighten_fine_bounds(uint32_t coarse, uint32_t rows, RowAt row_at) {
    uint32_t highest = 0;
    const uint32_t end = std::min((coarse + 1) * kFinePerCoarse, fine_.size());
    for (uint32_t fine = coarse * kFinePerCoarse; fine < end; ++fine) {
      uint32_t bound = fine_[fine];
      if (bound >= rows) {
        bound = 0;
        for (uint32_t index = fine * kAgentsPerFine; index < (fine + 1) * kAgentsPerFine; ++index)
          bound = std::max(bound, row_at(index));
        fine_[fine] = bound;
      }
      highest = std::max(highest, bound);
    }
    return highest;
  }

  vm::Vector<uint32_t> fine_;
  vm::Vector<uint32_t> coarse_;
  uint32_t highest_ = 0;
};

}  // namespace bhv::runtime
