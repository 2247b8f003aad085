#include "compiler/middle/lower/slots.h"

#include <algorithm>

#include "compiler/middle/lower/active_list.h"
#include "compiler/middle/lower/timers.h"

namespace bhv::lower {

namespace act = sema::activity;
using vm::SlotKind;
using Follows = PatchCodeWriter::Follows;

Slots SlotWriter::of_kind(const sema::AgentKind& kind, const Node& root) {
  Slots slots;
  add_locals(root, kind.at_spawn, slots);
  add_defaults(kind.parameters, slots);
  add_every_timers(root, kind.every, slots);
  return slots;
}

// A name for a field of the message may be new, and then has the field's default.
Slots SlotWriter::of_handler(const RulePlan& plan) {
  const sema::MessagePattern& heard = plan.rule->pattern;
  Slots slots;
  add_locals(*plan.handler, {}, slots);
  auto slot = slots.begin();
  if (heard.sender != nullptr) slot++->initial = one_word(0);
  for (size_t index = 0; index < heard.fields.size(); ++index) {
    if (heard.fields[index] == nullptr) continue;
    slot++->initial = lowering_.tables.stored_words(
        heard.message->fields[index].default_value.value_or(sema::Constant()), *heard.fields[index]->type);
  }
  return slots;
}

// So may a name for a field of a case.
Slots SlotWriter::of_arm(const Node& choice, const Node& arm) {
  Slots slots;
  add_locals(arm, {}, slots);
  if (slots.empty()) return slots;
  const auto& pattern = arm.as<sema::Pattern>();
  const auto& type = static_cast<const sema::Enum&>(*choice.source<act::Match>().subject->type->declaration);
  auto slot = slots.begin();
  for (size_t index = 0; index < pattern.fields.size(); ++index) {
    if (pattern.fields[index] == nullptr) continue;
    slot++->initial = lowering_.tables.stored_words(
        type.fields[pattern.cases[0]][index].default_value.value_or(sema::Constant()),
        *pattern.fields[index]->type);
  }
  return slots;
}

void SlotWriter::add_own(const Node& node, const sema::Variant* variant, Slots& slots) {
  switch (node.shape) {
    case Shape::Action: {
      uint32_t offset = node.offset;
      uint32_t position = 0;
      for (const sema::CallArgument& argument : node.source<act::Call>().arguments) {
        const sema::Expr& value = *std::get<sema::ExprPtr>(argument);
        slots.push_back(patch_code_.define(
            {SlotKind::Hidden, "argument", position++, lowering_.tables.type(*value.type), offset}, value,
            node.environment, Follows::Always));
        offset += size_of(*value.type);
      }
      const sema::Outcome& outcome = node.as<sema::Action>().outcome;
      add_outcome(vm::kResultSlot, outcome.result, OutcomeLayout(node).result, slots);
      add_outcome(vm::kReasonSlot, outcome.reason, OutcomeLayout(node).reason, slots);
      break;
    }
    case Shape::Wait:
    case Shape::Timed: {
      const auto& length =
          node.shape == Shape::Wait ? node.source<act::Wait>().duration : node.source<act::Timed>().duration;
      slots.push_back(
          define_time({SlotKind::Timer, "time", 0, Tables::kDuration, node.offset}, *length, node));
      break;
    }
    case Shape::Cooldown:
      slots.push_back(define_time({SlotKind::Hidden, "length", 0, Tables::kDuration, node.offset},
                                  *node.source<act::Cooldown>().duration, node));
      break;
    case Shape::Behavior:
      add_locals(node, node.as<sema::Variant>().locals, slots);
      add_once_flags(node, "once", *variant, slots);
      for (const Node* state : node.parts)
        add_once_flags(*state, "once in " + state->as<sema::State>().name, *variant, slots);
      add_after_timers(node, *variant, slots);
      break;
    case Shape::State: add_state(node, *variant, slots); break;

    case Shape::Serial: add_sequence(node, slots); break;
    case Shape::For: add_for_loop(node, slots); break;
    case Shape::List: add_locals(node, node.as<sema::TaskList>().procedural, slots); break;
    default: break;
  }
}

void SlotWriter::add_locals(const Node& node, const sema::Block& declarations, Slots& slots) {
  std::unordered_map<const sema::Local*, const sema::Expr*> initial_values;
  for (const sema::Stmt& statement : declarations) {
    if (const auto* each = std::get_if<sema::stmt::Declare>(&statement.node))
      initial_values[each->local] = each->value.get();
  }
  // A later local may hide an earlier one.
  std::unordered_map<std::string_view, uint32_t> counts;
  for (const auto& [local, offset] : node.environment->slots) {
    const vm::Slot slot{SlotKind::Local, lowering_.output.storage.text(local->name), counts[local->name]++,
                        lowering_.tables.type(*local->type), offset};
    const sema::Expr* value = initial_values[local];
    const Follows follows = local->is_mutable ? Follows::Never : Follows::IfTimeless;
    slots.push_back(value != nullptr ? patch_code_.define(slot, *value, node.environment, follows) : slot);
  }
}

// The parameters are the first slots. One that is new takes its default.
void SlotWriter::add_defaults(const std::vector<sema::Parameter>& parameters, Slots& slots) {
  for (size_t index = 0; index < parameters.size(); ++index) {
    if (const auto& value = parameters[index].default_value)
      slots[index].initial = lowering_.tables.stored_words(*value, *parameters[index].local->type);
  }
}

void SlotWriter::add_state(const Node& state, const sema::Variant& variant, Slots& slots) {
  const auto& source = state.as<sema::State>();
  add_locals(state, source.locals, slots);
  add_defaults(source.parameters, slots);
  for (size_t index = 0; index < source.parameters.size(); ++index) {
    if (!slots[index].has_initial())
      slots[index].initial = lowering_.tables.stored_words({}, *source.parameters[index].local->type);
  }
  add_after_timers(state, variant, slots);
  add_every_timers(state, source.every, slots);
  if (source.uses_time) {
    slots.push_back({SlotKind::Timer, "time in state", 0, Tables::kDuration,
                     state.environment->outer->state_clock.value(), one_word(kStateClockLength)});
  }
}

void SlotWriter::add_outcome(vm::Text name, const sema::Type* type, uint32_t offset, Slots& slots) {
  if (type == nullptr) return;
  slots.push_back({SlotKind::Hidden, name, 0, lowering_.tables.type(*type), offset,
                   lowering_.tables.stored_words({}, *type)});
}

// The result of an activity has no definition. So if a patch adds such a `let`, the sequence starts again.
void SlotWriter::add_sequence(const Node& sequence, Slots& slots) {
  if (!sequence.owns_environment) return;
  size_t index = slots.size();
  add_locals(sequence, {}, slots);
  for (const sema::ActivityPtr& part : sequence.source<act::Combine>().parts) {
    const auto* let = std::get_if<act::Let>(&part->node);
    if (let == nullptr) continue;
    if (let->value)
      slots[index] = patch_code_.define(slots[index], *let->value, sequence.environment, Follows::IfTimeless);
    ++index;
  }
}

// A tuned range or list applies from the next round on.
void SlotWriter::add_for_loop(const Node& loop, Slots& slots) {
  const auto& written = loop.source<act::For>();
  const ForLayout layout(loop);
  add_locals(loop, {}, slots);
  slots.push_back(patch_code_.define({SlotKind::Hidden, written.to ? "end" : "items", 0,
                                      lowering_.tables.type(*written.source->type), layout.source},
                                     written.to ? *written.to : *written.source, loop.environment,
                                     Follows::IfTimeless));
  if (written.to) return;
  const bool is_group = written.source->type->kind == sema::TypeKind::Group;
  slots.push_back({SlotKind::Hidden, is_group ? vm::kMemberSlot : "index", 0, Tables::kInt, layout.position});
  if (!is_group)
    slots.push_back(
        {SlotKind::Hidden, "length", 0, Tables::kInt, layout.position + uint32_t{sizeof(int32_t)}});
}

// The caller computes the parameters, so a shared behavior has their definitions in its caller's frame.
void SlotWriter::define_parameters(const Node& call, const Node& variant, Slots& slots) {
  const bool is_shared = variant.shape == Shape::Shared;
  uint32_t offset = variant.offset + (is_shared ? variant.as<Unit>().root->parts[0]->offset : 0);
  size_t index = 0;
  for (const sema::CallArgument& argument : call.source<act::Call>().arguments) {
    const auto* value = std::get_if<sema::ExprPtr>(&argument);
    if (value == nullptr) continue;
    if (is_shared) slots.push_back({.type = lowering_.tables.type(*(*value)->type), .offset = offset});
    slots[index] = patch_code_.define(slots[index], **value, call.environment, Follows::IfTimeless);
    offset += size_of(*(*value)->type);
    ++index;
  }
}

void SlotWriter::add_once_flags(const Node& owner, const std::string& name, const sema::Variant& variant,
                                Slots& slots) {
  DistinctKeys distinct;
  for (const RulePlan& plan : owner.rules) {
    if (!plan.rule->is_once) continue;
    slots.push_back({SlotKind::Hidden, lowering_.output.storage.text(name),
                     distinct(lowering_.keys.of(plan.rule->head)), Tables::kBool, plan.once_flag,
                     one_word(0)});
    slots.back().pattern = patterns_.of(*plan.rule, variant);
  }
}

void SlotWriter::add_after_timers(const Node& owner, const sema::Variant& variant, Slots& slots) {
  DistinctKeys distinct;
  for (const RulePlan& plan : owner.rules) {
    if (plan.rule->trigger != sema::Trigger::After) continue;
    const uint32_t key = distinct(lowering_.keys.of(plan.rule->delay->range));
    slots.push_back(define_time({SlotKind::Timer, "after", key, Tables::kDuration, plan.timer},
                                *plan.rule->delay, owner));
    slots.back().pattern = patterns_.of(*plan.rule, variant);
  }
}

void SlotWriter::add_every_timers(const Node& owner, const std::vector<sema::Every>& blocks, Slots& slots) {
  DistinctKeys distinct;
  for (size_t index = 0; index < blocks.size(); ++index) {
    const auto& period = blocks[index].period;
    if (!period) continue;
    const auto micros = uint64_t(period->micros);
    slots.push_back({.kind = SlotKind::Timer,
                     .name = "every",
                     .key = distinct(uint32_t(micros ^ micros >> 32)),
                     .type = Tables::kDuration,
                     .offset = owner.due_times[index],
                     .initial = one_word(micros),
                     .follows_definition = true,
                     .pattern = patterns_.of(blocks[index])});
  }
}

Slots SlotWriter::under_manager(const Node& manager, const sema::TaskList& list) {
  Slots slots{
      {SlotKind::Hidden, "own switches", 0, Tables::kInt, manager.offset + ManagerLayout::kOwnSwitches},
      {SlotKind::Hidden, "game's switches", 0, Tables::kInt, manager.offset + ManagerLayout::kGameSwitches}};
  if (std::none_of(list.tasks.begin(), list.tasks.end(),
                   [](const sema::Task& task) { return task.gives_way; }))
    return slots;
  if (!list_type_) {
    std::vector<std::string> names{""};
    for (const sema::TaskList& each : lowering_.program.task_lists)
      names.push_back(lowering_.keys.name_of(each));
    list_type_ = lowering_.tables.choice_type(names);
  }
  slots.push_back({SlotKind::Hidden, "active list", 0, *list_type_,
                   manager.offset + ManagerLayout::kActiveList, one_word(list_number(&list))});
  return slots;
}

}  // namespace bhv::lower
