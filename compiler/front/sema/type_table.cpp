#include "compiler/front/sema/type_table.h"

#include <algorithm>
#include <utility>

#include "vm/bytecode/types.h"

namespace bhv::sema {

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

}  // namespace bhv::sema
