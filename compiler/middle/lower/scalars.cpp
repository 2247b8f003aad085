#include "compiler/middle/lower/scalars.h"

namespace bhv::lower {
namespace {

void append_scalars(const sema::Type& type, uint32_t offset, std::vector<Scalar>& scalars) {
  const vm::TypeKind kind = kind_of(type);
  if (const uint32_t size = vm::scalar_size(kind); size != 0) {
    const ir::Type integer = size == 8 ? ir::Type::Long : ir::Type::Int;
    scalars.push_back({kind == vm::TypeKind::Float ? ir::Type::Float : integer, size, offset});
  }
  vm::Extent extent;
  for (const sema::Type::Field& field : type.fields)
    append_scalars(*field.type, offset + extent.append(extent_of(*field.type)), scalars);
}

}  // namespace

vm::TypeKind kind_of(const sema::Type& type) {
  using From = sema::TypeKind;
  using To = vm::TypeKind;
  switch (type.kind) {
    case From::Bool: return To::Bool;
    case From::Int: return To::Int;
    case From::Float: return To::Float;
    case From::Duration: return To::Duration;
    case From::Vec3: return To::Record;
    case From::String: return To::String;
    case From::Enum: return To::Enum;
    case From::List: return To::List;
    case From::None:
    case From::Entity: return To::Entity;
    case From::Node: return To::Node;
    case From::Group: return To::Group;
    case From::Board: return To::Board;
    case From::Extern: return To::Extern;
    case From::Error:
    case From::Void:
    case From::Map:
    case From::Activity: break;
  }
  return To::Void;
}

vm::Extent extent_of(const sema::Type& type) {
  vm::Extent extent = vm::Extent::of_scalar(kind_of(type));
  for (const sema::Type::Field& field : type.fields) extent.append(extent_of(*field.type));
  extent.close();
  return extent;
}

std::vector<Scalar> scalars_of(const sema::Type& type) {
  std::vector<Scalar> scalars;
  append_scalars(type, 0, scalars);
  return scalars;
}

uint32_t word_count(const sema::Type& type) {
  return type.is_record() ? first_word_of(type, uint32_t(type.fields.size()))
                          : uint32_t(kind_of(type) != vm::TypeKind::Void);
}

uint32_t first_word_of(const sema::Type& record, uint32_t field) {
  uint32_t count = 0;
  for (uint32_t index = 0; index < field; ++index) count += word_count(*record.fields[index].type);
  return count;
}

}  // namespace bhv::lower
