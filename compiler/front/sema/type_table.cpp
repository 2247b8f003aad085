#include "compiler/front/sema/type_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/front/model/program.h"

namespace bhv::sema {

std::string type_name(const Type& type) {
  switch (type.kind) {
    case TypeKind::Error: return "?";
    case TypeKind::Void: return "";
    case TypeKind::None: return "none";
    case TypeKind::Bool: return "bool";
    case TypeKind::Int: return "int";
    case TypeKind::Float: return "float";
    case TypeKind::Duration: return "duration";
    case TypeKind::Vec3: return "vec3";
    case TypeKind::String: return "string";
    case TypeKind::Entity: return "entity";
    case TypeKind::Node: return "node";
    case TypeKind::Group: return "group";
    case TypeKind::Enum:
    case TypeKind::Board:
    case TypeKind::Extern: return type.declaration->name;
    case TypeKind::List: return fmt::format("[{}]", type_name(*type.element));
    case TypeKind::Map: return fmt::format("map<{}, {}>", type_name(*type.key), type_name(*type.element));
    case TypeKind::Activity: break;
  }
  std::string parameters;
  for (const Type* parameter : type.parameters)
    parameters.append(parameters.empty() ? "" : ", ").append(type_name(*parameter));
  return parameters.empty() ? "activity" : fmt::format("activity({})", parameters);
}

TypeTable::TypeTable(std::deque<Type>& storage) : storage_(storage) {
  using enum TypeKind;
  for (const TypeKind kind :
       {Error, Void, None, Bool, Int, Float, Duration, Vec3, String, Entity, Node, Group, Activity}) {
    plain_[size_t(kind)] = intern({kind});
  }
}

const Type* TypeTable::intern(Type type) {
  const Type*& known = known_[{type.kind, type.declaration, type.element, type.key, type.parameters}];
  if (known == nullptr) known = &storage_.emplace_back(std::move(type));
  return known;
}

const Type* TypeTable::list(const Type* element) {
  return is_error(element) ? element : intern({.kind = TypeKind::List, .element = element});
}

const Type* TypeTable::map(const Type* key, const Type* value) {
  if (is_error(key) || is_error(value)) return get(TypeKind::Error);
  return intern({.kind = TypeKind::Map, .element = value, .key = key});
}

const Type* TypeTable::activity(std::vector<const Type*> parameters) {
  if (std::ranges::any_of(parameters, is_error)) return get(TypeKind::Error);
  return intern({.kind = TypeKind::Activity, .parameters = std::move(parameters)});
}

const Type* TypeTable::common(const Type* a, const Type* b) {
  if (a == b) return a;
  if (is_number(a) && is_number(b)) return get(TypeKind::Float);
  if (a->kind == TypeKind::Void || (a->kind == TypeKind::None && is_handle(b))) return b;
  if (b->kind == TypeKind::Void || (b->kind == TypeKind::None && is_handle(a))) return a;
  if (a->kind != TypeKind::List || b->kind != TypeKind::List) return nullptr;
  const Type* element = common(a->element, b->element);
  return element != nullptr ? list(element) : nullptr;
}

const Type* TypeTable::settled(const Type* type) {
  switch (type->kind) {
    case TypeKind::None: return get(TypeKind::Entity);
    case TypeKind::Void: return get(TypeKind::Int);
    case TypeKind::List: return list(settled(type->element));
    default: return type;
  }
}

bool is_handle(const Type* type) {
  const TypeKind kind = type->kind;
  return kind == TypeKind::Entity || kind == TypeKind::Node || kind == TypeKind::Group ||
         kind == TypeKind::Board || kind == TypeKind::Extern;
}

size_t list_depth(const Type* type) {
  size_t depth = 0;
  for (; type->kind == TypeKind::List; type = type->element) ++depth;
  return depth;
}

}  // namespace bhv::sema
