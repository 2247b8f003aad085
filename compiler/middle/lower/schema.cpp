#include "compiler/middle/lower/schema.h"

#include <utility>

#include "compiler/front/model/naming.h"
#include "compiler/middle/lower/active_list.h"

namespace bhv::lower {
namespace {

namespace act = sema::activity;
using vm::ScopeKind;
using vm::SlotKind;
using Follows = PatchCodeWriter::Follows;

const sema::Variant& variant_in(const Node& part) {
  return (part.shape == Shape::Shared ? *part.as<Unit>().root->parts[0] : part).as<sema::Variant>();
}

std::string part_name(const Node& node) {
  static constexpr const char* kCombinators[] = {"sequence", "fallback", "all", "race"};
  switch (node.shape) {
    case Shape::Wait: return "wait";
    case Shape::Until: return "until";
    case Shape::Serial:
    case Shape::Parallel: return kCombinators[size_t(node.source<act::Combine>().combinator)];
    case Shape::Loop: return "loop";
    case Shape::Atomic: return "atomic";
    case Shape::Timed: return node.source<act::Timed>().limit == sema::TimeLimit::For ? "for" : "within";
    case Shape::Call: return variant_in(*node.parts[0]).behavior->name;
    case Shape::Manager: return "manage_tasks";
    default: return "task";
  }
}

vm::Scope place_of(const Node& node, ScopeKind kind) {
  return {.kind = kind,
          .tag = vm::slot_offset(node.tag),
          .first_point = node.first_point,
          .last_point = node.end_point - 1,
          .element = node.element};
}

}  // namespace

// ---- Frames

uint32_t SchemaWriter::frame(const sema::AgentKind& kind, const KindPlan& plan) {
  const Node& root = *plan.unit.root;
  Slots slots;
  add_locals(root, kind.at_spawn, slots);
  DistinctKeys distinct;
  for (size_t index = 0; index < kind.every.size(); ++index) {
    if (const auto& period = kind.every[index].period) {
      const auto micros = uint64_t(period->micros);
      slots.push_back({.kind = SlotKind::Timer,
                       .name = "every",
                       .key = distinct(uint32_t(micros ^ micros >> 32)),
                       .type = Tables::kDuration,
                       .offset = plan.due_times[index],
                       .initial = one_word(micros),
                       .follows_definition = true,
                       .pattern = patterns_.of(kind.every[index])});
    }
  }
  Scopes scopes{place_of(root, ScopeKind::Branch)};
  if (kind.activity) {
    const uint32_t key = lowering_.keys.of(*kind.activity);
    describe(*root.parts[0], {key}, scopes);
    if (kind.runs_once) {
      add_point(*root.parts[1], ScopeKind::Point, key, scopes);
      scopes.back().pattern = patterns_.of(*kind.activity);
    }
  }
  scopes[0].inner_count = uint32_t(scopes.size() - 1);
  scopes[0].slots = lowering_.output.storage.table(slots);
  return add_frame(scopes);
}

uint32_t SchemaWriter::frame(const Unit& unit) {
  if (const auto known = numbers_.find(&unit); known != numbers_.end()) return known->second;
  Scopes scopes;
  describe(*unit.root->parts[0], {}, scopes);
  return numbers_[&unit] = add_frame(scopes);
}

uint32_t SchemaWriter::add_frame(const Scopes& scopes) {
  frames_.push_back({lowering_.output.storage.table(scopes)});
  return uint32_t(frames_.size() - 1);
}

// ---- Scopes

vm::Scope SchemaWriter::scope_of(const Node& node) const {
  ir::Storage& storage = lowering_.output.storage;
  vm::Scope scope = place_of(node, ScopeKind::Part);
  switch (node.shape) {
    case Shape::Behavior:
      scope.kind = ScopeKind::Behavior;
      scope.name = storage.text(node.as<sema::Variant>().behavior->name);
      scope.variant = storage.text(sema::display_name(node.as<sema::Variant>().when));
      scope.id = node.as<sema::Variant>().behavior->index;
      break;
    case Shape::State:
      scope.kind = ScopeKind::State;
      scope.name = storage.text(node.as<sema::State>().name);
      break;
    case Shape::List:
      scope.kind = ScopeKind::List;
      scope.name = storage.text(lowering_.keys.name_of(node.as<sema::TaskList>()));
      break;
    case Shape::Action:
      scope.kind = ScopeKind::Action;
      scope.name = storage.text(node.as<sema::Action>().name);
      scope.id = node.as<sema::Action>().index;
      scope.action_slot = node.first_action_slot;
      break;
    case Shape::Cooldown:
      scope.kind = ScopeKind::Cooldown;
      scope.id = fields_.index_of(lowering_.cooldown_slot(node));
      break;
    case Shape::Branch: scope.kind = node.owns_environment ? ScopeKind::Handler : ScopeKind::Branch; break;
    case Shape::Shared:
      scope.kind = ScopeKind::Frame;
      scope.offset = node.offset;
      scope.action_slot = node.first_action_slot;
      break;
    default: scope.name = storage.text(part_name(node));
  }
  return scope;
}

void SchemaWriter::describe(const Node& node, Context context, Scopes& scopes) {
  const Node& body = node.shape == Shape::Shared ? *node.as<Unit>().root->parts[0] : node;
  // No agent ever waits in it.
  if (body.first_point == body.end_point) return;
  vm::Scope scope = scope_of(node);
  scope.key = context.key;
  scope.pattern = context.pattern;
  if (node.shape == Shape::Shared) scope.id = frame(node.as<Unit>());
  const sema::Variant* outer = variant_;
  if (node.shape == Shape::Behavior) {
    variant_ = &node.as<sema::Variant>();
    scope.hooks = patch_code_.hooks(variant_->enter, variant_->exit, node.environment);
  } else if (node.shape == Shape::State) {
    scope.hooks =
        patch_code_.hooks(node.as<sema::State>().enter, node.as<sema::State>().exit, node.environment);
  }
  add_own_slots(node, context.slots);
  if (context.call != nullptr) define_parameters(*context.call, node, context.slots);
  scope.slots = lowering_.output.storage.table(context.slots);
  const size_t index = scopes.size();
  scopes.push_back(scope);
  describe_inside(node, scopes);
  scopes[index].inner_count = uint32_t(scopes.size() - index - 1);
  variant_ = outer;
}

uint32_t SchemaWriter::pattern_of(const Node& part) {
  return patterns_.of(*(part.activity != nullptr ? part : *part.parts[0]).activity);
}

void SchemaWriter::describe_inside(const Node& node, Scopes& scopes) {
  if (node.shape == Shape::State) return describe_state(node, scopes);
  uint32_t position = 0;
  for (const Node* branch : node.branches) describe(*branch, {position++, pattern_of(*branch)}, scopes);
  DistinctKeys distinct;
  for (const Node* part : node.parts) {
    const uint32_t key = node.shape == Shape::Serial || node.shape == Shape::Atomic ? position++ : 0;
    if (part->shape == Shape::Point) {
      const bool is_after_end = node.shape == Shape::Atomic || node.shape == Shape::Branch;
      add_point(*part, is_after_end ? ScopeKind::Point : ScopeKind::Restart, key, scopes);
    } else if (part->shape == Shape::Task) {
      describe(*part, {distinct(lowering_.keys.of(*part->as<sema::Task>().activity)), pattern_of(*part)},
               scopes);
    } else if (node.shape == Shape::Manager) {
      describe(*part, {.slots = slots_under_manager(node, part->as<sema::TaskList>())}, scopes);
    } else {
      describe(*part,
               {key, node.shape == Shape::Serial ? pattern_of(*part) : 0,
                node.shape == Shape::Call ? &node : nullptr},
               scopes);
    }
  }
}

// The handlers come first, newest to oldest, since each suspends what follows it.
void SchemaWriter::describe_state(const Node& state, Scopes& scopes) {
  DistinctKeys distinct;
  for (const RulePlan& plan : state.rules) {
    if (plan.handler != nullptr)
      describe_handler(plan, distinct(lowering_.keys.of(*plan.rule->handler)), scopes);
  }
  if (const auto& activity = state.as<sema::State>().activity)
    describe(*state.parts[0], {lowering_.keys.of(*activity)}, scopes);
  add_point(*state.parts.back(), ScopeKind::Restart, 0, scopes);
}

// A name for a field of the message may be new, and then has the field's default.
void SchemaWriter::describe_handler(const RulePlan& plan, uint32_t key, Scopes& scopes) {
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
  describe(*plan.handler, {.key = key, .pattern = patterns_.of(*plan.rule, *variant_), .slots = slots},
           scopes);
}

void SchemaWriter::add_point(const Node& point, ScopeKind kind, uint32_t key, Scopes& scopes) const {
  scopes.emplace_back(place_of(point, kind)).key = key;
}

// ---- Slots. Each is listed only where it is sure to have been written, or leftovers would reach the hash.

void SchemaWriter::add_own_slots(const Node& node, Slots& slots) {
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
      add_once_flags(node, "once", slots);
      for (const Node* state : node.parts)
        add_once_flags(*state, "once in " + state->as<sema::State>().name, slots);
      add_after_timers(node, slots);
      break;
    case Shape::State: add_after_timers(node, slots); break;
    case Shape::List: add_locals(node, node.as<sema::TaskList>().procedural, slots); break;

    default: break;
  }
}

void SchemaWriter::add_locals(const Node& node, const sema::Block& declarations, Slots& slots) {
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

// The caller computes the parameters, so a shared behavior has their definitions in its caller's frame.
void SchemaWriter::define_parameters(const Node& call, const Node& variant, Slots& slots) {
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

void SchemaWriter::add_once_flags(const Node& owner, const std::string& name, Slots& slots) {
  DistinctKeys distinct;
  for (const RulePlan& plan : owner.rules) {
    if (!plan.rule->is_once) continue;
    slots.push_back({SlotKind::Hidden, lowering_.output.storage.text(name),
                     distinct(lowering_.keys.of(plan.rule->head)), Tables::kBool, plan.once_flag,
                     one_word(0)});
    slots.back().pattern = patterns_.of(*plan.rule, *variant_);
  }
}

void SchemaWriter::add_after_timers(const Node& owner, Slots& slots) {
  DistinctKeys distinct;
  for (const RulePlan& plan : owner.rules) {
    if (plan.rule->trigger != sema::Trigger::After) continue;
    const uint32_t key = distinct(lowering_.keys.of(plan.rule->delay->range));
    slots.push_back(define_time({SlotKind::Timer, "after", key, Tables::kDuration, plan.timer},
                                *plan.rule->delay, owner));
    slots.back().pattern = patterns_.of(*plan.rule, *variant_);
  }
}

SchemaWriter::Slots SchemaWriter::slots_under_manager(const Node& manager, const sema::TaskList& list) {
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
