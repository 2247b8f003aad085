#include "runtime/state/mailboxes.h"

namespace bhv::runtime {

BHV_NOINLINE bool Mailboxes::add_page(const vm::Allocator& allocator) {
  vm::Vector<Slot> page;
  if (!page.resize(allocator, kPageSize) || !pages_.push(allocator, std::move(page))) return false;
  for (Slot& slot : pages_.back()) slot.next_free = std::exchange(first_free_, &slot);
  return true;
}

Mailbox* Mailboxes::grow_and_lend(const vm::Allocator& allocator, bhv_agent agent) {
  Slot** own = slots_.obtain(allocator, agent);
  if (own == nullptr || (first_free_ == nullptr && !add_page(allocator))) return nullptr;
  return lend(*own, agent);
}

void Mailboxes::reset(bhv_agent agent) {
  Mailbox* mailbox = find(agent);
  if (mailbox == nullptr) return;
  *mailbox = {};
  Returned returned;
  give_back(agent, returned);
  take_in(returned);
}

BHV_NOINLINE void Mailboxes::sweep_payloads() {
  if (payloads.is_empty()) return;
  uint64_t work = 0;
  for (vm::Vector<Slot>& page : pages_) {
    for (Slot& slot : page) {
      slot.mailbox.renew_references(payloads);
      work += slot.mailbox.entries().size() + 1;
    }
  }
  payloads.sweep(work);
}

// The pool shrinks if most of it has not been needed for a while. If memory runs out, it stays as it is.
void Mailboxes::tidy(const vm::Allocator& allocator, uint64_t tick) {
  constexpr uint64_t kTicksBetweenTrims = 128;
  const bool trims = tick % kTicksBetweenTrims == 0;
  if (trims || payloads.wants_sweep()) sweep_payloads();
  if (!trims) return;
  payloads.trim();
  if (std::exchange(most_lent_, lent_) / kPageSize + 1 >= pages_.size() / 4) return;
  Mailboxes smaller;
  if (smaller.assign(allocator, *this)) std::swap(*this, smaller);
}

bool Mailboxes::assign(const vm::Allocator& allocator, const Mailboxes& other) {
  first_free_ = nullptr;
  lent_ = 0;
  // Backwards, so that the copies lie in the order of memory.
  for (uint32_t page = pages_.size(); page-- > 0;) {
    for (uint32_t index = kPageSize; index-- > 0;) {
      Slot& slot = pages_[page][index];
      if (slot.owner != 0) *slots_.find(std::exchange(slot.owner, 0)) = nullptr;
      slot.mailbox.clear();
      slot.next_free = std::exchange(first_free_, &slot);
    }
  }
  for (const vm::Vector<Slot>& page : other.pages_) {
    for (const Slot& slot : page) {
      if (slot.owner == 0) continue;
      Mailbox* copy = grow_and_lend(allocator, slot.owner);
      if (copy == nullptr || !copy->assign(allocator, slot.mailbox)) return false;
    }
  }
  if (!payloads.assign(allocator, other.payloads)) return false;
  sweep_payloads();
  return true;
}

}  // namespace bhv::runtime
