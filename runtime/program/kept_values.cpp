#include "runtime/program/kept_values.h"

#include "vm/bytecode/format.h"

namespace bhv::runtime {

uint32_t KeptValues::keep(vm::Text text, uint32_t element, vm::Value words) {
  // Only loads of the same program on several threads ever wait here, and only for one copy.
  while (is_locked_.exchange(true, std::memory_order_acquire)) {
  }
  const uint32_t number = find_or_add(text, element, words);
  is_locked_.store(false, std::memory_order_release);
  return number;
}

uint32_t KeptValues::find_or_add(vm::Text text, uint32_t element, vm::Value words) {
  const uint32_t hash = vm::checksum({reinterpret_cast<const uint8_t*>(text.data()), text.size()}) ^
                        vm::checksum({reinterpret_cast<const uint8_t*>(words.data()), words.size_bytes()});
  const uint64_t* known = newest_by_hash_.find(hash);
  const auto newest = uint32_t(known != nullptr ? *known : 0);
  for (uint32_t number = newest; number != 0; number = find(number)->same_hash) {
    const Entry& entry = *find(number);
    if (entry.text == text && entry.list.element == element &&
        std::equal(words.begin(), words.end(), entry.list.words.begin(), entry.list.words.end()))
      return number;
  }

  const uint32_t index = count_.load(std::memory_order_relaxed);
  const size_t size = text.size() + words.size_bytes();
  if (index == vm::kMaxKeptValues || size > vm::kMaxKeptBytes - bytes_) return kTooMany;
  if (pages_.empty()) pages_ = arena_.make<Entry*>(vm::kMaxKeptValues / kPageSize);
  if (pages_.empty()) return kNoMemory;
  Entry*& page = pages_[index / kPageSize];
  if (page == nullptr) page = arena_.make<Entry>(kPageSize).data();
  const std::span<char> letters = arena_.make<char>(text.size() + 1);
  const std::span<uint64_t> copy = arena_.make<uint64_t>(words.size() + 1);
  uint64_t* slot = page != nullptr && !letters.empty() && !copy.empty()
                       ? newest_by_hash_.insert(arena_.allocator(), hash)
                       : nullptr;
  if (slot == nullptr) return kNoMemory;
  std::copy(text.begin(), text.end(), letters.begin());
  std::copy(words.begin(), words.end(), copy.begin());
  page[index % kPageSize] = {
      {letters.data(), text.size()}, {element, copy.first(words.size())}, hash, newest};
  bytes_ += size;
  count_.store(index + 1, std::memory_order_release);
  return uint32_t(*slot = vm::kFirstKeptValue + index);
}

}  // namespace bhv::runtime
