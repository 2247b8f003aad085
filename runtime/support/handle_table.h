// Groups and boards by handle: an index + 1 in the low half, and a generation in the high half. Generation 0
// is for the declared ones, whose handles the compiler knows. So those that are made at run time keep their
// handles if a patch declares more.
#pragma once

#include "runtime/support/limits.h"
#include "vm/support/memory.h"

namespace bhv::runtime {

constexpr bool is_declared_handle(uint64_t handle) { return handle != 0 && handle >> 32 == 0; }

template <class T>
class HandleTable {
 public:
  struct Entry {
    uint32_t generation = 1;
    uint32_t next_free = 0;  // an index + 1
    bool is_live = false;
    T item;

    bool assign(const vm::Allocator& allocator, const Entry& other) {
      generation = other.generation;
      next_free = other.next_free;
      is_live = other.is_live;
      return item.assign(allocator, other.item);
    }
  };

  bool is_full() const { return first_free == 0 && made.size() >= kMaxHandles; }

  // Gives 0 if memory ran out. The table must not be full.
  uint64_t add(const vm::Allocator& allocator, T item) {
    if (first_free == 0) {
      if (!made.push(allocator, Entry())) return 0;
      first_free = made.size();
    }
    const uint32_t place = first_free;
    Entry& entry = made[place - 1];
    first_free = std::exchange(entry.next_free, 0);
    entry.item = std::move(item);
    entry.is_live = true;
    return handle_at(place - 1);
  }

  uint64_t handle_at(uint32_t index) const { return uint64_t{made[index].generation} << 32 | (index + 1); }

  T* find(uint64_t handle) {
    const uint32_t index = uint32_t(handle) - 1;
    if (handle >> 32 == 0) return index < declared.size() ? &declared[index] : nullptr;
    return index < made.size() && made[index].is_live && handle_at(index) == handle ? &made[index].item
                                                                                    : nullptr;
  }

  // Does nothing to a declared one.
  void remove(uint64_t handle) {
    if (is_declared_handle(handle) || find(handle) == nullptr) return;
    Entry& entry = made[uint32_t(handle) - 1];
    entry.item = T();
    entry.is_live = false;
    // An index whose generations are used up is never reused, so that a stale handle stays stale.
    if (++entry.generation != 0) entry.next_free = std::exchange(first_free, uint32_t(handle));
  }

  bool assign(const vm::Allocator& allocator, const HandleTable& other) {
    first_free = other.first_free;
    return declared.assign(allocator, other.declared) && made.assign(allocator, other.made);
  }

  vm::Vector<T> declared;
  vm::Vector<Entry> made;
  uint32_t first_free = 0;
};

}  // namespace bhv::runtime
