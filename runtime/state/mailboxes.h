// The mailboxes of the agents that have mail now. Few agents do, so an agent borrows a mailbox from a pool,
// and gives it back when it is empty. The one that came back last is lent first, and is still in the cache.
#pragma once

#include "runtime/state/column.h"
#include "runtime/state/mailbox.h"

namespace bhv::runtime {

class Mailboxes {
  struct Slot {
    Mailbox mailbox;
    bhv_agent owner = 0;
    Slot* next_free = nullptr;
  };

 public:
  // The mailboxes that one thread has taken from their agents.
  class Returned {
    friend class Mailboxes;
    Slot* first_ = nullptr;
  };

  // A mailbox stays where it is until it is given back, or until `tidy`.
  Mailbox* find(bhv_agent agent) {
    Slot* const* slot = slots_.find(agent);
    return slot != nullptr && *slot != nullptr ? &(*slot)->mailbox : nullptr;
  }
  // Null if memory ran out.
  Mailbox* obtain(const vm::Allocator& allocator, bhv_agent agent) {
    Mailbox* own = find(agent);
    return own != nullptr ? own : grow_and_lend(allocator, agent);
  }
  // The short way to post, since most receivers have no other mail. Gives false if it does not apply.
  bool post_first(bhv_agent agent, const Mailbox::Entry& entry, const Mailbox::InlineWords& words) {
    Slot** own = slots_.find(agent);
    if (own == nullptr || *own != nullptr || first_free_ == nullptr) return false;
    lend(*own, agent)->post_first(entry, words);
    return true;
  }

  // The agent must have an empty mailbox. A worker may call this for its own agent.
  void give_back(bhv_agent agent, Returned& returned) {
    Slot* slot = std::exchange(*slots_.find(agent), nullptr);
    BHV_ASSERT(slot->mailbox.is_empty());
    slot->owner = 0;
    slot->next_free = std::exchange(returned.first_, slot);
  }
  // These can then be lent again.
  void take_in(Returned& returned) {
    while (Slot* slot = returned.first_) {
      returned.first_ = std::exchange(slot->next_free, first_free_);
      first_free_ = slot;
      --lent_;
    }
  }
  // Throws the agent's mail away.
  void reset(bhv_agent agent);

  // Frees what is no longer needed, if that is worth the time.
  void tidy(const vm::Allocator& allocator, uint64_t tick);
  bool assign(const vm::Allocator& allocator, const Mailboxes& other);

  Payloads payloads;

 private:
  static constexpr uint32_t kPageSize = 16;

  Mailbox* lend(Slot*& own, bhv_agent agent) {
    Slot* slot = own = std::exchange(first_free_, first_free_->next_free);
    slot->owner = agent;
    most_lent_ = std::max(most_lent_, ++lent_);
    return &slot->mailbox;
  }
  Mailbox* grow_and_lend(const vm::Allocator& allocator, bhv_agent agent);
  void sweep_payloads();
  bool add_page(const vm::Allocator& allocator);

  Column<Slot*> slots_;
  vm::Vector<vm::Vector<Slot>> pages_;
  Slot* first_free_ = nullptr;
  uint32_t lent_ = 0;
  uint32_t most_lent_ = 0;
};

}  // namespace bhv::runtime
