#include "runtime/state/spawn_order.h"

#include <bit>

namespace bhv::runtime {
namespace {

// No agent has this handle index.
constexpr uint32_t kRemoved = UINT32_MAX;

bool is_removed(bhv_agent id) { return handle_index(id) == kRemoved; }

}  // namespace

uint32_t SpawnOrder::search_length(uint32_t size) {
  return std::min(size, 1U << (std::bit_width(size) + 1) / 2);
}

bool SpawnOrder::add(const vm::Allocator& allocator, bhv_agent agent) {
  // A merge needs room for a copy of the tail.
  if (!ids_.reserve(allocator, uint64_t{ids_.size() + 1} * 2 - sorted_)) return false;
  if (sorted_ == ids_.size() && (ids_.empty() || ids_.back() < agent)) ++sorted_;
  ids_.push_reserved(agent);
  tidy_if_needed();
  return true;
}

void SpawnOrder::remove(bhv_agent agent) {
  if (bhv_agent* late = std::find(ids_.begin() + sorted_, ids_.end(), agent); late != ids_.end()) {
    *late = ids_.back();
    return ids_.truncate(ids_.size() - 1);
  }
  bhv_agent* found = std::lower_bound(ids_.begin(), ids_.begin() + sorted_, agent);
  BHV_ASSERT(*found == agent);
  *found |= kRemoved;
  ++removed_;
  tidy_if_needed();
}

bhv_agent SpawnOrder::next_after(uint32_t number) const {
  const bhv_agent lowest = uint64_t{number} << 32 | kRemoved;
  const bhv_agent* tail = ids_.begin() + sorted_;
  const bhv_agent* found = std::upper_bound(ids_.begin(), tail, lowest);
  while (found != tail && is_removed(*found)) ++found;
  bhv_agent next = found != tail ? *found : 0;
  for (; tail != ids_.end(); ++tail) {
    if (*tail > lowest && (next == 0 || *tail < next)) next = *tail;
  }
  return next;
}

void SpawnOrder::tidy_if_needed() {
  const uint32_t late = ids_.size() - sorted_;
  if (late + removed_ <= search_length(ids_.size() - removed_)) return;
  ids_.truncate(uint32_t(std::remove_if(ids_.begin(), ids_.end(), is_removed) - ids_.begin()));
  sorted_ -= std::exchange(removed_, 0);
  const uint32_t size = ids_.size();
  for (uint32_t index = sorted_; index < size; ++index) ids_.push_reserved(ids_[index]);
  bhv_agent* const tail = ids_.begin() + size;
  std::make_heap(tail, ids_.end());
  for (uint32_t to = size, left = late; left > 0;) {
    if (sorted_ > 0 && ids_[sorted_ - 1] > *tail) {
      ids_[--to] = ids_[--sorted_];
    } else {
      ids_[--to] = *tail;
      std::pop_heap(tail, tail + left--);
    }
  }
  ids_.truncate(sorted_ = size);
}

}  // namespace bhv::runtime
