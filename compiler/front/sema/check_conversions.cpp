// Making an expression fit its context: a type, a constant, a test's body.
#include <utility>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/sema/checker.h"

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

}  // namespace

ExprPtr Checker::value(const ast::Expr& syntax) { return require_value(expression(syntax)); }

ExprPtr Checker::require_value(ExprPtr checked) {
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

bool Checker::fits(const Expr& checked, const Type* wanted) {
  if (checked.type == wanted) return true;
  if (types_.common(checked.type, wanted) != wanted) return false;
  if (wanted->kind != TypeKind::List) return true;
  // A list converts only as it is written out, element by element.
  if (const auto* choice = std::get_if<expr::Conditional>(&checked.node))
    return fits(*choice->then_value, wanted) && fits(*choice->else_value, wanted);
  const auto* literal = std::get_if<expr::Value>(&checked.node);
  return literal != nullptr && literal->origin == nullptr;
}

ExprPtr Checker::convert(ExprPtr checked, const Type* wanted) {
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

ExprPtr Checker::settle(ExprPtr checked) {
  if (checked->type->kind != TypeKind::None && checked->type->kind != TypeKind::List) return checked;
  const Type* settled = types_.settled(checked->type);
  return convert(std::move(checked), settled);
}

ExprPtr Checker::mismatch(const Expr& checked, std::string_view wanted) {
  if (!is_error(checked.type))
    error(Code::TypeMismatch, checked.range, "expected {}, found {}", wanted, quoted(checked.type));
  return invalid(checked.range);
}

void Checker::suggest_conversion(Diagnostic& diagnostic, const Expr& checked, TypeKind wanted) const {
  const std::string_view text = sources_.text(checked.range);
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

const Type* Checker::inferred_type(const ast::Word& name, const Expr* initial) {
  if (initial != nullptr && types_.settled(initial->type) == initial->type) return initial->type;
  const std::string example = initial != nullptr ? type_name(*types_.settled(initial->type)) : "int";
  error(Code::MissingType, name.range, "nothing says which type {} has", quote(name.text))
      .with_help(fmt::format("state it, as in `{}: {}`", name.text, example));
  return type(TypeKind::Error);
}

ExprPtr Checker::constant_expression(const ast::Expr& syntax) {
  const bool outer = std::exchange(context_.needs_constant, true);
  ExprPtr checked = value(syntax);
  context_.needs_constant = outer;
  return checked;
}

std::optional<Constant> Checker::constant(const ast::Expr& syntax, const Type* wanted) {
  return evaluate(*convert(constant_expression(syntax), wanted), diagnostics_);
}

bool Checker::allow_run_time(SourceRange range) {
  if (!context_.needs_constant) return true;
  error(Code::NotConstant, range, "{} is not a constant", quoted(range))
      .note(
          "the elements of a list, initial values, defaults and settings must be known before the program "
          "runs");
  return false;
}

bool Checker::allow_agent_use(SourceRange range) {
  if (!allow_run_time(range)) return false;
  if (context_.function != nullptr) calls_.add_agent_use(*context_.function, range);
  if (context_.runner != Runner::Test) return true;
  error(Code::NeedsAgent, range, "{} needs an agent, and a test's body is not one", quoted(range))
      .with_help("put it inside `with g { ... }`; a variable can also be written `g.name`");
  return false;
}

}  // namespace bhv::sema
