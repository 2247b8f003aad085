// A game's own state as bytes. One list of fields serves saving, loading and hashing.
#pragma once

#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include "examples/shared/vec2.h"

namespace games {

// FNV-1a.
inline uint64_t hash_of(std::string_view bytes) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : bytes) hash = (hash ^ uint8_t(byte)) * 0x100000001B3;
  return hash;
}

class Archive {
 public:
  // One that writes.
  Archive() = default;
  // One that reads. It throws if the bytes run out.
  explicit Archive(std::string bytes) : bytes_(std::move(bytes)), is_reading_(true) {}

  template <class... Fields>
  void operator()(Fields&... fields) {
    (transfer(fields), ...);
  }

  bool is_reading() const { return is_reading_; }

  // What has been written, or has not been read yet.
  std::string bytes() const { return bytes_.substr(read_); }

 private:
  void transfer(Vec2& point) { (*this)(point.x, point.y); }

  void transfer(bool& flag) {
    uint8_t byte = flag ? 1 : 0;
    transfer(byte);
    flag = byte != 0;
  }

  template <class Number>
  void transfer(Number& number) {
    static_assert(std::is_arithmetic_v<Number> || std::is_enum_v<Number>);
    if (!is_reading_) {
      bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
      return;
    }
    if (bytes_.size() - read_ < sizeof number) throw std::runtime_error("the save is cut short");
    std::memcpy(&number, bytes_.data() + read_, sizeof number);
    read_ += sizeof number;
  }

  std::string bytes_;
  size_t read_ = 0;
  bool is_reading_ = false;
};

}  // namespace games
