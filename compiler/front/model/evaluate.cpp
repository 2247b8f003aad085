#include "compiler/front/model/evaluate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "compiler/front/model/visit.h"
#include "compiler/front/model/walker.h"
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

// For records, Unions and bounded lists.
template <class Same>
bool have_same_parts(const Constant& a, const Constant& b, const Type& type, Same same) {
  if (is_list(&type)) {
    return std::ranges::equal(
        value_of<List>(a), value_of<List>(b),
        [&](const Constant& x, const Constant& y) { return same(x, y, *type.element); });
  }
  const bool is_union = type.kind == TypeKind::Union;
  if (is_union && case_of(a) != case_of(b)) return false;
  uint32_t index = is_union ? 1 : 0;
  for (const Type::Field& field : is_union ? type.cases[case_of(a)].fields : type.fields) {
    if (!same(field_of(a, index), field_of(b, index), *field.type)) return false;
    ++index;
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

bool is_evaluable(const expr::BuiltinCall& call) {
  if (call.builtin == Builtin::Len || call.builtin == Builtin::Capacity)
    return is_list(call.arguments[0]->type);
  return call.builtin < Builtin::Now;
}

// The checker allows none of these in a constant.
template <class Node>
concept RunTimeNode = OneOf<Node, expr::LocalRef, expr::VariableRef, expr::LevelNodes, expr::Call,
                            expr::Field, expr::MapEntry, expr::SelfIs, expr::SelfIn, expr::Remaining,
                            expr::IsKind, expr::AgentIs, expr::AgentInput, expr::PartCount, expr::Pending,
                            expr::Spawn, expr::AgentVariable, expr::InBehavior, expr::Doing, expr::Starts>;

class RunTimeFinder : public Walker {
 public:
  bool is_found = false;

  void expression(const Expr& expression) override {
    is_found |= std::visit(Overloaded{
                               [](const RunTimeNode auto&) { return true; },
                               [](const expr::BuiltinCall& call) { return !is_evaluable(call); },
                               [](const expr::Binary& binary) {
                                 return binary.op == BinaryOp::In && !is_list(binary.right->type);
                               },
                               [](const OneOf<expr::Invalid, expr::Value, expr::Unary, expr::Conditional,
                                              expr::Construct, expr::MakeList, expr::ConvertList, expr::Match,
                                              expr::RecordField, expr::ListElement> auto&) { return false; },
                           },
                           expression.node);
    if (!is_found) Walker::expression(expression);
  }
};

class Evaluator {
 public:
  explicit Evaluator(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  Constant value(const Expr& expression) {
    if (is_error(expression.type)) throw NoValue{};
    return std::visit([&](const auto& node) { return this->value(node, expression); }, expression.node);
  }

 private:
  Constant value(const expr::Invalid& /*node*/, const Expr& /*whole*/) { throw NoValue{}; }
  Constant value(const RunTimeNode auto& /*node*/, const Expr& /*whole*/) { throw NoValue{}; }

  List values_of(const Arguments& arguments) {
    List values;
    values.reserve(arguments.size());
    for (const ExprPtr& argument : arguments) values.push_back(value(*argument));
    return values;
  }

  Constant value(const expr::Value& node, const Expr& /*whole*/) { return node.constant; }

  Constant value(const expr::Unary& node, const Expr& whole) {
    const Constant operand = value(*node.operand);
    return node.op == UnaryOp::Not ? Constant{!value_of<bool>(operand)} : negated(operand, whole.type->kind);
  }

  Constant value(const expr::Conditional& node, const Expr& /*whole*/) {
    return value(value_of<bool>(value(*node.condition)) ? *node.then_value : *node.else_value);
  }

  Constant value(const expr::Construct& node, const Expr& whole) {
    List parts(whole.type->kind == TypeKind::Union ? 1 : 0);
    if (!parts.empty()) parts[0].value = int32_t(node.case_index);
    for (Constant& field : values_of(node.fields)) parts.push_back(std::move(field));
    return {std::move(parts)};
  }

  Constant value(const expr::MakeList& node, const Expr& /*whole*/) { return {values_of(node.elements)}; }

  Constant value(const expr::ConvertList& node, const Expr& whole) {
    List elements = value_of<List>(value(*node.list));
    if (elements.size() > whole.type->capacity)
      fault(whole.range,
            fmt::format("{} elements do not fit in `{}`", elements.size(), type_name(*whole.type)));
    return {std::move(elements)};
  }

  Constant value(const expr::Match& node, const Expr& /*whole*/) {
    const uint32_t chosen = case_of(value(*node.subject));
    for (const Arm<ExprPtr>& arm : node.arms) {
      if (std::ranges::count(arm.pattern.cases, chosen) > 0) return value(*arm.body);
    }
    throw NoValue{};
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
    const TypeKind right = node.right->type->kind;
    const Type& type =
        *(right == TypeKind::BoundedList && node.op != BinaryOp::In ? node.right : node.left)->type;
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
    if (op == BinaryOp::BitAnd) return a & b;
    if (op == BinaryOp::BitOr) return a | b;
    if (op == BinaryOp::BitXor) return a ^ b;
    if (op == BinaryOp::ShiftLeft) return int32_t(uint32_t(a) << (b & 31));
    if (op == BinaryOp::ShiftRight) return a >> (b & 31);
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
    const List values = values_of(node.arguments);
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
      case Builtin::Ordinal: return {int32_t(case_of(values[0]))};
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
      case Builtin::Capacity: return {int32_t(node.arguments[0]->type->capacity)};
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

bool is_evaluable(const Expr& expression) {
  RunTimeFinder finder;
  finder.expression(expression);
  return !finder.is_found;
}

bool are_equal(const Constant& a, const Constant& b, const Type& type) {
  if (is_composite(&type)) return have_same_parts(a, b, type, are_equal);
  switch (type.kind) {
    case TypeKind::Bool: return value_of<bool>(a) == value_of<bool>(b);
    case TypeKind::Int:
    case TypeKind::Enum: return int_of(a) == int_of(b);
    case TypeKind::Float: return float_of(a) == float_of(b);
    case TypeKind::Duration: return micros_of(a) == micros_of(b);

    case TypeKind::String: return value_of<std::string>(a) == value_of<std::string>(b);
    case TypeKind::Node: return value_of<const Node*>(a) == value_of<const Node*>(b);
    case TypeKind::List: return have_same_parts(a, b, type, are_identical);
    default: return value_of<const Declaration*>(a) == value_of<const Declaration*>(b);
  }
}

bool are_identical(const Constant& a, const Constant& b, const Type& type) {
  const auto same = [](float x, float y) {
    return vm::is_nan(x) ? vm::is_nan(y) : x == y && vm::has_sign_bit(x) == vm::has_sign_bit(y);
  };
  if (type.kind == TypeKind::Float) return same(float_of(a), float_of(b));
  return is_composite(&type) ? have_same_parts(a, b, type, are_identical) : are_equal(a, b, type);
}

}  // namespace bhv::sema
