#include "compiler/front/sema/type_limits.h"

#include <algorithm>
#include <vector>

namespace bhv::sema {
namespace {

constexpr TypeSize kWord{4, 4};

uint64_t aligned(uint64_t offset, uint64_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

TypeSize padded(TypeSize size) {
  size.bytes = aligned(size.bytes, size.alignment);
  return size;
}

TypeSize record_of(const std::vector<Type::Field>& fields) {
  TypeSize size{.parts = fields.size()};
  for (const Type::Field& field : fields) size.append(measure(*field.type));
  return padded(size);
}

TypeSize after_word(const TypeSize& rest) {
  TypeSize size = kWord;
  size.append(rest);
  return padded(size);
}

}  // namespace

void TypeSize::append(const TypeSize& field) {
  bytes = aligned(bytes, field.alignment) + field.bytes;
  alignment = std::max(alignment, field.alignment);
  parts += field.parts;
  depth = std::max(depth, field.depth + 1);
}

TypeSize measure(const Type& type) {
  switch (type.kind) {
    case TypeKind::Error:
    case TypeKind::Void:
    case TypeKind::Map:
    case TypeKind::Activity: return {};
    case TypeKind::Bool: return {1, 1};
    case TypeKind::Int:
    case TypeKind::Float:
    case TypeKind::String:
    case TypeKind::Enum:
    case TypeKind::Node: return kWord;
    case TypeKind::None:
    case TypeKind::Duration:
    case TypeKind::Entity:
    case TypeKind::Group:
    case TypeKind::Board:
    case TypeKind::Extern: return {8, 8};
    case TypeKind::Vec3:
    case TypeKind::Struct: return record_of(type.fields);
    case TypeKind::List: {
      const TypeSize element = measure(*type.element);
      return {kWord.bytes, kWord.alignment, element.parts, element.depth + 1};
    }
    case TypeKind::BoundedList: {
      TypeSize places = measure(*type.element);
      places.bytes *= type.capacity;
      return after_word(places);
    }
    case TypeKind::Union: break;
  }
  TypeSize cases;
  for (const Type::Case& each : type.cases) {
    const TypeSize size = record_of(each.fields);
    cases = {std::max(cases.bytes, size.bytes), std::max(cases.alignment, size.alignment),
             cases.parts + 1 + size.parts, std::max(cases.depth, size.depth)};
  }
  return after_word(cases);
}

}  // namespace bhv::sema
