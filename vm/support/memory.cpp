#include "vm/support/memory.h"

#include <cstdlib>

namespace bhv::vm {
namespace {

constexpr uint64_t kBlockSize = 4096;
constexpr uint64_t kLargestRequest = 1U << 30;

}  // namespace

const Allocator& system_allocator() {
  static constexpr Allocator kAllocator{[](void*, size_t size) { return std::malloc(size); },
                                        [](void*, void* memory, size_t) { std::free(memory); }, nullptr};
  return kAllocator;
}

bool VectorMemory::grow(const Allocator& allocator, uint64_t count, size_t item_size) {
  const uint64_t most = uint64_t{INT32_MAX} / item_size;
  if (count > most) return false;
  // Growing by a quarter keeps the slack of large arrays small.
  const uint64_t capacity = std::max(count, std::min(most, uint64_t{capacity_} + capacity_ / 4 + 4));
  void* memory = allocator.allocate(allocator.user, size_t(capacity) * item_size);
  if (memory == nullptr) return false;
  if (size_ != 0) std::memcpy(memory, memory_, size_ * item_size);
  release(item_size);
  allocator_ = &allocator;
  memory_ = memory;
  capacity_ = uint32_t(capacity);
  return true;
}

bool VectorMemory::assign_bytes(const Allocator& allocator, const VectorMemory& other, size_t item_size) {
  size_ = 0;
  if (other.size_ == 0) return true;
  if (other.size_ > capacity_ && !grow(allocator, other.size_, item_size)) return false;
  size_ = other.size_;
  std::memcpy(memory_, other.memory_, size_ * item_size);
  return true;
}

void VectorMemory::release(size_t item_size) {
  if (memory_ != nullptr) allocator_->release(allocator_->user, memory_, capacity_ * item_size);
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
