#include "compiler/front/sema/type_rules.h"

#include <algorithm>
#include <array>
#include <utility>

namespace bhv::sema {
namespace {

void ints_to_floats(Constant& constant) {
  if (const auto* number = std::get_if<int32_t>(&constant.value)) {
    constant = {float(*number)};
  } else if (auto* elements = std::get_if<std::vector<Constant>>(&constant.value)) {
    for (Constant& element : *elements) ints_to_floats(element);
  }
}

TypeKind innermost_kind(const Type* type) {
  return type->kind == TypeKind::List ? innermost_kind(type->element) : type->kind;
}

bool is_number_literal(const Expr& checked) {
  const auto* literal = std::get_if<expr::Value>(&checked.node);
  return literal != nullptr && literal->origin == nullptr && is_number(checked.type);
}

// In the order of BinaryOp.
constexpr auto kSpellings = std::to_array<std::string_view>(
    {"or", "and", "==", "!=", "<", "<=", ">", ">=", "in", "+", "-", "*", "/", "%"});

}  // namespace

BinaryOp operator_for(std::string_view spelling) {
  return BinaryOp(std::ranges::find(kSpellings, spelling) - kSpellings.begin());
}

bool is_ordered(const Type* type) { return is_number(type) || type->kind == TypeKind::Duration; }

ExprPtr TypeRules::require_value(ExprPtr checked) {
  if (checked->type->kind == TypeKind::Void) {
    error(Code::TypeMismatch, checked->range, "{} gives no value", quoted(checked->range));
  } else if (checked->type->kind == TypeKind::Map) {
    error(Code::TypeMismatch, checked->range, "a map is not a value")
        .with_help("use it with `[key]`, `in`, `len`, `for` or `remove`");
  } else {
    return checked;
  }
  return invalid(checked->range);
}

bool TypeRules::fits(const Expr& checked, const Type* wanted) {
  if (checked.type == wanted) return true;
  if (types().common(checked.type, wanted) != wanted) return false;
  if (wanted->kind != TypeKind::List) return true;
  // A list converts only as it is written out, element by element.
  if (const auto* choice = std::get_if<expr::Conditional>(&checked.node))
    return fits(*choice->then_value, wanted) && fits(*choice->else_value, wanted);
  const auto* literal = std::get_if<expr::Value>(&checked.node);
  return literal != nullptr && literal->origin == nullptr;
}

ExprPtr TypeRules::convert(ExprPtr checked, const Type* wanted) {
  if (checked->type == wanted) return checked;
  if (is_error(checked->type) || is_error(wanted)) return invalid(checked->range);
  if (!fits(*checked, wanted)) {
    suggest_conversion(error(Code::TypeMismatch, checked->range, "expected {}, found {}", quoted(wanted),
                             quoted(checked->type)),
                       *checked, wanted->kind);
    return invalid(checked->range);
  }
  if (auto* literal = std::get_if<expr::Value>(&checked->node)) {
    if (innermost_kind(wanted) == TypeKind::Float) ints_to_floats(literal->constant);
  } else if (auto* choice = std::get_if<expr::Conditional>(&checked->node)) {
    choice->then_value = convert(std::move(choice->then_value), wanted);
    choice->else_value = convert(std::move(choice->else_value), wanted);
  } else {
    const SourceRange range = checked->range;
    expr::BuiltinCall call{Builtin::ToFloat, {}};
    call.arguments.push_back(std::move(checked));
    return make(range, wanted, std::move(call));
  }
  checked->type = wanted;
  return checked;
}

ExprPtr TypeRules::settle(ExprPtr checked) {
  if (checked->type->kind != TypeKind::None && checked->type->kind != TypeKind::List) return checked;
  const Type* settled = types().settled(checked->type);
  return convert(std::move(checked), settled);
}

ExprPtr TypeRules::mismatch(const Expr& checked, std::string_view wanted) {
  if (!is_error(checked.type))
    error(Code::TypeMismatch, checked.range, "expected {}, found {}", wanted, quoted(checked.type));
  return invalid(checked.range);
}

void TypeRules::suggest_conversion(Diagnostic& diagnostic, const Expr& checked, TypeKind wanted) const {
  const std::string_view text = sources().text(checked.range);
  const auto write = [&](const std::string& fixed) {
    diagnostic.with_fix(fmt::format("write {}", quote(fixed)), checked.range, fixed);
  };
  const TypeKind found = checked.type->kind;
  if (wanted == TypeKind::Duration && is_number_literal(checked)) {
    write(fmt::format("{}s", text));
  } else if (wanted == TypeKind::Duration && is_number(checked.type)) {
    diagnostic.with_help("multiply it by a unit, such as `1s`");
  } else if (wanted == TypeKind::Float && found == TypeKind::Duration) {
    write(fmt::format("seconds({})", text));
  } else if (wanted == TypeKind::Int && found == TypeKind::Float) {
    write(fmt::format("int({})", text));
  } else if (wanted == TypeKind::Vec3 && (found == TypeKind::Node || found == TypeKind::Entity)) {
    write(fmt::format("position_of({})", text));
  } else if (wanted == TypeKind::Node && found == TypeKind::Entity) {
    write(fmt::format("node_of({})", text));
  } else if (wanted == TypeKind::Bool && (is_number(checked.type) || is_handle(checked.type))) {
    diagnostic.with_help(
        fmt::format("compare it, such as with `!= {}`", is_number(checked.type) ? "0" : "none"));
  }
}

const Type* TypeRules::inferred_type(const ast::Word& name, const Expr* initial) {
  if (initial != nullptr && types().settled(initial->type) == initial->type) return initial->type;
  const std::string example = initial != nullptr ? type_name(*types().settled(initial->type)) : "int";
  error(Code::MissingType, name.range, "nothing says which type {} has", quote(name.text))
      .with_help(fmt::format("state it, as in `{}: {}`", name.text, example));
  return type(TypeKind::Error);
}

// Converts the operands, and gives the result's type.
const Type* TypeRules::operate(const ast::Word& written, BinaryOp op, ExprPtr& left, ExprPtr& right) {
  if (is_error(left->type) || is_error(right->type)) return type(TypeKind::Error);
  if (op >= BinaryOp::Add) {
    if (const Type* result = arithmetic(op, left, right)) return result;
  } else if (const Type* common = types().common(left->type, right->type)) {
    common = types().settled(common);
    const bool is_equality = op == BinaryOp::Equal || op == BinaryOp::NotEqual;
    if ((is_equality || is_ordered(common)) && fits(*left, common) && fits(*right, common)) {
      left = convert(std::move(left), common);
      right = convert(std::move(right), common);
      return type(TypeKind::Bool);
    }
  }
  Diagnostic& diagnostic = error(Code::TypeMismatch, written.range, "{} does not work on {} and {}",
                                 quote(written.text), quoted(left->type), quoted(right->type));
  if (left->type->kind == TypeKind::Duration && is_number(right->type))
    suggest_conversion(diagnostic, *right, TypeKind::Duration);
  if (right->type->kind == TypeKind::Duration && is_number(left->type))
    suggest_conversion(diagnostic, *left, TypeKind::Duration);
  if (op == BinaryOp::Add && left->type->kind == TypeKind::String)
    diagnostic.with_help("strings cannot be joined; `log` takes several values");
  return type(TypeKind::Error);
}

// Null if the operator does not work on these.
const Type* TypeRules::arithmetic(BinaryOp op, ExprPtr& left, ExprPtr& right) {
  const Type* a = left->type;
  const Type* b = right->type;
  const bool scales = op == BinaryOp::Multiply || op == BinaryOp::Divide;
  if (is_number(a) && is_number(b)) {
    const Type* common = types().common(a, b);
    left = convert(std::move(left), common);
    right = convert(std::move(right), common);
    return common;
  }
  if (a == b && a->kind == TypeKind::Duration && op != BinaryOp::Multiply)
    return op == BinaryOp::Divide ? type(TypeKind::Float) : a;
  if (a == b && a->kind == TypeKind::Vec3 && (op == BinaryOp::Add || op == BinaryOp::Subtract)) return a;

  const bool factor_is_first = op == BinaryOp::Multiply && is_number(a);
  ExprPtr& factor = factor_is_first ? left : right;
  const Type* scaled = factor_is_first ? b : a;
  if (!scales || !is_number(factor->type)) return nullptr;
  if (scaled->kind == TypeKind::Duration) return scaled;
  if (scaled->kind != TypeKind::Vec3) return nullptr;
  factor = convert(std::move(factor), type(TypeKind::Float));
  return scaled;
}

}  // namespace bhv::sema
