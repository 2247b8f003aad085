// A type of the language as the bytecode sees it: a flat list of scalars. See vm/bytecode/types.h.
#pragma once

#include <vector>

#include "compiler/front/model/types.h"
#include "compiler/middle/ir/ir.h"

namespace bhv::lower {

// Void for what has no value at run time, such as a parameter that is an activity.
vm::TypeKind kind_of(const sema::Type& type);

vm::Extent extent_of(const sema::Type& type);
inline uint32_t size_of(const sema::Type& type) { return extent_of(type).size; }

struct Scalar {
  ir::Type type;  // of its register
  uint32_t size;
  uint32_t offset;
};

std::vector<Scalar> scalars_of(const sema::Type& type);
uint32_t word_count(const sema::Type& type);
// How many of a record's words come before those of this field.
uint32_t first_word_of(const sema::Type& record, uint32_t field);

}  // namespace bhv::lower
