#include "runtime/support/ordered_map.h"

#include "vm/support/arithmetic.h"

namespace bhv::runtime {

// The bucket of the key's newest entry, or the empty one where it would go.
uint32_t OrderedSet::bucket_of(uint64_t key) const {
  const uint32_t mask = buckets_.size() - 1;
  uint32_t bucket = uint32_t(vm::mix(key)) & mask;
  while (buckets_[bucket] != 0 && entries_[buckets_[bucket] - 1].key != key) bucket = (bucket + 1) & mask;
  return bucket;
}

uint32_t OrderedSet::place_of(uint64_t key) const {
  if (size_ == 0) return 0;
  const uint32_t place = buckets_[bucket_of(key)];
  return place != 0 && entries_[place - 1].is_live ? place : 0;
}

bool OrderedSet::append(const vm::Allocator& allocator, uint64_t key, vm::Vector<vm::Words>* values) {
  if (entries_.size() * 2 >= buckets_.size()) {
    const bool is_crowded = size_ * 4 >= buckets_.size();
    if (is_crowded && !buckets_.resize(allocator, std::max(buckets_.size() * 2, 8U))) return false;
    rebuild(values);
  }
  if (values != nullptr && !values->reserve(allocator, entries_.size() + 1)) return false;
  if (!entries_.push(allocator, {key, true})) return false;
  if (values != nullptr) values->push_reserved({});
  buckets_[bucket_of(key)] = entries_.size();
  ++size_;
  return true;
}

void OrderedSet::remove(uint64_t key) {
  const uint32_t place = place_of(key);
  if (place == 0) return;
  entries_[place - 1].is_live = false;
  --size_;
}

bool OrderedSet::assign(const vm::Allocator& allocator, const OrderedSet& other) {
  size_ = other.size_;
  return entries_.assign(allocator, other.entries_) && buckets_.assign(allocator, other.buckets_);
}

void OrderedSet::rebuild(vm::Vector<vm::Words>* values) {
  std::fill(buckets_.begin(), buckets_.end(), 0);
  uint32_t kept = 0;
  for (uint32_t index = 0; index < entries_.size(); ++index) {
    if (!entries_[index].is_live) continue;
    if (values != nullptr) (*values)[kept] = (*values)[index];
    entries_[kept] = entries_[index];
    const uint32_t bucket = bucket_of(entries_[kept].key);
    buckets_[bucket] = ++kept;
  }
  entries_.truncate(kept);
  if (values != nullptr) values->truncate(kept);
}

vm::Words* OrderedMap::insert(const vm::Allocator& allocator, uint64_t key) {
  if (const uint32_t place = place_of(key); place != 0) return &values_[place - 1];
  return append(allocator, key, &values_) ? &values_.back() : nullptr;
}

}  // namespace bhv::runtime
