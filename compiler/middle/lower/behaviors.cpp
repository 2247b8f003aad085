// States, rules, interrupts and transitions.
//
// "No state runs twice in a pass" takes one flag for each state that a rule leads to. It is set on leaving
// the state and tested on entering it, so a tick without a transition pays nothing. No node is started twice
// in one pass, so the flags need no clearing when a behavior starts.
//
// A behavior *waits for the next tick* when the guard has stopped its state, or when an interrupt has ended.
// It then checks only its rules for events, through a second copy of their code.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/middle/lower/activity_writer.h"
#include "compiler/middle/lower/rules.h"
#include "compiler/middle/lower/walks.h"

namespace bhv::lower {

using ir::Type;
using sema::Effect;
using sema::Trigger;

class ActivityWriter::BehaviorWriter {
 public:
  BehaviorWriter(ActivityWriter& ticker, const Node& node, const Exits& exits, const std::string& use)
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
  }

  void write() {
    start();
    if (!node_.rules.empty()) behavior_rules();
    for (uint32_t index = 0; index < node_.parts.size(); ++index) state(index);
    for (const auto& [end, exit] : {std::pair(succeed_, exits_.success), std::pair(fail_, exits_.failure)}) {
      code_.place(end);
      rules_.leave(node_, passes_);
      code_.block(variant_.exit);
      code_.jump(exit);
    }
    if (std::ranges::any_of(node_.parts, can_wait_in)) wait_for_tick();
  }

  static bool can_wait_in(const Node* state) { return state->is_target || !state->branches.empty(); }

 private:
  // In these functions, `source` is the rule, state or variant that the trace point is about.
  void trace_entry(const auto& source, const sema::State& state, const std::string& cause) {
    const std::string name = rules_.full_name(state.name);
    code_.trace({vm::TraceKind::State, source.id, source.range, name, cause, name, state.id});
  }

  void trace_end(const auto& source, bool succeeds, const std::string& cause) {
    code_.trace({vm::TraceKind::State, source.id, source.range,
                 variant_.behavior->name + (succeeds ? " succeeds" : " fails"), cause});
  }

  // The point has no text, so it is never shown. Coverage and the viewer count it.
  void mark(vm::TraceKind kind, const auto& source) { code_.trace({kind, source.id, source.range}); }

  void start() {
    mark(vm::TraceKind::Begin, variant_);
    if (std::ranges::any_of(node_.parts, can_wait_in)) passes_.note_start(node_);
    code_.block(variant_.locals);
    clear_once_flags(node_);
    for (const Node* state : node_.parts) clear_once_flags(*state);
    enter(node_, variant_.enter);
    const sema::State& first = variant_.states[0];
    if (!first.name.empty()) trace_entry(first, first, "start");
    code_.jump(entries_[0]);
  }

  void clear_once_flags(const Node& owner) {
    for (const RulePlan& plan : owner.rules) {
      if (plan.rule->is_once) code_.emit(Op::Store8, {code_.integer(0), vm::frame_slot(plan.once_flag)});
    }
  }

  void enter(const Node& owner, const sema::Block& statements) {
    code_.block(statements);
    for (const RulePlan& plan : owner.rules) {
      if (plan.rule->trigger != Trigger::After) continue;
      code_.emit(Op::StartTimer, {code_.scalar(*plan.rule->delay), vm::frame_slot(plan.timer)});
    }
  }

  // ---- Checking rules

  // Gives a register that says whether an `atomic` is blocking the rules, or nothing if there is no `atomic`.
  std::optional<Reg> shield_of(const Node& owner) {
    return owner.has_atomic ? std::optional(is_shielded(code_, owner)) : std::nullopt;
  }

  std::optional<Reg> begin_rules(const Node& owner) {
    code_.place(ticker_.resume_label(owner));
    // A paused timer must run again from this tick on, even if its rule is not reached.
    for (const RulePlan& plan : owner.rules) {
      if (plan.rule->trigger != Trigger::After || !ticker_.can_be_suspended_) continue;
      const Label next = code_.label();
      code_.emit(Op::IfTimerDue, {vm::frame_slot(plan.timer), next, next});
      code_.place(next);
    }
    return shield_of(owner);
  }

  // ---- Transitions

  void note_left(uint32_t state) {
    if (const auto& flag = has_run_[state]) code_.emit(Op::SetBit, {flag->word, flag->word, flag->bit});
    rules_.leave(*node_.parts[state], passes_);
  }

  void leave(uint32_t state) {
    note_left(state);
    cancel(code_, *node_.parts[state]);
  }

  // Once the activity has ended, there is only the `exit` left to run.
  void leave_ended(uint32_t state) {
    if (variant_.states[state].exit.empty()) return note_left(state);
    ticker_.wait_at(*node_.parts[state]->parts.back());
    leave(state);
  }

  // The part of a transition after the state has been left.
  void follow(const sema::Rule& rule) {
    code_.block(rule.body);
    const std::string why = code_.lowering.tables.excerpt(rule.head);
    if (rule.effect == Effect::GoTo) {
      trace_entry(rule, variant_.states[rule.target], why);
      code_.emit(Op::Burn, {});
      return code_.jump(entries_[rule.target]);
    }
    trace_end(rule, rule.effect == Effect::Succeed, why);
    code_.jump(rule.effect == Effect::Succeed ? succeed_ : fail_);
  }

  // Any state may be current here, so all the rules share one switch that leaves it.
  void behavior_rules() {
    const std::optional<Reg> shielded = begin_rules(node_);
    std::vector<Case> transitions;
    for (uint32_t index = 0; index < node_.rules.size(); ++index) {
      behavior_rule(index, shielded);
      if (node_.rules[index].rule->effect != Effect::Consume)
        transitions.push_back({index, index + 1, code_.label()});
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
      if (rule.trigger == Trigger::Message) code_.bind_message(rule.pattern, mail_index_);
      follow(rule);
    }
  }

  void behavior_rule(uint32_t index, std::optional<Reg> shielded) {
    const sema::Rule& rule = *node_.rules[index].rule;
    const OriginScope origin(code_, rule.range);
    const Label next = code_.label();
    const std::optional<Reg> taken = rules_.check(node_.rules[index], "", shielded, next);
    if (rule.effect != Effect::Consume) {
      if (rule.effect == Effect::GoTo && !taken) stay_if_current(*node_.parts[rule.target]);
      code_.hint(ir::Hint::Rare);
      code_.move(held_rule_, code_.integer(index));
      if (takes_messages_) code_.move(mail_index_, taken ? *taken : code_.integer(0));
      code_.jump(leave_current_);
    }
    code_.place(next);
  }

  void stay_if_current(const Node& state) {
    std::vector<Case> cases;
    ticker_.collect_resumptions(state, cases);
    const Label elsewhere = code_.label();
    code_.dispatch(Op::SwitchTag, node_.tag, cases, elsewhere);
    code_.place(elsewhere);
  }

  void leave_any_state() {
    std::vector<Case> states;
    states.reserve(node_.parts.size());
    for (const Node* state : node_.parts)
      states.push_back({state->first_point, state->end_point, code_.label()});
    const Label left = code_.label();
    code_.dispatch(Op::SwitchTag, node_.tag, states, states.back().target);
    for (uint32_t index = 0; index < states.size(); ++index) {
      code_.place(states[index].target);
      leave(index);
      code_.jump(left);
    }
    code_.place(left);
  }

  // ---- States

  void state(uint32_t index) {
    const Node& state = *node_.parts[index];
    const Node& idle = *state.parts.back();
    code_.place(entries_[index]);
    if (!variant_.states[index].name.empty()) mark(vm::TraceKind::Begin, variant_.states[index]);
    ticker_.wait_at(idle);
    for (const Node* handler : state.branches) code_.emit(Op::SetTag, {handler->tag, 0U});
    enter(state, variant_.states[index].enter);
    if (const auto& flag = has_run_[index]) {
      const Label first_time = code_.label();
      code_.emit(Op::IfBit, {flag->word, flag->bit, stopped_, first_time});
      code_.place(first_time);
    }
    if (!node_.rules.empty()) code_.jump(ticker_.resume_label(node_));
    if (ticker_.has_work_each_tick(state)) state_rules(index);

    code_.place(ticker_.resume_label(idle));
    if (!variant_.states[index].activity) return code_.jump(exits_.running);
    const Exits inner{exits_.running, code_.label(), code_.label()};
    tick_inside(state, *state.parts[0], inner);
    code_.place(inner.success);
    result_rules(index, Trigger::Success);
    code_.place(inner.failure);
    result_rules(index, Trigger::Failure);
  }

  void tick_inside(const Node& state, const Node& activity, const Exits& exits) {
    const bool outer = ticker_.can_be_suspended_;
    ticker_.can_be_suspended_ = outer || !state.branches.empty();
    ticker_.tick(activity, exits);
    ticker_.can_be_suspended_ = outer;
  }

  void state_rules(uint32_t index) {
    const Node& state = *node_.parts[index];
    const std::optional<Reg> shielded = begin_rules(state);
    size_t handlers = 0;
    for (const RulePlan& plan : state.rules) {
      if (plan.handler != nullptr) {
        interrupt(state, plan, handlers++, shielded);
      } else if (plan.is_checked_each_tick()) {
        state_rule(index, plan, shielded);
      }
    }
    ticker_.resume_parts(state);
  }

  void state_rule(uint32_t index, const RulePlan& plan, std::optional<Reg> shielded) {
    const OriginScope origin(code_, plan.rule->range);
    const Label next = code_.label();
    rules_.check(plan, variant_.states[index].name, shielded, next);
    if (plan.rule->effect != Effect::Consume) {
      code_.hint(ir::Hint::Rare);
      leave(index);
      follow(*plan.rule);
    }
    code_.place(next);
  }

  // Only a rule above can suspend a handler, so the first that is running is the newest.
  void interrupt(const Node& state, const RulePlan& plan, size_t position, std::optional<Reg> shielded) {
    const OriginScope origin(code_, plan.rule->range);
    const Node& handler = *plan.handler;
    const Label not_running = code_.label();
    const Label ended = code_.label();
    const Label next = code_.label();
    if (state.has_events) explain_if_running(handler);
    ticker_.resume_parts(handler, not_running);
    code_.place(not_running);
    code_.environment = handler.environment;
    const sema::State& source = state.as<sema::State>();
    rules_.check(plan, source.name, shielded, next);
    code_.place(handler_starts_[&plan] = code_.label());
    code_.hint(ir::Hint::Rare);
    code_.trace({vm::TraceKind::State, plan.rule->id, plan.rule->range,
                 rules_.full_name(source.name) + " is interrupted",
                 code_.lowering.tables.excerpt(plan.rule->head)});
    if (state.has_events) code_.explain(Service::NoteInterrupt);
    suspend_for_handler(code_, state, position);
    tick_inside(state, *handler.parts[0], {exits_.running, ended, ended});
    code_.environment = node_.environment;
    code_.place(ended);
    code_.emit(Op::SetTag, {handler.tag, 0U});
    code_.jump(waits_);
    code_.place(next);
  }

  // The interrupt is the reason if this pass leaves its event unheard.
  void explain_if_running(const Node& handler) {
    const Label done = code_.label();
    code_.require_tracing(done);
    require_running(code_, handler, done);
    code_.service(Service::NoteInterrupt, {});
    code_.place(done);
  }

  void result_rules(uint32_t index, Trigger result) {
    const sema::State& source = variant_.states[index];
    for (const sema::Rule& rule : source.rules) {
      if (rule.trigger != result) continue;
      const OriginScope origin(code_, rule.range);
      const Label next = code_.label();
      rules_.check_result(rule, source.name, next);
      leave_ended(index);
      follow(rule);
      code_.place(next);
    }
    const bool succeeded = result == Trigger::Success;
    leave_ended(index);
    if (!source.name.empty()) {
      trace_end(source, succeeded, source.name + " has no rule for " + (succeeded ? "success" : "failure"));
    }
    code_.jump(succeeded ? succeed_ : fail_);
  }

  // ---- Waiting for the next tick

  void wait_for_tick() {
    const Label event_rules = code_.label();
    code_.place(stopped_);
    passes_.branch_if_event_is_unused(event_rules, waits_);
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

    code_.place(event_rules);
    const std::optional<Reg> shielded = shield_of(node_);
    for (uint32_t index = 0; index < node_.rules.size(); ++index) {
      if (node_.rules[index].is_for_event()) behavior_rule(index, shielded);
    }
    std::vector<Case> states;
    states.reserve(node_.parts.size());
    for (const Node* state : node_.parts)
      states.push_back({state->first_point, state->end_point, code_.label()});
    code_.dispatch(Op::SwitchTag, node_.tag, states, waits_);
    for (uint32_t index = 0; index < states.size(); ++index) {
      code_.place(states[index].target);
      if (can_wait_in(node_.parts[index])) state_event_rules(index);
      code_.jump(waits_);
    }
  }

  void state_event_rules(uint32_t index) {
    const Node& state = *node_.parts[index];
    if (std::ranges::none_of(state.rules, &RulePlan::is_for_event)) return;
    const std::optional<Reg> shielded = shield_of(state);
    for (const RulePlan& plan : state.rules) {
      if (plan.handler == nullptr) {
        if (plan.is_for_event()) state_rule(index, plan, shielded);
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
      rules_.check(plan, variant_.states[index].name, shielded, next);
      code_.environment = node_.environment;
      code_.jump(handler_starts_.at(&plan));
      code_.place(next);
    }
  }

  ActivityWriter& ticker_;
  Code& code_;
  PassWriter& passes_;
  const Node& node_;
  const sema::Variant& variant_;
  RuleWriter rules_;
  Exits exits_;
  Label succeed_ = code_.label();
  Label fail_ = code_.label();
  Label stopped_ = code_.label();  // by the guard
  Label waits_ = code_.label();
  std::vector<Label> entries_;
  std::vector<std::optional<TurnFlag>> has_run_;
  std::unordered_map<const RulePlan*, Label> handler_starts_;

  // For the behavior's own rules.
  Label leave_current_ = code_.label();
  Reg held_rule_ = code_.reg(Type::Int);
  Reg mail_index_ = code_.reg(Type::Int);
  bool takes_messages_ = std::ranges::any_of(node_.rules, [](const RulePlan& plan) {
    return plan.rule->trigger == Trigger::Message && plan.rule->effect != Effect::Consume;
  });
};

void ActivityWriter::behavior(const Node& node, const Exits& exits) {
  // Only a behavior that takes an activity can run inside itself: in this function, or in a shared one.
  const auto& variant = node.as<sema::Variant>();
  const uint32_t depth = open_variants_[&variant]++;
  const bool can_nest = !node.environment->activities.empty();
  BehaviorWriter(*this, node, exits, can_nest ? fmt::format(" {} in {}", depth, code_.function().name) : "")
      .write();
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
    if (!state->branches.empty()) first_waiting = state->first_point;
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
