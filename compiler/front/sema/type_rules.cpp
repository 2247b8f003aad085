#include "compiler/front/sema/type_rules.h"

#include <algorithm>
#include <array>
#include <type_traits>
#include <utility>
#include <vector>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/sema/limits.h"
#include "compiler/front/sema/type_limits.h"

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
  return is_list(type) ? innermost_kind(type->element) : type->kind;
}

bool is_number_literal(const Expr& checked) {
  const auto* literal = std::get_if<expr::Value>(&checked.node);
  return literal != nullptr && literal->origin == nullptr && is_number(checked.type);
}

// The expressions of which an `if` or a `match` chooses one. `Whole` is Expr or const Expr.
template <class Whole>
auto branches_of(Whole& whole) {
  std::vector<std::conditional_t<std::is_const_v<Whole>, const ExprPtr*, ExprPtr*>> branches;
  if (auto* choice = std::get_if<expr::Conditional>(&whole.node))
    branches = {&choice->then_value, &choice->else_value};
  if (auto* match = std::get_if<expr::Match>(&whole.node)) {
    for (auto& arm : match->arms) branches.push_back(&arm.body);
  }
  return branches;
}

// In the order of BinaryOp.
constexpr auto kSpellings =
    std::to_array<std::string_view>({"or", "and", "==", "!=", "<", "<=", ">", ">=", "in", "+", "-", "*", "/",
                                     "%", "&", "|", "^", "<<", ">>"});

}  // namespace

BinaryOp operator_for(std::string_view spelling) {
  return BinaryOp(std::ranges::find(kSpellings, spelling) - kSpellings.begin());
}

bool is_ordered(const Type* type) { return is_number(type) || type->kind == TypeKind::Duration; }

bool stands_for(const Type* given, const Type* wanted) {
  return given == wanted ||
         (is_list(given) && wanted->kind == TypeKind::List && stands_for(given->element, wanted->element));
}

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
  return is_list(checked.type) && is_list(wanted) ? fits_list(checked, wanted)
                                                  : types().common(checked.type, wanted) == wanted;
}

// The elements of a list convert only where they are written out.
bool TypeRules::fits_list(const Expr& checked, const Type* wanted) {
  const Type* given = checked.type;
  // In an instance, a bounded list stands where the source has a `[T]`, which converts whatever its length.
  const bool may_be_longer = wanted->capacity > 0 && enclosing().instance_call;
  if (given->capacity > wanted->capacity && !may_be_longer) return false;
  if (given->element == wanted->element) return true;
  if (const auto branches = branches_of(checked); !branches.empty())
    return std::ranges::all_of(branches, [&](const ExprPtr* each) { return fits(**each, wanted); });
  if (const auto* made = std::get_if<expr::MakeList>(&checked.node))
    return std::ranges::all_of(made->elements,
                               [&](const ExprPtr& each) { return fits(*each, wanted->element); });
  const auto* literal = std::get_if<expr::Value>(&checked.node);
  return literal != nullptr && literal->origin == nullptr &&
         types().common(given->element, wanted->element) == wanted->element;
}

bool TypeRules::has_room(const Constant& constant, const Type* wanted, SourceRange range) {
  if (!is_list(wanted)) return true;
  const auto& elements = value_of<std::vector<Constant>>(constant);
  if (wanted->capacity > 0 && elements.size() > wanted->capacity) {
    error(Code::TypeMismatch, range, "{} elements do not fit in {}", elements.size(), quoted(wanted));
    return false;
  }
  return !is_list(wanted->element) || std::ranges::all_of(elements, [&](const Constant& each) {
    return has_room(each, wanted->element, range);
  });
}

ExprPtr TypeRules::convert(ExprPtr checked, const Type* wanted) {
  if (checked->type == wanted) return checked;
  const SourceRange range = checked->range;
  if (is_error(checked->type) || is_error(wanted)) return invalid(range);
  if (!fits(*checked, wanted)) {
    suggest_conversion(
        error(Code::TypeMismatch, range, "expected {}, found {}", quoted(wanted), quoted(checked->type)),
        *checked, wanted->kind);
    return invalid(range);
  }
  auto* made = std::get_if<expr::MakeList>(&checked->node);
  if (auto* literal = std::get_if<expr::Value>(&checked->node)) {
    if (!has_room(literal->constant, wanted, range)) return invalid(range);
    if (innermost_kind(wanted) == TypeKind::Float) ints_to_floats(literal->constant);
    if (wanted->kind == TypeKind::BoundedList) literal->constant.named_by = nullptr;
  } else if (const auto branches = branches_of(*checked); !branches.empty()) {
    for (ExprPtr* branch : branches) *branch = convert(std::move(*branch), wanted);
  } else if (made != nullptr && made->elements.size() <= wanted->capacity) {
    for (ExprPtr& element : made->elements) element = convert(std::move(element), wanted->element);
  } else if (is_list(wanted)) {
    const Type* same_elements = types().bounded_list(wanted->element, checked->type->capacity);
    return make(
        range, wanted,
        expr::ConvertList{made != nullptr ? convert(std::move(checked), same_elements) : std::move(checked)});
  } else {
    expr::BuiltinCall call{Builtin::ToFloat, {}};
    call.arguments.push_back(std::move(checked));
    return make(range, wanted, std::move(call));
  }
  checked->type = wanted;
  return checked;
}

const Type* TypeRules::unify(std::span<ExprPtr* const> values, const Type* expected,
                             std::string_view others) {
  const bool fit_expected =
      expected != nullptr && expected->kind == TypeKind::BoundedList &&
      std::ranges::all_of(values, [&](const ExprPtr* each) { return fits(**each, expected); });
  const Type* result = fit_expected ? expected : type(TypeKind::Void);
  bool is_sound = true;
  for (const ExprPtr* each : fit_expected ? values.first(0) : values) {
    const Type* common = is_error((*each)->type) ? nullptr : types().common(result, (*each)->type);
    if (common == nullptr) mismatch(**each, fmt::format("{} like {}", quoted(result), others));
    is_sound &= common != nullptr;
    if (common != nullptr) result = common;
  }
  if (!is_sound) return type(TypeKind::Error);
  for (ExprPtr* each : values) {
    *each = convert(std::move(*each), result);
    is_sound &= !is_error((*each)->type);
  }
  return is_sound ? result : type(TypeKind::Error);
}

const Type* TypeRules::limit_size(const Type* checked, SourceRange range) {
  const TypeSize size = measure(*checked);
  if (size.depth > ast::kMaxDepth) {
    error(Code::TooDeep, range, "this type is nested more than {} levels deep", ast::kMaxDepth);
  } else if (size.bytes > kMaxValueBytes) {
    error(Code::TooLarge, range, "{} takes {} bytes, and a value can take at most {}", quoted(checked),
          size.bytes, kMaxValueBytes);
  } else if (size.parts > kMaxTypeParts) {
    error(Code::TooLarge, range, "{} has more than {} fields and cases, with those of the types in it",
          quoted(checked), kMaxTypeParts);
  } else {
    return checked;
  }
  return type(TypeKind::Error);
}

ExprPtr TypeRules::settle(ExprPtr checked) {
  if (checked->type->kind != TypeKind::None && !is_list(checked->type)) return checked;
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
  } else if (wanted == TypeKind::Int && (found == TypeKind::Float || is_enum(checked.type))) {
    write(fmt::format("int({})", text));
  } else if (wanted == TypeKind::Vec3 && (found == TypeKind::Node || found == TypeKind::Entity)) {
    write(fmt::format("position_of({})", text));
  } else if (wanted == TypeKind::Node && found == TypeKind::Entity) {
    write(fmt::format("node_of({})", text));
  } else if (wanted == TypeKind::List && found == TypeKind::BoundedList) {
    diagnostic.note("only a parameter of a `fn` or a behavior takes a `[T; N]` as a `[T]`")
        .with_help(
            fmt::format("give the type that is expected here a capacity, as in {}", quoted(checked.type)));
  } else if (wanted == TypeKind::BoundedList && found == TypeKind::BoundedList) {
    diagnostic.note("a list converts only to one with the same elements, and at least the same capacity");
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
  const bool is_equality = op == BinaryOp::Equal || op == BinaryOp::NotEqual;
  if (op >= BinaryOp::BitAnd) {
    if (left->type->kind == TypeKind::Int && right->type == left->type) return left->type;
  } else if (op >= BinaryOp::Add) {
    if (const Type* result = arithmetic(op, left, right)) return result;
  } else if (is_list(left->type) && is_list(right->type) &&
             left->type->capacity + right->type->capacity > 0) {
    if (is_equality && compare_lists(left, right)) return type(TypeKind::Bool);
  } else if (const Type* common = types().common(left->type, right->type)) {
    common = types().settled(common);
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
  if (left->type->kind == TypeKind::Bool && (written.text == "&" || written.text == "|")) {
    const std::string meant = op == BinaryOp::BitAnd ? "and" : "or";
    diagnostic.with_fix(fmt::format("write `{}`", meant), written.range, meant);
  }
  if (op == BinaryOp::Add && left->type->kind == TypeKind::String)
    diagnostic.with_help("strings cannot be joined; `log` takes several values");
  return type(TypeKind::Error);
}

// Two lists are compared as they are, whatever their capacities. Only their elements need one type.
bool TypeRules::compare_lists(ExprPtr& left, ExprPtr& right) {
  const Type* common = types().common(left->type->element, right->type->element);
  if (common == nullptr) return false;
  common = types().settled(common);
  const auto wanted_of = [&](const ExprPtr& side) {
    return side->type->capacity > 0 ? types().bounded_list(common, side->type->capacity)
                                    : types().list(common);
  };
  if (!fits(*left, wanted_of(left)) || !fits(*right, wanted_of(right))) return false;
  for (ExprPtr* side : {&left, &right}) {
    const Type* wanted = wanted_of(*side);
    *side = convert(std::move(*side), wanted);
  }
  return true;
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
