// How the C++ layer uses the game's allocator. Nothing here is for games to call.
#ifndef BHV_CPP_MEMORY_HPP
#define BHV_CPP_MEMORY_HPP

#include <atomic>
#include <cstring>
#include <new>
#include <utility>

#include "bhv/cpp/result.hpp"

#ifdef __GNUC__
#define BHV_CPP_NOINLINE [[gnu::noinline]]
#else
#define BHV_CPP_NOINLINE
#endif

namespace bhv {
inline namespace cpp1 {
namespace detail {

inline constexpr size_t kAlignment = 16;

inline Result<> out_of_memory() noexcept { return {BHV_ERROR_MEMORY, "out of memory"}; }

inline bhv_allocator allocator_or_heap(const bhv_allocator* given) noexcept {
  if (given != nullptr) return *given;
  return {[](void*, size_t size) { return ::operator new(size, std::align_val_t{kAlignment}, std::nothrow); },
          [](void*, void* memory, size_t) { ::operator delete(memory, std::align_val_t{kAlignment}); },
          nullptr};
}

// Raw memory, which is released unless it is taken. It copies the allocator, which may lie in that memory.
class Allocation {
 public:
  Allocation(const bhv_allocator& allocator, size_t size) noexcept
      : Allocation(allocator, allocator.allocate(allocator.user, size), size) {}
  Allocation(const bhv_allocator& allocator, void* memory, size_t size) noexcept
      : allocator_(allocator), memory_(memory), size_(size) {}
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation() {
    if (memory_ != nullptr) allocator_.release(allocator_.user, memory_, size_);
  }

  void* get() const noexcept { return memory_; }
  void* take() noexcept { return std::exchange(memory_, nullptr); }

 private:
  bhv_allocator allocator_;
  void* memory_;
  size_t size_;
};

// Null if memory ran out. `extra` bytes follow the object.
template <class T, class... Members>
T* create(const bhv_allocator& allocator, size_t extra, Members&&... members) {
  static_assert(alignof(T) <= kAlignment, "a lambda's captures may be aligned to at most 16 bytes");
  Allocation memory(allocator, sizeof(T) + extra);
  if (memory.get() == nullptr) return nullptr;
  T* object = ::new (memory.get()) T(std::forward<Members>(members)...);
  memory.take();
  return object;
}

template <class T>
void destroy(const bhv_allocator& allocator, size_t extra, T* object) noexcept {
  const Allocation memory(allocator, object, sizeof(T) + extra);
  object->~T();
}

// Shares a C object between threads. Unlike std::shared_ptr, it can run out of memory without throwing.
template <class T>
class Shared {
 public:
  Shared() = default;

  // If memory runs out, the object is destroyed and this is empty. A null `finish` leaves the object alone.
  Shared(T* object, void (*finish)(T*), const bhv_allocator& allocator) noexcept
      : block_(detail::create<Block>(allocator, 0)) {
    if (block_ == nullptr) {
      if (finish != nullptr) finish(object);
      return;
    }
    block_->object = object;
    block_->finish = finish;
    block_->allocator = allocator;
  }

  Shared(const Shared& other) noexcept : block_(other.block_) {
    if (block_ != nullptr) ++block_->owners;
  }
  Shared(Shared&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  Shared& operator=(Shared other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  ~Shared() {
    if (block_ != nullptr) release(block_);
  }

  T* get() const noexcept { return block_ != nullptr ? block_->object : nullptr; }
  const bhv_allocator* allocator() const noexcept { return block_ != nullptr ? &block_->allocator : nullptr; }

 private:
  struct Block {
    std::atomic<size_t> owners{1};
    T* object = nullptr;
    void (*finish)(T*) = nullptr;
    bhv_allocator allocator{};
  };

  // Inlined twice into one function, it makes GCC 12 warn of a use after free.
  BHV_CPP_NOINLINE static void release(Block* block) noexcept {
    if (--block->owners != 0) return;
    if (block->finish != nullptr) block->finish(block->object);
    detail::destroy(block->allocator, 0, block);
  }

  Block* block_ = nullptr;
};

// A declaration for the C API, put together on the stack unless it is very long.
class Spelling {
 public:
  Spelling(const bhv_allocator& allocator, std::initializer_list<const char*> pieces) noexcept {
    for (const char* piece : pieces) size_ += piece != nullptr ? std::strlen(piece) : 0;
    if (size_ >= sizeof local_) text_ = static_cast<char*>(long_.emplace(allocator, size_ + 1).get());
    if (text_ == nullptr) return;
    char* end = text_;
    for (const char* piece : pieces) {
      while (piece != nullptr && *piece != '\0') *end++ = *piece++;
    }
    *end = '\0';
  }

  // Null if memory ran out.
  const char* text() const noexcept { return text_; }
  size_t size() const noexcept { return size_; }

 private:
  char local_[192];
  std::optional<Allocation> long_;
  char* text_ = local_;
  size_t size_ = 0;
};

}  // namespace detail
}  // namespace cpp1
}  // namespace bhv

#endif
