#include "runtime/state/mailbox.h"

namespace bhv::runtime {

bool Mailbox::post(const vm::Allocator& allocator, Entry entry, uint64_t sender,
                   std::span<const uint64_t> fields) {
  entry.first_word = words_.size();
  entry.word_count = uint16_t(fields.size() + 1);
  if (!make_room(allocator, fields.size())) return false;
  *entries_.extend_reserved(1) = entry;
  uint64_t* word = words_.extend_reserved(entry.word_count);
  *word = sender;
  std::copy(fields.begin(), fields.end(), word + 1);
  return true;
}

void Mailbox::renew_references(Payloads& payloads) {
  for (const Entry& entry : entries()) {
    if (entry.is_shared) payloads.renew(&words_[entry.first_word]);
  }
}

bool Mailbox::assign(const vm::Allocator& allocator, const Mailbox& other) {
  arrived_ = other.arrived_;
  queued_ = other.queued_;
  oldest_queued_ = other.oldest_queued_;
  return entries_.assign(allocator, other.entries_) && words_.assign(allocator, other.words_) &&
         marks_.assign(allocator, other.marks_);
}

bool Mailbox::is_consistent() const {
  uint32_t words = 0;
  uint32_t queued = 0;
  for (uint32_t index = 0; index < entries_.size(); ++index) {
    const Entry& entry = entries_[index];
    const bool is_waiting = index < arrived_ && entry.is_queued && !entry.is_taken;
    if (entry.first_word != words || (is_waiting && index < oldest_queued_)) return false;
    words += entry.word_count;
    queued += is_waiting ? 1 : 0;
  }
  return arrived_ <= entries_.size() && words == words_.size() && queued == queued_ &&
         std::is_sorted(marks_.begin(), marks_.end()) &&
         (marks_.empty() || marks_[marks_.size() - 1].entry < arrived_);
}

uint32_t Mailbox::admit(uint32_t capacity) {
  if (arrived_ == entries_.size()) return kNoEntry;
  Entry& entry = entries_[arrived_++];
  entry.is_taken = !entry.is_kept;
  if (entry.is_taken || !entry.is_queued || ++queued_ <= capacity) return kNoEntry;
  while (entries_[oldest_queued_].is_taken || !entries_[oldest_queued_].is_queued) ++oldest_queued_;
  take(oldest_queued_);
  return oldest_queued_;
}

uint32_t Mailbox::find(uint32_t message, uint32_t from) const {
  for (uint32_t index = from; index < arrived_; ++index) {
    if (entries_[index].message == message && !entries_[index].is_taken) return index;
  }
  return kNoEntry;
}

uint32_t Mailbox::next_with_mark(uint32_t mark, uint32_t from) const {
  for (const Mark* each = first_mark_from({from, 0}); each != marks_.end(); ++each) {
    if (each->mark == mark && !entries_[each->entry].is_taken) return each->entry;
  }
  return kNoEntry;
}

bool Mailbox::add_mark(const vm::Allocator& allocator, Mark mark) {
  BHV_ASSERT(mark.entry < arrived_);
  const auto index = uint32_t(first_mark_from(mark) - marks_.begin());
  if (index < marks_.size() && marks_[index] == mark) return true;
  if (!marks_.push(allocator, mark)) return false;
  std::copy_backward(marks_.begin() + index, marks_.end() - 1, marks_.end());
  marks_[index] = mark;
  return true;
}

void Mailbox::expire(bool keep_plain) {
  if (arrived_ == queued_) return;
  if (entries_.size() == 1 && entries_[0].is_taken) return clear();
  uint32_t kept = 0;
  uint32_t kept_words = 0;
  uint32_t kept_marks = 0;
  const Mark* mark = marks_.begin();
  for (uint32_t index = 0; index < entries_.size(); ++index) {
    Entry entry = entries_[index];
    if (index < arrived_ && (entry.is_taken || !(entry.is_queued || entry.is_event || keep_plain))) continue;
    for (; mark != marks_.end() && mark->entry <= index; ++mark) {
      if (mark->entry == index) marks_[kept_marks++] = {kept, mark->mark};
    }
    std::memmove(&words_[kept_words], &words_[entry.first_word], entry.word_count * sizeof(uint64_t));
    entry.first_word = kept_words;
    kept_words += entry.word_count;
    entries_[kept++] = entry;
  }
  arrived_ -= entries_.size() - kept;
  oldest_queued_ = 0;
  entries_.truncate(kept);
  words_.truncate(kept_words);
  marks_.truncate(kept_marks);
}

}  // namespace bhv::runtime
