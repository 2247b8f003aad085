// Builds a C string on the game's allocator.
#pragma once

#include <string_view>

#include "vm/support/memory.h"

namespace bhv::runtime {

class TextBuffer {
 public:
  // Lists within lists can print far longer than the program that holds them.
  static constexpr uint32_t kMaxLength = 1 << 20;

  explicit TextBuffer(const vm::Allocator& allocator) : allocator_(allocator) {}

  // Text that does not fit is left out, with all that follows it, and `failed` then returns true.
  BHV_NOINLINE TextBuffer& operator<<(std::string_view text) {
    const uint64_t length = uint64_t{length_} + text.size();
    failed_ = failed_ || length > kMaxLength || !letters_.resize(allocator_, length + 1);
    if (failed_) return *this;
    std::copy(text.begin(), text.end(), letters_.begin() + length_);
    length_ = uint32_t(length);
    letters_[length_] = '\0';
    return *this;
  }

  const char* c_str() const { return length_ > 0 ? letters_.begin() : ""; }
  bool failed() const { return failed_; }

  void clear() {
    length_ = 0;
    failed_ = false;
  }

 private:
  const vm::Allocator& allocator_;
  vm::Vector<char> letters_;
  uint32_t length_ = 0;
  bool failed_ = false;
};

}  // namespace bhv::runtime
