// One agent's messages, oldest first: those that have arrived, and behind them those that are still on their
// way. An entry keeps its index until `expire`, even after it is taken.
#pragma once

#include <algorithm>
#include <compare>
#include <span>

#include "runtime/state/payloads.h"

namespace bhv::runtime {

class Mailbox {
 public:
  static constexpr uint32_t kNoEntry = UINT32_MAX;
  static constexpr uint32_t kInlineWords = 4;
  using InlineWords = std::array<uint64_t, kInlineWords>;

  struct Entry {
    uint32_t message;
    uint32_t sent_in_tick;
    uint32_t first_word;
    uint16_t word_count;
    bool is_queued : 1;
    bool is_kept : 1;  // for the rules, after the handlers have seen it
    bool is_event : 1;
    bool is_handled : 1;  // by one of the agent's handlers. This is known only while someone traces.
    bool is_taken : 1;
    bool is_shared : 1;  // its words here are a Payloads::Reference
  };

  // Says who has heard an event that waits out a shield. See exec/event_passes.h.
  struct Mark {
    uint32_t entry;
    uint32_t mark;

    auto operator<=>(const Mark&) const = default;
  };

  // Fills in `entry.first_word` and `word_count`. Word 0 of an entry is its sender, and the fields follow.
  bool post(const vm::Allocator& allocator, Entry entry, uint64_t sender, std::span<const uint64_t> fields);

  // For an empty mailbox, and an entry that has its `word_count`.
  void post_first(const Entry& entry, const InlineWords& words) {
    BHV_ASSERT(entry.first_word == 0);
    *entries_.begin_inline(1) = entry;
    std::memcpy(words_.begin_inline(entry.word_count), words.data(), sizeof words);
  }

  // After this, posting a message with so many words of fields cannot fail.
  bool make_room(const vm::Allocator& allocator, size_t field_words) {
    return words_.reserve(allocator, words_.size() + field_words + 1) &&
           entries_.reserve(allocator, entries_.size() + 1);
  }

  uint32_t next_arrival(uint32_t tick) const {
    return arrived_ < entries_.size() && entries_[arrived_].sent_in_tick != tick ? arrived_ : kNoEntry;
  }

  // Moves the next arrival into the mailbox. Returns the entry that it has pushed out, if any.
  uint32_t admit(uint32_t capacity);
  // The same for a plain message, which pushes nothing out. Gives false, and does nothing, for a queued one.
  bool admit_if_plain() {
    if (arrived_ == entries_.size()) return true;
    Entry& entry = entries_[arrived_];
    if (entry.is_queued) return false;
    entry.is_taken = !entry.is_kept;
    ++arrived_;
    return true;
  }

  uint32_t find(uint32_t message, uint32_t from) const;
  uint32_t message_of(uint32_t entry) const { return entries_[entry].message; }
  uint64_t word(uint32_t entry, uint32_t index) const {
    return entry < entries_.size() && index < words(entry).size() ? words(entry)[index] : 0;
  }
  std::span<const uint64_t> words(uint32_t entry) const {
    const uint64_t* own = words_.begin() + entries_[entry].first_word;
    return entries_[entry].is_shared ? Payloads::words_of(own) : std::span(own, entries_[entry].word_count);
  }
  std::span<const uint64_t> fields(uint32_t entry) const { return words(entry).subspan(1); }

  void take(uint32_t entry) {
    if (entry >= arrived_ || entries_[entry].is_taken) return;
    entries_[entry].is_taken = true;
    if (entries_[entry].is_queued) --queued_;
  }
  void mark_handled(uint32_t entry) { entries_[entry].is_handled = true; }

  // These two look at the entries from this index on that have arrived and are not taken.
  uint32_t next_event(uint32_t from) const {
    while (from < arrived_ && (entries_[from].is_taken || !entries_[from].is_event)) ++from;
    return from < arrived_ ? from : kNoEntry;
  }
  uint32_t next_with_mark(uint32_t mark, uint32_t from) const;

  // Returns false if memory ran out.
  bool add_mark(const vm::Allocator& allocator, Mark mark);
  std::span<const Mark> marks_of(uint32_t entry) const {
    if (marks_.empty()) return {};
    return {first_mark_from({entry, 0}), first_mark_from({entry + 1, 0})};
  }
  uint32_t mark_count() const { return marks_.size(); }

  // Ends a turn. It forgets what was taken, and without `keep_plain` also the plain messages that are not
  // events. An event that is not taken waits out a shield.
  void expire(bool keep_plain);

  // Keeps the memory.
  void clear() {
    entries_.truncate(0);
    words_.truncate(0);
    marks_.truncate(0);
    arrived_ = queued_ = oldest_queued_ = 0;
  }

  // Oldest first; the first `arrived` are in the mailbox.
  std::span<const Entry> entries() const { return {entries_.begin(), entries_.end()}; }
  bool is_empty() const { return entries_.empty(); }

  // Nothing arrives or expires in the next turn.
  bool is_at_rest() const { return entries_.size() == queued_; }
  uint32_t arrived() const { return arrived_; }

  // If there are shared entries, `renew_references` must follow.
  bool assign(const vm::Allocator& allocator, const Mailbox& other);
  void renew_references(Payloads& payloads);
  // Whether the counts agree with the entries.
  bool is_consistent() const;

 private:
  const Mark* first_mark_from(Mark mark) const {
    return std::lower_bound(marks_.begin(), marks_.end(), mark);
  }

  vm::SmallVector<Entry, 2> entries_;
  vm::SmallVector<uint64_t, kInlineWords> words_;
  uint32_t arrived_ = 0;
  uint32_t queued_ = 0;
  uint32_t oldest_queued_ = 0;  // no queued entry stands before this index
  vm::Vector<Mark> marks_;      // ascending
};

}  // namespace bhv::runtime
