#include "tools/lint/bounds.h"

#include <algorithm>
#include <array>
#include <bit>

#include "compiler/front/model/evaluate.h"

namespace bhv::lint {

using namespace sema;

namespace {

bool has_nan(const ValueSet& values, const Type& type) {
  return type.kind == TypeKind::Float && values.high() == kNaN;
}

bool is_finite(const ValueSet& floats) { return floats.low() > -kInfinity && floats.high() < kInfinity; }

template <typename Number>
Number apply(BinaryOp op, Number a, Number b) {
  if (op == BinaryOp::Add) return a + b;
  if (op == BinaryOp::Subtract) return a - b;
  return op == BinaryOp::Multiply ? a * b : a / b;
}

// `min` and `max` give their first argument if either is NaN.
ValueSet extreme(bool is_min, const ValueSet& a, const ValueSet& b, const Type& type) {
  const ValueSet first = without_nan(a, type);
  const ValueSet second = without_nan(b, type);
  if (first.empty() || second.empty()) return a;
  const auto pick = [&](int64_t x, int64_t y) { return is_min ? std::min(x, y) : std::max(x, y); };
  ValueSet result(pick(first.low(), second.low()), pick(first.high(), second.high()));
  if (has_nan(b, type)) result = result | first;
  return has_nan(a, type) ? result | ValueSet(kNaN, kNaN) : result;
}

}  // namespace

ValueSet values_of(const Type& type) {
  switch (type.kind) {
    case TypeKind::Bool: return {0, 1};
    case TypeKind::Int: return {INT32_MIN, INT32_MAX};
    case TypeKind::Float: return {-kInfinity, kNaN};
    case TypeKind::Enum: return {0, int64_t(static_cast<const Enum*>(type.declaration)->members.size()) - 1};
    default: return ValueSet::everything();
  }
}

ValueSet values_of(const Variable& variable) {
  return variable.storage == Storage::Drive ? ValueSet(0, point_of(100.0F)) : values_of(*variable.type);
}

std::optional<int64_t> point_of(const Constant& constant, const Type& type) {
  switch (type.kind) {
    case TypeKind::Bool: return value_of<bool>(constant) ? 1 : 0;
    case TypeKind::Int:
    case TypeKind::Enum: return value_of<int32_t>(constant);
    case TypeKind::Float: return point_of(value_of<float>(constant));
    case TypeKind::Duration: return value_of<Duration>(constant).micros;
    case TypeKind::Node: return std::bit_cast<intptr_t>(value_of<const Node*>(constant));
    case TypeKind::Vec3:
    case TypeKind::Struct:
    case TypeKind::Union:
    case TypeKind::BoundedList:
    case TypeKind::String:
    case TypeKind::List: return std::nullopt;
    default: return std::bit_cast<intptr_t>(value_of<const Declaration*>(constant));
  }
}

ValueSet without_nan(const ValueSet& values, const Type& type) {
  return has_nan(values, type) ? values & ValueSet(-kInfinity, kInfinity) : values;
}

// Each operation is monotonic in both operands, and so is rounding, which puts the extremes at the corners.
ValueSet arithmetic(BinaryOp op, const ValueSet& a, const ValueSet& b, const Type& type) {
  if (op >= BinaryOp::BitAnd) return values_of(type);
  const bool is_float = type.kind == TypeKind::Float;
  const bool may_divide_by_zero = b.low() <= 0 && b.high() >= 0;
  if (op == BinaryOp::Remainder) {
    if (type.kind != TypeKind::Int || b.low() <= 0) return values_of(type);
    return {a.low() < 0 ? 1 - b.high() : 0, b.high() - 1};
  }
  const ValueSet short_times(INT64_MIN / 2 + 1, INT64_MAX / 2);
  const bool is_exact =
      type.kind == TypeKind::Int || (is_float && is_finite(a) && is_finite(b)) ||
      (type.kind == TypeKind::Duration && a.is_within(short_times) && b.is_within(short_times));
  if (!is_exact || (op == BinaryOp::Divide && may_divide_by_zero)) return values_of(type);
  std::array<int64_t, 4> corners{};
  for (size_t i = 0; i < corners.size(); ++i) {
    const int64_t x = i / 2 == 0 ? a.low() : a.high();
    const int64_t y = i % 2 == 0 ? b.low() : b.high();
    corners[i] = is_float ? point_of(apply(op, float_at(x), float_at(y))) : apply(op, x, y);
  }
  const ValueSet result(std::ranges::min(corners), std::ranges::max(corners));
  // An int wraps.
  return result.is_within(values_of(type)) ? result : values_of(type);
}

ValueSet result_of(Builtin builtin, std::span<const ValueSet> arguments, const Type& type) {
  switch (builtin) {
    case Builtin::Min:
    case Builtin::Max: return extreme(builtin == Builtin::Min, arguments[0], arguments[1], type);
    case Builtin::Clamp:
      return extreme(true, extreme(false, arguments[0], arguments[1], type), arguments[2], type);
    case Builtin::Abs:
      // The lowest int is its own absolute value.
      if (type.kind != TypeKind::Float) break;
      return {0, has_nan(arguments[0], type) ? kNaN : std::max(-arguments[0].low(), arguments[0].high())};
    case Builtin::Sqrt:
    case Builtin::Length:
    case Builtin::Distance:
    case Builtin::PathLength: return {0, kNaN};
    case Builtin::ToFloat: return {point_of(float(arguments[0].low())), point_of(float(arguments[0].high()))};
    case Builtin::Now:
    case Builtin::TimeInState:
    case Builtin::Dt: return {0, INT64_MAX};
    case Builtin::Random: return {0, point_of(1.0F) - 1};
    case Builtin::RandomInt:
      return {arguments[0].low(), std::max(arguments[0].high(), arguments[1].high() - 1)};
    case Builtin::Ordinal: return arguments[0] & ValueSet(0, INT32_MAX);
    case Builtin::Len: return {0, INT32_MAX};
    default: break;
  }
  return values_of(type);
}

}  // namespace bhv::lint
