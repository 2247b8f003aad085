// Writes the code of one behavior: its states, rules, interrupts and transitions.
//
// "No state runs twice in a pass" takes one flag for each state that a rule leads to. It is set on leaving
// the state and tested on entering it, so a tick without a transition pays nothing. Only a `for` starts a
// node twice in one pass, so the flags need no clearing when a behavior starts.
//
// A behavior *waits for the next tick* when the guard has stopped its state, or when an interrupt has ended.
// It then checks only its rules for events, through a second copy of their code.
#pragma once

#include <array>
#include <functional>

#include "compiler/middle/lower/activity_writer.h"
#include "compiler/middle/lower/rules.h"

namespace bhv::lower {

class ActivityWriter::BehaviorWriter {
 public:
  BehaviorWriter(ActivityWriter& ticker, const Node& node, const Exits& exits, const std::string& use);

  void write();

 private:
  // The values of a rule's arguments.
  using Arguments = std::vector<Value>;

  // behaviors.cpp. An *owner* is the behavior or one of its states.
  bool can_wait_in(const Node& state) const;
  bool can_wait() const;
  void start();
  void enter(const Node& owner, const sema::Block& statements);
  std::optional<Reg> shield_of(const Node& owner);
  std::optional<Reg> begin_rules(const Node& owner);
  void behavior_rules();
  void behavior_rule(uint32_t index, std::optional<Reg> shielded);
  void stay_if_current(const Node& state, uint32_t rule);
  void interrupt(const Node& owner, const RulePlan& plan, std::optional<Reg> shielded);
  void tick_inside(const Node& owner, const Node& activity, const Exits& exits);
  void wait_for_tick();
  void event_rules(const Node& owner, const std::function<void(uint32_t, std::optional<Reg>)>& check);

  // states.cpp
  void state(uint32_t index);
  void state_rules(uint32_t index, std::optional<TurnFlag> is_new);
  void state_rule(uint32_t index, const RulePlan& plan, std::optional<Reg> shielded);
  void every_blocks(const Node& state, std::optional<TurnFlag> is_new);
  void result_rules(uint32_t index, sema::Trigger result);

  // transitions.cpp
  Arguments evaluate_arguments(const sema::Rule& rule);
  Arguments held_arguments(const sema::Rule& rule);
  void hold_arguments(const sema::Rule& rule);
  void note_left(uint32_t state);
  void leave(uint32_t state);
  void leave_ended(uint32_t state);
  void leave_any_state();
  void follow(const sema::Rule& rule, const Arguments& arguments);
  void go_to(uint32_t state, const Arguments& arguments);
  std::vector<Case> state_cases();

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

  // For the behavior's own rules, which share the code that leaves the current state.
  Label leave_current_ = code_.label();
  Reg held_rule_ = code_.reg(ir::Type::Int);
  Reg mail_index_ = code_.reg(ir::Type::Int);
  bool takes_messages_ = false;
  std::array<Value, 3> held_words_;  // for their arguments, by ir::Type
};

}  // namespace bhv::lower
