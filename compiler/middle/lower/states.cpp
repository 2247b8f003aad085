// Entering a state, and what it does in a tick.
#include <algorithm>

#include "compiler/middle/lower/behavior_writer.h"
#include "compiler/middle/lower/timers.h"

namespace bhv::lower {

using sema::Trigger;

void ActivityWriter::BehaviorWriter::state(uint32_t index) {
  const Node& state = *node_.parts[index];
  const sema::State& source = variant_.states[index];
  const Node& idle = *state.parts.back();
  code_.environment = state.environment;
  code_.place(entries_[index]);
  if (!source.name.empty()) mark(vm::TraceKind::Begin, source);
  if (source.uses_time) start_state_clock(code_);
  start_every_timers(code_, state, source.every);
  code_.block(source.locals);
  ticker_.wait_at(idle);
  enter(state, source.enter);
  if (const auto& flag = has_run_[index]) {
    const Label first_time = code_.label();
    code_.emit(Op::IfBit, {flag->word, flag->bit, stopped_, first_time});
    code_.place(first_time);
  }
  std::optional<TurnFlag> is_new;
  if (passes_.is_enabled() &&
      std::ranges::any_of(source.every, [](const sema::Every& each) { return !each.period; })) {
    is_new = ticker_.new_turn_flag();
    code_.emit(Op::SetBit, {is_new->word, is_new->word, is_new->bit});
  }
  if (!node_.rules.empty()) code_.jump(ticker_.resume_label(node_));
  if (ticker_.has_work_each_tick(state)) state_rules(index, is_new);

  code_.place(ticker_.resume_label(idle));
  if (!source.activity) return code_.jump(exits_.running);
  const Exits inner{exits_.running, code_.label(), code_.label()};
  tick_inside(state, *state.parts[0], inner);
  code_.place(inner.success);
  result_rules(index, Trigger::Success);
  code_.place(inner.failure);
  result_rules(index, Trigger::Failure);
}

void ActivityWriter::BehaviorWriter::state_rules(uint32_t index, std::optional<TurnFlag> is_new) {
  const Node& state = *node_.parts[index];
  const std::optional<Reg> shielded = begin_rules(state);
  for (const RulePlan& plan : state.rules) {
    if (plan.handler != nullptr) {
      interrupt(state, plan, shielded);
    } else if (plan.is_checked_each_tick()) {
      state_rule(index, plan, shielded);
    }
  }
  every_blocks(state, is_new);
  ticker_.resume_parts(state);
}

void ActivityWriter::BehaviorWriter::state_rule(uint32_t index, const RulePlan& plan,
                                                std::optional<Reg> shielded) {
  const OriginScope origin(code_, plan.rule->range);
  const Label next = code_.label();
  rules_.check(plan, variant_.states[index].name, shielded, next);
  if (plan.rule->effect != sema::Effect::Consume) {
    code_.hint(ir::Hint::Rare);
    const Arguments arguments = evaluate_arguments(*plan.rule);
    leave(index);
    follow(*plan.rule, arguments);
  }
  code_.place(next);
}

// In a later pass of the turn, `every tick` runs only if that pass has entered the state, as `is_new` tells.
void ActivityWriter::BehaviorWriter::every_blocks(const Node& state, std::optional<TurnFlag> is_new) {
  const std::vector<sema::Every>& blocks = state.as<sema::State>().every;
  for (size_t index = 0; index < blocks.size(); ++index) {
    const Label next = code_.label();
    if (is_new && !blocks[index].period) {
      const Label is_later = code_.label();
      const Label run = code_.label();
      passes_.branch_if_later_pass(is_later, run);
      code_.place(is_later);
      code_.emit(Op::IfBit, {is_new->word, is_new->bit, run, next});
      code_.place(run);
    }
    require_due(code_, blocks[index], state.due_times[index], next);
    code_.block(blocks[index].body);
    code_.place(next);
  }
}

void ActivityWriter::BehaviorWriter::result_rules(uint32_t index, Trigger result) {
  const sema::State& source = variant_.states[index];
  for (const sema::Rule& rule : source.rules) {
    if (!rule.is_for(result)) continue;
    const OriginScope origin(code_, rule.range);
    const Label next = code_.label();
    if (rule.outcome != nullptr) code_.declare(*rule.outcome, code_.read_outcome(*rule.outcome->type));
    rules_.check_result(rule, source.name, next);
    const Arguments arguments = evaluate_arguments(rule);
    leave_ended(index);
    follow(rule, arguments);
    code_.place(next);
  }
  const bool succeeded = result == Trigger::Success;
  const sema::Type* reason = variant_.behavior->outcome.reason;
  if (!succeeded && source.activity->outcome.reason != reason) code_.clear_outcome(reason);
  leave_ended(index);
  if (!source.name.empty()) {
    trace_end(source, succeeded, source.name + " has no rule for " + (succeeded ? "success" : "failure"));
  }
  code_.jump(succeeded ? succeed_ : fail_);
}

}  // namespace bhv::lower
