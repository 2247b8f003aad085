// A hash map that keeps the order of insertion: a board's map, or a group's members.
#pragma once

#include "vm/memory.h"
#include "vm/module.h"

namespace bhv::runtime {

class OrderedMap {
 public:
  uint32_t size() const { return size_; }
  const vm::Words* find(uint64_t key) const;

  // The key's value, zero if it is new. Null if memory ran out.
  vm::Words* insert(const vm::Allocator& allocator, uint64_t key);
  void remove(uint64_t key);

  template <class Visit>
  void for_each_key(Visit visit) const {
    for (const Entry& entry : entries_) {
      if (entry.is_live) visit(entry.key);
    }
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (const Entry& entry : entries_) {
      if (entry.is_live) visit(entry.key, entry.value);
    }
  }

  bool assign(const vm::Allocator& allocator, const OrderedMap& other);

 private:
  struct Entry {
    uint64_t key;
    vm::Words value;
    bool is_live;  // a removed entry stays until the next rebuild, so that the order is stable
  };

  uint32_t bucket_of(uint64_t key) const;
  void rebuild();

  vm::Vector<Entry> entries_;
  vm::Vector<uint32_t> buckets_;  // an entry's index + 1, or 0; at most half full
  uint32_t size_ = 0;
};

}  // namespace bhv::runtime
