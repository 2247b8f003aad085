#include "runtime/state/mailbox.h"

namespace bhv::runtime {

bool Mailbox::assign(const vm::Allocator& allocator, const Mailbox& other) {
  arrived_ = other.arrived_;
  queued_ = other.queued_;
  oldest_queued_ = other.oldest_queued_;
  return letters_.assign(allocator, other.letters_) && words_.assign(allocator, other.words_);
}

uint32_t Mailbox::admit(uint32_t capacity) {
  if (arrived_ == letters_.size()) return kNoLetter;
  Letter& letter = letters_[arrived_++];
  letter.is_taken = !letter.is_kept;
  if (letter.is_taken || !letter.is_queued || ++queued_ <= capacity) return kNoLetter;
  while (letters_[oldest_queued_].is_taken || !letters_[oldest_queued_].is_queued) ++oldest_queued_;
  take(oldest_queued_);
  return oldest_queued_;
}

uint32_t Mailbox::find(uint32_t message, uint32_t from) const {
  for (uint32_t index = from; index < arrived_; ++index) {
    if (letters_[index].message == message && !letters_[index].is_taken) return index;
  }
  return kNoLetter;
}

void Mailbox::take(uint32_t letter) {
  if (letter >= arrived_ || std::exchange(letters_[letter].is_taken, true)) return;
  if (letters_[letter].is_queued) --queued_;
}

void Mailbox::expire(bool keep_plain) {
  if (arrived_ == queued_) return;
  uint32_t kept = 0;
  uint32_t kept_words = 0;
  for (uint32_t index = 0; index < letters_.size(); ++index) {
    Letter letter = letters_[index];
    if (index < arrived_ && (letter.is_taken || !(letter.is_queued || keep_plain))) continue;
    std::memmove(&words_[kept_words], &words_[letter.first_word], letter.word_count * sizeof(uint64_t));
    letter.first_word = kept_words;
    kept_words += letter.word_count;
    letters_[kept++] = letter;
  }
  arrived_ -= letters_.size() - kept;
  oldest_queued_ = 0;
  letters_.truncate(kept);
  words_.truncate(kept_words);
}

}  // namespace bhv::runtime
