// The values of constant expressions, bit for bit as a run would compute them.
#pragma once

#include <optional>

#include "compiler/front/model/code.h"
#include "compiler/front/source/diagnostics.h"

namespace bhv::sema {

// `expression` is made only of what is constant. There is no value if it has a part that failed to check,
// or if it faults, which is reported.
std::optional<Constant> evaluate(const Expr& expression, Diagnostics& diagnostics);

// Whether the expression is made only of what is constant.
bool is_evaluable(const Expr& expression);

// Reads a constant of a known type, which may be stored as the zero value.
template <typename Value>
const Value& value_of(const Constant& constant) {
  static const Value zero{};
  const Value* value = std::get_if<Value>(&constant.value);
  return value != nullptr ? *value : zero;
}

// A field of a constant record.
inline const Constant& field_of(const Constant& record, uint32_t index) {
  static const Constant zero;
  const auto& fields = value_of<std::vector<Constant>>(record);
  return fields.empty() ? zero : fields[index];
}

// The index of the case of a constant Enum or Union.
inline uint32_t case_of(const Constant& member) {
  return uint32_t(
      value_of<int32_t>(std::holds_alternative<int32_t>(member.value) ? member : field_of(member, 0)));
}

// As `==` decides it.
bool are_equal(const Constant& a, const Constant& b, const Type& type);

// The same, except that NaN is itself and the two zeros differ. This is how lists compare their elements.
bool are_identical(const Constant& a, const Constant& b, const Type& type);

}  // namespace bhv::sema
