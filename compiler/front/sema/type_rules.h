// Which types convert to which, and what the operators do with them. It works on checked expressions, and
// never looks up a name.
#pragma once

#include <string_view>

#include "compiler/front/sema/context.h"

namespace bhv::sema {

BinaryOp operator_for(std::string_view spelling);
// Whether `<` works on values of this type.
bool is_ordered(const Type* type);

class TypeRules : CheckerBase {
 public:
  explicit TypeRules(Context& context) : CheckerBase(context) {}

  // Reports a call without a result, and a map.
  ExprPtr require_value(ExprPtr checked);
  // Whether `convert` would succeed.
  bool fits(const Expr& checked, const Type* wanted);
  ExprPtr convert(ExprPtr checked, const Type* wanted);
  // Gives `none` and `[]` their default types, for a place that accepts any type.
  ExprPtr settle(ExprPtr checked);
  // Reports that the expression is not what was `wanted`, and gives an Invalid one.
  ExprPtr mismatch(const Expr& checked, std::string_view wanted);
  void suggest_conversion(Diagnostic& diagnostic, const Expr& checked, TypeKind wanted) const;
  const Type* inferred_type(const ast::Word& name, const Expr* initial);
  const Type* operate(const ast::Word& written, BinaryOp op, ExprPtr& left, ExprPtr& right);

 private:
  const Type* arithmetic(BinaryOp op, ExprPtr& left, ExprPtr& right);
};

}  // namespace bhv::sema
