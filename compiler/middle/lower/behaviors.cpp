// States, rules, interrupts and transitions.
//
// "No state runs twice in a tick" takes one flag for each state that a rule leads to. It is set on leaving
// the state and tested on entering it, so a tick without a transition pays nothing. No node is started twice
// in one turn, so the flags need no clearing when a behavior starts.
#include "compiler/middle/lower/activity_writer.h"
#include "compiler/middle/lower/walks.h"

namespace bhv::lower {

using ir::Type;
using sema::Effect;
using sema::Trigger;

class ActivityWriter::BehaviorWriter {
 public:
  BehaviorWriter(ActivityWriter& ticker, const Node& node, const Exits& exits)
      : ticker_(ticker),
        code_(ticker.code_),
        node_(node),
        variant_(node.as<sema::Variant>()),
        exits_(exits),
        succeed_(code_.label()),
        fail_(code_.label()),
        has_run_(node.parts.size()) {
    add_flags(node);
    for (const Node* state : node.parts) {
      add_flags(*state);
      entries_.push_back(code_.label());
    }
  }

  void write() {
    start();
    if (!node_.rules.empty()) behavior_rules();
    for (uint32_t index = 0; index < node_.parts.size(); ++index) state(index);
    for (const auto& [end, exit] : {std::pair(succeed_, exits_.success), std::pair(fail_, exits_.failure)}) {
      code_.place(end);
      code_.block(variant_.exit);
      code_.jump(exit);
    }
  }

 private:
  void add_flags(const Node& owner) {
    for (const RulePlan& plan : owner.rules) {
      if (plan.rule->effect != Effect::GoTo || has_run_[plan.rule->target]) continue;
      has_run_[plan.rule->target] = ticker_.new_turn_flag();
    }
  }

  // "Patrol.Walk", or "Patrol" if `state` is empty.
  std::string full_name(const std::string& state) const {
    return variant_.behavior->name + (state.empty() ? "" : ".") + state;
  }

  // In these functions, `source` is the rule, state or variant that the trace point is about.
  void trace_entry(const auto& source, const sema::State& state, const std::string& cause) {
    const std::string name = full_name(state.name);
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
  std::optional<Reg> begin_rules(const Node& owner) {
    code_.place(ticker_.resume_label(owner));
    // A paused timer must run again from this tick on, even if its rule is not reached.
    for (const RulePlan& plan : owner.rules) {
      if (plan.rule->trigger != Trigger::After || !ticker_.can_be_suspended_) continue;
      const Label next = code_.label();
      code_.emit(Op::IfTimerDue, {vm::frame_slot(plan.timer), next, next});
      code_.place(next);
    }
    return owner.has_atomic ? std::optional(is_shielded(code_, owner)) : std::nullopt;
  }

  void skip_if_set(Reg flag, Label skip) {
    const Label clear = code_.label();
    code_.branch_if_set(flag, skip, clear);
    code_.place(clear);
  }

  // These traces come before the tests that they explain. After a test, they would need a block of their own.
  void announce(const sema::Rule& rule, const std::string& state) {
    code_.trace({vm::TraceKind::Rule, rule.id, rule.range, code_.lowering.tables.excerpt(rule.head), "",
                 full_name(state)});
  }

  void rejection(const sema::Rule& rule, const std::string& why) {
    code_.trace({vm::TraceKind::Rejection, rule.id, rule.range, why});
  }

  void require_condition(const sema::Rule& rule, Label otherwise) {
    code_.require(rule.condition.get(), otherwise, Code::Witness::Trace);
    mark(vm::TraceKind::Held, rule);
  }

  // The code continues here if the rule holds. Gives the mailbox index of the message that the rule took, if
  // any. `state` is empty for a behavior's rule.
  std::optional<Reg> check(const RulePlan& plan, const std::string& state, std::optional<Reg> shielded,
                           Label skip) {
    const sema::Rule& rule = *plan.rule;
    const bool can_be_held_off = shielded && !rule.is_urgent && rule.effect != Effect::Consume;
    announce(rule, state);
    if (can_be_held_off) {
      rejection(rule, "an `atomic` holds it off");
      skip_if_set(*shielded, skip);
    }
    if (rule.is_once) {
      rejection(rule, "it has already held once");
      skip_if_set(code_.compute(Op::Load8, Type::Int, {vm::frame_slot(plan.once_flag)}), skip);
    }
    if (rule.trigger == Trigger::After) {
      rejection(rule, "its time has not come");
      const Label due = code_.label();
      code_.emit(Op::IfTimerDue, {vm::frame_slot(plan.timer), due, skip});
      code_.place(due);
    }
    std::optional<Reg> mail_index;
    if (rule.trigger == Trigger::Message) {
      mail_index = take_message(rule, skip);
    } else {
      if (rule.condition && (can_be_held_off || rule.is_once || rule.trigger == Trigger::After))
        mark(vm::TraceKind::FalseCondition, rule);
      require_condition(rule, skip);
    }
    if (rule.is_once) code_.emit(Op::Store8, {code_.integer(1), vm::frame_slot(plan.once_flag)});
    return mail_index;
  }

  // A rule that has only a block takes every message that fits, so the code never continues here for it.
  Reg take_message(const sema::Rule& rule, Label none) {
    code_.await(*rule.pattern.message);
    const Label has_mail = code_.label();
    rejection(rule, "the mailbox has no " + rule.pattern.message->name);
    code_.emit(Op::IfMail, {has_mail, none});
    code_.place(has_mail);
    code_.hint(ir::Hint::Rare);
    const Reg mail_index = code_.integer(0);
    const Label search = code_.label();
    const Label found = code_.label();
    const Label next = code_.label();
    const Label taken = code_.label();
    code_.place(search);
    code_.move(mail_index, code_.service(Service::FindMessage,
                                         {code_.integer(rule.pattern.message->index), mail_index})[0]);
    code_.branch_if_less(mail_index, code_.integer(0), none, found);
    code_.place(found);
    code_.bind_message(rule.pattern, mail_index);
    if (rule.condition) rejection(rule, "no " + rule.pattern.message->name + " meets its condition");
    require_condition(rule, next);
    code_.service(Service::TakeMessage, {mail_index});
    if (rule.effect == Effect::Consume) {
      code_.block(rule.body);
    } else {
      code_.jump(taken);
    }
    code_.place(next);
    code_.emit(Op::Burn, {});
    code_.increment(mail_index);
    code_.jump(search);
    code_.place(taken);
    return mail_index;
  }

  // ---- Transitions

  void mark_run(uint32_t state) {
    if (const auto& flag = has_run_[state]) code_.emit(Op::SetBit, {flag->word, flag->word, flag->bit});
  }

  void leave(uint32_t state) {
    mark_run(state);
    cancel(code_, *node_.parts[state]);
  }

  // Once the activity has ended, there is only the `exit` left to run.
  void leave_ended(uint32_t state) {
    if (variant_.states[state].exit.empty()) return mark_run(state);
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
    const Reg fired = code_.reg(Type::Int);
    const Reg mail_index = code_.reg(Type::Int);
    const bool takes_letters = std::any_of(node_.rules.begin(), node_.rules.end(), [](const RulePlan& plan) {
      return plan.rule->trigger == Trigger::Message && plan.rule->effect != Effect::Consume;
    });
    const Label leave_current = code_.label();
    const std::optional<Reg> shielded = begin_rules(node_);
    std::vector<Case> transitions;
    for (uint32_t index = 0; index < node_.rules.size(); ++index) {
      const sema::Rule& rule = *node_.rules[index].rule;
      const OriginScope origin(code_, rule.range);
      const Label next = code_.label();
      const std::optional<Reg> taken = check(node_.rules[index], "", shielded, next);
      if (rule.effect != Effect::Consume) {
        if (rule.effect == Effect::GoTo && !taken) stay_if_current(*node_.parts[rule.target]);
        code_.hint(ir::Hint::Rare);
        code_.move(fired, code_.integer(index));
        if (takes_letters) code_.move(mail_index, taken ? *taken : code_.integer(0));
        code_.jump(leave_current);
        transitions.push_back({index, index + 1, code_.label()});
      }
      code_.place(next);
    }
    ticker_.resume_parts(node_);
    if (transitions.empty()) return;

    code_.place(leave_current);
    leave_any_state();
    code_.dispatch(Op::Switch, fired.id, transitions, transitions.back().target);
    for (const Case& transition : transitions) {
      const sema::Rule& rule = *node_.rules[transition.first].rule;
      const OriginScope origin(code_, rule.range);
      code_.place(transition.target);
      if (rule.trigger == Trigger::Message) code_.bind_message(rule.pattern, mail_index);
      follow(rule);
    }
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
      code_.emit(Op::IfBit, {flag->word, flag->bit, exits_.running, first_time});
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
      if (!plan.is_checked_each_tick()) continue;
      const OriginScope origin(code_, plan.rule->range);
      const Label next = code_.label();
      if (plan.handler != nullptr) {
        interrupt(state, plan, handlers++, shielded, next);
      } else {
        check(plan, variant_.states[index].name, shielded, next);
        if (plan.rule->effect != Effect::Consume) {
          code_.hint(ir::Hint::Rare);
          leave(index);
          follow(*plan.rule);
        }
      }
      code_.place(next);
    }
    ticker_.resume_parts(state);
  }

  // Only a rule above can suspend a handler, so the first that is running is the newest.
  void interrupt(const Node& state, const RulePlan& plan, size_t position, std::optional<Reg> shielded,
                 Label next) {
    const Node& handler = *plan.handler;
    const Label not_running = code_.label();
    const Label ended = code_.label();
    ticker_.resume_parts(handler, not_running);
    code_.place(not_running);
    code_.environment = handler.environment;
    const sema::State& source = state.as<sema::State>();
    check(plan, source.name, shielded, next);
    code_.hint(ir::Hint::Rare);
    code_.trace({vm::TraceKind::State, plan.rule->id, plan.rule->range,
                 full_name(source.name) + " is interrupted", code_.lowering.tables.excerpt(plan.rule->head)});
    suspend_for_handler(code_, state, position);
    tick_inside(state, *handler.parts[0], {exits_.running, ended, ended});
    code_.environment = node_.environment;
    code_.place(ended);
    code_.emit(Op::SetTag, {handler.tag, 0U});
    code_.jump(exits_.running);
  }

  void result_rules(uint32_t index, Trigger result) {
    const sema::State& source = variant_.states[index];
    for (const sema::Rule& rule : source.rules) {
      if (rule.trigger != result) continue;
      const OriginScope origin(code_, rule.range);
      const Label next = code_.label();
      announce(rule, source.name);
      require_condition(rule, next);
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

  ActivityWriter& ticker_;
  Code& code_;
  const Node& node_;
  const sema::Variant& variant_;
  Exits exits_;
  Label succeed_;
  Label fail_;
  std::vector<Label> entries_;
  std::vector<std::optional<TurnFlag>> has_run_;
};

void ActivityWriter::behavior(const Node& node, const Exits& exits) {
  BehaviorWriter(*this, node, exits).write();
}

}  // namespace bhv::lower
