// Hash tables that keep the order of insertion: a board's map, for example.
#pragma once

#include "vm/support/memory.h"

namespace bhv::runtime {

class OrderedSet {
 public:
  uint32_t size() const { return size_; }
  bool contains(uint64_t key) const { return place_of(key) != 0; }
  // Gives false if memory ran out.
  bool add(const vm::Allocator& allocator, uint64_t key) {
    return contains(key) || append(allocator, key, nullptr, 0);
  }
  void remove(uint64_t key);

  template <class Visit>
  void for_each_key(Visit visit) const {
    for (const Entry& entry : entries_) {
      if (entry.is_live) visit(entry.key);
    }
  }

  bool assign(const vm::Allocator& allocator, const OrderedSet& other);

 protected:
  struct Entry {
    uint64_t key;
    bool is_live;  // a removed entry stays until the next rebuild, so that the order is stable
  };

  // The index of the key's entry + 1, or 0.
  uint32_t place_of(uint64_t key) const;
  // For a new key. `values` has `width` words for each entry, which move with it. It may be null.
  bool append(const vm::Allocator& allocator, uint64_t key, vm::Vector<uint64_t>* values, uint32_t width);

  bool reserve(const vm::Allocator& allocator, uint64_t more, vm::Vector<uint64_t>* values, uint32_t width);

  vm::Vector<Entry> entries_;

 private:
  uint32_t bucket_of(uint64_t key) const;
  void rebuild(vm::Vector<uint64_t>* values, uint32_t width);

  vm::Vector<uint32_t> buckets_;  // an entry's index + 1, or 0; at most half full
  uint32_t size_ = 0;
};

// Each key has a value of the same number of words.
class OrderedMap : public OrderedSet {
 public:
  OrderedMap() = default;
  explicit OrderedMap(uint32_t width) : width_(width) {}

  uint32_t width() const { return width_; }

  // The first word of the key's value, or null.
  const uint64_t* find(uint64_t key) const {
    const uint32_t place = place_of(key);
    return place != 0 ? &values_[size_t{place - 1} * width_] : nullptr;
  }

  // The same, but it adds a missing key with a value of zeros. Null if memory ran out.
  uint64_t* insert(const vm::Allocator& allocator, uint64_t key);

  // Makes room, so that so many more keys can be inserted without a failure.
  bool reserve(const vm::Allocator& allocator, uint64_t more) {
    return OrderedSet::reserve(allocator, more, &values_, width_);
  }

  // Calls `visit(key, value)`.
  template <class Visit>
  void for_each(Visit visit) const {
    for (uint32_t index = 0; index < entries_.size(); ++index) {
      if (entries_[index].is_live)
        visit(entries_[index].key, std::span(&values_[size_t{index} * width_], width_));
    }
  }

  bool assign(const vm::Allocator& allocator, const OrderedMap& other) {
    width_ = other.width_;
    return OrderedSet::assign(allocator, other) && values_.assign(allocator, other.values_);
  }

 private:
  using OrderedSet::add;

  vm::Vector<uint64_t> values_;
  uint32_t width_ = 1;
};

}  // namespace bhv::runtime
