#include "compiler/middle/lower/scalars.h"

namespace bhv::lower {
namespace {

using Fields = std::vector<sema::Type::Field>;

void append_scalars(const sema::Type& type, uint32_t offset, std::vector<Scalar>& scalars) {
  if (vm::scalar_size(kind_of(type)) != 0) scalars.push_back(scalar_of(type, offset));
  vm::Extent extent;
  for (const sema::Type::Field& field : type.fields)
    append_scalars(*field.type, offset + extent.append(extent_of(*field.type)), scalars);
}

// It stops counting as soon as the type is known to be indirect.
uint32_t count_scalars(const sema::Type& type) {
  if (type.kind == sema::TypeKind::Union || type.kind == sema::TypeKind::BoundedList)
    return vm::kMaxDirectScalars + 1;
  uint32_t count = vm::scalar_size(kind_of(type)) != 0 ? 1 : 0;
  for (size_t index = 0; index < type.fields.size() && count <= vm::kMaxDirectScalars; ++index)
    count += count_scalars(*type.fields[index].type);
  return count;
}

vm::Extent extent_of_record(const Fields& fields) {
  vm::Extent extent;
  for (const sema::Type::Field& field : fields) extent.append(extent_of(*field.type));
  extent.close();
  return extent;
}

vm::Extent extent_behind_head(const sema::Type& type) {
  vm::Extent extent;
  if (type.kind == sema::TypeKind::BoundedList) {
    extent = extent_of(*type.element);
    extent.size *= type.capacity;
  }
  for (const sema::Type::Case& each : type.cases) extent.overlay(extent_of_record(each.fields));
  return extent;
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
    case From::Vec3:
    case From::Struct: return To::Record;
    case From::Union: return To::Union;
    case From::BoundedList: return To::BoundedList;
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

bool is_indirect(const sema::Type& type) { return count_scalars(type) > vm::kMaxDirectScalars; }

vm::Extent extent_of(const sema::Type& type) {
  if (type.is_record()) return extent_of_record(type.fields);
  vm::Extent extent = vm::Extent::of_scalar(kind_of(type));
  extent.append(extent_behind_head(type));
  extent.close();
  return extent;
}

std::vector<uint32_t> offsets_of(const Fields& fields) {
  std::vector<uint32_t> offsets;
  offsets.reserve(fields.size());
  vm::Extent extent;
  for (const sema::Type::Field& field : fields) offsets.push_back(extent.append(extent_of(*field.type)));
  return offsets;
}

uint32_t offset_behind_head(const sema::Type& type) {
  return std::max(kHeadSize, extent_behind_head(type).alignment);
}

Scalar scalar_of(const sema::Type& type, uint32_t offset) {
  const vm::TypeKind kind = kind_of(type);
  const uint32_t size = vm::scalar_size(kind);
  const ir::Type integer = size == 8 ? ir::Type::Long : ir::Type::Int;
  return {kind == vm::TypeKind::Float ? ir::Type::Float : integer, size, offset, &type};
}

std::vector<Scalar> scalars_of(const sema::Type& type) {
  if (is_indirect(type)) return {{ir::Type::Int, sizeof(uint32_t), 0, &type}};
  std::vector<Scalar> scalars;
  append_scalars(type, 0, scalars);
  return scalars;
}

uint32_t word_count(const sema::Type& type) {
  return is_indirect(type) ? (size_of(type) + 7) / 8 : count_scalars(type);
}

uint32_t first_word_of(const sema::Type& record, uint32_t field) {
  uint32_t count = 0;
  for (uint32_t index = 0; index < field; ++index) count += word_count(*record.fields[index].type);
  return count;
}

}  // namespace bhv::lower
