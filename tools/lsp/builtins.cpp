#include "tools/lsp/builtins.h"

#include <algorithm>
#include <vector>

#include "compiler/front/sema/builtins.h"

namespace bhv::lsp {
namespace {

Kind kind_of(sema::BuiltinName::Role role) {
  switch (role) {
    case sema::BuiltinName::Role::Value: return Kind::Variable;
    case sema::BuiltinName::Role::Statement:
    case sema::BuiltinName::Role::Function: return Kind::Function;
    case sema::BuiltinName::Role::Activity: return Kind::Action;
    case sema::BuiltinName::Role::Outcome: break;
  }
  return Kind::Keyword;
}

Definition definition_of(const sema::BuiltinName& entry) {
  static const sema::Type kVector{sema::TypeKind::Vec3};
  static const sema::Type kEntity{sema::TypeKind::Entity};
  const std::string_view signature = entry.signature;
  Definition result{.kind = kind_of(entry.role),
                    .name = std::string(entry.name),
                    .signature = std::string(signature),
                    .documentation = std::string(entry.documentation)};
  if (signature.ends_with("vec3")) result.type = &kVector;
  if (signature.ends_with("entity")) result.type = &kEntity;
  for (const std::string_view parameter : entry.parameters()) result.parameters.emplace_back(parameter);
  return result;
}

}  // namespace

std::span<const Definition> builtin_definitions() {
  static const std::vector<Definition> kAll = [] {
    std::vector<Definition> all;
    for (const sema::BuiltinName& name : sema::builtin_names()) all.push_back(definition_of(name));
    return all;
  }();
  return kAll;
}

const Definition* find_builtin_definition(std::string_view name) {
  const std::span<const Definition> all = builtin_definitions();
  const auto found = std::ranges::find(all, name, &Definition::name);
  return found != all.end() ? &*found : nullptr;
}

std::span<const Definition> vector_fields() {
  static const std::vector<Definition> kFields{{.kind = Kind::Field, .name = "x", .signature = "x: float"},
                                               {.kind = Kind::Field, .name = "y", .signature = "y: float"},
                                               {.kind = Kind::Field, .name = "z", .signature = "z: float"}};
  return kFields;
}

}  // namespace bhv::lsp
