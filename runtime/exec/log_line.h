// The line that a `log` statement is building: its values, with a space between each two.
#pragma once

#include "runtime/support/text_buffer.h"

namespace bhv::runtime {

class LogLine {
 public:
  explicit LogLine(const vm::Allocator& allocator) : text_(allocator) {}

  TextBuffer& next_value() { return std::exchange(has_value_, true) ? text_ << " " : text_; }
  const char* c_str() const { return text_.c_str(); }
  void clear() {
    text_.clear();
    has_value_ = false;
  }

 private:
  TextBuffer text_;
  bool has_value_ = false;  // which may be an empty string
};

}  // namespace bhv::runtime
