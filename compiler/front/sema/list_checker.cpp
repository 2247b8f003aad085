#include "compiler/front/sema/list_checker.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/sema/builtins.h"
#include "compiler/front/sema/call_checker.h"
#include "compiler/front/sema/expression_checker.h"
#include "compiler/front/sema/limits.h"

namespace bhv::sema {

// A literal of constants is a `[T]`. One with a computed element is a `[T; N]` that is full.
ExprPtr ListChecker::literal(const ast::Expr& syntax, const Type* expected) {
  if (expected != nullptr && !is_error(expected)) expected = is_list(expected) ? expected->element : nullptr;
  const bool outer = std::exchange(enclosing().is_in_list, true);
  Arguments elements = expressions_.values_of_one_type(syntax.operands, expected);
  enclosing().is_in_list = outer;

  const bool is_computed =
      !std::ranges::all_of(elements, [](const ExprPtr& each) { return is_evaluable(*each); });
  const bool fit_expected =
      is_computed && expected != nullptr &&
      std::ranges::all_of(elements, [&](const ExprPtr& each) { return type_rules_.fits(*each, expected); });
  std::vector<ExprPtr*> each_element;
  each_element.reserve(elements.size());
  for (ExprPtr& each : elements) {
    if (fit_expected) each = type_rules_.convert(std::move(each), expected);
    each_element.push_back(&each);
  }
  const Type* element_type = type_rules_.unify(each_element, expected, "the elements before");
  if (is_error(element_type)) return invalid(syntax.range);
  if (list_depth(element_type) >= ast::kMaxDepth) {
    error(Code::TooDeep, syntax.range, "this list is nested more than {} levels deep", ast::kMaxDepth);
    return invalid(syntax.range);
  }
  if (!is_computed) return constant_list(std::move(elements), element_type, syntax.range);
  const Type* result =
      type_rules_.limit_size(types().bounded_list(element_type, uint32_t(elements.size())), syntax.range);
  return is_error(result) ? invalid(syntax.range)
                          : make(syntax.range, result, expr::MakeList{std::move(elements)});
}

ExprPtr ListChecker::constant_list(Arguments elements, const Type* element_type, SourceRange range) {
  std::vector<Constant> values;
  values.reserve(elements.size());
  size_t count = 0;
  for (ExprPtr& element : elements) {
    std::optional<Constant> value = evaluate(*std::exchange(element, nullptr), diagnostics());
    if (!value) return invalid(range);
    count += 1 + count_values(*value);
    if (count > kMaxListValues) {
      error(Code::TooLarge, range, "a list can hold at most {} values, with those of the lists in it",
            kMaxListValues);
      return invalid(range);
    }
    values.push_back(std::move(*value));
  }
  return make(range, types().list(element_type), expr::Value{{std::move(values)}});
}

bool ListChecker::is_change(const ast::Expr& syntax) const {
  return syntax.kind == ast::Expr::Kind::Call && is_builtin_statement(syntax.word.text) &&
         scopes().find(syntax.word.text) == nullptr && names_.find_unhidden(syntax.word) == nullptr;
}

std::optional<Stmt> ListChecker::change(const ast::Expr& call) {
  names_.mention_builtin(call.word);
  const std::optional<WrittenArguments> written = calls_.builtin_arguments(call);
  if (!written) return std::nullopt;
  const ast::Expr& first = *written->front().syntax;
  const Symbol* named = first.kind == ast::Expr::Kind::Name ? names_.find_unhidden(first.word) : nullptr;
  if (written->size() == 1 && named != nullptr && named->is(DeclarationKind::Cooldown)) {
    names_.mention(first.word, named);
    placement_.allow_agent_use(call.word.range);
    return Stmt{call.range, stmt::ClearCooldown{&named->as<NamedCooldown>()}};
  }
  ExprPtr list = expressions_.value(first);
  const bool is_sound = is_changeable(*list);
  if (written->size() == 1) return Stmt{call.range, stmt::Clear{std::move(list)}};
  const Type* element = is_sound ? list->type->element : type(TypeKind::Error);
  ExprPtr index = written->size() == 3 ? calls_.argument((*written)[1], type(TypeKind::Int)) : nullptr;
  return Stmt{call.range,
              stmt::Insert{std::move(list), std::move(index), calls_.argument(written->back(), element)}};
}

stmt::Remove ListChecker::removal(const ast::Expr& entry) {
  ExprPtr checked = expressions_.expression(entry);
  if (const auto* element = std::get_if<expr::ListElement>(&checked->node)) {
    is_changeable(*element->list);
  } else if (!std::holds_alternative<expr::MapEntry>(checked->node) && !is_error(checked->type)) {
    error(Code::TypeMismatch, checked->range,
          "`remove` takes an entry of a map or an element of a list, such as `orders[0]`");
  }
  return {std::move(checked)};
}

bool ListChecker::is_changeable(const Expr& list) {
  if (is_list(list.type)) return placement_.has_writable_elements(list);
  type_rules_.mismatch(list, "a list with a capacity, such as `[int; 8]`");
  return false;
}

}  // namespace bhv::sema
