#include "compiler/front/model/evaluate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "compiler/front/model/visit.h"
#include "vm/support/arithmetic.h"
#include "vm/support/strict_float.h"

namespace bhv::sema {
namespace {

using List = std::vector<Constant>;

// Thrown to give up the whole expression.
struct NoValue {};

Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
Vec3 operator*(Vec3 a, float b) { return {a.x * b, a.y * b, a.z * b}; }
Vec3 operator/(Vec3 a, float b) { return {a.x / b, a.y / b, a.z / b}; }
float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
float length(Vec3 a) { return std::sqrt(dot(a, a)); }

int32_t int_of(const Constant& constant) { return value_of<int32_t>(constant); }
float float_of(const Constant& constant) { return value_of<float>(constant); }
int64_t micros_of(const Constant& constant) { return value_of<Duration>(constant).micros; }
Vec3 vector_of(const Constant& record) {
  return {float_of(field_of(record, 0)), float_of(field_of(record, 1)), float_of(field_of(record, 2))};
}
Constant record_of(Vec3 vector) { return {List{{vector.x}, {vector.y}, {vector.z}}}; }

template <class Same>
bool have_same_fields(const Constant& a, const Constant& b, const Type& record, Same same) {
  for (uint32_t index = 0; index < record.fields.size(); ++index) {
    if (!same(field_of(a, index), field_of(b, index), *record.fields[index].type)) return false;
  }
  return true;
}

double number_of(const Constant& constant, TypeKind kind) {
  return kind == TypeKind::Int ? double(int_of(constant)) : double(float_of(constant));
}

bool is_less(const Constant& a, const Constant& b, TypeKind kind) {
  return kind == TypeKind::Duration ? micros_of(a) < micros_of(b) : number_of(a, kind) < number_of(b, kind);
}

Constant negated(const Constant& value, TypeKind kind) {
  if (kind == TypeKind::Int) return {vm::subtract_int(0, int_of(value))};
  if (kind == TypeKind::Float) return {-float_of(value)};
  if (kind == TypeKind::Duration) return {Duration{vm::subtract_duration(0, micros_of(value))}};
  const Vec3 vector = vector_of(value);
  return record_of({-vector.x, -vector.y, -vector.z});
}

float float_arithmetic(BinaryOp op, float a, float b) {
  switch (op) {
    case BinaryOp::Add: return a + b;
    case BinaryOp::Subtract: return a - b;
    case BinaryOp::Multiply: return a * b;
    case BinaryOp::Divide: return a / b;
    default: return std::fmod(a, b);
  }
}

class Evaluator {
 public:
  explicit Evaluator(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  Constant value(const Expr& expression) {
    if (is_error(expression.type)) throw NoValue{};
    return std::visit([&](const auto& node) { return this->value(node, expression); }, expression.node);
  }

 private:
  // The checker allows none of these in a constant.
  Constant value(const OneOf<expr::Invalid, expr::LocalRef, expr::VariableRef, expr::Call, expr::Field,
                             expr::MapEntry, expr::SelfIs, expr::Pending, expr::Spawn, expr::AgentVariable,
                             expr::InBehavior, expr::Doing, expr::Starts> auto& /*node*/,
                 const Expr& /*whole*/) {
    throw NoValue{};
  }

  Constant value(const expr::Value& node, const Expr& /*whole*/) { return node.constant; }

  Constant value(const expr::Unary& node, const Expr& whole) {
    const Constant operand = value(*node.operand);
    return node.op == UnaryOp::Not ? Constant{!value_of<bool>(operand)} : negated(operand, whole.type->kind);
  }

  Constant value(const expr::Conditional& node, const Expr& /*whole*/) {
    return value(value_of<bool>(value(*node.condition)) ? *node.then_value : *node.else_value);
  }

  Constant value(const expr::RecordField& node, const Expr& /*whole*/) {
    return field_of(value(*node.record), node.index);
  }

  Constant value(const expr::ListElement& node, const Expr& /*whole*/) {
    const Constant list = value(*node.list);
    const List& elements = value_of<List>(list);
    const int32_t index = int_of(value(*node.index));
    if (index < 0 || size_t(index) >= elements.size()) {
      fault(node.index->range,
            fmt::format("the index {} is out of range for a list of {}", index, elements.size()));
    }
    return elements[size_t(index)];
  }

  Constant value(const expr::Binary& node, const Expr& whole) {
    const Constant a = value(*node.left);
    if (node.op == BinaryOp::And || node.op == BinaryOp::Or) {
      return value_of<bool>(a) == (node.op == BinaryOp::Or) ? a : value(*node.right);
    }
    const Constant b = value(*node.right);
    const Type& type = *node.left->type;
    const TypeKind right = node.right->type->kind;
    switch (node.op) {
      case BinaryOp::Equal: return {are_equal(a, b, type)};
      case BinaryOp::NotEqual: return {!are_equal(a, b, type)};
      case BinaryOp::Less: return {is_less(a, b, right)};
      case BinaryOp::LessEqual: return {is_less(a, b, right) || are_equal(a, b, type)};
      case BinaryOp::Greater: return {is_less(b, a, right)};
      case BinaryOp::GreaterEqual: return {is_less(b, a, right) || are_equal(a, b, type)};
      case BinaryOp::In:
        return {std::ranges::any_of(value_of<List>(b),
                                    [&](const Constant& it) { return are_equal(a, it, type); })};
      default: break;
    }
    if (type.kind == TypeKind::Duration)
      return duration_arithmetic(node.op, micros_of(a), b, right, whole.range);
    if (right == TypeKind::Duration)
      return duration_arithmetic(node.op, micros_of(b), a, type.kind, whole.range);
    if (type.kind == TypeKind::Int) return {int_arithmetic(node.op, int_of(a), int_of(b), whole.range)};
    if (whole.type->kind == TypeKind::Float) return {float_arithmetic(node.op, float_of(a), float_of(b))};
    if (type.kind == TypeKind::Float) return record_of(vector_of(b) * float_of(a));
    if (right == TypeKind::Float)
      return record_of(node.op == BinaryOp::Multiply ? vector_of(a) * float_of(b)
                                                     : vector_of(a) / float_of(b));
    return record_of(node.op == BinaryOp::Add ? vector_of(a) + vector_of(b) : vector_of(a) - vector_of(b));
  }

  int32_t int_arithmetic(BinaryOp op, int32_t a, int32_t b, SourceRange range) {
    if (op == BinaryOp::Add) return vm::add_int(a, b);
    if (op == BinaryOp::Subtract) return vm::subtract_int(a, b);
    if (op == BinaryOp::Multiply) return vm::multiply_int(a, b);
    if (b == 0) divide_by_zero(range);
    return op == BinaryOp::Divide ? vm::divide_int(a, b) : vm::remainder_int(a, b);
  }

  Constant duration_arithmetic(BinaryOp op, int64_t a, const Constant& other, TypeKind kind,
                               SourceRange range) {
    if (kind != TypeKind::Duration) {
      const double factor = number_of(other, kind);
      if (op == BinaryOp::Divide && factor == 0) divide_by_zero(range);
      return {Duration{
          vm::round_to_duration(op == BinaryOp::Multiply ? double(a) * factor : double(a) / factor)}};
    }
    const int64_t b = micros_of(other);
    if (op == BinaryOp::Add) return {Duration{vm::add_duration(a, b)}};
    if (op == BinaryOp::Subtract) return {Duration{vm::subtract_duration(a, b)}};
    if (b == 0) divide_by_zero(range);
    return op == BinaryOp::Divide ? Constant{vm::duration_ratio(a, b)}
                                  : Constant{Duration{vm::remainder_duration(a, b)}};
  }

  Constant value(const expr::BuiltinCall& node, const Expr& whole) {
    List values;
    values.reserve(node.arguments.size());
    for (const ExprPtr& argument : node.arguments) values.push_back(value(*argument));
    const TypeKind kind = whole.type->kind;
    const auto number = [&](size_t i) { return float_of(values[i]); };
    const auto vector = [&](size_t i) { return vector_of(values[i]); };
    const auto min = [&](const Constant& a, const Constant& b) { return is_less(b, a, kind) ? b : a; };
    const auto max = [&](const Constant& a, const Constant& b) { return is_less(a, b, kind) ? b : a; };
    switch (node.builtin) {
      case Builtin::Min: return min(values[0], values[1]);
      case Builtin::Max: return max(values[0], values[1]);
      case Builtin::Clamp: return min(max(values[0], values[1]), values[2]);
      case Builtin::Abs:
        if (kind == TypeKind::Float) return {std::fabs(number(0))};
        return is_less(values[0], {}, kind) ? negated(values[0], kind) : values[0];
      case Builtin::Floor: return {std::floor(number(0))};
      case Builtin::Ceil: return {std::ceil(number(0))};
      case Builtin::Sqrt: return {std::sqrt(number(0))};
      case Builtin::Sin: return {vm::sine(number(0))};
      case Builtin::Cos: return {vm::cosine(number(0))};
      case Builtin::Atan2: return {vm::arc_tangent(number(0), number(1))};
      case Builtin::Lerp: return {number(0) + (number(1) - number(0)) * number(2)};
      case Builtin::ToFloat: return {float(int_of(values[0]))};
      case Builtin::ToInt: return {vm::float_to_int(number(0))};
      case Builtin::Seconds: return {vm::duration_to_seconds(micros_of(values[0]))};
      case Builtin::MakeVec3: return record_of({number(0), number(1), number(2)});
      case Builtin::Length: return {length(vector(0))};
      case Builtin::Distance: return {length(vector(0) - vector(1))};
      case Builtin::Dot: return {dot(vector(0), vector(1))};
      case Builtin::Cross: {
        const Vec3 a = vector(0);
        const Vec3 b = vector(1);
        return record_of({a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x});
      }
      case Builtin::Normalize:
        return record_of(length(vector(0)) == 0 ? vector(0) : vector(0) / length(vector(0)));
      case Builtin::Len: return {int32_t(value_of<List>(values[0]).size())};
      default: throw NoValue{};
    }
  }

  [[noreturn]] void divide_by_zero(SourceRange range) { fault(range, "this constant divides by zero"); }

  [[noreturn]] void fault(SourceRange range, std::string message) {
    diagnostics_.error(Code::ConstantFault, range, std::move(message));
    throw NoValue{};
  }

  Diagnostics& diagnostics_;
};

}  // namespace

std::optional<Constant> evaluate(const Expr& expression, Diagnostics& diagnostics) {
  try {
    return Evaluator(diagnostics).value(expression);
  } catch (const NoValue&) {
    return std::nullopt;
  }
}

bool are_equal(const Constant& a, const Constant& b, const Type& type) {
  if (type.is_record()) return have_same_fields(a, b, type, are_equal);
  switch (type.kind) {
    case TypeKind::Bool: return value_of<bool>(a) == value_of<bool>(b);
    case TypeKind::Int:
    case TypeKind::Enum: return int_of(a) == int_of(b);
    case TypeKind::Float: return float_of(a) == float_of(b);
    case TypeKind::Duration: return micros_of(a) == micros_of(b);

    case TypeKind::String: return value_of<std::string>(a) == value_of<std::string>(b);
    case TypeKind::Node: return value_of<const Node*>(a) == value_of<const Node*>(b);
    case TypeKind::List:
      return std::ranges::equal(
          value_of<List>(a), value_of<List>(b),
          [&](const Constant& x, const Constant& y) { return are_identical(x, y, *type.element); });
    default: return value_of<const Declaration*>(a) == value_of<const Declaration*>(b);
  }
}

bool are_identical(const Constant& a, const Constant& b, const Type& type) {
  const auto same = [](float x, float y) {
    return vm::is_nan(x) ? vm::is_nan(y) : x == y && vm::has_sign_bit(x) == vm::has_sign_bit(y);
  };
  if (type.kind == TypeKind::Float) return same(float_of(a), float_of(b));
  return type.is_record() ? have_same_fields(a, b, type, are_identical) : are_equal(a, b, type);
}

}  // namespace bhv::sema
