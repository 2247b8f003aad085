// The types of the language, and the values of constant expressions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace bhv::sema {

struct Declaration;
struct Local;
struct Node;

enum class TypeKind {
  Error,  // stands for whatever failed to check, and fits everything, so that no error follows from it
  Void,
  None,  // the literal `none` before it meets a handle type
  Bool,
  Int,
  Float,
  Duration,
  Vec3,
  String,
  Enum,   // none of its members has fields
  Union,  // an enum in which some member has fields: a tagged union
  Struct,
  List,         // `[T]`: one of the program's constant lists
  BoundedList,  // `[T; N]`: a length and N places, inside the value
  Entity,
  Node,
  Group,
  Board,
  Extern,
  Map,
  Activity,
};

// Types are interned: equal types are the same object.
struct Type {
  struct Field {
    std::string name;
    const Type* type = nullptr;
    const Local* declared = nullptr;  // null in a Vec3
  };
  struct Case {
    std::string name;
    std::vector<Field> fields;
  };

  TypeKind kind = TypeKind::Error;
  const Declaration* declaration = nullptr;  // the Enum, Struct, Board or ExternType
  const Type* element = nullptr;             // of a List or BoundedList; the value of a Map
  const Type* key = nullptr;                 // of a Map
  std::vector<const Type*> parameters;       // of an Activity
  std::vector<Field> fields;                 // of a record: a Vec3 or a Struct
  std::vector<Case> cases;                   // of a Union, one for each of Enum::members
  uint32_t capacity = 0;                     // of a BoundedList; at least 1

  bool is_record() const { return !fields.empty(); }
};

// As it is written in source: `[node]`, `map<int, Item>`.
std::string type_name(const Type& type);

inline bool is_error(const Type* type) { return type->kind == TypeKind::Error; }
inline bool is_number(const Type* type) {
  return type->kind == TypeKind::Int || type->kind == TypeKind::Float;
}
inline bool is_list(const Type* type) {
  return type->kind == TypeKind::List || type->kind == TypeKind::BoundedList;
}
// `[activity]`, which only a parameter of a behavior can be. It is no value.
inline bool is_activity_list(const Type* type) {
  return type->kind == TypeKind::List && type->element->kind == TypeKind::Activity;
}
inline bool is_enum(const Type* type) {
  return type->kind == TypeKind::Enum || type->kind == TypeKind::Union;
}
// Whether its values hold other values inside themselves.
inline bool is_composite(const Type* type) {
  return type->kind == TypeKind::Vec3 || type->kind == TypeKind::Struct || type->kind == TypeKind::Union ||
         type->kind == TypeKind::BoundedList;
}
bool is_handle(const Type* type);
size_t list_depth(const Type* type);

struct Duration {
  int64_t micros = 0;
};

struct Vec3 {
  float x = 0;
  float y = 0;
  float z = 0;
};

// std::monostate is the zero value of any type, `none` included: in a record all fields are zero, a list is
// empty, and a Union has its first case with zero fields. A member of an Enum is its index as an int32_t, and
// a Declaration is a declared Group or Board. A vector holds the elements of a list of either kind, or the
// fields of a record, or the index of a Union's case as an int32_t followed by that case's fields.
struct Constant {
  std::variant<std::monostate, bool, int32_t, float, Duration, std::string, const Node*, const Declaration*,
               std::vector<Constant>>
      value;
  // Of a list: the constant or network that it was taken from. A save follows this name.
  const Declaration* named_by = nullptr;
};

}  // namespace bhv::sema
