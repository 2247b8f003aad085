// One agent's letters, oldest first: those in its mailbox, and behind them those still on their way.
// A letter keeps its index until `expire`, even after it is taken.
#pragma once

#include <span>

#include "vm/support/memory.h"

namespace bhv::runtime {

class Mailbox {
 public:
  static constexpr uint32_t kNoLetter = UINT32_MAX;

  struct Letter {
    uint32_t message;
    uint32_t sent_in_tick;
    uint32_t first_word;
    uint8_t word_count;
    bool is_queued;
    bool is_kept;  // for the rules, after the handlers have seen it
    bool is_taken;
  };

  // The first word is the sender. `letter.first_word` and `word_count` are filled in.
  bool post(const vm::Allocator& allocator, Letter letter, std::span<const uint64_t> words) {
    return post(allocator, letter, words[0], words.subspan(1));
  }
  bool post(const vm::Allocator& allocator, Letter letter, uint64_t sender,
            std::span<const uint64_t> fields) {
    letter.first_word = words_.size();
    letter.word_count = uint8_t(fields.size() + 1);
    if (!make_room(allocator, letter.word_count)) return false;
    *letters_.extend_reserved(1) = letter;
    uint64_t* word = words_.extend_reserved(letter.word_count);
    *word = sender;
    for (const uint64_t field : fields) *++word = field;
    return true;
  }

  // After this, `post` cannot fail.
  bool make_room(const vm::Allocator& allocator, size_t words) {
    return words_.reserve(allocator, words_.size() + words) &&
           letters_.reserve(allocator, letters_.size() + 1);
  }

  uint32_t next_arrival(uint32_t tick) const {
    return arrived_ < letters_.size() && letters_[arrived_].sent_in_tick != tick ? arrived_ : kNoLetter;
  }

  // Moves the next arrival into the mailbox. Gives the letter that it pushed out, if any.
  uint32_t admit(uint32_t capacity);

  uint32_t find(uint32_t message, uint32_t from) const;
  uint32_t message_of(uint32_t letter) const { return letters_[letter].message; }
  uint64_t word(uint32_t letter, uint32_t index) const {
    if (letter >= letters_.size() || index >= letters_[letter].word_count) return 0;
    return words_[letters_[letter].first_word + index];
  }
  void take(uint32_t letter);

  // Ends a turn: forgets what was taken, and the plain messages unless they are to be kept.
  void expire(bool keep_plain);

  // Oldest first; the first `arrived` are in the mailbox.
  std::span<const Letter> letters() const { return {letters_.begin(), letters_.end()}; }
  bool is_empty() const { return letters_.empty(); }

  // Nothing arrives or expires in the next turn.
  bool is_at_rest() const { return letters_.size() == queued_; }
  uint32_t arrived() const { return arrived_; }

  bool assign(const vm::Allocator& allocator, const Mailbox& other);

 private:
  vm::SmallVector<Letter, 2> letters_;
  vm::SmallVector<uint64_t, 4> words_;
  uint32_t arrived_ = 0;
  uint32_t queued_ = 0;
  uint32_t oldest_queued_ = 0;  // no queued letter stands before this index
};

}  // namespace bhv::runtime
