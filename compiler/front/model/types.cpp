#include "compiler/front/model/types.h"

#include <fmt/core.h>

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
    case TypeKind::Union:
    case TypeKind::Struct:
    case TypeKind::Board:
    case TypeKind::Extern: return type.declaration->name;
    case TypeKind::List: return fmt::format("[{}]", type_name(*type.element));
    case TypeKind::BoundedList: return fmt::format("[{}; {}]", type_name(*type.element), type.capacity);
    case TypeKind::Map: return fmt::format("map<{}, {}>", type_name(*type.key), type_name(*type.element));
    case TypeKind::Activity: break;
  }
  std::string parameters;
  for (const Type* parameter : type.parameters)
    parameters.append(parameters.empty() ? "" : ", ").append(type_name(*parameter));
  return parameters.empty() ? "activity" : fmt::format("activity({})", parameters);
}

bool is_handle(const Type* type) {
  const TypeKind kind = type->kind;
  return kind == TypeKind::Entity || kind == TypeKind::Node || kind == TypeKind::Group ||
         kind == TypeKind::Board || kind == TypeKind::Extern;
}

size_t list_depth(const Type* type) {
  size_t depth = 0;
  for (; is_list(type); type = type->element) ++depth;
  return depth;
}

}  // namespace bhv::sema
