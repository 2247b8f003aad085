// The values that a type, a constant or an operation can give. In doubt, these answer with too many.
#pragma once

#include <optional>
#include <span>

#include "compiler/front/model/program.h"
#include "tools/lint/value_set.h"

namespace bhv::lint {

ValueSet values_of(const sema::Type& type);
ValueSet values_of(const sema::Variable& variable);

// None for a vector, string or list.
std::optional<int64_t> point_of(const sema::Constant& constant, const sema::Type& type);

ValueSet without_nan(const ValueSet& values, const sema::Type& type);

// Both operands are of `type`, and so is the result.
ValueSet arithmetic(sema::BinaryOp op, const ValueSet& a, const ValueSet& b, const sema::Type& type);
ValueSet result_of(sema::Builtin builtin, std::span<const ValueSet> arguments, const sema::Type& type);

}  // namespace bhv::lint
