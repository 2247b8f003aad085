#include "tools/lint/flow.h"

#include <algorithm>
#include <utility>

#include "compiler/front/sema/graph.h"
#include "tools/lint/bounds.h"

namespace bhv::lint {

using namespace sema;

bool is_plain_move(const Rule& rule) {
  return rule.effect == Effect::GoTo && !rule.is_once &&
         (rule.trigger == Trigger::When || rule.trigger == Trigger::Else);
}

Flow::Flow(const Variant& variant, const Survey& survey, Endings& endings)
    : variant(variant),
      conditions(survey),
      states(variant.states.size()),
      survey_(survey),
      time_in_state_(conditions.logic.fresh({0, INT64_MAX})) {
  Logic& logic = conditions.logic;
  std::vector<bool> may_shield(states.size());
  const auto shields = [](const Ending& each) { return each.may_shield || each.is_open; };
  const auto handler_shields = [&](const Rule& rule) {
    return rule.handler && shields(endings.of(*rule.handler));
  };
  const bool may_shield_anywhere = std::ranges::any_of(variant.rules, handler_shields);
  for (size_t index = 0; index < states.size(); ++index) {
    const State& state = variant.states[index];
    if (state.activity) states[index].activity = endings.of(*state.activity);
    may_shield[index] = may_shield_anywhere || shields(states[index].activity) ||
                        std::ranges::any_of(state.rules, handler_shields);
    ending.may_shield |= may_shield[index];
  }
  if (ending.may_shield) is_shielded = logic.maybe();

  check_rules(may_shield, false);
  const auto has_hidden_message_rule = [](const std::vector<RuleCheck>& checks) {
    return std::ranges::any_of(
        checks, [](const RuleCheck& each) { return !each.is_live && takes_plain_message(*each.rule); });
  };
  const bool may_revive_a_rule = has_hidden_message_rule(rules) ||
                                 std::ranges::any_of(states, has_hidden_message_rule, &StateFlow::rules);
  if (may_revive_a_rule && may_enter_a_state_twice()) check_rules(may_shield, true);
  reach(&StateFlow::is_reachable, false);
  reach(&StateFlow::may_be_reached, true);
  find_ending();
}

// Whether the transitions that can fire have a cycle. Without one, the guard never stops a state.
bool Flow::may_enter_a_state_twice() const {
  // One more vertex stands for "any state", where the behavior's own rules start.
  const auto any_state = uint32_t(states.size());
  Graph moves(any_state + 1);
  for (const RuleCheck& each : rules) {
    if (each.is_live && each.rule->effect == Effect::GoTo) moves[any_state].push_back(each.rule->target);
  }
  // A single rule of the behavior cannot lead back to a state by itself, unless it takes a message.
  const bool has_message_move = std::ranges::any_of(rules, [](const RuleCheck& each) {
    return each.is_live && each.rule->effect == Effect::GoTo && each.rule->trigger == Trigger::Message;
  });
  if (moves[any_state].size() > 1 || has_message_move) return true;
  for (uint32_t from = 0; from < any_state; ++from) {
    for (const RuleCheck& each : states[from].rules) {
      if (!each.is_live || each.rule->effect != Effect::GoTo) continue;
      if (each.rule->target == from) return true;
      moves[from].push_back(each.rule->target);
      moves[each.rule->target].push_back(any_state);
    }
  }
  return find_components(moves).members.size() < moves.size();
}

void Flow::check_rules(const std::vector<bool>& may_shield, bool may_be_stopped) {
  Logic& logic = conditions.logic;
  rules.clear();
  // A behavior's rule that names the current state passes the checking on to that state's rules.
  Scan scan{.moment = conditions.new_moment(), .goes_on_when_stopped = Formula(may_be_stopped)};
  std::vector<Formula> stays(states.size(), Formula::False);
  for (const Rule& rule : variant.rules) {
    const RuleCheck& checked = rules.emplace_back(check(rule, scan));
    if (rule.effect == Effect::GoTo && rule.trigger != Trigger::Message)
      stays[rule.target] = logic.either(stays[rule.target], checked.fires);
  }
  for (size_t index = 0; index < states.size(); ++index) {
    Scan inside = scan;
    inside.goes_on = logic.either(scan.goes_on, stays[index]);
    if (!may_shield[index]) inside.goes_on = logic.both(inside.goes_on, logic.negation(is_shielded));
    check_state(variant.states[index], states[index], std::move(inside));
  }
}

Flow::Mail& Flow::bind(const MessagePattern& pattern, Scan& scan) {
  Logic& logic = conditions.logic;
  const auto [entry, is_new] = scan.mail.try_emplace(pattern.message);
  Mail& mail = entry->second;
  if (is_new) {
    mail.is_waiting = logic.maybe();
    for (const Parameter& field : pattern.message->fields)
      mail.fields.push_back(logic.fresh(values_of(*field.local->type)));
    mail.fields.push_back(logic.fresh(ValueSet::everything()));
  }
  for (size_t i = 0; i < pattern.fields.size(); ++i) {
    if (pattern.fields[i] != nullptr) conditions.bind(*pattern.fields[i], mail.fields[i]);
  }
  if (pattern.sender != nullptr) conditions.bind(*pattern.sender, mail.fields.back());
  return mail;
}

Formula Flow::is_due(const Rule& rule) {
  Logic& logic = conditions.logic;
  if (rule.is_once) return logic.maybe();
  if (rule.trigger != Trigger::After) return Formula::True;
  // The delay was worked out when the state was entered.
  Moment entry = conditions.new_moment();
  const Conditions::Operand delay = conditions.value(*rule.delay, entry);
  const ValueSet micros = logic.values_of(delay.term);
  const bool is_switched_off = delay.has_named_constant && micros.low() <= 0;
  return micros.is_single() && !is_switched_off ? logic.is_in(time_in_state_, {micros.low(), INT64_MAX})
                                                : logic.maybe();
}

RuleCheck Flow::check(const Rule& rule, Scan& scan) {
  Logic& logic = conditions.logic;
  RuleCheck result{.rule = &rule};
  const bool consumes = rule.effect == Effect::Consume;
  Mail* mail = rule.trigger == Trigger::Message ? &bind(rule.pattern, scan) : nullptr;
  // The rule may have been through other messages before this one, and may go on to more.
  Effects repeated = mail != nullptr && rule.condition ? survey_.effects_of(*rule.condition) : Effects();
  if (consumes) repeated.add(survey_.effects_of(rule.body));
  repeated.changes_world |= consumes;
  conditions.pass(repeated, scan.moment);
  if (rule.condition) result.condition = conditions.holds(*rule.condition, scan.moment);
  conditions.pass(repeated, scan.moment);

  result.holds = logic.both(is_due(rule), result.condition);
  if (mail != nullptr) result.holds = logic.both(mail->is_waiting, result.holds);
  if (!rule.is_urgent && !consumes && !rule.is_for_outcome())
    result.holds = logic.both(logic.negation(is_shielded), result.holds);
  const bool is_plain = takes_plain_message(rule);
  const Formula is_checked = is_plain ? logic.either(scan.goes_on, scan.goes_on_when_stopped) : scan.goes_on;
  result.fires = logic.both(is_checked, result.holds);
  result.is_live = !logic.is_impossible(result.fires);
  result.moment = scan.moment;
  if (!consumes) {
    scan.goes_on = logic.both(scan.goes_on, logic.negation(result.holds));
    if (is_plain)
      scan.goes_on_when_stopped = logic.both(scan.goes_on_when_stopped, logic.negation(result.holds));
  } else if (mail != nullptr && !is_plain) {
    // A block removes a queued message, but leaves a plain one for the later rules.
    mail->is_waiting = logic.both(mail->is_waiting, logic.negation(result.fires));
  }
  return result;
}

void Flow::check_state(const State& state, StateFlow& flow, Scan scan) {
  flow.rules.resize(state.rules.size());
  for (size_t i = 0; i < state.rules.size(); ++i) {
    if (!state.rules[i].is_for_outcome()) flow.rules[i] = check(state.rules[i], scan);
  }
  const bool runs = !conditions.logic.is_impossible(scan.goes_on);
  const auto may_go_unhandled = [&](Trigger outcome) {
    // The activity may have changed anything.
    Scan after{conditions.new_moment(), Formula(runs)};
    for (size_t i = 0; i < state.rules.size(); ++i) {
      if (!state.rules[i].is_for(outcome)) continue;
      RuleCheck checked = check(state.rules[i], after);
      if (state.rules[i].trigger == Trigger::End && outcome == Trigger::Failure) {
        checked.fires = conditions.logic.either(checked.fires, flow.rules[i].fires);
        checked.is_live |= flow.rules[i].is_live;
      }
      flow.rules[i] = std::move(checked);
    }
    return !conditions.logic.is_impossible(after.goes_on);
  };
  flow.may_succeed_unhandled = may_go_unhandled(Trigger::Success) && flow.activity.may_succeed;
  flow.may_fail_unhandled = may_go_unhandled(Trigger::Failure) && flow.activity.may_fail;
}

bool Flow::is_taken(const RuleCheck& check, const StateFlow& state) {
  if (check.rule->trigger == Trigger::Success) return check.is_live && state.activity.may_succeed;
  if (check.rule->trigger == Trigger::Failure) return check.is_live && state.activity.may_fail;
  if (check.rule->trigger == Trigger::End) return check.is_live && state.activity.may_end();
  return check.is_live;
}

void Flow::reach(bool StateFlow::* mark, bool with_unseen_variants) {
  std::vector<uint32_t> waiting{0};
  for (const RuleCheck& each : rules) {
    if (each.is_live && each.rule->effect == Effect::GoTo) waiting.push_back(each.rule->target);
  }
  while (!waiting.empty()) {
    StateFlow& state = states[waiting.back()];
    waiting.pop_back();
    if (std::exchange(state.*mark, true)) continue;
    for (const RuleCheck& each : state.rules) {
      const bool may_fire =
          with_unseen_variants && state.activity.is_open ? each.is_live : is_taken(each, state);
      if (may_fire && each.rule->effect == Effect::GoTo) waiting.push_back(each.rule->target);
    }
  }
}

void Flow::find_ending() {
  const auto add_rules = [&](const std::vector<RuleCheck>& checks, const StateFlow& state) {
    for (const RuleCheck& each : checks) {
      if (is_taken(each, state))
        ending.add_alternative({each.rule->effect == Effect::Succeed, each.rule->effect == Effect::Fail});
    }
  };
  add_rules(rules, states[0]);
  for (const StateFlow& state : states) {
    if (!state.is_reachable) continue;
    add_rules(state.rules, state);
    ending.add_alternative({state.may_succeed_unhandled, state.may_fail_unhandled});
    ending.is_open |= state.activity.is_open;
  }
  ending.always_shields = rules.empty() && states[0].rules.empty() && states[0].activity.always_shields;
}

}  // namespace bhv::lint
