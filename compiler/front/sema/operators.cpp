// The part of the ExpressionChecker that checks operators.
#include <utility>

#include "compiler/front/sema/expression_checker.h"
#include "compiler/front/sema/test_checker.h"

namespace bhv::sema {

using Kind = ast::Expr::Kind;

ExprPtr ExpressionChecker::unary(const ast::Expr& syntax) {
  const ast::Expr& inner = syntax.operands[0];
  if (syntax.word.text == "not")
    return make(syntax.range, type(TypeKind::Bool), expr::Unary{UnaryOp::Not, value(inner, TypeKind::Bool)});
  if (syntax.word.text == "~") {
    ExprPtr all_bits = make(syntax.word.range, type(TypeKind::Int), expr::Value{{int32_t{-1}}});
    return make(syntax.range, type(TypeKind::Int),
                expr::Binary{BinaryOp::BitXor, value(inner, TypeKind::Int), std::move(all_bits)});
  }
  if (inner.kind == Kind::Int) return integer(inner, syntax.range, true);
  if (inner.kind == Kind::Float) return make(syntax.range, type(TypeKind::Float), expr::Value{{-inner.real}});
  ExprPtr operand = value(inner);
  const Type* result = operand->type;
  if (!is_ordered(result) && result->kind != TypeKind::Vec3)
    return type_rules_.mismatch(*operand, "a number, a duration or a vector");
  return make(syntax.range, result, expr::Unary{UnaryOp::Negate, std::move(operand)});
}

ExprPtr ExpressionChecker::binary(const ast::Expr& syntax) {
  const BinaryOp op = operator_for(syntax.word.text);
  if (op == BinaryOp::In) return membership(syntax);
  if (op == BinaryOp::And || op == BinaryOp::Or) {
    return make(syntax.range, type(TypeKind::Bool),
                expr::Binary{op, value(syntax.operands[0], TypeKind::Bool),
                             value(syntax.operands[1], TypeKind::Bool)});
  }
  Arguments operands = values_of_one_type(syntax.operands, nullptr);
  ExprPtr& left = operands[0];
  ExprPtr& right = operands[1];
  const Type* result = type_rules_.operate(syntax.word, op, left, right);
  return is_error(result) ? invalid(syntax.range)
                          : make(syntax.range, result, expr::Binary{op, std::move(left), std::move(right)});
}

ExprPtr ExpressionChecker::is_test(const ast::Expr& syntax) {
  ExprPtr agent = value(syntax.operands[0]);
  if (is_error(agent->type)) return agent;
  if (!type_rules_.fits(*agent, type(TypeKind::Entity))) {
    error(Code::TypeMismatch, agent->range, "expected an entity before `is`, found {}", quoted(agent->type))
        .with_help("`is` asks for a kind, a trait or a value of a descriptor; to compare, write `==`");
    return invalid(syntax.range);
  }
  if (!placement_.allow_run_time(syntax.range)) return invalid(syntax.range);
  agent = type_rules_.settle(std::move(agent));
  const auto answer = [&](auto node) { return make(syntax.range, type(TypeKind::Bool), std::move(node)); };

  const ast::Word& first = syntax.name->first;
  const Symbol* named =
      syntax.name->second.is_written() ? nullptr : symbols().find(first.text, first.range.file);
  if (named != nullptr && (named->is(DeclarationKind::Agent) || named->is(DeclarationKind::Trait))) {
    names_.mention(first, named);
    if (named->is(DeclarationKind::Trait))
      return answer(expr::IsKind{std::move(agent), named->as<Trait>().kinds});
    return answer(expr::IsKind{std::move(agent), {&named->as<AgentKind>()}});
  }
  const std::optional<DescriptorValue> asked = names_.descriptor_value(*syntax.name, true);
  if (!asked) return invalid(syntax.range);
  if (without_parentheses(syntax.operands[0]).kind == Kind::Self) return answer(expr::SelfIs{*asked});
  return answer(expr::AgentIs{std::move(agent), *asked});
}

ExprPtr ExpressionChecker::membership(const ast::Expr& syntax) {
  const ast::Expr& written = syntax.operands[1];
  const bool has_state = written.kind == Kind::Member;
  const ast::Expr& head = has_state ? written.operands[0] : written;
  const Symbol* symbol = head.kind == Kind::Name ? names_.find_unhidden(head.word) : nullptr;
  if (symbol != nullptr && symbol->is(DeclarationKind::Behavior) && !symbol->is_unusable) {
    names_.mention(head.word, symbol);
    if (enclosing().runner != Runner::Agent || without_parentheses(syntax.operands[0]).kind != Kind::Self)
      return tests_.in_behavior(syntax, *symbol, has_state ? &written.word : nullptr);
    if (has_state) names_.resolve_member(*symbol, written.word);
    if (!placement_.allow_agent_use(syntax.range)) return invalid(syntax.range);
    return make(syntax.range, type(TypeKind::Bool),
                expr::SelfIn{&symbol->as<Behavior>(), has_state ? written.word.text : ""});
  }

  // The side with the clearer type says what the other side should be.
  ExprPtr item;
  ExprPtr container;
  if (names_.doubt_about(syntax.operands[0]) <= names_.doubt_about(written)) {
    item = value(syntax.operands[0]);
    container = expression(written, written.kind == Kind::Name ? nullptr : types().list(item->type));
  } else {
    container = expression(written);
    const Type* whole = container->type;
    item = value_expecting(syntax.operands[0],
                           is_error(whole) ? whole : (whole->key != nullptr ? whole->key : whole->element));
  }
  const Type* item_type = nullptr;
  switch (container->type->kind) {
    case TypeKind::Map: item_type = container->type->key; break;
    case TypeKind::None:
      container = type_rules_.convert(std::move(container), type(TypeKind::Group));
      [[fallthrough]];
    case TypeKind::Group:
      if (!placement_.allow_run_time(syntax.range)) return invalid(syntax.range);
      item_type = type(TypeKind::Entity);
      break;
    case TypeKind::List:
    case TypeKind::BoundedList: {
      const Type* common = types().common(container->type, types().list(item->type));
      const Type* wider = common != nullptr ? types().settled(common) : nullptr;
      container = wider != nullptr && type_rules_.fits(*container, wider)
                      ? type_rules_.convert(std::move(container), wider)
                      : type_rules_.settle(std::move(container));
      item_type = container->type->element;
      break;
    }
    default:
      return type_rules_.mismatch(*type_rules_.require_value(std::move(container)),
                                  "a list, a group or a map");
  }
  return make(
      syntax.range, type(TypeKind::Bool),
      expr::Binary{BinaryOp::In, type_rules_.convert(std::move(item), item_type), std::move(container)});
}

}  // namespace bhv::sema
