// Checks the body of a behavior: its locals, its blocks and its states.
#pragma once

#include <vector>

#include "compiler/front/sema/context.h"
#include "compiler/front/sema/name_lookup.h"
#include "compiler/front/sema/rule_checker.h"

namespace bhv::sema {

class ActivityChecker;
class StatementChecker;
class TypeChecker;

class StateChecker : CheckerBase {
 public:
  StateChecker(Context& context, NameLookup& names, TypeChecker& written_types, StatementChecker& statements,
               ActivityChecker& activities, RuleChecker& rules)
      : CheckerBase(context),
        names_(names),
        written_types_(written_types),
        statements_(statements),
        activities_(activities),
        rules_(rules) {}

  // The parameters must be in scope.
  void check_body(Variant& variant, const ast::Declaration& syntax);

 private:
  RuleChecker::Targets declare_states(Variant& variant, const std::vector<ast::Member>& members);
  void check_result(const State& state, const Behavior& behavior);
  void check_state(State& state, const ast::Member& syntax, const RuleChecker::Targets& targets);

  NameLookup& names_;
  TypeChecker& written_types_;
  StatementChecker& statements_;
  ActivityChecker& activities_;
  RuleChecker& rules_;
};

}  // namespace bhv::sema
