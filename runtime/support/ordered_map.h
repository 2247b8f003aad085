// Hash tables that keep the order of insertion: a group's members, and a board's map.
#pragma once

#include "vm/bytecode/module.h"
#include "vm/support/memory.h"

namespace bhv::runtime {

class OrderedSet {
 public:
  uint32_t size() const { return size_; }
  bool contains(uint64_t key) const { return place_of(key) != 0; }
  // Gives false if memory ran out.
  bool add(const vm::Allocator& allocator, uint64_t key) {
    return contains(key) || append(allocator, key, nullptr);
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
  // For a new key. The `values`, if any, move with the entries.
  bool append(const vm::Allocator& allocator, uint64_t key, vm::Vector<vm::Words>* values);

  vm::Vector<Entry> entries_;

 private:
  uint32_t bucket_of(uint64_t key) const;
  void rebuild(vm::Vector<vm::Words>* values);

  vm::Vector<uint32_t> buckets_;  // an entry's index + 1, or 0; at most half full
  uint32_t size_ = 0;
};

class OrderedMap : public OrderedSet {
 public:
  const vm::Words* find(uint64_t key) const {
    const uint32_t place = place_of(key);
    return place != 0 ? &values_[place - 1] : nullptr;
  }

  // The key's value, zero if it is new. Null if memory ran out.
  vm::Words* insert(const vm::Allocator& allocator, uint64_t key);

  template <class Visit>
  void for_each(Visit visit) const {
    for (uint32_t index = 0; index < entries_.size(); ++index) {
      if (entries_[index].is_live) visit(entries_[index].key, values_[index]);
    }
  }

  bool assign(const vm::Allocator& allocator, const OrderedMap& other) {
    return OrderedSet::assign(allocator, other) && values_.assign(allocator, other.values_);
  }

 private:
  using OrderedSet::add;

  vm::Vector<vm::Words> values_;
};

}  // namespace bhv::runtime
