// Checks expressions: literals, names, fields, elements and operators. The operators are in operators.cpp.
//
// An `expected` type only decides what a short enum member or node means. It may be null, and the result may
// have another type. A `wanted` type is also enforced.
#pragma once

#include <optional>
#include <span>

#include "compiler/front/sema/context.h"
#include "compiler/front/sema/name_lookup.h"
#include "compiler/front/sema/placement_rules.h"
#include "compiler/front/sema/type_rules.h"

namespace bhv::sema {

class CallChecker;
class ListChecker;
class MatchChecker;
class TestChecker;

// For the limits on constant lists.
size_t count_values(const Constant& constant);

class ExpressionChecker : CheckerBase {
 public:
  ExpressionChecker(Context& context, NameLookup& names, TypeRules& type_rules, PlacementRules& placement,
                    CallChecker& calls, TestChecker& tests, ListChecker& lists, MatchChecker& matches)
      : CheckerBase(context),
        names_(names),
        type_rules_(type_rules),
        placement_(placement),
        calls_(calls),
        tests_(tests),
        lists_(lists),
        matches_(matches) {}

  ExprPtr value(const ast::Expr& syntax) { return value_expecting(syntax, nullptr); }
  ExprPtr value_expecting(const ast::Expr& syntax, const Type* expected);
  ExprPtr value(const ast::Expr& syntax, const Type* wanted) {
    return type_rules_.convert(value_expecting(syntax, wanted), wanted);
  }
  ExprPtr value(const ast::Expr& syntax, TypeKind wanted) { return value(syntax, type(wanted)); }
  ExprPtr constant_expression(const ast::Expr& syntax, const Type* expected);
  std::optional<Constant> constant(const ast::Expr& syntax, const Type* wanted);
  // Unlike `value`, this also accepts a map and a call without a result.
  ExprPtr expression(const ast::Expr& syntax, const Type* expected = nullptr);
  ExprPtr default_argument(const Parameter& parameter, SourceRange range);
  // What a declaration with only a type starts as: the zero value, but with the defaults of its fields.
  Constant initial_value(const Type* declared, SourceRange range);
  Arguments values_of_one_type(std::span<const ast::Expr> syntax, const Type* expected);
  // The members of an enum, for `for m in Enum`. Null if the expression is not the name of an enum.
  ExprPtr enum_members(const ast::Expr& syntax);

 private:
  ExprPtr integer(const ast::Expr& digits, SourceRange range, bool is_negative);
  ExprPtr name(const ast::Word& written, const Type* expected);
  ExprPtr builtin_name(const ast::Word& written);
  ExprPtr declared_value(const ast::Word& written, const Symbol& symbol);
  ExprPtr level_nodes(SourceRange range, const Network& network, std::optional<uint32_t> tag);
  ExprPtr member_value(SourceRange range, const Symbol& owner, uint32_t index);
  ExprPtr conditional(const ast::Expr& syntax, const Type* expected);
  ExprPtr member(const ast::Expr& syntax);
  ExprPtr index(const ast::Expr& syntax, const Type* expected);
  ExprPtr is_test(const ast::Expr& syntax);
  ExprPtr creation(const ast::Expr& syntax);
  bool may_copy(size_t values, SourceRange range);
  ExprPtr unary(const ast::Expr& syntax);
  ExprPtr binary(const ast::Expr& syntax);
  ExprPtr membership(const ast::Expr& syntax);

  NameLookup& names_;
  TypeRules& type_rules_;
  PlacementRules& placement_;
  CallChecker& calls_;
  TestChecker& tests_;
  ListChecker& lists_;
  MatchChecker& matches_;
  size_t copied_values_ = 0;  // see kMaxCopiedValues
};

}  // namespace bhv::sema
