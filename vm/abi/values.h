// Moves values between registers, slots and the game's cells.
#pragma once

#include "bhv/callback.h"
#include "vm/bytecode/types.h"
#include "vm/support/assert.h"
#include "vm/support/memory.h"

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

// In the functions below, `bytes` is the start of a whole value in memory: a slot, an input or a bhv_value.

inline uint64_t read_bits(const Scalar& scalar, const void* bytes) {
  const uint8_t* address = static_cast<const uint8_t*>(bytes) + scalar.offset;
  if (scalar.size == 4) return read<uint32_t>(address);
  return scalar.size == 8 ? read<uint64_t>(address) : *address;
}

inline uint64_t read_scalar(const Scalar& scalar, const void* bytes) {
  return scalar.sanitize(read_bits(scalar, bytes));
}

inline void write_scalar(const Scalar& scalar, uint64_t word, void* bytes) {
  uint8_t* address = static_cast<uint8_t*>(bytes) + scalar.offset;
  if (scalar.size == 4) return write(address, uint32_t(word));
  if (scalar.size == 8) return write(address, word);
  *address = uint8_t(word);
}

inline void write_value(const Type& type, Value value, void* bytes) {
  BHV_ASSERT(value.size() == type.scalars.size());
  const uint64_t* word = value.data();
  for (const Scalar& scalar : type.scalars) write_scalar(scalar, scalar.sanitize(*word++), bytes);
}

inline bhv_value to_cell(const Type& type, Value value) {
  BHV_ASSERT(type.extent.size <= sizeof(bhv_value));
  bhv_value cell;
  std::memset(&cell, 0, sizeof cell);
  write_value(type, value, &cell);
  return cell;
}

// Has room for one value of any type. It is large, so a recursive function should not have its own.
class ValueBuffer {
 public:
  // Each result is valid until the next call.
  std::span<uint64_t> words_for(const Type& type) { return {words_, type.scalars.size()}; }

  Value read(const Type& type, const void* bytes) {
    uint64_t* word = words_;
    for (const Scalar& scalar : type.scalars) *word++ = read_scalar(scalar, bytes);
    return {words_, word};
  }

 private:
  uint64_t words_[kMaxValueWords];
};

// As the language's `==` decides it.
inline bool are_equal(const Type& type, Value a, Value b) {
  for (size_t index = 0; index < type.scalars.size(); ++index) {
    const bool is_float = type.scalars[index].kind == TypeKind::Float;
    if (is_float ? as_float(a[index]) != as_float(b[index]) : a[index] != b[index]) return false;
  }
  return true;
}

}  // namespace bhv::vm
