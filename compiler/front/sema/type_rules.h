// Which types convert to which, and what the operators do with them. It works on checked expressions, and
// never looks up a name.
#pragma once

#include <span>
#include <string_view>

#include "compiler/front/sema/context.h"

namespace bhv::sema {

BinaryOp operator_for(std::string_view spelling);
// Whether `<` works on values of this type.
bool is_ordered(const Type* type);

// Whether a parameter of type `wanted` takes this type in an instance, as `[T]` takes `[T; N]`.
bool stands_for(const Type* given, const Type* wanted);

class TypeRules : CheckerBase {
 public:
  explicit TypeRules(Context& context) : CheckerBase(context) {}

  // Reports a call without a result, and a map.
  ExprPtr require_value(ExprPtr checked);
  // Whether `convert` would succeed.
  bool fits(const Expr& checked, const Type* wanted);
  ExprPtr convert(ExprPtr checked, const Type* wanted);
  // Converts all to one type, and gives that. It is `expected` if that is a bounded list which they all fit.
  const Type* unify(std::span<ExprPtr* const> values, const Type* expected, std::string_view others);
  // The type itself, or the type Error if it is too large.
  const Type* limit_size(const Type* checked, SourceRange range);
  // Gives `none` and `[]` their default types, for a place that accepts any type.
  ExprPtr settle(ExprPtr checked);
  // Reports that the expression is not what was `wanted`, and gives an Invalid one.
  ExprPtr mismatch(const Expr& checked, std::string_view wanted);
  void suggest_conversion(Diagnostic& diagnostic, const Expr& checked, TypeKind wanted) const;
  const Type* inferred_type(const ast::Word& name, const Expr* initial);
  const Type* operate(const ast::Word& written, BinaryOp op, ExprPtr& left, ExprPtr& right);

 private:
  bool fits_list(const Expr& checked, const Type* wanted);
  bool has_room(const Constant& constant, const Type* wanted, SourceRange range);
  bool compare_lists(ExprPtr& left, ExprPtr& right);
  const Type* arithmetic(BinaryOp op, ExprPtr& left, ExprPtr& right);
};

}  // namespace bhv::sema
