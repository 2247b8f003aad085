// Checks rules, and the other members that behaviors, states and agents have in common.
#pragma once

#include <string_view>
#include <unordered_map>

#include "compiler/front/sema/context.h"
#include "compiler/front/sema/name_lookup.h"

namespace bhv::sema {

class ActivityChecker;
class CallChecker;
class ExpressionChecker;
class StatementChecker;

class RuleChecker : CheckerBase {
 public:
  RuleChecker(Context& context, NameLookup& names, ExpressionChecker& expressions, CallChecker& calls,
              StatementChecker& statements, ActivityChecker& activities)
      : CheckerBase(context),
        names_(names),
        expressions_(expressions),
        calls_(calls),
        statements_(statements),
        activities_(activities) {}

  // Where the rules of a variant can lead.
  struct Targets {
    const Variant& variant;
    std::unordered_map<std::string_view, uint32_t> states;
  };

  // `state` is null for a rule of the behavior, and otherwise has its activity.
  Rule rule(const ast::Member& member, const Targets& targets, const State* state);
  Every every(const ast::Member& member);
  // Declares the names of the fields in the current scope.
  void bind_message(MessagePattern& pattern, const ast::Rule& syntax);
  // Whether this is `on patched`.
  bool names_patch(const ast::Rule& syntax) const;
  // Reports the member if `seen` has one with its keyword.
  void check_only(Seen& seen, const ast::Member& member, std::string_view owner);

 private:
  bool names_outcome(const ast::Rule& syntax) const;
  Trigger trigger_of(const ast::Rule& syntax) const;
  const Local* bind_outcome(const ast::Rule& syntax, const State* state);
  Arguments ending_arguments(const ast::Rule& syntax, const Behavior& behavior);
  void check_rule_place(const ast::Rule& syntax, const Rule& checked, bool is_in_state);
  void set_target(Rule& checked, const ast::Rule& syntax, const Targets& targets);

  NameLookup& names_;
  ExpressionChecker& expressions_;
  CallChecker& calls_;
  StatementChecker& statements_;
  ActivityChecker& activities_;
};

}  // namespace bhv::sema
