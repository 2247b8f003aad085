// Unsigned LEB128, the form of most numbers in bytecode, saves and recordings: seven bits in each byte, the
// lowest first, with the top bit set in every byte but the last.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace bhv::vm {

inline constexpr size_t kMaxLeb128Size = 10;

// Calls `put(byte)` for each byte of the number.
template <class Put>
constexpr void write_leb128(uint64_t value, Put put) {
  for (; value >= 0x80; value >>= 7) put(uint8_t(value | 0x80));
  put(uint8_t(value));
}

// Reads the number at `position`, and moves `position` past the bytes that it has read. Gives nothing if the
// bytes end within the number, or if the number has more than kMaxLeb128Size bytes.
constexpr std::optional<uint64_t> read_leb128(std::span<const uint8_t> bytes, size_t& position) {
  uint64_t value = 0;
  for (uint32_t shift = 0; shift < 64 && position < bytes.size(); shift += 7) {
    const uint8_t next = bytes[position++];
    value |= uint64_t{next & 0x7FU} << shift;
    if (next < 0x80) return value;
  }
  return std::nullopt;
}

}  // namespace bhv::vm
