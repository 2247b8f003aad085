// Moves values between registers, slots and the game's cells.
#pragma once

#include "vm/verify/program.h"

namespace bhv::vm {

// Debian's Emscripten has no std::bit_cast.
constexpr int32_t as_int(uint64_t word) { return int32_t(uint32_t(word)); }
constexpr float as_float(uint64_t word) { return __builtin_bit_cast(float, uint32_t(word)); }
constexpr int64_t as_duration(uint64_t word) { return int64_t(word); }

constexpr uint64_t to_word(bool value) { return value ? 1 : 0; }
constexpr uint64_t to_word(int32_t value) { return uint32_t(value); }
constexpr uint64_t to_word(uint32_t value) { return value; }
constexpr uint64_t to_word(float value) { return __builtin_bit_cast(uint32_t, value); }
constexpr uint64_t to_word(int64_t value) { return uint64_t(value); }
constexpr uint64_t to_word(uint64_t value) { return value; }

// Reads one word of a value that lies in a slot, an input or a bhv_value.
inline uint64_t read_word(const Program& program, uint32_t type, const void* value, uint32_t word) {
  const auto* bytes = static_cast<const uint8_t*>(value);
  switch (word_size(program.module().kind_of(type))) {
    case 1: return program.sanitize(type, *bytes);
    case 4: return program.sanitize(type, read<uint32_t>(bytes + size_t{word} * 4));
    default: return read<uint64_t>(bytes);
  }
}

inline Words read_value(const Program& program, uint32_t type, const void* value) {
  Words words{};
  for (uint32_t word = 0; word < word_count(program.module().kind_of(type)); ++word) {
    words[word] = read_word(program, type, value, word);
  }
  return words;
}

inline void write_value(TypeKind kind, void* value, const Words& words) {
  for (uint32_t word = 0; word < word_count(kind); ++word)
    std::memcpy(static_cast<uint8_t*>(value) + size_t{word} * word_size(kind), &words[word], word_size(kind));
}

inline bhv_value to_cell(const Program& program, uint32_t type, const Words& words) {
  bhv_value cell;
  const bool is_vector = program.module().kind_of(type) == TypeKind::Vec3;
  cell.reserved[0] = is_vector ? uint32_t(words[0]) | words[1] << 32 : program.sanitize(type, words[0]);
  cell.reserved[1] = is_vector ? uint32_t(words[2]) : 0;
  return cell;
}

}  // namespace bhv::vm
