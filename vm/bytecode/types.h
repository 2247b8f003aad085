// Types and values. In memory, a value is laid out as C would do it. Elsewhere it is a row of words:
//
// - A *direct* type is a short, flat list of scalars, and its value has one word, or one register, for each.
// - An *indirect* type is a union, a bounded list, or a record that has one of these or many scalars. The
//   words of its value are its bytes in memory, and code has one register with their address.
//
// The bytes of a union's other cases, and the places behind the end of a list, are *unused*. They may hold
// anything, so whatever compares, saves or hashes a value visits only its UsedParts.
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
  Union,        // an enum with fields: a tag, and then one of its cases
  BoundedList,  // a length, and then its places
};
inline constexpr TypeKind kLastTypeKind = TypeKind::BoundedList;

// The fields of the record `vec3`, which are floats.
inline constexpr Text kVec3Fields[] = {"x", "y", "z"};

// The bytes of a scalar in memory: in a slot, in an input and in a bhv_value alike. The scalar of a union is
// its tag, and that of a bounded list is its length.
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
    case TypeKind::Union:
    case TypeKind::BoundedList:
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
  // Adds a case to the cases of a union.
  constexpr void overlay(Extent other) {
    size = std::max(size, other.size);
    alignment = std::max(alignment, other.alignment);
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
  uint32_t limit = 0;  // how many values it has, if it is an index, a tag or a length. Otherwise 0.

  constexpr bool can_be_kept() const { return kind == TypeKind::String || kind == TypeKind::List; }

  // Makes any word a value of the type: a bool is 0 or 1, and an index out of range is the zero value. A
  // length is cut to the capacity.
  constexpr uint64_t sanitize(uint64_t word) const {
    if (size == 8) return word;
    if (size == 1) return uint8_t(word) != 0 ? 1 : 0;
    const auto number = uint32_t(word);
    return limit == 0 || number < limit || (can_be_kept() && is_kept_value(number)) ? number : substitute();
  }
  constexpr uint32_t substitute() const { return kind == TypeKind::BoundedList ? limit - 1 : 0; }
};

// Also a field of a record or of a message.
struct Parameter {
  Text name;
  uint32_t type = 0;
};

struct Type;

// A field of a record, a case of a union, or an item of a bounded list.
struct Part {
  const Type* type = nullptr;
  uint32_t offset = 0;
};

struct Type {
  TypeKind kind = TypeKind::Void;
  Text name;
  uint32_t element = 0;  // of a list or a bounded list: an earlier type
  Table<Text> members;   // of an enum
  // Of a record, or the cases of a union. They have earlier types. A case is a record, or Void.
  Table<Parameter> fields;
  uint32_t capacity = 0;     // of a bounded list
  Table<uint64_t> defaults;  // of a record: a value with the defaults of its fields. Empty if that is zero.

  // The file does not hold these. The verifier fills them in.
  Table<Scalar> scalars;  // all of a direct type; a union's tag; a bounded list's length
  Table<Part> parts;      // one for each of `fields`, or a bounded list's first place
  Extent extent;
  uint32_t word_count = 0;
  uint32_t depth = 0;       // how deeply other types are nested in it
  uint32_t part_count = 1;  // see kMaxTypeParts
  bool is_indirect = false;
  bool is_by_pointer = false;       // a bhv_value points to it, and does not hold it
  const uint64_t* zeros = nullptr;  // `word_count` of them

  // The members of an enum, or the cases of a union.
  size_t member_count() const { return kind == TypeKind::Union ? fields.size() : members.size(); }
  Text member(size_t index) const { return kind == TypeKind::Union ? fields[index].name : members[index]; }

  uint32_t register_count() const { return is_indirect ? 1 : word_count; }
  Value zero() const { return {zeros, word_count}; }
};

// The value that begins at `words[first]`. Bytecode can pass too few words, and then it is the zero value.
inline Value value_in(std::span<const uint64_t> words, size_t first, const Type& type) {
  return first + type.word_count <= words.size() ? words.subspan(first, type.word_count) : type.zero();
}

}  // namespace bhv::vm
