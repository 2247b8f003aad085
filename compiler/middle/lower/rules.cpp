#include "compiler/middle/lower/rules.h"

#include <fmt/format.h>

#include "compiler/front/model/naming.h"

namespace bhv::lower {

using ir::Type;
using sema::Effect;
using sema::Trigger;

RuleWriter::RuleWriter(Code& code, const Node& behavior, const std::string& use)
    : code_(code), variant_(behavior.as<sema::Variant>()) {
  const std::string name = sema::display_name(variant_) + use;
  add_block_keys(behavior, name);
  for (const Node* state : behavior.parts) add_block_keys(*state, name + "." + state->as<sema::State>().name);
}

// Saves hold marks that are made from these keys. So a key comes from names, and outlasts an edit to the
// block or its condition.
void RuleWriter::add_block_keys(const Node& owner, const std::string& name) {
  DistinctKeys distinct;
  for (const RulePlan& plan : owner.rules) {
    if (!plan.is_for_event() || plan.rule->effect != Effect::Consume) continue;
    const uint32_t key =
        distinct(key_of_text(fmt::format("{} on {}", name, plan.rule->pattern.message->name)));
    // FindEvent takes 0 for a rule that is no block.
    block_keys_[plan.rule] = key != 0 ? key : UINT32_MAX;
  }
}

std::string RuleWriter::full_name(const std::string& state) const {
  return variant_.behavior->name + (state.empty() ? "" : ".") + state;
}

void RuleWriter::leave(const Node& owner, PassWriter& passes) const {
  for (const RulePlan& plan : owner.rules) {
    if (const auto key = block_keys_.find(plan.rule); key != block_keys_.end())
      passes.leave_block(key->second);
  }
}

void RuleWriter::skip_if_set(Reg flag, Label skip) {
  const Label clear = code_.label();
  code_.branch_if_set(flag, skip, clear);
  code_.place(clear);
}

// These traces come before the tests that they explain. After a test, they would need a block of their own.
void RuleWriter::announce(const sema::Rule& rule, const std::string& state) {
  code_.trace({vm::TraceKind::Rule, rule.id, rule.range, code_.lowering.tables.excerpt(rule.head), "",
               full_name(state)});
}

void RuleWriter::rejection(const sema::Rule& rule, const std::string& why) {
  code_.trace({vm::TraceKind::Rejection, rule.id, rule.range, why});
}

void RuleWriter::require_condition(const sema::Rule& rule, Label otherwise) {
  code_.require(rule.condition.get(), otherwise, Code::Witness::Trace);
  code_.trace({vm::TraceKind::Held, rule.id, rule.range});
}

void RuleWriter::check_result(const sema::Rule& rule, const std::string& state, Label skip) {
  announce(rule, state);
  require_condition(rule, skip);
}

std::optional<Reg> RuleWriter::check(const RulePlan& plan, const std::string& state,
                                     std::optional<Reg> shielded, Label skip) {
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
    mail_index = plan.is_for_event() ? take_event(rule, skip) : take_queued_message(rule, skip);
  } else {
    if (rule.condition && (can_be_held_off || rule.is_once || rule.trigger == Trigger::After))
      code_.trace({vm::TraceKind::FalseCondition, rule.id, rule.range});
    require_condition(rule, skip);
  }
  if (rule.is_once) code_.emit(Op::Store8, {code_.integer(1), vm::frame_slot(plan.once_flag)});
  return mail_index;
}

// ---- Messages

void RuleWriter::require_mail(const sema::Rule& rule, Label none) {
  code_.await(*rule.pattern.message);
  code_.require_mail(none);
}

void RuleWriter::accept_message(const sema::Rule& rule, Reg mail_index, Label otherwise) {
  code_.bind_message(rule.pattern, mail_index);
  if (rule.condition) rejection(rule, "no " + rule.pattern.message->name + " meets its condition");
  require_condition(rule, otherwise);
}

// A block takes every message that fits.
Reg RuleWriter::take_queued_message(const sema::Rule& rule, Label none) {
  rejection(rule, "the mailbox has no " + rule.pattern.message->name);
  require_mail(rule, none);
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
  accept_message(rule, mail_index, next);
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

Reg RuleWriter::take_event(const sema::Rule& rule, Label none) {
  const bool is_block = rule.effect == Effect::Consume;
  code_.await_event(*rule.pattern.message);
  rejection(rule, "there is no " + rule.pattern.message->name + " for it");
  require_mail(rule, none);
  const Reg key = code_.integer(is_block ? block_keys_.at(&rule) : 0);
  const Value event = code_.service(Service::FindEvent, {code_.integer(rule.pattern.message->index), key});
  const Label found = code_.label();
  code_.branch_if_set(event[0], found, none);
  code_.place(found);
  accept_message(rule, event[1], none);
  if (is_block) {
    code_.service(Service::HearEvent, {key});
    code_.block(rule.body);
    code_.jump(none);
  } else {
    code_.service(Service::UseEvent, {});
  }
  return event[1];
}

}  // namespace bhv::lower
