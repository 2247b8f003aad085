// The strings and lists that saves have held and that a program's source lacks. They belong to the program,
// so that the game can read them with the same calls as any other. They are only ever added, so worlds on
// other threads can read them without a lock.
//
// Their numbers depend on the order of the loads, so those must not reach a save or the hash.
#pragma once

#include <atomic>

#include "runtime/support/ordered_map.h"
#include "vm/bytecode/module.h"

namespace bhv::runtime {

class KeptValues {
 public:
  struct Entry {
    vm::Text text;  // of a string
    vm::List list;
    uint32_t hash = 0;       // of its bytes
    uint32_t same_hash = 0;  // the number of an earlier entry with this hash, or 0
  };

  // What `keep` gives instead of a number.
  static constexpr uint32_t kNoMemory = 0;
  static constexpr uint32_t kTooMany = 1;

  explicit KeptValues(const vm::Allocator& allocator) : arena_(allocator) {}

  // Null if there is none of this number.
  const Entry* find(uint64_t number) const {
    const uint64_t index = number - vm::kFirstKeptValue;
    return index < count_.load(std::memory_order_acquire) ? &pages_[index / kPageSize][index % kPageSize]
                                                          : nullptr;
  }

  // The same content always gets the same number.
  uint32_t keep(vm::Text text) { return keep(text, 0, {}); }
  uint32_t keep(uint32_t element, vm::Value words) { return keep("", element, words); }

 private:
  static constexpr uint32_t kPageSize = 256;

  uint32_t keep(vm::Text text, uint32_t element, vm::Value words);
  uint32_t find_or_add(vm::Text text, uint32_t element, vm::Value words);

  vm::Arena arena_;
  std::span<Entry*> pages_;
  std::atomic<uint32_t> count_ = 0;
  std::atomic<bool> is_locked_ = false;
  OrderedMap newest_by_hash_;
  size_t bytes_ = 0;
};

}  // namespace bhv::runtime
