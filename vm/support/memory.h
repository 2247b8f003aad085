// Containers on the game's allocator. Nothing here throws: whatever allocates can fail, and then leaves
// the container as it was.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include "bhv/callback.h"
#include "vm/support/assert.h"
#include "vm/support/compiler_hints.h"

namespace bhv::vm {

using Allocator = bhv_allocator;

const Allocator& system_allocator();

template <class T, class... Args>
T* create(const Allocator& allocator, Args&&... args) {
  void* memory = allocator.allocate(allocator.user, sizeof(T));
  return memory != nullptr ? new (memory) T(std::forward<Args>(args)...) : nullptr;
}

// The allocator is a copy because it may be a member of the object.
template <class T>
void destroy(Allocator allocator, T* object) {
  if (object == nullptr) return;
  object->~T();
  allocator.release(allocator.user, object, sizeof(T));
}

// The part of Vector that does not depend on the item type, so that it is compiled only once. Running code
// reads some vectors through it; see vm/abi/views.h.
class VectorMemory {
 public:
  uint32_t count() const { return size_; }
  template <class T>
  const T* items_as() const {
    return static_cast<const T*>(memory_);
  }
  static constexpr uint32_t offset_of_items() { return offsetof(VectorMemory, memory_); }
  static constexpr uint32_t offset_of_count() { return offsetof(VectorMemory, size_); }

 protected:
  bool grow(const Allocator& allocator, uint64_t count, size_t item_size);
  bool assign_bytes(const Allocator& allocator, const VectorMemory& other, size_t item_size);
  void release(size_t item_size);

  const Allocator* allocator_ = nullptr;
  void* memory_ = nullptr;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

// A growable array. It remembers its allocator from its first growth, so a default one costs no set-up;
// that allocator must outlive it. Growing moves the items as bytes, so none may point into itself.
template <class T>
class Vector : VectorMemory {
 public:
  Vector() = default;
  Vector(const Vector&) = delete;
  Vector& operator=(const Vector&) = delete;
  Vector(Vector&& other) noexcept { swap(other); }
  Vector& operator=(Vector&& other) noexcept {
    Vector(std::move(other)).swap(*this);
    return *this;
  }
  ~Vector() {
    if constexpr (!std::is_trivially_destructible_v<T>) destroy_from(0);
    release(kItemSize);
  }

  uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const VectorMemory& view() const { return *this; }
  T* data() { return items(); }
  T* begin() { return items(); }
  T* end() { return items() + size_; }
  const T* begin() const { return items(); }
  const T* end() const { return items() + size_; }
  T& operator[](size_t index) {
    BHV_ASSERT(index < size_);
    return items()[index];
  }
  const T& operator[](size_t index) const {
    BHV_ASSERT(index < size_);
    return items()[index];
  }
  T& back() {
    BHV_ASSERT(size_ > 0);
    return items()[size_ - 1];
  }

  [[nodiscard]] bool reserve(const Allocator& allocator, uint64_t count) {
    return count <= capacity_ || grow(allocator, count, kItemSize);
  }

  // New items are value-initialized.
  [[nodiscard]] bool resize(const Allocator& allocator, uint64_t count) {
    if (count > size_) return extend(allocator, count);
    truncate(uint32_t(count));
    return true;
  }

  [[nodiscard]] bool push(const Allocator& allocator, T item) {
    if (!reserve(allocator, uint64_t{size_} + 1)) return false;
    push_reserved(std::move(item));
    return true;
  }

  // Copies `other`, and reuses this vector's memory if that is large enough. An item type that owns memory
  // must have an `assign` too. Unlike the other functions, this one leaves a mix of old and new items if it
  // fails.
  [[nodiscard]] bool assign(const Allocator& allocator, const Vector& other) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      return assign_bytes(allocator, other, kItemSize);
    } else {
      if (!resize(allocator, other.size_)) return false;
      for (uint32_t i = 0; i < size_; ++i) {
        if (!items()[i].assign(allocator, other.items()[i])) return false;
      }
      return true;
    }
  }

  [[nodiscard]] bool append(const Allocator& allocator, std::span<const T> more)
    requires std::is_trivially_copyable_v<T>
  {
    if (more.empty()) return true;
    if (!reserve(allocator, uint64_t{size_} + more.size())) return false;
    std::memcpy(static_cast<void*>(items() + size_), more.data(), more.size_bytes());
    size_ += uint32_t(more.size());
    return true;
  }

  void push_reserved(T item) {
    BHV_ASSERT(size_ < capacity_);
    new (static_cast<void*>(items() + size_++)) T(std::move(item));
  }

  void truncate(uint32_t count) {
    if constexpr (std::is_trivially_destructible_v<T>) {
      size_ = std::min(size_, count);
    } else if (size_ > count) {
      destroy_from(count);
    }
  }

  T pop() {
    T item = std::move(back());
    truncate(size_ - 1);
    return item;
  }

 private:
  static constexpr size_t kItemSize = sizeof(T[1]);

  T* items() const { return static_cast<T*>(memory_); }
  void swap(Vector& other) noexcept { std::swap<VectorMemory>(*this, other); }

  // These loops are not inlined, because a copy at each use makes the runtime much larger.
  BHV_NOINLINE bool extend(const Allocator& allocator, uint64_t count) {
    if (!reserve(allocator, count)) return false;
    for (T *item = end(), *last = items() + count; item != last; ++item) new (static_cast<void*>(item)) T();
    size_ = uint32_t(count);
    return true;
  }
  BHV_NOINLINE void destroy_from(uint32_t count) {
    while (size_ > count) items()[--size_].~T();
  }
};

// Keeps its first few items in itself, which saves a cache miss where there are seldom more.
template <class T, uint32_t kInline>
class SmallVector {
 public:
  uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() { return spilled_.empty() ? own_ : spilled_.data(); }
  const T* begin() const { return spilled_.empty() ? own_ : spilled_.begin(); }
  const T* end() const { return begin() + size_; }
  T& operator[](size_t index) {
    BHV_ASSERT(index < size_);
    return begin()[index];
  }
  const T& operator[](size_t index) const {
    BHV_ASSERT(index < size_);
    return begin()[index];
  }

  [[nodiscard]] bool reserve(const Allocator& allocator, uint64_t count) {
    return count <= std::max(kInline, spilled_.size()) || spill(allocator, count);
  }

  // Adds items for which `reserve` has made room, and gives the first of them.
  T* extend_reserved(uint32_t count) {
    BHV_ASSERT(uint64_t{size_} + count <= std::max(kInline, spilled_.size()));
    return begin() + std::exchange(size_, size_ + count);
  }

  // For an empty vector: gives its inline items, of which so many then count.
  T* begin_inline(uint32_t count) {
    BHV_ASSERT(empty() && count <= kInline);
    spilled_.truncate(0);
    size_ = count;
    return own_;
  }

  // The heap memory is kept for later use, unless it is very large.
  void truncate(uint32_t count) {
    constexpr uint32_t kMostKept = 1 << 16;
    size_ = std::min(size_, count);
    if (size_ != 0) return;
    if (spilled_.size() > kMostKept) spilled_ = {};
    spilled_.truncate(0);
  }

  [[nodiscard]] bool assign(const Allocator& allocator, const SmallVector& other) {
    size_ = other.size_;
    std::memcpy(own_, other.own_, sizeof own_);
    spilled_.truncate(0);
    return other.spilled_.empty() || spilled_.assign(allocator, other.spilled_);
  }

 private:
  BHV_NOINLINE bool spill(const Allocator& allocator, uint64_t count) {
    const bool is_first = spilled_.empty();
    if (!spilled_.resize(allocator, count)) return false;
    if (is_first) std::memcpy(spilled_.data(), own_, sizeof own_);
    return true;
  }

  Vector<T> spilled_;
  uint32_t size_ = 0;
  T own_[kInline]{};
};

// Memory that is all released together.
class Arena {
 public:
  explicit Arena(const Allocator& allocator) : allocator_(allocator) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  // Gives `count` value-initialized items, or none if memory ran out, which `failed` then tells.
  template <class T>
  std::span<T> make(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= 8);
    auto* items = static_cast<T*>(take(uint64_t{count} * sizeof(T[1])));
    if (items == nullptr) return {};
    for (size_t i = 0; i < count; ++i) new (static_cast<void*>(items + i)) T();
    return {items, count};
  }

  bool failed() const { return failed_; }
  const Allocator& allocator() const { return allocator_; }

 private:
  struct alignas(8) Block {
    Block* previous;
    size_t size;
  };

  void* take(uint64_t size);

  Allocator allocator_;
  Block* newest_ = nullptr;
  uint8_t* free_ = nullptr;
  size_t left_ = 0;
  bool failed_ = false;
};

inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
  // To GCC a prefetch has no effect, so it drops the calls of a function that does nothing else.
  __asm__ volatile("");
#endif
}

// Slots are packed without alignment.
template <class T>
T read(const void* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <class T>
void write(void* address, T value) {
  std::memcpy(address, &value, sizeof value);
}

}  // namespace bhv::vm
