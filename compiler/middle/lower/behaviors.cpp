// A behavior's start, its own rules, interrupts, and waiting for the next tick.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compiler/middle/lower/behavior_writer.h"
#include "compiler/middle/lower/walks.h"

namespace bhv::lower {
namespace {

using sema::Effect;

bool is_transition(const sema::Rule& rule) {
  return rule.effect != Effect::Consume && rule.effect != Effect::Interrupt;
}

// Empty for a behavior.
std::string state_name(const Node& owner) {
  return owner.shape == Shape::State ? owner.as<sema::State>().name : "";
}

}  // namespace

ActivityWriter::BehaviorWriter::BehaviorWriter(ActivityWriter& ticker, const Node& node, const Exits& exits,
                                               const std::string& use)
    : ticker_(ticker),
      code_(ticker.code_),
      passes_(ticker.passes_),
      node_(node),
      variant_(node.as<sema::Variant>()),
      rules_(code_, node, use),
      exits_(exits) {
  for (const Node* state : node.parts) {
    entries_.push_back(code_.label());
    has_run_.push_back(state->is_target ? std::optional(ticker_.new_turn_flag()) : std::nullopt);
  }
  for (const sema::Rule& rule : variant_.rules) {
    if (!is_transition(rule)) continue;
    takes_messages_ |= rule.trigger == sema::Trigger::Message;
    held_arguments(rule);
  }
}

void ActivityWriter::BehaviorWriter::write() {
  start();
  if (!node_.rules.empty()) behavior_rules();
  const bool outer = ticker_.can_be_suspended_;
  ticker_.can_be_suspended_ = outer || !node_.branches.empty();
  for (uint32_t index = 0; index < node_.parts.size(); ++index) state(index);
  ticker_.can_be_suspended_ = outer;
  code_.environment = node_.environment;
  for (const auto& [end, exit] : {std::pair(succeed_, exits_.success), std::pair(fail_, exits_.failure)}) {
    code_.place(end);
    rules_.leave(node_, passes_);
    note_end(code_, node_);
    code_.block(variant_.exit);
    code_.jump(exit);
  }
  if (can_wait()) wait_for_tick();
}

bool ActivityWriter::BehaviorWriter::can_wait_in(const Node& state) const {
  return state.is_target || !state.branches.empty() || !node_.branches.empty();
}

bool ActivityWriter::BehaviorWriter::can_wait() const {
  return std::ranges::any_of(node_.parts, [&](const Node* state) { return can_wait_in(*state); });
}

void ActivityWriter::BehaviorWriter::start() {
  const auto clear_once_flags = [&](const Node& owner) {
    for (const RulePlan& plan : owner.rules) {
      if (plan.rule->is_once) code_.emit(Op::Store8, {code_.integer(0), vm::frame_slot(plan.once_flag)});
    }
  };
  mark(vm::TraceKind::Begin, variant_);
  if (can_wait()) passes_.note_start(node_);
  code_.block(variant_.locals);
  clear_once_flags(node_);
  for (const Node* state : node_.parts) clear_once_flags(*state);
  note_begin(code_, node_);
  enter(node_, variant_.enter);
  const sema::State& first = variant_.states[0];
  if (!first.name.empty()) trace_entry(first, first, "start");
  Arguments defaults;
  for (const sema::Parameter& each : first.parameters)
    defaults.push_back(code_.constant_value(each.default_value.value(), *each.local->type));
  go_to(0, defaults);
}

void ActivityWriter::BehaviorWriter::enter(const Node& owner, const sema::Block& statements) {
  for (const Node* handler : owner.branches) code_.emit(Op::SetTag, {handler->tag, 0U});
  code_.block(statements);
  for (const RulePlan& plan : owner.rules) {
    if (plan.rule->trigger != sema::Trigger::After) continue;
    code_.emit(Op::StartTimer, {code_.scalar(*plan.rule->delay), vm::frame_slot(plan.timer)});
  }
}

// ---- Checking rules

// Gives a register that says whether an `atomic` is blocking the rules, or nothing if there is no `atomic`.
std::optional<Reg> ActivityWriter::BehaviorWriter::shield_of(const Node& owner) {
  return owner.has_atomic ? std::optional(is_shielded(code_, owner)) : std::nullopt;
}

std::optional<Reg> ActivityWriter::BehaviorWriter::begin_rules(const Node& owner) {
  code_.place(ticker_.resume_label(owner));
  // A paused timer must run again from this tick on, even if its rule is not reached.
  for (const uint32_t timer : owner.timers) {
    if (!ticker_.can_be_suspended_) break;
    const Label next = code_.label();
    code_.emit(Op::IfTimerDue, {vm::frame_slot(timer), next, next});
    code_.place(next);
  }
  return shield_of(owner);
}

// Any state may be current here, so all the rules share one switch that leaves it.
void ActivityWriter::BehaviorWriter::behavior_rules() {
  const std::optional<Reg> shielded = begin_rules(node_);
  std::vector<Case> transitions;
  for (uint32_t index = 0; index < node_.rules.size(); ++index) {
    if (node_.rules[index].handler != nullptr) {
      interrupt(node_, node_.rules[index], shielded);
    } else {
      behavior_rule(index, shielded);
    }
    if (is_transition(*node_.rules[index].rule)) transitions.push_back({index, index + 1, code_.label()});
  }
  ticker_.resume_parts(node_);
  if (transitions.empty()) return;

  code_.place(leave_current_);
  leave_any_state();
  code_.dispatch(Op::Switch, held_rule_.id, transitions, transitions.back().target);
  for (const Case& transition : transitions) {
    const sema::Rule& rule = *node_.rules[transition.first].rule;
    const OriginScope origin(code_, rule.range);
    code_.place(transition.target);
    if (rule.trigger == sema::Trigger::Message) code_.bind_message(rule.pattern, mail_index_);
    follow(rule, held_arguments(rule));
  }
}

void ActivityWriter::BehaviorWriter::behavior_rule(uint32_t index, std::optional<Reg> shielded) {
  const sema::Rule& rule = *node_.rules[index].rule;
  const OriginScope origin(code_, rule.range);
  const Label next = code_.label();
  const std::optional<Reg> taken = rules_.check(node_.rules[index], "", shielded, next);
  if (is_transition(rule)) {
    if (rule.effect == Effect::GoTo && !taken) stay_if_current(*node_.parts[rule.target], index);
    code_.hint(ir::Hint::Rare);
    code_.move(held_rule_, code_.integer(index));
    if (takes_messages_) code_.move(mail_index_, taken ? *taken : code_.integer(0));
    hold_arguments(rule);
    code_.jump(leave_current_);
  }
  code_.place(next);
}

// The later rules are skipped, but a handler that one of them has started goes on.
void ActivityWriter::BehaviorWriter::stay_if_current(const Node& state, uint32_t rule) {
  const Label current = code_.label();
  const Label elsewhere = code_.label();
  std::vector<Case> cases;
  ticker_.collect_resumptions(state, cases);
  if (!node_.branches.empty()) {
    code_.dispatch(Op::SwitchTag, node_.tag, {{state.first_point, state.end_point, current}}, elsewhere);
    code_.place(current);
    for (const RulePlan& later : std::span(node_.rules).subspan(rule)) {
      if (later.handler == nullptr) continue;
      const Label not_running = code_.label();
      ticker_.resume_parts(*later.handler, not_running);
      code_.place(not_running);
    }
  }
  code_.dispatch(Op::SwitchTag, node_.tag, cases, elsewhere);
  code_.place(elsewhere);
}

// ---- Interrupts

// Only a rule above can suspend a handler, so the first that is running is the newest.
void ActivityWriter::BehaviorWriter::interrupt(const Node& owner, const RulePlan& plan,
                                               std::optional<Reg> shielded) {
  const OriginScope origin(code_, plan.rule->range);
  const Node& handler = *plan.handler;
  const Label not_running = code_.label();
  const Label ended = code_.label();
  const Label next = code_.label();
  if (owner.has_events) {
    // The interrupt is the reason if this pass leaves its event unheard.
    const Label explained = code_.label();
    code_.require_tracing(explained);
    require_running(code_, handler, explained);
    code_.service(Service::NoteInterrupt, {});
    code_.place(explained);
  }
  ticker_.resume_parts(handler, not_running);
  code_.place(not_running);
  code_.environment = handler.environment;
  rules_.check(plan, state_name(owner), shielded, next);
  code_.place(handler_starts_[&plan] = code_.label());
  code_.hint(ir::Hint::Rare);
  code_.trace({vm::TraceKind::State, plan.rule->id, plan.rule->range,
               rules_.full_name(state_name(owner)) + " is interrupted",
               code_.lowering.tables.excerpt(plan.rule->head)});
  if (owner.has_events) code_.explain(Service::NoteInterrupt);
  suspend_for_handler(code_, owner,
                      size_t(std::ranges::find(owner.branches, &handler) - owner.branches.begin()));
  tick_inside(owner, *handler.parts[0], {exits_.running, ended, ended});
  code_.environment = owner.environment;
  code_.place(ended);
  code_.emit(Op::SetTag, {handler.tag, 0U});
  code_.jump(waits_);
  code_.place(next);
}

void ActivityWriter::BehaviorWriter::tick_inside(const Node& owner, const Node& activity,
                                                 const Exits& exits) {
  const bool outer = ticker_.can_be_suspended_;
  ticker_.can_be_suspended_ = outer || !owner.branches.empty();
  ticker_.tick(activity, exits);
  ticker_.can_be_suspended_ = outer;
}

// ---- Waiting for the next tick

void ActivityWriter::BehaviorWriter::wait_for_tick() {
  const Label has_event = code_.label();
  code_.place(stopped_);
  passes_.branch_if_event_is_unused(has_event, waits_);
  code_.place(waits_);
  passes_.wait_for_tick(node_);
  code_.jump(exits_.running);
  if (!passes_.is_enabled()) return;

  const Label goes_on = code_.label();
  code_.place(ticker_.waiting_label(node_));
  passes_.branch_if_waiting(node_, stopped_, goes_on);
  code_.place(goes_on);
  if (ticker_.has_work_each_tick(node_)) {
    code_.jump(ticker_.resume_label(node_));
  } else {
    ticker_.resume_parts(node_);
  }

  code_.place(has_event);
  event_rules(node_, [&](uint32_t rule, std::optional<Reg> shielded) { behavior_rule(rule, shielded); });
  const std::vector<Case> states = state_cases();
  code_.dispatch(Op::SwitchTag, node_.tag, states, waits_);
  for (uint32_t index = 0; index < states.size(); ++index) {
    const Node& state = *node_.parts[index];
    code_.place(states[index].target);
    if (can_wait_in(state) && std::ranges::any_of(state.rules, &RulePlan::is_for_event)) {
      event_rules(state, [&](uint32_t rule, std::optional<Reg> shielded) {
        state_rule(index, state.rules[rule], shielded);
      });
    }
    code_.jump(waits_);
  }
}

// `check` writes a rule that is no interrupt.
void ActivityWriter::BehaviorWriter::event_rules(
    const Node& owner, const std::function<void(uint32_t, std::optional<Reg>)>& check) {
  const std::optional<Reg> shielded = shield_of(owner);
  for (uint32_t index = 0; index < owner.rules.size(); ++index) {
    const RulePlan& plan = owner.rules[index];
    code_.environment = owner.environment;
    if (plan.handler == nullptr) {
      if (plan.is_for_event()) check(index, shielded);
      continue;
    }
    const OriginScope origin(code_, plan.rule->range);
    const Label not_running = code_.label();
    require_running(code_, *plan.handler, not_running);
    code_.jump(waits_);
    code_.place(not_running);
    if (!plan.is_for_event()) continue;
    const Label next = code_.label();
    code_.environment = plan.handler->environment;
    rules_.check(plan, state_name(owner), shielded, next);
    code_.jump(handler_starts_.at(&plan));
    code_.place(next);
  }
}

// ---- For the ActivityWriter

void ActivityWriter::behavior(const Node& node, const Exits& exits) {
  // Only a behavior that takes an activity can run inside itself: in this function, or in a shared one.
  const auto& variant = node.as<sema::Variant>();
  const uint32_t depth = open_variants_[&variant]++;
  // Its rules decide what becomes of its activities' reasons.
  const sema::Type* reason = std::exchange(reason_, nullptr);
  const bool can_nest = !node.environment->activities.empty();
  BehaviorWriter(*this, node, exits, can_nest ? fmt::format(" {} in {}", depth, code_.function().name) : "")
      .write();
  reason_ = reason;
  --open_variants_[&variant];
}

Label ActivityWriter::waiting_label(const Node& behavior) {
  const auto [entry, is_new] = waiting_labels_.try_emplace(&behavior);
  if (is_new) entry->second = code_.label();
  return entry->second;
}

// Only at the points where the behavior may be waiting for the next tick does the code ask whether it is.
void ActivityWriter::collect_behavior_resumptions(const Node& behavior, std::vector<Case>& cases) {
  const bool has_rules = has_work_each_tick(behavior);
  for (const Node* state : behavior.parts) {
    uint32_t first_waiting = state->is_target ? state->parts.back()->first_point : state->end_point;
    if (!state->branches.empty() || !behavior.branches.empty()) first_waiting = state->first_point;
    if (has_rules || has_work_each_tick(*state)) {
      if (state->first_point < first_waiting)
        cases.push_back({state->first_point, first_waiting, resume_label(has_rules ? behavior : *state)});
    } else {
      for (const Node* part : state->parts) {
        if (part->end_point <= first_waiting) collect_resumptions(*part, cases);
      }
    }
    if (first_waiting < state->end_point)
      cases.push_back({first_waiting, state->end_point, waiting_label(behavior)});
  }
}

}  // namespace bhv::lower
