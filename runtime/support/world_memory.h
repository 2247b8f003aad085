// The memory of one world: the game's allocator, behind the world's `memory_limit`.
#pragma once

#include <atomic>

#include "runtime/support/limits.h"
#include "vm/support/memory_limit.h"

namespace bhv::runtime {

class WorldMemory {
 public:
  // A `limit` of 0 is the default limit.
  WorldMemory(const vm::Allocator& source, size_t limit)
      : counter_(source, limit != 0 ? limit : kDefaultMemoryLimit, &is_at_limit_) {}
  WorldMemory(const WorldMemory&) = delete;
  WorldMemory& operator=(const WorldMemory&) = delete;

  // For everything but the world's State, which counts its memory separately against the same limit.
  const vm::Allocator& allocator() const { return allocator_; }
  // For what may outlive the world, and for saves, which must not fail because the world is full.
  const vm::Allocator& unlimited() const { return counter_.source(); }
  size_t limit() const { return counter_.most(); }

  // Whether the last allocation that failed was refused by the limit, and not by the game's allocator.
  std::atomic<bool>& is_at_limit() { return is_at_limit_; }

 private:
  std::atomic<bool> is_at_limit_ = false;
  vm::MemoryLimit counter_;
  const vm::Allocator allocator_ = counter_.allocator();
};

}  // namespace bhv::runtime
