// Questions about single bytes of UTF-8 text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace bhv {

// Whether the byte is part of a character, but not its first byte.
constexpr bool is_continuation_byte(char byte) { return (uint8_t(byte) & 0xC0U) == 0x80U; }

// The last place at or before `at` where the text can be cut without splitting a character.
constexpr size_t character_boundary(std::string_view text, size_t at) {
  at = std::min(at, text.size());
  while (at > 0 && at < text.size() && is_continuation_byte(text[at])) --at;
  return at;
}

// Whether the byte can be part of a name or a number. Every byte outside ASCII counts. The keys in saves
// depend on this, so it must not change.
constexpr bool is_word_byte(char byte) {
  const auto lower = char(uint8_t(byte) | 0x20U);
  return uint8_t(byte) >= 0x80 || byte == '_' || (byte >= '0' && byte <= '9') ||
         (lower >= 'a' && lower <= 'z');
}

}  // namespace bhv
