// Checks list literals, and the statements that change a bounded list.
#pragma once

#include <optional>

#include "compiler/front/sema/context.h"
#include "compiler/front/sema/name_lookup.h"
#include "compiler/front/sema/placement_rules.h"
#include "compiler/front/sema/type_rules.h"

namespace bhv::sema {

class CallChecker;
class ExpressionChecker;

class ListChecker : CheckerBase {
 public:
  ListChecker(Context& context, NameLookup& names, TypeRules& type_rules, PlacementRules& placement,
              ExpressionChecker& expressions, CallChecker& calls)
      : CheckerBase(context),
        names_(names),
        type_rules_(type_rules),
        placement_(placement),
        expressions_(expressions),
        calls_(calls) {}

  ExprPtr literal(const ast::Expr& syntax, const Type* expected);
  // Whether this is a call of the built-in `push`, `insert` or `clear`.
  bool is_change(const ast::Expr& syntax) const;
  std::optional<Stmt> change(const ast::Expr& call);
  stmt::Remove removal(const ast::Expr& entry);

 private:
  ExprPtr constant_list(Arguments elements, const Type* element_type, SourceRange range);
  bool is_changeable(const Expr& list);

  NameLookup& names_;
  TypeRules& type_rules_;
  PlacementRules& placement_;
  ExpressionChecker& expressions_;
  CallChecker& calls_;
};

}  // namespace bhv::sema
