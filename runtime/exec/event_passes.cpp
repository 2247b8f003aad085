#include "runtime/exec/event_passes.h"

#include "vm/support/compiler_hints.h"

namespace bhv::runtime {

// ---- Passes

bool EventPasses::begin(const vm::Allocator& allocator, bhv_agent agent, Mailbox& mailbox, bool is_shielded) {
  static_assert(Mailbox::kNoEntry == vm::EventView::kNone);
  if (agent != owner_ && owner_ != kNobody) reset();
  uint32_t from = is_later_pass_ ? entry() + 1 : 0;
  // A shield can be cancelled in the middle of a turn. The events that it has kept must then come first.
  if (!is_shielded) from = std::min(from, std::exchange(first_kept_, Mailbox::kNoEntry));
  const uint32_t next = mailbox.next_event(from);
  if (next == Mailbox::kNoEntry) {
    reset();
    return true;
  }
  view_.entry = next;
  view_.offered = mailbox.message_of(next);
  view_.was_found = 0;
  const std::span<const uint64_t> words = mailbox.words(next);
  BHV_UNROLL(4)
  for (size_t index = 0; index < vm::EventView::kWords; ++index)
    view_.words[index] = index < words.size() ? words[index] : 0;
  owner_ = agent;
  mailbox_ = &mailbox;
  is_shielded_ = is_shielded;
  reason_ = Unheard::NoActiveRule;
  part_ = {};
  outer_parts_.truncate(0);
  marks_.truncate(0);
  late_.truncate(0);
  next_waiting_.truncate(0);
  return mailbox.mark_count() == 0 || recall_marks(allocator);
}

BHV_NOINLINE bool EventPasses::recall_marks(const vm::Allocator& allocator) {
  const std::span<const Mailbox::Mark> marks = mailbox_->marks_of(entry());
  return std::all_of(marks.begin(), marks.end(),
                     [&](const Mailbox::Mark& each) { return marks_.push(allocator, each.mark); });
}

bool EventPasses::end(const vm::Allocator& allocator) {
  if (!is_shielded_) mailbox_->take(entry());
  update_view();
  if (is_taken()) return true;
  first_kept_ = std::min(first_kept_, entry());
  return std::all_of(marks_.begin(), marks_.end(),
                     [&](uint32_t mark) { return mailbox_->add_mark(allocator, {entry(), mark}); });
}

void EventPasses::prepare_next() {
  is_later_pass_ = true;
  std::swap(waiting_, next_waiting_);
}

// ---- The event

bool EventPasses::use_up(const vm::Allocator& allocator) {
  part_.is_used_up = part_.has_used_up = true;
  view_.offered = vm::EventView::kNone;
  if (!outer_parts_.empty()) return add_mark(allocator, part_.mark);
  mailbox_->take(entry());
  return true;
}

bool EventPasses::leave(const vm::Allocator& allocator, const vm::Allocator& of_mailbox, uint32_t key) {
  const uint32_t mark = mark_of(key);
  if (!part_.is_used_up && contains(marks_, mark) && !use_up(allocator)) return false;
  // The other events that have marks are those that wait out a shield.
  for (uint32_t other = mailbox_->next_with_mark(mark, 0); other != Mailbox::kNoEntry;
       other = mailbox_->next_with_mark(mark, other + 1)) {
    if (outer_parts_.empty()) {
      mailbox_->take(other);
    } else if (!mailbox_->add_mark(of_mailbox, {other, part_.mark})) {
      return false;
    }
  }
  update_view();
  return true;
}

bool EventPasses::enter_part(const vm::Allocator& allocator, uint32_t part) {
  if (!outer_parts_.push(allocator, part_)) return false;
  const uint32_t mark = mark_of(part);
  part_ = {mark, marks_.size(), part_.is_used_up || contains(marks_, mark)};
  update_view();
  return true;
}

bool EventPasses::exit_part(const vm::Allocator& allocator, uint32_t whole) {
  if (outer_parts_.empty()) return true;
  const bool has_heard = marks_.size() > part_.first_mark;
  part_ = outer_parts_.pop();
  update_view();
  return !has_heard || add_mark(allocator, mark_of(whole));
}

// ---- Waiting for the next tick

bool EventPasses::start(const vm::Allocator& allocator, uint32_t key) {
  return !part_.has_used_up || late_.push(allocator, mark_of(key));
}

bool EventPasses::wait(const vm::Allocator& allocator, uint32_t key, bool has_rules) {
  const uint32_t mark = mark_of(key);
  return (has_rules && part_.has_used_up && !contains(late_, mark)) || next_waiting_.push(allocator, mark);
}

}  // namespace bhv::runtime
