// The types of the language, and the values of constant expressions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace bhv::sema {

struct Declaration;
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
  Enum,
  List,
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
  };

  TypeKind kind = TypeKind::Error;
  const Declaration* declaration = nullptr;  // the Enum, Board or ExternType
  const Type* element = nullptr;             // of a List; the value of a Map
  const Type* key = nullptr;                 // of a Map
  std::vector<const Type*> parameters;       // of an Activity
  std::vector<Field> fields;                 // of a record, such as Vec3

  bool is_record() const { return !fields.empty(); }
};

// As it is written in source: `[node]`, `map<int, Item>`.
std::string type_name(const Type& type);

inline bool is_error(const Type* type) { return type->kind == TypeKind::Error; }
inline bool is_number(const Type* type) {
  return type->kind == TypeKind::Int || type->kind == TypeKind::Float;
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

// std::monostate is the zero value of any type, `none` included. An enum member is its index as an
// int32_t, and a Declaration is a declared Group or Board. A vector holds the elements of a list, or the
// fields of a record.
struct Constant {
  std::variant<std::monostate, bool, int32_t, float, Duration, std::string, const Node*, const Declaration*,
               std::vector<Constant>>
      value;
  // Of a list: the constant or network that it was taken from. A save follows this name.
  const Declaration* named_by = nullptr;
};

}  // namespace bhv::sema
