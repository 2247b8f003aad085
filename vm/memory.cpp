#include "vm/memory.h"

#include <cstdlib>

namespace bhv::vm {
namespace {

constexpr uint64_t kBlockSize = 4096;
constexpr uint64_t kLargestRequest = 1U << 30;

}  // namespace

Allocator system_allocator() {
  return {[](void*, size_t size) { return std::malloc(size); },
          [](void*, void* memory, size_t) { std::free(memory); }, nullptr};
}

Arena::~Arena() {
  while (newest_ != nullptr) {
    Block* block = std::exchange(newest_, newest_->previous);
    allocator_.release(allocator_.user, block, block->size);
  }
}

void* Arena::take(uint64_t size) {
  if (size == 0) return nullptr;
  size = (size + 7) / 8 * 8;
  if (size > left_) {
    const uint64_t block_size = sizeof(Block) + std::max(size, kBlockSize);
    void* memory =
        size <= kLargestRequest ? allocator_.allocate(allocator_.user, size_t(block_size)) : nullptr;
    if (memory == nullptr) {
      failed_ = true;
      return nullptr;
    }
    newest_ = new (memory) Block{newest_, size_t(block_size)};
    // A large request has its block to itself, and the block in use goes on serving small ones.
    if (size >= kBlockSize) return newest_ + 1;
    free_ = reinterpret_cast<uint8_t*>(newest_ + 1);
    left_ = kBlockSize;
  }
  left_ -= size_t(size);
  return std::exchange(free_, free_ + size);
}

}  // namespace bhv::vm
