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

inline const uint8_t* byte_at(const void* bytes, uint32_t offset) {
  return static_cast<const uint8_t*>(bytes) + offset;
}

// All the fields of a record, the case that a union has, or the items of a bounded list.
class UsedParts {
 public:
  UsedParts(const Type& type, const void* bytes)
      : first_(type.parts.data()), size_(uint32_t(type.parts.size())) {
    if (type.kind == TypeKind::Union) {
      first_ += read_scalar(type.scalars[0], bytes);
      size_ = 1;
    } else if (type.kind == TypeKind::BoundedList) {
      size_ = uint32_t(read_scalar(type.scalars[0], bytes));
      stride_ = first_->type->extent.size;
    }
  }

  uint32_t size() const { return size_; }
  Part operator[](uint32_t index) const {
    return stride_ == 0 ? first_[index] : Part{first_->type, first_->offset + index * stride_};
  }

 private:
  const Part* first_;
  uint32_t size_;
  uint32_t stride_ = 0;
};

// Calls `visit(scalar, offset)` for each used scalar. The scalar's own offset counts from `offset`.
template <class Visit>
void for_each_scalar(const Type& type, const void* bytes, const Visit& visit, uint32_t offset = 0) {
  for (const Scalar& scalar : type.scalars) visit(scalar, offset);
  if (!type.is_indirect) return;
  const UsedParts parts(type, byte_at(bytes, offset));
  for (uint32_t index = 0; index < parts.size(); ++index)
    for_each_scalar(*parts[index].type, bytes, visit, offset + parts[index].offset);
}

// Copies the used scalars, and brings each into its type's range.
void copy_value(const Type& type, const void* from, void* to);

// These two make the unused bytes of an indirect value zero.
inline void write_value(const Type& type, Value value, void* bytes) {
  BHV_ASSERT(value.size() == type.word_count);
  if (type.is_indirect) return copy_value(type, value.data(), std::memset(bytes, 0, type.extent.size));
  const uint64_t* word = value.data();
  for (const Scalar& scalar : type.scalars) write_scalar(scalar, scalar.sanitize(*word++), bytes);
}

inline void read_value(const Type& type, const void* bytes, uint64_t* words) {
  if (type.is_indirect)
    return copy_value(type, bytes, std::memset(words, 0, type.word_count * sizeof *words));
  for (const Scalar& scalar : type.scalars) *words++ = read_scalar(scalar, bytes);
}

// Where the value of a cell lies.
inline void* bytes_of(const Type& type, bhv_value& cell) {
  return type.is_by_pointer ? cell.as_pointer : &cell;
}
inline const void* bytes_of(const Type& type, const bhv_value& cell) {
  return type.is_by_pointer ? cell.as_pointer : &cell;
}

inline bhv_value to_cell(const Type& type, Value value) {
  BHV_ASSERT(!type.is_by_pointer);
  bhv_value cell;
  std::memset(&cell, 0, sizeof cell);
  const uint64_t* word = value.data();
  for (const Scalar& scalar : type.scalars) write_scalar(scalar, scalar.sanitize(*word++), &cell);
  return cell;
}

// A value as it lies in memory. It borrows the words of an indirect value.
class ValueImage {
 public:
  ValueImage() = default;
  ValueImage(const Type& type, Value value) : borrowed_(type.is_indirect ? value.data() : nullptr) {
    if (!type.is_indirect) write_value(type, value, own_);
  }

  const uint8_t* bytes() const { return byte_at(borrowed_ != nullptr ? borrowed_ : own_, 0); }

 private:
  const uint64_t* borrowed_ = nullptr;
  uint64_t own_[kMaxDirectScalars] = {};
};

// Has room for one value of any type. It is large, so a recursive function should not have its own.
class ValueBuffer {
 public:
  // Each result is valid until the next call.
  std::span<uint64_t> words_for(const Type& type) { return {words_, type.word_count}; }

  Value read(const Type& type, const void* bytes) {
    read_value(type, bytes, words_);
    return words_for(type);
  }

 private:
  uint64_t words_[kMaxValueWords];
};

}  // namespace bhv::vm
