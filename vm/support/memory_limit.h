// Passes requests on to another allocator, as long as they stay within a limit. It is the last guard against
// bytecode or a save that asks for more and more. Any thread may use it.
#pragma once

#include <atomic>

#include "vm/support/memory.h"

namespace bhv::vm {

class MemoryLimit {
 public:
  // After each failure, `is_reached` says whether the limit was the cause. It may be null.
  MemoryLimit(const Allocator& source, size_t most, std::atomic<bool>* is_reached)
      : source_(source), most_(most), is_reached_(is_reached) {}

  Allocator allocator() { return {allocate, release, this}; }
  const Allocator& source() const { return source_; }
  size_t most() const { return most_; }
  void set_most(size_t most) { most_ = most; }

 private:
  static void* allocate(void* user, size_t size) {
    auto& self = *static_cast<MemoryLimit*>(user);
    const size_t before = self.used_.fetch_add(size, std::memory_order_relaxed);
    const bool fits = size <= self.most_ && before <= self.most_ - size;
    if (void* memory = fits ? self.source_.allocate(self.source_.user, size) : nullptr) return memory;
    self.used_.fetch_sub(size, std::memory_order_relaxed);
    if (self.is_reached_ != nullptr) self.is_reached_->store(!fits, std::memory_order_relaxed);
    return nullptr;
  }

  static void release(void* user, void* memory, size_t size) {
    auto& self = *static_cast<MemoryLimit*>(user);
    self.used_.fetch_sub(size, std::memory_order_relaxed);
    self.source_.release(self.source_.user, memory, size);
  }

  Allocator source_;
  size_t most_;
  std::atomic<bool>* is_reached_;
  std::atomic<size_t> used_ = 0;
};

}  // namespace bhv::vm
