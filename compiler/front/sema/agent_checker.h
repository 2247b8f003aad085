// Checks the bodies of agents.
#pragma once

#include "compiler/front/sema/context.h"
#include "compiler/front/sema/name_lookup.h"

namespace bhv::sema {

class ActivityChecker;
class ExpressionChecker;
class RuleChecker;
class StatementChecker;

class AgentChecker : CheckerBase {
 public:
  AgentChecker(Context& context, NameLookup& names, ExpressionChecker& expressions,
               StatementChecker& statements, ActivityChecker& activities, RuleChecker& rules)
      : CheckerBase(context),
        names_(names),
        expressions_(expressions),
        statements_(statements),
        activities_(activities),
        rules_(rules) {}

  void check_agent(AgentKind& kind, const ast::Agent& syntax);

 private:
  void check_on_patched(AgentKind& kind, const ast::Member& member, Seen& seen);

  NameLookup& names_;
  ExpressionChecker& expressions_;
  StatementChecker& statements_;
  ActivityChecker& activities_;
  RuleChecker& rules_;
};

}  // namespace bhv::sema
