// Checks the kinds of agents, with the traits that are expanded in them.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "compiler/front/sema/context.h"
#include "compiler/front/sema/name_lookup.h"

namespace bhv::sema {

class ActivityChecker;
class ExpressionChecker;
class RuleChecker;
class StatementChecker;
class TypeChecker;

class AgentChecker : CheckerBase {
 public:
  AgentChecker(Context& context, NameLookup& names, TypeChecker& written_types,
               ExpressionChecker& expressions, StatementChecker& statements, ActivityChecker& activities,
               RuleChecker& rules)
      : CheckerBase(context),
        names_(names),
        written_types_(written_types),
        expressions_(expressions),
        statements_(statements),
        activities_(activities),
        rules_(rules) {}

  void check_signature(Symbol& symbol);
  void check_agent(AgentKind& kind, const ast::Agent& syntax);
  // Checks a trait that no kind has.
  void check_trait(const Trait& trait, const ast::Trait& syntax);

 private:
  // The members of one trait, or of the kind itself.
  using Body = std::span<const ast::Member>;

  void check_bodies(AgentKind& kind, std::span<const Body> bodies);
  void check_member(AgentKind& kind, const ast::Member& member, Seen& seen);
  void check_on_patched(AgentKind& kind, const ast::Member& member, Seen& seen);

  NameLookup& names_;
  TypeChecker& written_types_;
  ExpressionChecker& expressions_;
  StatementChecker& statements_;
  ActivityChecker& activities_;
  RuleChecker& rules_;
  std::unordered_map<const AgentKind*, std::vector<const Symbol*>> traits_;  // null for an unknown one
};

}  // namespace bhv::sema
