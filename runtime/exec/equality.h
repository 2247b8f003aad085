// The language's `==`. Constant lists with the same content may have different numbers, so this needs the
// program, and counts what it visits among the turn's items.
#pragma once

#include "runtime/exec/service_call.h"

namespace bhv::runtime::services {

// Each function gives false too if the turn runs out of items. `give` then makes the service fault.
class Equality {
 public:
  explicit Equality(ServiceCall call) : r_(call) {}

  bool of_values(const vm::Type& type, vm::Value a, vm::Value b, bool by_identity = false) {
    if (type.is_indirect) return of_bytes(type, a.data(), b.data(), by_identity);
    for (size_t index = 0; index < a.size(); ++index) {
      if (!of_scalars(type.scalars[index], a[index], b[index], by_identity)) return false;
    }
    return true;
  }
  bool of_bytes(const vm::Type& type, const void* a, const void* b, bool by_identity = false);
  // Their items are compared by identity: NaN is itself, and the two zeros differ.
  bool of_lists(uint32_t element, uint64_t first, uint64_t second);

  bool give(bool answer) { return r_.count_items(0) && r_.give(answer); }

 private:
  bool of_scalars(const vm::Scalar& scalar, uint64_t a, uint64_t b, bool by_identity) {
    if (scalar.kind == vm::TypeKind::Float && !by_identity) return as_float(a) == as_float(b);
    return a == b || (scalar.kind == vm::TypeKind::List &&
                      of_lists(r_.state.module().types[scalar.type].element, a, b));
  }

  ServiceCall r_;
};

}  // namespace bhv::runtime::services
