// Leaving a state, and carrying a rule's arguments to where it leads.
#include "compiler/middle/lower/behavior_writer.h"
#include "compiler/middle/lower/walks.h"

namespace bhv::lower {

using sema::Effect;

// ---- Arguments

auto ActivityWriter::BehaviorWriter::evaluate_arguments(const sema::Rule& rule) -> Arguments {
  Arguments values(rule.arguments.size());
  for (const size_t index : sema::evaluation_order(rule.arguments))
    values[index] = code_.value(*rule.arguments[index]);
  return values;
}

// The registers that hold the arguments of one of the behavior's own rules while the state is left.
auto ActivityWriter::BehaviorWriter::held_arguments(const sema::Rule& rule) -> Arguments {
  Arguments values;
  std::array<size_t, 3> used{};
  for (const sema::ExprPtr& argument : rule.arguments) {
    Value& words = values.emplace_back();
    for (const Scalar& scalar : scalars_of(*argument->type)) {
      Value& held = held_words_[size_t(scalar.type)];
      const size_t index = used[size_t(scalar.type)]++;
      if (index == held.size()) held.push_back(code_.reg(scalar.type));
      words.push_back(held[index]);
    }
  }
  return values;
}

// The verifier cannot tell which rule reads which register, so each rule writes them all.
void ActivityWriter::BehaviorWriter::hold_arguments(const sema::Rule& rule) {
  const Arguments values = evaluate_arguments(rule);
  for (const Value& words : held_words_) {
    for (const Reg word : words) code_.move(word, code_.constant(code_.type_of(word), 0));
  }
  const Arguments held = held_arguments(rule);
  for (size_t index = 0; index < values.size(); ++index) {
    for (size_t word = 0; word < values[index].size(); ++word)
      code_.move(held[index][word], values[index][word]);
  }
}

// ---- Leaving

void ActivityWriter::BehaviorWriter::note_left(uint32_t state) {
  if (const auto& flag = has_run_[state]) code_.emit(Op::SetBit, {flag->word, flag->word, flag->bit});
  rules_.leave(*node_.parts[state], passes_);
}

void ActivityWriter::BehaviorWriter::leave(uint32_t state) {
  note_left(state);
  cancel(code_, *node_.parts[state]);
}

// Once the activity has ended, there is only the `exit` left to run.
void ActivityWriter::BehaviorWriter::leave_ended(uint32_t state) {
  if (variant_.states[state].exit.empty()) {
    note_left(state);
    return note_end(code_, *node_.parts[state]);
  }
  ticker_.wait_at(*node_.parts[state]->parts.back());
  leave(state);
}

auto ActivityWriter::BehaviorWriter::state_cases() -> std::vector<Case> {
  std::vector<Case> states;
  states.reserve(node_.parts.size());
  for (const Node* state : node_.parts)
    states.push_back({state->first_point, state->end_point, code_.label()});
  return states;
}

// Only the behavior's own rules are checked while one of its handlers runs, so only they cancel those.
void ActivityWriter::BehaviorWriter::leave_any_state() {
  for (const Node* handler : node_.branches) cancel_if_running(code_, *handler);
  const std::vector<Case> states = state_cases();
  const Label left = code_.label();
  code_.dispatch(Op::SwitchTag, node_.tag, states, states.back().target);
  for (uint32_t index = 0; index < states.size(); ++index) {
    code_.place(states[index].target);
    leave(index);
    code_.jump(left);
  }
  code_.place(left);
}

// ---- Going on

// The part of a transition after the state has been left.
void ActivityWriter::BehaviorWriter::follow(const sema::Rule& rule, const Arguments& arguments) {
  code_.block(rule.body);
  const std::string why = code_.lowering.tables.excerpt(rule.head);
  if (rule.effect == Effect::GoTo) {
    trace_entry(rule, variant_.states[rule.target], why);
    code_.emit(Op::Burn, {});
    return go_to(rule.target, arguments);
  }
  if (!arguments.empty()) {
    code_.write_outcome(*rule.arguments[0]->type, arguments[0]);
  } else if (rule.effect == Effect::Fail) {
    code_.clear_outcome(variant_.behavior->outcome.reason);
  }
  trace_end(rule, rule.effect == Effect::Succeed, why);
  code_.jump(rule.effect == Effect::Succeed ? succeed_ : fail_);
}

void ActivityWriter::BehaviorWriter::go_to(uint32_t state, const Arguments& arguments) {
  const auto& slots = node_.parts[state]->environment->slots;
  for (size_t index = 0; index < arguments.size(); ++index)
    code_.store(vm::frame_slot(slots[index].second), *slots[index].first->type, arguments[index]);
  code_.jump(entries_[state]);
}

}  // namespace bhv::lower
