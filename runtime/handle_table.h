// Groups and boards by handle: a generation in the high half, and an index + 1 in the low half. The
// declared ones are added first and never removed, so the compiler knows their handles.
#pragma once

#include "vm/memory.h"

namespace bhv::runtime {

template <class T>
class HandleTable {
 public:
  // Gives 0 if memory ran out.
  uint64_t add(const vm::Allocator& allocator, T item) {
    if (first_free_ == 0) {
      if (!entries_.push(allocator, Entry())) return 0;
      first_free_ = entries_.size();
    }
    const uint32_t place = first_free_;
    Entry& entry = entries_[place - 1];
    first_free_ = entry.next_free;
    entry.item = std::move(item);
    entry.is_live = true;
    return uint64_t{entry.generation} << 32 | place;
  }

  T* find(uint64_t handle) {
    const uint32_t index = uint32_t(handle) - 1;
    if (index >= entries_.size()) return nullptr;
    Entry& entry = entries_[index];
    return entry.is_live && entry.generation == handle >> 32 ? &entry.item : nullptr;
  }

  void remove(uint64_t handle) {
    if (find(handle) == nullptr) return;
    Entry& entry = entries_[uint32_t(handle) - 1];
    entry.item = T();
    entry.is_live = false;
    // A place whose generations are used up is retired, so that no handle ever comes back.
    if (++entry.generation != 0) entry.next_free = std::exchange(first_free_, uint32_t(handle));
  }

 private:
  struct Entry {
    T item;
    uint32_t generation = 0;
    uint32_t next_free = 0;
    bool is_live = false;
  };

  vm::Vector<Entry> entries_;
  uint32_t first_free_ = 0;
};

}  // namespace bhv::runtime
