// A type of the language as the bytecode sees it. See vm/bytecode/types.h.
#pragma once

#include <vector>

#include "compiler/front/model/types.h"
#include "compiler/middle/ir/ir.h"

namespace bhv::lower {

// Void for what has no value at run time, such as a parameter that is an activity.
vm::TypeKind kind_of(const sema::Type& type);

bool is_indirect(const sema::Type& type);

// The tag of a union, or the length of a bounded list.
inline constexpr uint32_t kHeadSize = 4;

vm::Extent extent_of(const sema::Type& type);
inline uint32_t size_of(const sema::Type& type) { return extent_of(type).size; }
// Of the fields of a record, or of a case.
std::vector<uint32_t> offsets_of(const std::vector<sema::Type::Field>& fields);
// Where the cases of a union begin, or the places of a bounded list.
uint32_t offset_behind_head(const sema::Type& type);

struct Scalar {
  ir::Type type;  // of its register
  uint32_t size;
  uint32_t offset;
  const sema::Type* source;
};

// For a type that is one scalar, or has a head.
Scalar scalar_of(const sema::Type& type, uint32_t offset);

// One for each register of a value. An indirect value has only one, for its address.
std::vector<Scalar> scalars_of(const sema::Type& type);
// As vm::Type::word_count.
uint32_t word_count(const sema::Type& type);
// How many of a direct record's words come before those of this field.
uint32_t first_word_of(const sema::Type& record, uint32_t field);

}  // namespace bhv::lower
