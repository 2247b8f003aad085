// Checks calls of functions and built-ins, and every list of arguments.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "compiler/front/sema/builtins.h"
#include "compiler/front/sema/context.h"
#include "compiler/front/sema/name_lookup.h"
#include "compiler/front/sema/placement_rules.h"
#include "compiler/front/sema/type_rules.h"

namespace bhv::sema {

class ActivityChecker;
class ExpressionChecker;
class TestChecker;

class CallChecker : CheckerBase {
 public:
  CallChecker(Context& context, NameLookup& names, TypeRules& type_rules, PlacementRules& placement,
              ExpressionChecker& expressions, ActivityChecker& activities, TestChecker& tests)
      : CheckerBase(context),
        names_(names),
        type_rules_(type_rules),
        placement_(placement),
        expressions_(expressions),
        activities_(activities),
        tests_(tests) {}

  ExprPtr call(const ast::Expr& syntax);
  bool check_count(const ast::Word& callee, std::span<const ast::Expr> given, size_t least, size_t most,
                   const Declaration* declaration = nullptr);
  bool check_count(const ast::Word& callee, std::span<const ast::Expr> given,
                   std::span<const Parameter> expected, const Declaration* declaration);
  Arguments arguments(const ast::Word& callee, std::span<const ast::Expr> given,
                      std::span<const Parameter> expected, const Declaration& declaration);
  void check_alone(std::span<const ast::Expr> given);
  const ast::Word* name_argument(const ast::Expr& syntax, std::string_view what);
  std::vector<const Local*> bindings(const ast::Word& owner, std::span<const ast::Word> names,
                                     const std::vector<Parameter>* fields);

 private:
  ExprPtr function_call(const ast::Expr& syntax, const Function& function);
  ExprPtr builtin_call(const ast::Expr& syntax, const BuiltinInfo& info);
  ExprPtr numeric_call(const ast::Expr& syntax, Builtin builtin);
  ExprPtr overloaded_argument(const ast::Expr& syntax, Builtin builtin);
  ExprPtr pending(const ast::Expr& syntax);

  NameLookup& names_;
  TypeRules& type_rules_;
  PlacementRules& placement_;
  ExpressionChecker& expressions_;
  ActivityChecker& activities_;
  TestChecker& tests_;
};

}  // namespace bhv::sema
