#include "runtime/state/sleepers.h"

#include <bit>

#include "vm/support/arithmetic.h"

namespace bhv::runtime {
namespace {

uint64_t bit_of(uint32_t agent) { return uint64_t{1} << agent % 64; }

}  // namespace

bool Sleepers::make_room(const vm::Allocator& allocator, uint32_t population) {
  const bool is_new = links_.empty();
  if (!asleep_.resize(allocator, population / 64 + 1) ||
      !links_.resize(allocator, uint64_t{kRings} + population))
    return false;
  for (uint32_t ring = 0; is_new && ring < kRings; ++ring) links_[ring] = {ring, ring};
  return true;
}

void Sleepers::add(const vm::Allocator& allocator, uint32_t agent, uint32_t population, int64_t until) {
  const int64_t slot = std::min(until >> kSlotShift, slot_ + kSlots - 1);
  const uint32_t own = kRings + agent;
  if (slot <= slot_ || (own >= links_.size() && !make_room(allocator, population))) return;
  uint64_t& word = asleep_[agent / 64];
  if ((word & bit_of(agent)) != 0) return;
  word |= bit_of(agent);
  ++count_;
  if (until == vm::kMaxDuration) {
    links_[own] = {own, own};
    return;
  }
  const uint32_t ring = uint32_t(slot % kSlots) * kRingsPerSlot + count_ % kRingsPerSlot;
  const uint32_t next = std::exchange(links_[ring].next, own);
  links_[own] = {next, ring};
  links_[next].previous = own;
}

bool Sleepers::wake(uint32_t agent) {
  if ((awake(agent / 64) & bit_of(agent)) != 0) return false;
  asleep_[agent / 64] &= ~bit_of(agent);
  --count_;
  const Link link = links_[kRings + agent];
  links_[link.next].previous = link.previous;
  links_[link.previous].next = link.next;
  return true;
}

void Sleepers::wake_all() {
  asleep_.truncate(0);
  links_.truncate(0);
  count_ = 0;
}

// Following several rings side by side lets their cache misses overlap.
void Sleepers::wake_slot(uint32_t slot) {
  uint32_t next[kRingsPerSlot];
  for (uint32_t index = 0; index < kRingsPerSlot; ++index) {
    const uint32_t ring = slot * kRingsPerSlot + index;
    next[index] = std::exchange(links_[ring], {ring, ring}).next;
  }
  uint32_t woken = 0;
  for (uint32_t before = UINT32_MAX; std::exchange(before, woken) != woken;) {
    for (uint32_t& link : next) {
      if (link < kRings) continue;
      const uint32_t agent = link - kRings;
      asleep_[agent / 64] &= ~bit_of(agent);
      link = links_[link].next;
      ++woken;
    }
  }
  count_ -= woken;
}

void Sleepers::advance(int64_t now) {
  const int64_t first = std::exchange(slot_, now >> kSlotShift) + 1;
  for (int64_t slot = first; count_ > 0 && slot <= slot_ && slot < first + kSlots; ++slot)
    wake_slot(uint32_t(slot % kSlots));
}

bool Sleepers::is_consistent(uint32_t population) const {
  uint32_t asleep = 0;
  for (uint32_t word = 0; word < asleep_.size(); ++word) {
    for (uint64_t bits = asleep_[word]; bits != 0; bits &= bits - 1, ++asleep) {
      const uint32_t agent = word * 64 + uint32_t(std::countr_zero(bits));
      const uint32_t own = kRings + agent;
      if (agent >= population || own >= links_.size()) return false;
      if (links_[links_[own].next].previous != own || links_[links_[own].previous].next != own) return false;
    }
  }
  return asleep == count_;
}

bool Sleepers::assign(const vm::Allocator& allocator, const Sleepers& other) {
  slot_ = other.slot_;
  count_ = other.count_;
  return asleep_.assign(allocator, other.asleep_) && links_.assign(allocator, other.links_);
}

}  // namespace bhv::runtime
