// How large a type is, for the limits in limits.h.
#pragma once

#include <cstdint>

#include "compiler/front/model/types.h"

namespace bhv::sema {

// The layout is that of C. A Union is a 4-byte tag before a union of one struct for each case, and a
// BoundedList is a 4-byte length before an array.
struct TypeSize {
  uint64_t bytes = 0;
  uint64_t alignment = 1;
  uint64_t parts = 0;  // fields and cases, with nested types written out; a list counts its element once
  uint64_t depth = 0;

  // Appends a field to a record.
  void append(const TypeSize& field);
};

// The types inside it must be within the limits, which bounds the time that this takes.
TypeSize measure(const Type& type);

}  // namespace bhv::sema
