// Types and values. Every type is a flat list of scalars: a record has those of its fields, one field after
// another, and any other type is a single scalar. A value has one word for each scalar. So code that copies,
// checks or converts values is one loop over the scalars, whatever the type.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "vm/bytecode/limits.h"

namespace bhv::vm {

// In a loaded module a zero byte follows each text, so that it can go to C as it is.
using Text = std::string_view;
template <class T>
using Table = std::span<T>;

// A value as registers hold it.
using Value = std::span<const uint64_t>;

// Saves hold these numbers.
enum class TypeKind : uint8_t {
  Void,
  Bool,
  Int,
  Float,
  Duration,
  Record,
  String,
  Enum,
  List,
  Entity,
  Node,
  Group,
  Board,
  Extern,
};

// The fields of the record `vec3`, which are floats.
inline constexpr Text kVec3Fields[] = {"x", "y", "z"};

// The bytes of a scalar in memory: in a slot, in an input and in a bhv_value alike.
constexpr uint32_t scalar_size(TypeKind kind) {
  switch (kind) {
    case TypeKind::Void:
    case TypeKind::Record: return 0;
    case TypeKind::Bool: return 1;
    case TypeKind::Int:
    case TypeKind::Float:
    case TypeKind::String:
    case TypeKind::Enum:
    case TypeKind::List:
    case TypeKind::Node: return 4;
    case TypeKind::Duration:
    case TypeKind::Entity:
    case TypeKind::Group:
    case TypeKind::Board:
    case TypeKind::Extern: break;
  }
  return 8;
}

// The size and alignment of a type in memory. A record is laid out as a C struct whose scalars are aligned to
// their size, so the game can bind its own structs as inputs.
struct Extent {
  uint32_t size = 0;
  uint32_t alignment = 1;

  static constexpr Extent of_scalar(TypeKind kind) {
    return {scalar_size(kind), std::max(scalar_size(kind), 1U)};
  }

  // Appends a field to a record, and returns the field's offset.
  constexpr uint32_t append(Extent field) {
    const uint32_t offset = (size + field.alignment - 1) / field.alignment * field.alignment;
    size = offset + field.size;
    alignment = std::max(alignment, field.alignment);
    return offset;
  }
  // Pads a record after its last field.
  constexpr void close() { append({0, alignment}); }
};

// A string or a list from a save may be one that the program lacks. The runtime keeps its content, under a
// number from this one on.
inline constexpr uint32_t kFirstKeptValue = 1 << 30;
constexpr bool is_kept_value(uint32_t number) { return number - kFirstKeptValue < kMaxKeptValues; }

struct Scalar {
  TypeKind kind = TypeKind::Void;
  uint8_t size = 0;
  uint16_t offset = 0;  // in bytes, from the start of the whole value
  uint32_t type = 0;
  uint32_t limit = 0;  // of an enum, a string, a list or a node: how many values it has. Otherwise 0.

  constexpr bool can_be_kept() const { return kind == TypeKind::String || kind == TypeKind::List; }

  // Makes any word a value of the type: a bool is 0 or 1, and an index out of range is the zero value.
  constexpr uint64_t sanitize(uint64_t word) const {
    if (size == 8) return word;
    if (size == 1) return uint8_t(word) != 0 ? 1 : 0;
    const auto number = uint32_t(word);
    return limit == 0 || number < limit || (can_be_kept() && is_kept_value(number)) ? number : 0;
  }
};

// Also a field of a record or of a message.
struct Parameter {
  Text name;
  uint32_t type = 0;
};

struct Type {
  TypeKind kind = TypeKind::Void;
  Text name;
  uint32_t element = 0;     // of a list: an earlier type
  Table<Text> members;      // of an enum
  Table<Parameter> fields;  // of a record; they have earlier types

  // The file does not hold these. The verifier fills them in.
  Table<Scalar> scalars;
  Extent extent;
  uint32_t depth = 0;  // how deeply lists and records are nested in it
};

inline constexpr uint64_t kZeroWords[kMaxValueWords] = {};

// The value that begins at `words[first]`. Bytecode can pass too few words, and then it is the zero value.
inline Value value_in(std::span<const uint64_t> words, size_t first, const Type& type) {
  const size_t count = type.scalars.size();
  return first + count <= words.size() ? words.subspan(first, count) : Value(kZeroWords, count);
}

}  // namespace bhv::vm
