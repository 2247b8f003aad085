#include "compiler/front/sema/type_table.h"

#include <algorithm>
#include <utility>

#include "compiler/front/model/program.h"
#include "vm/bytecode/types.h"

namespace bhv::sema {
namespace {

std::vector<Type::Field> fields_of(const std::vector<Parameter>& declared) {
  std::vector<Type::Field> fields;
  fields.reserve(declared.size());
  for (const Parameter& each : declared) fields.push_back({each.local->name, each.local->type, each.local});
  return fields;
}

}  // namespace

TypeTable::TypeTable(std::deque<Type>& storage) : storage_(storage) {
  using enum TypeKind;
  for (const TypeKind kind :
       {Error, Void, None, Bool, Int, Float, Duration, String, Entity, Node, Group, Activity}) {
    plain_[size_t(kind)] = intern({kind});
  }
  Type vector{Vec3};
  for (const std::string_view name : vm::kVec3Fields)
    vector.fields.push_back({std::string(name), get(Float)});
  plain_[size_t(Vec3)] = intern(std::move(vector));
}

Type* TypeTable::intern(Type type) {
  Type*& known =
      known_[{type.kind, type.declaration, type.element, type.key, type.parameters, type.capacity}];
  if (known == nullptr) known = &storage_.emplace_back(std::move(type));
  return known;
}

Type* TypeTable::entry_for(const Declaration& declaration) {
  TypeKind kind = TypeKind::Extern;
  if (declaration.kind == DeclarationKind::Board) kind = TypeKind::Board;
  if (declaration.kind == DeclarationKind::Struct) kind = TypeKind::Struct;
  if (declaration.kind == DeclarationKind::Enum)
    kind = static_cast<const Enum&>(declaration).fields.empty() ? TypeKind::Enum : TypeKind::Union;
  return intern({kind, &declaration});
}

const Type* TypeTable::complete(const Declaration& declaration) {
  Type* type = entry_for(declaration);
  if (type->kind == TypeKind::Struct) {
    type->fields = fields_of(static_cast<const Struct&>(declaration).fields);
    return type;
  }
  const auto& cases = static_cast<const Enum&>(declaration);
  for (size_t index = 0; index < cases.fields.size(); ++index)
    type->cases.push_back({cases.members[index], fields_of(cases.fields[index])});
  return type;
}

const Type* TypeTable::bounded_list(const Type* element, uint32_t capacity) {
  return is_error(element)
             ? element
             : intern({.kind = TypeKind::BoundedList, .element = element, .capacity = capacity});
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
  if (!is_list(a) || !is_list(b)) return nullptr;
  const Type* element = common(a->element, b->element);
  if (element == nullptr) return nullptr;
  const uint32_t capacity = std::max(a->capacity, b->capacity);
  return capacity > 0 ? bounded_list(element, capacity) : list(element);
}

const Type* TypeTable::settled(const Type* type) {
  switch (type->kind) {
    case TypeKind::None: return get(TypeKind::Entity);
    case TypeKind::Void: return get(TypeKind::Int);
    case TypeKind::List: return list(settled(type->element));
    case TypeKind::BoundedList: return bounded_list(settled(type->element), type->capacity);
    default: return type;
  }
}

}  // namespace bhv::sema
