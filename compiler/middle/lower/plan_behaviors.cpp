// Plans calls, and the behaviors and states behind them.
#include <algorithm>

#include "compiler/front/model/naming.h"
#include "compiler/front/model/visit.h"
#include "compiler/middle/lower/planner.h"
#include "compiler/middle/lower/scalars.h"

namespace bhv::lower {
namespace {

namespace act = sema::activity;

ActivityArgument resolve(const sema::Callee& callee, const Environment& environment) {
  return std::visit(
      sema::Overloaded{[&](const sema::Local* parameter) { return environment.argument(parameter); },
                       [](const sema::OneOf<sema::Action, sema::Behavior> auto* named) {
                         return ActivityArgument(named);
                       }},
      callee);
}

}  // namespace

Node& Planner::call(const act::Call& call, const Spot& spot) {
  const ActivityArgument callee = resolve(call.callee, *spot.environment);
  if (const auto* closure = std::get_if<Closure>(&callee)) {
    Spot there = spot;
    there.environment = closure->environment;
    return activity(*closure->activity, there);
  }
  if (const auto* action = std::get_if<const sema::Action*>(&callee)) {
    Node& node = leaf(Shape::Action, 0, spot);
    node.subject = *action;
    node.always_acts = true;
    ++node.end_action_slot;
    for (const sema::Parameter& parameter : (*action)->parameters)
      reserve(node, size_of(*parameter.local->type));
    reserve(node, size_if_any((*action)->outcome.result) + size_if_any((*action)->outcome.reason));
    return node;
  }
  const sema::Behavior& behavior = *std::get<const sema::Behavior*>(callee);
  Node& node = open(Shape::Call, spot);
  for (const sema::Variant& each : std::span(behavior.variants).subspan(call.first_variant)) {
    const auto expand = [&](const Spot& at) -> Node& { return variant(each, call, at); };
    const Spot next = inside(node, node.offset);
    add_part(node, takes_activities(behavior) ? expand(next)
                                              : expand_or_share(&each, call_counts_.of(behavior),
                                                                sema::display_name(each), next, expand));
  }
  node.always_acts = std::ranges::all_of(node.parts, &Node::always_acts);
  add_point(node);
  return node;
}

// The parameters come first in its frame, where the caller stores them.
Node& Planner::variant(const sema::Variant& variant, const act::Call& call, const Spot& spot) {
  Node& node = open(Shape::Behavior, spot);
  node.subject = &variant;
  node.element = variant.id;
  Environment& environment = own_environment(node, nullptr);
  environment.call = &call;
  environment.caller = spot.environment;
  const std::vector<sema::CallArgument>& arguments = call.arguments;
  for (size_t index = 0; index < variant.parameters.size(); ++index) {
    const sema::Local* parameter = variant.parameters[index];
    if (const auto* inner = std::get_if<sema::ActivityPtr>(&arguments[index])) {
      environment.activities.emplace(parameter, Closure{inner->get(), spot.environment});
    } else if (const auto* list = std::get_if<std::vector<sema::ActivityPtr>>(&arguments[index])) {
      std::vector<Closure> parts;
      for (const sema::ActivityPtr& part : *list) parts.push_back({part.get(), spot.environment});
      environment.activities.emplace(parameter, std::move(parts));
    } else if (const auto* callee = std::get_if<sema::Callee>(&arguments[index])) {
      environment.activities.emplace(parameter, resolve(*callee, *spot.environment));
    } else {
      declare(node, environment, parameter);
    }
  }
  declare_all(node, environment, variant.locals);

  // A `once` lasts for the whole call, so even a state's flag lies here.
  const auto plan_rules = [&](const std::vector<sema::Rule>& rules) {
    std::vector<RulePlan> plans;
    for (const sema::Rule& rule : rules) {
      plans.push_back({.rule = &rule, .once_flag = reserve(node, rule.is_once ? 1 : 0)});
      node.weight += 1 + weight_of(rule.body);
    }
    return plans;
  };
  node.rules = plan_rules(variant.rules);
  std::vector<std::vector<RulePlan>> state_rules;
  state_rules.reserve(variant.states.size());
  for (const sema::State& each : variant.states) state_rules.push_back(plan_rules(each.rules));
  add_hooks(node, variant.enter, variant.exit);
  // The behavior's rules read the clock of whichever state is current, so the states share one.
  if (std::ranges::any_of(variant.states, &sema::State::uses_time))
    environment.state_clock = reserve(node, sizeof(int64_t));

  const uint32_t states_offset = node.frame_end;
  for (size_t index = 0; index < variant.states.size(); ++index) {
    add_part(node, state(variant.states[index], std::move(state_rules[index]), inside(node, states_offset)));
  }
  add_handlers(node);
  const Node& first = *node.parts[0];
  node.always_acts = node.rules.empty() && first.rules.empty() && first.parts[0]->always_acts;

  const auto note_targets = [&](const Node& owner) {
    for (const RulePlan& plan : owner.rules) {
      if (plan.rule->effect == sema::Effect::GoTo) node.parts[plan.rule->target]->is_target = true;
    }
  };
  note_targets(node);
  for (const Node* each : node.parts) note_targets(*each);
  return node;
}

// What a behavior and a state have in common: the timers of their `after` rules, `enter` and `exit`.
void Planner::add_hooks(Node& node, const sema::Block& enter, const sema::Block& exit) {
  for (RulePlan& plan : node.rules) {
    if (plan.rule->trigger == sema::Trigger::After) plan.timer = add_timer(node);
    node.has_events |= plan.is_for_event();
  }
  node.has_cleanup = !exit.empty();
  node.weight += weight_of(enter) + weight_of(exit);
  add_own_point(node);
}

// The parameters come first in its frame, where a transition stores them.
Node& Planner::state(const sema::State& state, std::vector<RulePlan> rules, const Spot& spot) {
  Node& node = open(Shape::State, spot);
  node.subject = &state;
  node.element = state.id;
  node.rules = std::move(rules);
  Environment& environment = own_environment(node, spot.environment);
  for (const sema::Parameter& parameter : state.parameters) declare(node, environment, parameter.local);
  declare_all(node, environment, state.locals);
  add_hooks(node, state.enter, state.exit);
  add_due_times(node, state.every);
  if (state.uses_time) {
    node.timers.push_back(spot.environment->state_clock.value());
    node.has_timers = true;
  }
  if (state.activity) add_part(node, activity(*state.activity, inside(node, node.frame_end)));
  add_point(node);
  add_handlers(node);
  return node;
}

// Suspending an activity cancels its actions, but keeps its frame. So a handler can reuse the activity's
// action slots, but needs frame space of its own.
void Planner::add_handlers(Node& node) {
  for (RulePlan& plan : node.rules) {
    const sema::Rule& rule = *plan.rule;
    if (rule.effect != sema::Effect::Interrupt) continue;
    Node& branch = open_branch(node.frame_end, node.first_action_slot, &node);
    Environment& environment = own_environment(branch, node.environment);
    declare(branch, environment, rule.pattern.sender);
    for (const sema::Local* field : rule.pattern.fields) declare(branch, environment, field);
    branch.element = rule.id;
    plan.handler = &branch;
    add_branch(node, branch, *rule.handler);
  }
}

}  // namespace bhv::lower
