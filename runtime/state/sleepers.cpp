#include "runtime/state/sleepers.h"

#include <bit>

#include "vm/support/arithmetic.h"

namespace bhv::runtime {

bool Sleepers::are_all_awake(uint32_t first, uint32_t end) const {
  for (uint32_t word = first / kLanes; word < words_.size() && word * kLanes < end; ++word) {
    if (words_[word].asleep != 0) return false;
  }
  return true;
}

bool Sleepers::make_links(const vm::Allocator& allocator, uint32_t population) {
  const bool is_new = links_.empty();
  if (!slots_.resize(allocator, population) || !links_.resize(allocator, uint64_t{kRings} + population))
    return false;
  for (uint32_t ring = 0; is_new && ring < kRings; ++ring) links_[ring] = {ring, ring};
  return true;
}

void Sleepers::add(const vm::Allocator& allocator, uint32_t agent, uint32_t population, int64_t until,
                   bool is_quiet) {
  if (!make_room(allocator, population)) return;
  if (until == vm::kMaxDuration) return add_without_alarm(agent, is_quiet);
  const int64_t slot = slot_for(until);
  const uint32_t own = kRings + agent;
  if (slot <= slot_ || (own >= links_.size() && !make_links(allocator, population))) return;
  unlink(agent);
  add_without_alarm(agent, is_quiet);
  words_[agent / kLanes].linked |= lane_bit(agent);
  slots_[agent] = uint16_t(slot % kSlots);
  const uint32_t ring = slots_[agent] * kRingsPerSlot + ++linked_count_ % kRingsPerSlot;
  const uint32_t next = std::exchange(links_[ring].next, own);
  links_[own] = {next, ring};
  links_[next].previous = own;
}

void Sleepers::unlink(uint32_t agent) {
  uint64_t& linked = words_[agent / kLanes].linked;
  if ((linked & lane_bit(agent)) == 0) return;
  linked &= ~lane_bit(agent);
  --linked_count_;
  const Link link = links_[kRings + agent];
  links_[link.next].previous = link.previous;
  links_[link.previous].next = link.next;
}

uint64_t Sleepers::count_quiet() const {
  uint64_t count = 0;
  for (const Word& word : words_) count += vm::count_bits(word.quiet);
  return count;
}

void Sleepers::wake_quiet() {
  for (uint32_t word = 0; word < words_.size(); ++word) wake_lanes(word, words_[word].quiet);
}

void Sleepers::wake_all() {
  for (Word& word : words_) word = {.lagging = word.lagging};
  links_.truncate(0);
  linked_count_ = 0;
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
      wake_lanes(agent / kLanes, lane_bit(agent));
      words_[agent / kLanes].linked &= ~lane_bit(agent);
      link = links_[link].next;
      ++woken;
    }
  }
  linked_count_ -= woken;
}

void Sleepers::advance(int64_t now) {
  const int64_t first = std::exchange(slot_, now >> kSlotShift) + 1;
  for (int64_t slot = first; linked_count_ > 0 && slot <= slot_ && slot < first + kSlots; ++slot)
    wake_slot(uint32_t(slot % kSlots));
}

bool Sleepers::is_consistent(uint32_t population) const {
  uint32_t linked = 0;
  for (uint32_t index = 0; index < words_.size(); ++index) {
    const Word& word = words_[index];
    if ((word.quiet & ~word.asleep) != 0 || (word.quiet != 0 && !expectations.has_room_for(index * kLanes)))
      return false;
    if (word.asleep != 0 && index * kLanes + uint32_t(std::bit_width(word.asleep)) > population) return false;
    for (uint64_t bits = word.linked; bits != 0; bits &= bits - 1, ++linked) {
      const uint32_t own = kRings + index * kLanes + uint32_t(std::countr_zero(bits));
      if (own >= links_.size() || links_[links_[own].next].previous != own ||
          links_[links_[own].previous].next != own)
        return false;
    }
  }
  return linked == linked_count_;
}

bool Sleepers::assign(const vm::Allocator& allocator, const Sleepers& other) {
  slot_ = other.slot_;
  linked_count_ = other.linked_count_;
  return words_.assign(allocator, other.words_) && links_.assign(allocator, other.links_) &&
         slots_.assign(allocator, other.slots_) && expectations.assign(allocator, other.expectations);
}

}  // namespace bhv::runtime
