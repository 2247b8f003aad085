// Operators and assignments.
#include <algorithm>
#include <array>

#include "compiler/front/sema/checker.h"

namespace bhv::sema {
namespace {

using Kind = ast::Expr::Kind;

// In the order of BinaryOp.
constexpr auto kSpellings = std::to_array<std::string_view>(
    {"or", "and", "==", "!=", "<", "<=", ">", ">=", "in", "+", "-", "*", "/", "%"});

BinaryOp operator_for(std::string_view spelling) {
  return BinaryOp(std::ranges::find(kSpellings, spelling) - kSpellings.begin());
}

bool is_ordered(const Type* type) { return is_number(type) || type->kind == TypeKind::Duration; }

}  // namespace

ExprPtr Checker::unary(const ast::Expr& syntax) {
  const ast::Expr& inner = syntax.operands[0];
  if (syntax.word.text == "not")
    return make(syntax.range, type(TypeKind::Bool), expr::Unary{UnaryOp::Not, value(inner, TypeKind::Bool)});
  if (inner.kind == Kind::Int) return integer(inner, syntax.range, true);
  if (inner.kind == Kind::Float) return make(syntax.range, type(TypeKind::Float), expr::Value{{-inner.real}});
  ExprPtr operand = value(inner);
  const Type* result = operand->type;
  if (!is_ordered(result) && result->kind != TypeKind::Vec3)
    return mismatch(*operand, "a number, a duration or a vector");
  return make(syntax.range, result, expr::Unary{UnaryOp::Negate, std::move(operand)});
}

ExprPtr Checker::binary(const ast::Expr& syntax) {
  const BinaryOp op = operator_for(syntax.word.text);
  if (op == BinaryOp::In) return membership(syntax);
  if (op == BinaryOp::And || op == BinaryOp::Or) {
    return make(syntax.range, type(TypeKind::Bool),
                expr::Binary{op, value(syntax.operands[0], TypeKind::Bool),
                             value(syntax.operands[1], TypeKind::Bool)});
  }
  ExprPtr left = value(syntax.operands[0]);
  ExprPtr right = value(syntax.operands[1]);
  const Type* result = operate(syntax.word, op, left, right);
  return is_error(result) ? invalid(syntax.range)
                          : make(syntax.range, result, expr::Binary{op, std::move(left), std::move(right)});
}

// Converts the operands, and gives the result's type.
const Type* Checker::operate(const ast::Word& written, BinaryOp op, ExprPtr& left, ExprPtr& right) {
  if (is_error(left->type) || is_error(right->type)) return type(TypeKind::Error);
  if (op >= BinaryOp::Add) {
    if (const Type* result = arithmetic(op, left, right)) return result;
  } else if (const Type* common = types_.common(left->type, right->type)) {
    common = types_.settled(common);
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
const Type* Checker::arithmetic(BinaryOp op, ExprPtr& left, ExprPtr& right) {
  const Type* a = left->type;
  const Type* b = right->type;
  const bool scales = op == BinaryOp::Multiply || op == BinaryOp::Divide;
  if (is_number(a) && is_number(b)) {
    const Type* common = types_.common(a, b);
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

ExprPtr Checker::membership(const ast::Expr& syntax) {
  const ast::Expr& written = syntax.operands[1];
  const bool has_state = written.kind == Kind::Member;
  const ast::Expr& head = has_state ? written.operands[0] : written;
  const Symbol* symbol = head.kind == Kind::Name ? find_unhidden(head.word) : nullptr;
  if (symbol != nullptr && symbol->is(DeclarationKind::Behavior) && !symbol->is_unusable) {
    mention(head.word, symbol);
    return in_behavior(syntax, *symbol, has_state ? &written.word : nullptr);
  }

  ExprPtr item = value(syntax.operands[0]);
  ExprPtr container = expression(written);
  const Type* item_type = nullptr;
  switch (container->type->kind) {
    case TypeKind::Map: item_type = container->type->key; break;
    case TypeKind::None: container = convert(std::move(container), type(TypeKind::Group)); [[fallthrough]];
    case TypeKind::Group:
      if (!allow_run_time(syntax.range)) return invalid(syntax.range);
      item_type = type(TypeKind::Entity);
      break;
    case TypeKind::List: {
      const Type* common = types_.common(container->type->element, item->type);
      const Type* wider = common != nullptr ? types_.settled(types_.list(common)) : nullptr;
      container = wider != nullptr && fits(*container, wider) ? convert(std::move(container), wider)
                                                              : settle(std::move(container));
      item_type = container->type->element;
      break;
    }
    default: return mismatch(*require_value(std::move(container)), "a list, a group or a map");
  }
  return make(syntax.range, type(TypeKind::Bool),
              expr::Binary{BinaryOp::In, convert(std::move(item), item_type), std::move(container)});
}

stmt::Assign Checker::assignment(const ast::Stmt& syntax) {
  stmt::Assign result{value(*syntax.first), std::nullopt, value(*syntax.second)};
  if (!is_writable(*result.target)) return result;
  const Type* target_type = result.target->type;
  if (syntax.word.text == "=") {
    result.value = convert(std::move(result.value), target_type);
    return result;
  }
  result.op = operator_for(std::string_view(syntax.word.text).substr(0, 1));
  // The target itself must not be converted.
  ExprPtr operand = make(result.target->range, target_type, expr::Invalid{});
  const Type* outcome = operate(syntax.word, *result.op, operand, result.value);
  if (outcome != target_type && !is_error(outcome)) {
    suggest_conversion(error(Code::TypeMismatch, result.value->range, "this makes {}, but {} is {}",
                             quoted(outcome), quoted(result.target->range), quoted(target_type)),
                       *result.value, target_type->kind == TypeKind::Int ? TypeKind::Int : TypeKind::Error);
  }
  return result;
}

bool Checker::is_writable(const Expr& target) {
  if (is_error(target.type)) return false;
  if (const auto* component = std::get_if<expr::Component>(&target.node))
    return is_writable(*component->vector);
  if (const auto* named = std::get_if<expr::LocalRef>(&target.node)) {
    if (named->local->is_mutable) return true;
    error(Code::ReadOnly, target.range, "{} is read-only", quote(named->local->name))
        .note(named->local->range, "it is declared here")
        .with_help("only a local that is declared with `var` can change");
    return false;
  }
  if (const auto* named = std::get_if<expr::VariableRef>(&target.node)) {
    if (named->variable->storage != Storage::Input || context_.runner == Runner::AgentInTest) return true;
    error(Code::ReadOnly, target.range, "{} is an input, which only the game writes",
          quote(named->variable->name))
        .with_help("if the agent is to change it, declare it with `var`");
    return false;
  }
  if (std::holds_alternative<expr::Field>(target.node) ||
      std::holds_alternative<expr::MapEntry>(target.node) ||
      std::holds_alternative<expr::AgentVariable>(target.node)) {
    return true;
  }
  Diagnostic& diagnostic = error(Code::ReadOnly, target.range, "{} cannot be assigned", quoted(target.range));
  if (std::holds_alternative<expr::Value>(target.node)) diagnostic.note("it is a constant");
  if (std::holds_alternative<expr::ListElement>(target.node))
    diagnostic.note("lists are constant; a map on a board can change");
  return false;
}

}  // namespace bhv::sema
