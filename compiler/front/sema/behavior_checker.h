// Checks behaviors with their variants, states and rules, and the bodies of agents.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/front/sema/context.h"
#include "compiler/front/sema/name_lookup.h"

namespace bhv::sema {

class ActivityChecker;
class CallChecker;
class ExpressionChecker;
class StatementChecker;
class TypeChecker;

class BehaviorChecker : CheckerBase {
 public:
  BehaviorChecker(Context& context, NameLookup& names, ExpressionChecker& expressions, CallChecker& calls,
                  StatementChecker& statements, ActivityChecker& activities, TypeChecker& written_types)
      : CheckerBase(context),
        names_(names),
        expressions_(expressions),
        calls_(calls),
        statements_(statements),
        activities_(activities),
        written_types_(written_types) {}

  void check_precedence(const ast::Declaration& syntax);
  void check_behavior(Symbol& symbol);
  void check_instance(Behavior& instance, const Symbol& symbol);
  void check_agent(AgentKind& kind, const ast::Agent& syntax);

 private:
  struct StateNumber {
    uint32_t number;
    SourceRange range;
  };
  using StateNumbers = std::unordered_map<std::string_view, StateNumber>;

  void check_variant_signature(const ast::Declaration& syntax, std::span<const Parameter> own,
                               const Behavior& behavior);
  void check_variant(Variant& variant, const ast::Declaration& syntax);
  State state(const ast::Member& syntax, const StateNumbers& states);
  void check_only(Seen& seen, const ast::Member& member, std::string_view owner);
  Rule rule(const ast::Member& member, const StateNumbers& states, bool is_in_state);
  void check_rule_place(const ast::Rule& syntax, const Rule& checked, bool is_in_state);
  void set_target(Rule& checked, const ast::Word& target, const StateNumbers& states);
  bool names_patch(const ast::Rule& syntax) const;
  void check_on_patched(AgentKind& kind, const ast::Member& member, Seen& seen);
  void bind_message(MessagePattern& pattern, const ast::Rule& syntax);

  NameLookup& names_;
  ExpressionChecker& expressions_;
  CallChecker& calls_;
  StatementChecker& statements_;
  ActivityChecker& activities_;
  TypeChecker& written_types_;
  std::vector<const Descriptor*> precedence_;
  std::optional<SourceRange> precedence_range_;
  bool is_precedence_known_ = true;
};

}  // namespace bhv::sema
