// The words of large messages to groups. The members' mailboxes share one copy, and hold only a *reference*
// to it.
//
// Nothing is counted, since workers drop references at the same time. Now and then the owner goes through all
// references, and the payloads that it has not met are used again.
#pragma once

#include <array>
#include <span>

#include "vm/support/memory.h"

namespace bhv::runtime {

class Payloads {
 public:
  // The address of the words, and then their count above the payload's index.
  using Reference = std::array<uint64_t, 2>;

  // A smaller message fits into a mailbox itself.
  static bool is_large(size_t field_words) { return field_words >= 4; }
  // Below this, a copy for each receiver is faster.
  static bool is_worth_sharing(size_t receivers, size_t field_words) {
    return receivers > 1 && is_large(field_words) && receivers * field_words >= 256;
  }
  // The sender, and then the fields.
  static std::span<const uint64_t> words_of(const uint64_t* reference) {
    return {vm::read<Address>(reference).words, size_t(reference[1] >> 32)};
  }

  // These give false if memory ran out. After the first, the second cannot fail.
  bool make_room(const vm::Allocator& allocator, size_t field_words);
  bool add(const vm::Allocator& allocator, uint32_t message, uint64_t sender,
           std::span<const uint64_t> fields, Reference& reference);
  // The references must then be renewed.
  bool assign(const vm::Allocator& allocator, const Payloads& other);

  bool is_empty() const { return payloads_.empty(); }
  // Whether enough has been added since the last sweep to pay for the next.
  bool wants_sweep() const { return added_words_ > most_added_words_; }
  // Points the reference to this store's payload, and keeps that through the next sweep.
  void renew(uint64_t* reference);
  // `work` is how many items it took to find the references.
  void sweep(uint64_t work);
  // A payload that is swept keeps its memory for the next. This frees what nothing has needed since the last
  // call.
  void trim();

  // Calls `visit(message, words)`, also for some that nobody refers to any more.
  template <class Visit>
  void for_each(Visit visit) const {
    for (const Payload& each : payloads_) {
      if (!each.words.empty()) visit(each.message, std::span(each.words.begin(), each.words.end()));
    }
  }

 private:
  struct Address {
    const uint64_t* words;
  };
  struct Payload {
    vm::Vector<uint64_t> words;  // none if it is free
    uint32_t message = 0;
    bool is_kept = false;

    bool assign(const vm::Allocator& allocator, const Payload& other) {
      message = other.message;
      return words.assign(allocator, other.words);
    }
  };

  vm::Vector<Payload> payloads_;
  uint32_t first_free_ = 0;  // none before it is free
  uint32_t needed_ = 0;      // none from here on has been added since the last trim
  uint64_t added_words_ = 0;
  uint64_t most_added_words_ = 0;
};

}  // namespace bhv::runtime
