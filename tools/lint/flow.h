// Which rules of a variant can fire, and what follows from that for its states.
#pragma once

#include <map>
#include <vector>

#include "tools/lint/conditions.h"
#include "tools/lint/endings.h"

namespace bhv::lint {

// A rule, as it is checked in one tick.
struct RuleCheck {
  const sema::Rule* rule = nullptr;
  Formula condition = Formula::True;  // its `when` alone
  Formula holds = Formula::True;      // also that its time or message has come, and nothing holds it off
  Formula fires = Formula::True;      // also that no rule before it has ended the checking
  bool is_live = true;                // it may fire
  Moment moment;                      // right after the check
};

struct StateFlow {
  std::vector<RuleCheck> rules;
  Ending activity;
  bool is_reachable = false;
  bool may_be_reached = false;  // with variants that other files add
  bool may_succeed_unhandled = false;
  bool may_fail_unhandled = false;
};

class Flow {
 public:
  Flow(const sema::Variant& variant, const Survey& survey, Endings& endings);

  const sema::Variant& variant;
  Conditions conditions;
  Formula is_shielded = Formula::False;
  std::vector<RuleCheck> rules;  // the behavior's own
  std::vector<StateFlow> states;
  Ending ending;

  // Whether the rule fires with the program as it is: it is live, and what it waits for can happen.
  static bool is_taken(const RuleCheck& check, const StateFlow& state);

 private:
  // One message of a type stands for all: the one that the rule in question would take.
  struct Mail {
    Formula is_waiting;
    std::vector<Term> fields;
  };
  // How far the checking of a tick has come.
  struct Scan {
    Moment moment;
    Formula goes_on = Formula::True;
    // The same, for a state that the guard has stopped. It checks only the rules for plain messages.
    Formula goes_on_when_stopped = Formula::False;
    std::map<const sema::Message*, Mail> mail;
  };

  void check_rules(const std::vector<bool>& may_shield, bool may_be_stopped);
  bool may_enter_a_state_twice() const;
  RuleCheck check(const sema::Rule& rule, Scan& scan);
  Mail& bind(const sema::MessagePattern& pattern, Scan& scan);
  Formula is_due(const sema::Rule& rule);
  void check_state(const sema::State& state, StateFlow& flow, Scan scan);
  void reach(bool StateFlow::* mark, bool with_unseen_variants);
  void find_ending();

  const Survey& survey_;
  Term time_in_state_;
};

// A `when` or `else` that leads to a state whenever it holds.
bool is_plain_move(const sema::Rule& rule);

class Context;
void check_cycles(Context& context, Flow& flow);
void check_first_state(Context& context, Flow& flow);
void check_undone_transitions(Context& context, Flow& flow);

}  // namespace bhv::lint
