// Checks activities and their arguments.
#pragma once

#include "compiler/front/sema/context.h"
#include "compiler/front/sema/name_lookup.h"
#include "compiler/front/sema/placement_rules.h"
#include "compiler/front/sema/type_rules.h"

namespace bhv::sema {

class CallChecker;
class ExpressionChecker;
class Instantiator;
class MatchChecker;
class StatementChecker;
class TaskChecker;
class TypeChecker;
class VariantChecker;

struct WrittenArgument;

class ActivityChecker : CheckerBase {
 public:
  ActivityChecker(Context& context, NameLookup& names, TypeRules& type_rules, PlacementRules& placement,
                  ExpressionChecker& expressions, CallChecker& calls, StatementChecker& statements,
                  TaskChecker& tasks, Instantiator& instances, MatchChecker& matches,
                  VariantChecker& variants, TypeChecker& written_types)
      : CheckerBase(context),
        names_(names),
        type_rules_(type_rules),
        placement_(placement),
        expressions_(expressions),
        calls_(calls),
        statements_(statements),
        tasks_(tasks),
        instances_(instances),
        matches_(matches),
        variants_(variants),
        written_types_(written_types) {}

  ActivityPtr activity(const ast::Expr& syntax);
  bool is_activity(const ast::Expr& syntax) const;
  // The type of its result or of its reason. Reports an activity without one, and then gives the type Error.
  const Type* handed_back(const Activity& checked, bool is_result, const ast::Word& name);

 private:
  ActivityPtr with_outcome(ActivityPtr checked) const;
  ActivityPtr of_any_form(const ast::Expr& syntax);
  ActivityPtr let(const ast::Expr& syntax);
  ActivityPtr combination(const ast::Expr& syntax);
  ActivityPtr limited(const ast::Expr& syntax);
  ActivityPtr cooldown(const ast::Expr& syntax, ActivityPtr body);
  ActivityPtr for_each(const ast::Expr& syntax);
  ActivityPtr spread(const ast::Expr& syntax);
  ActivityPtr named_activity(const ast::Expr& syntax, bool is_argument);
  ActivityPtr builtin_activity(const ast::Expr& syntax);
  ActivityPtr activity_call(const ast::Expr& syntax, const Symbol& symbol, uint32_t first_variant = 0);
  CallArgument activity_argument(const WrittenArgument& written, const Type* wanted, bool may_instantiate);
  CallArgument list_argument(const ast::Expr& syntax);
  ActivityPtr passed_activity(const ast::Expr& syntax);
  CallArgument callee_argument(const ast::Expr& syntax, const Type* wanted);

  NameLookup& names_;
  TypeRules& type_rules_;
  PlacementRules& placement_;
  ExpressionChecker& expressions_;
  CallChecker& calls_;
  StatementChecker& statements_;
  TaskChecker& tasks_;
  Instantiator& instances_;
  MatchChecker& matches_;
  VariantChecker& variants_;
  TypeChecker& written_types_;
};

}  // namespace bhv::sema
