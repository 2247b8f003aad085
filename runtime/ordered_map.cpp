#include "runtime/ordered_map.h"

#include "vm/arithmetic.h"

namespace bhv::runtime {

// The bucket of the key's newest entry, or the empty one where it would go.
uint32_t OrderedMap::bucket_of(uint64_t key) const {
  const uint32_t mask = buckets_.size() - 1;
  uint32_t bucket = uint32_t(vm::mix(key)) & mask;
  while (buckets_[bucket] != 0 && entries_[buckets_[bucket] - 1].key != key) bucket = (bucket + 1) & mask;
  return bucket;
}

const vm::Words* OrderedMap::find(uint64_t key) const {
  if (size_ == 0) return nullptr;
  const uint32_t entry = buckets_[bucket_of(key)];
  return entry != 0 && entries_[entry - 1].is_live ? &entries_[entry - 1].value : nullptr;
}

vm::Words* OrderedMap::insert(const vm::Allocator& allocator, uint64_t key) {
  if (find(key) != nullptr) return &entries_[buckets_[bucket_of(key)] - 1].value;
  if (entries_.size() * 2 >= buckets_.size()) {
    const bool is_crowded = size_ * 4 >= buckets_.size();
    if (is_crowded && !buckets_.resize(allocator, std::max(buckets_.size() * 2, 8U))) return nullptr;
    rebuild();
  }
  if (!entries_.push(allocator, {key, {}, true})) return nullptr;
  buckets_[bucket_of(key)] = entries_.size();
  ++size_;
  return &entries_.back().value;
}

void OrderedMap::remove(uint64_t key) {
  if (find(key) == nullptr) return;
  entries_[buckets_[bucket_of(key)] - 1].is_live = false;
  --size_;
}

bool OrderedMap::assign(const vm::Allocator& allocator, const OrderedMap& other) {
  size_ = other.size_;
  return entries_.assign(allocator, other.entries_) && buckets_.assign(allocator, other.buckets_);
}

void OrderedMap::rebuild() {
  const Entry* end =
      std::remove_if(entries_.begin(), entries_.end(), [](const Entry& e) { return !e.is_live; });
  entries_.truncate(uint32_t(end - entries_.begin()));
  std::fill(buckets_.begin(), buckets_.end(), 0);
  for (uint32_t index = 0; index < entries_.size(); ++index)
    buckets_[bucket_of(entries_[index].key)] = index + 1;
}

}  // namespace bhv::runtime
