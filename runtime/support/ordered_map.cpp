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

bool OrderedSet::append(const vm::Allocator& allocator, uint64_t key, vm::Vector<uint64_t>* values,
                        uint32_t width) {
  if (entries_.size() * 2 >= buckets_.size()) {
    const bool is_crowded = size_ * 4 >= buckets_.size();
    if (is_crowded && !buckets_.resize(allocator, std::max(buckets_.size() * 2, 8U))) return false;
    rebuild(values, width);
  }
  if (values != nullptr && !values->reserve(allocator, uint64_t{values->size()} + width)) return false;
  if (!entries_.push(allocator, {key, true})) return false;
  for (uint32_t word = 0; word < width; ++word) values->push_reserved(0);
  buckets_[bucket_of(key)] = entries_.size();
  ++size_;
  return true;
}

bool OrderedSet::reserve(const vm::Allocator& allocator, uint64_t more, vm::Vector<uint64_t>* values,
                         uint32_t width) {
  if ((entries_.size() + more) * 2 > buckets_.size()) {
    uint64_t buckets = std::max(buckets_.size(), 8U);
    while (buckets < (size_ + more) * 2 + size_) buckets *= 2;
    if (!buckets_.resize(allocator, buckets)) return false;
    rebuild(values, width);
  }
  const uint64_t count = entries_.size() + more;
  return entries_.reserve(allocator, count) && values->reserve(allocator, count * width);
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

void OrderedSet::rebuild(vm::Vector<uint64_t>* values, uint32_t width) {
  std::fill(buckets_.begin(), buckets_.end(), 0);
  uint32_t kept = 0;
  for (uint32_t index = 0; index < entries_.size(); ++index) {
    if (!entries_[index].is_live) continue;
    for (size_t word = 0; word < width; ++word)
      (*values)[size_t{kept} * width + word] = (*values)[size_t{index} * width + word];
    entries_[kept] = entries_[index];
    const uint32_t bucket = bucket_of(entries_[kept].key);
    buckets_[bucket] = ++kept;
  }
  entries_.truncate(kept);
  if (values != nullptr) values->truncate(kept * width);
}

uint64_t* OrderedMap::insert(const vm::Allocator& allocator, uint64_t key) {
  if (const uint32_t place = place_of(key); place != 0) return &values_[size_t{place - 1} * width_];
  return append(allocator, key, &values_, width_) ? &values_[values_.size() - width_] : nullptr;
}

}  // namespace bhv::runtime
