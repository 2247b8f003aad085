// The rows whose inputs have changed, if the game has said which. A scan then skips the others.
//
// What the game says between two ticks counts for the next one. What it says during a tick counts for the
// rest of that tick, and for the next one if the game says so again before it.
#pragma once

#include "vm/support/memory.h"

namespace bhv::runtime {

class ChangedRows {
 public:
  // If memory runs out, all rows count as changed.
  void add(const vm::Allocator& allocator, std::span<const uint32_t> rows, bool is_ticking);
  // All rows count as changed in the next tick.
  void forget() { is_next_lost_ = true; }

  // An input that is bound to other memory may have changed in any row. `inputs_version` tells when that is.
  void begin_tick(uint64_t inputs_version);
  bool are_known(uint64_t inputs_version) const { return are_known_ && inputs_version == inputs_version_; }

  // These give a bit for each of 64 rows.
  uint64_t from(uint32_t first) const {
    return word(first / 64) >> first % 64 | word(first / 64 + 1) << 1 << (63 - first % 64);
  }
  uint64_t among(std::span<const uint32_t> rows) const;

 private:
  uint64_t word(uint32_t index) const { return index < present_.size() ? present_[index] : 0; }

  vm::Vector<uint64_t> present_;
  vm::Vector<uint64_t> next_;
  uint64_t inputs_version_ = 0;
  bool are_known_ = false;
  bool is_next_told_ = false;
  bool is_next_lost_ = false;
};

}  // namespace bhv::runtime
