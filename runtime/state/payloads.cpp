#include "runtime/state/payloads.h"

namespace bhv::runtime {

bool Payloads::make_room(const vm::Allocator& allocator, size_t field_words) {
  while (first_free_ < payloads_.size() && !payloads_[first_free_].words.empty()) ++first_free_;
  return (first_free_ < payloads_.size() || payloads_.resize(allocator, first_free_ + 1)) &&
         payloads_[first_free_].words.reserve(allocator, field_words + 1);
}

bool Payloads::add(const vm::Allocator& allocator, uint32_t message, uint64_t sender,
                   std::span<const uint64_t> fields, Reference& reference) {
  if (!make_room(allocator, fields.size())) return false;
  Payload& payload = payloads_[first_free_];
  payload.message = message;
  payload.words.push_reserved(sender);
  needed_ = std::max(needed_, first_free_ + 1);
  added_words_ += fields.size() + 1;
  reference = {0, uint64_t{fields.size() + 1} << 32 | first_free_};
  vm::write(reference.data(), Address{payload.words.data()});
  return payload.words.append(allocator, fields);
}

bool Payloads::assign(const vm::Allocator& allocator, const Payloads& other) {
  first_free_ = 0;
  needed_ = other.needed_;
  added_words_ = other.added_words_;
  most_added_words_ = other.most_added_words_;
  return payloads_.assign(allocator, other.payloads_);
}

void Payloads::renew(uint64_t* reference) {
  Payload& payload = payloads_[uint32_t(reference[1])];
  BHV_ASSERT(payload.words.size() == reference[1] >> 32);
  payload.is_kept = true;
  vm::write(reference, Address{payload.words.data()});
}

void Payloads::sweep(uint64_t work) {
  constexpr uint64_t kWordsForItem = 4;
  first_free_ = 0;
  added_words_ = 0;
  most_added_words_ = (work + payloads_.size()) * kWordsForItem;
  for (Payload& payload : payloads_) {
    if (!std::exchange(payload.is_kept, false)) payload.words.truncate(0);
  }
}

void Payloads::trim() {
  uint32_t end = std::exchange(needed_, 0);
  for (uint32_t index = end; index < payloads_.size(); ++index) {
    if (payloads_[index].words.empty()) {
      payloads_[index].words = {};
    } else {
      end = index + 1;
    }
  }
  payloads_.truncate(end);
}

}  // namespace bhv::runtime
