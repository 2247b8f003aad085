#include "compiler/middle/lower/schema.h"

#include <utility>

#include "compiler/front/model/naming.h"

namespace bhv::lower {
namespace {

namespace act = sema::activity;
using vm::ScopeKind;

const sema::Variant& variant_in(const Node& part) {
  return (part.shape == Shape::Shared ? *part.as<Unit>().root->parts[0] : part).as<sema::Variant>();
}

const char* choice_name(const sema::Activity& choice) {
  if (std::holds_alternative<act::Pick>(choice.node)) return "pick";
  return std::holds_alternative<act::If>(choice.node) ? "if" : "match";
}

std::string part_name(const Node& node) {
  static constexpr const char* kCombinators[] = {"sequence", "fallback", "all", "race", "priority"};
  switch (node.shape) {
    case Shape::Wait: return "wait";
    case Shape::Until: return "until";
    case Shape::Serial:
    case Shape::Priority:
    case Shape::Parallel: return kCombinators[size_t(node.combinator())];
    case Shape::Choice: return choice_name(*node.activity);
    case Shape::For: return "each";
    case Shape::While: return "while";
    case Shape::Let: return "let";
    case Shape::Try: return "try";
    case Shape::Protected: return "body";
    case Shape::Loop: return "loop";
    case Shape::Atomic: return "atomic";
    case Shape::Timed: return node.source<act::Timed>().limit == sema::TimeLimit::For ? "for" : "within";
    case Shape::Call: return variant_in(*node.parts[0]).behavior->name;
    case Shape::Manager: return "manage_tasks";
    default: return "task";
  }
}

// An arm of a `match` is known by its first case, so the arms can be moved.
std::string arm_name(const Node& choice, size_t position) {
  const auto* match = std::get_if<act::Match>(&choice.activity->node);
  // The behavior may hold the index, so a part must keep its position.
  if (std::holds_alternative<act::Pick>(choice.activity->node)) return "part" + std::to_string(position);
  if (match == nullptr) return "arm";
  const std::vector<uint32_t>& cases = match->arms[position].pattern.cases;
  const auto& type = static_cast<const sema::Enum&>(*match->subject->type->declaration);
  return cases.empty() ? "else" : type.members[cases[0]];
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
  const Slots slots = slots_.of_kind(kind, root);
  Scopes scopes{place_of(root, ScopeKind::Branch)};
  if (kind.activity) {
    const uint32_t key = lowering_.keys.of(*kind.activity);
    describe(*root.parts[0], {key}, scopes);
    if (kind.runs_once) {
      for (const Node* end : std::span(root.parts).subspan(1)) {
        add_point(*end, ScopeKind::Point, key, scopes);
        scopes.back().pattern = patterns_.of(*kind.activity);
      }
      scopes.back().name = vm::kFailedPoint;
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
  if (!body.can_wait) return;
  vm::Scope scope = scope_of(node);
  scope.key = context.key;
  scope.pattern = context.pattern;
  if (!context.name.empty()) scope.name = lowering_.output.storage.text(context.name);
  if (node.shape == Shape::Shared) scope.id = frame(node.as<Unit>());
  const sema::Variant* outer = variant_;
  if (node.shape == Shape::Behavior) {
    variant_ = &node.as<sema::Variant>();
    scope.hooks = patch_code_.hooks(variant_->enter, variant_->exit, node.environment);
  } else if (node.shape == Shape::State) {
    scope.hooks =
        patch_code_.hooks(node.as<sema::State>().enter, node.as<sema::State>().exit, node.environment);
  }
  slots_.add_own(node, variant_, context.slots);
  if (context.call != nullptr) slots_.define_parameters(*context.call, node, context.slots);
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
  describe_branches(node, scopes);
  if (node.shape == Shape::State) return describe_state(node, scopes);
  DistinctKeys distinct;
  for (uint32_t position = 0; position < node.parts.size(); ++position) {
    const Node* part = node.parts[position];
    const uint32_t key = node.shape == Shape::Serial || node.shape == Shape::Atomic ? position : 0;
    if (part->shape == Shape::Point) {
      const bool is_after_end = node.shape == Shape::Atomic || node.shape == Shape::Branch;
      add_point(*part, is_after_end ? ScopeKind::Point : ScopeKind::Restart, key, scopes);
      if (node.shape == Shape::Atomic) scopes.back().slots = held_outcome(node, *part);
    } else if (part->shape == Shape::Task) {
      describe(*part, {distinct(lowering_.keys.of(*part->as<sema::Task>().activity)), pattern_of(*part)},
               scopes);
    } else if (part->shape == Shape::Arm) {
      // Only its text tells one arm of an `if` from another.
      const bool has_no_name = std::holds_alternative<act::If>(node.activity->node);
      describe(*part,
               {.key = has_no_name ? position : 0,
                .pattern = has_no_name ? pattern_of(*part) : 0,
                .slots = slots_.of_arm(node, *part),
                .name = arm_name(node, position)},
               scopes);
    } else if (node.shape == Shape::Manager) {
      describe(*part, {.slots = slots_.under_manager(node, part->as<sema::TaskList>())}, scopes);
    } else {
      describe(*part,
               {key, node.shape == Shape::Serial ? pattern_of(*part) : 0,
                node.shape == Shape::Call ? &node : nullptr},
               scopes);
    }
  }
}

// Handlers stand from the newest to the oldest, since each suspends what follows it.
void SchemaWriter::describe_branches(const Node& node, Scopes& scopes) {
  if (node.rules.empty()) {
    uint32_t position = 0;
    for (const Node* branch : node.branches)
      describe(*branch, {position++, node.shape != Shape::Protected ? pattern_of(*branch) : 0}, scopes);
  }
  DistinctKeys distinct;
  for (const RulePlan& plan : node.rules) {
    if (plan.handler == nullptr) continue;
    describe(*plan.handler,
             {.key = distinct(lowering_.keys.of(*plan.rule->handler)),
              .pattern = patterns_.of(*plan.rule, *variant_),
              .slots = slots_.of_handler(plan)},
             scopes);
  }
}

void SchemaWriter::describe_state(const Node& state, Scopes& scopes) {
  if (const auto& activity = state.as<sema::State>().activity)
    describe(*state.parts[0], {lowering_.keys.of(*activity)}, scopes);
  add_point(*state.parts.back(), ScopeKind::Restart, 0, scopes);
}

vm::Table<vm::Slot> SchemaWriter::held_outcome(const Node& atomic, const Node& point) {
  const bool has_failed = &point == atomic.parts.back();
  const sema::Outcome& outcome = atomic.activity->outcome;
  Slots slots;
  slots_.add_outcome(has_failed ? vm::kReasonSlot : vm::kResultSlot,
                     has_failed ? outcome.reason : outcome.result, point.offset, slots);
  return lowering_.output.storage.table(slots);
}

void SchemaWriter::add_point(const Node& point, ScopeKind kind, uint32_t key, Scopes& scopes) const {
  scopes.emplace_back(place_of(point, kind)).key = key;
}

}  // namespace bhv::lower
