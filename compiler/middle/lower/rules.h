// Writes the tests of one behavior's rules, with the trace points that explain them. What happens when a rule
// holds is the business of behaviors.cpp.
#pragma once

#include "compiler/middle/lower/passes.h"

namespace bhv::lower {

class RuleWriter {
 public:
  // `use` tells apart the uses of the behavior that can run inside each other.
  RuleWriter(Code& code, const Node& behavior, const std::string& use);

  // "Patrol.Walk", or "Patrol" if `state` is empty.
  std::string full_name(const std::string& state) const;

  // The code continues here if the rule holds, which a message block never does. Gives the mailbox index of
  // the message that the rule took, if any. `state` is empty for a behavior's rule. `shielded` says whether
  // an `atomic` is blocking the rules, and is missing if there is no `atomic`.
  std::optional<Reg> check(const RulePlan& plan, const std::string& state, std::optional<Reg> shielded,
                           Label skip);
  // The same for an `on success` or `on failure` rule.
  void check_result(const sema::Rule& rule, const std::string& state, Label skip);

  // For a state or a behavior that is left: uses up the events for which its blocks have run.
  void leave(const Node& owner, PassWriter& passes) const;

 private:
  void add_block_keys(const Node& owner, const std::string& name);
  void skip_if_set(Reg flag, Label skip);
  void announce(const sema::Rule& rule, const std::string& state);
  void rejection(const sema::Rule& rule, const std::string& why);
  void require_condition(const sema::Rule& rule, Label otherwise);
  void require_mail(const sema::Rule& rule, Label none);
  void accept_message(const sema::Rule& rule, Reg mail_index, Label otherwise);
  Reg take_queued_message(const sema::Rule& rule, Label none);
  Reg take_event(const sema::Rule& rule, Label none);

  Code& code_;
  const sema::Variant& variant_;
  std::unordered_map<const sema::Rule*, uint32_t> block_keys_;  // of the blocks for events
};

}  // namespace bhv::lower
