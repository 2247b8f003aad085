#include "compiler/middle/lower/planner.h"

#include <fmt/format.h>

#include <unordered_set>

#include "compiler/front/model/naming.h"
#include "compiler/front/model/visit.h"
#include "compiler/middle/lower/tables.h"
#include "vm/abi/agent.h"

namespace bhv::lower {
namespace {

namespace act = sema::activity;

constexpr uint32_t kMaxNodes = 500'000;
constexpr uint32_t kMaxDepth = 500;
constexpr uint32_t kMaxPoints = 65'535;
constexpr uint32_t kTagSize = 2;
constexpr uint32_t kTimerSize = 8;

ActivityArgument resolve(const sema::Callee& callee, const Environment& environment) {
  return std::visit(
      sema::Overloaded{[&](const sema::Local* parameter) { return environment.argument(parameter); },
                       [](const sema::OneOf<sema::Action, sema::Behavior> auto* named) {
                         return ActivityArgument(named);
                       }},
      callee);
}

}  // namespace

// ---- Building nodes

void Planner::too_large(const std::string& message) const { throw ir::TooLarge{where_, message}; }

Node& Planner::open(Shape shape, const Spot& spot) {
  if (nodes_.size() == kMaxNodes) {
    too_large(
        fmt::format("the program expands to more than {} activities; an activity that is passed as an "
                    "argument is copied for each use",
                    kMaxNodes));
  }
  Node& node = nodes_.emplace_back();
  node.shape = shape;
  node.environment = spot.environment;
  node.tag = spot.tag;
  node.first_point = node.end_point = spot.point;
  node.offset = node.frame_end = spot.offset;
  node.first_action_slot = node.end_action_slot = spot.action_slot;
  return node;
}

uint32_t Planner::reserve(Node& node, uint32_t bytes) {
  const uint32_t offset = std::exchange(node.frame_end, node.frame_end + bytes);
  if (node.frame_end + node.end_action_slot * sizeof(vm::ActionSlot) > vm::kMaxAgentSize) {
    too_large(fmt::format("with this, an agent needs more than {} bytes", vm::kMaxAgentSize));
  }
  return offset;
}

Environment& Planner::own_environment(Node& node, const Environment* outer) {
  Environment& environment = environments_.emplace_back();
  environment.outer = outer;
  node.environment = &environment;
  node.owns_environment = true;
  return environment;
}

void Planner::declare(Node& node, Environment& environment, const sema::Local* local) {
  if (local == nullptr) return;
  const uint32_t offset = reserve(node, size_of(*local->type));
  environment.slots.emplace_back(local, offset);
  environment.offsets[local] = offset;
}

void Planner::declare_all(Node& node, Environment& environment, const sema::Block& block) {
  node.weight += weight_of(block);
  for (const sema::Stmt& statement : block) {
    if (const auto* each = std::get_if<sema::stmt::Declare>(&statement.node))
      declare(node, environment, each->local);
  }
}

void Planner::absorb(Node& node, const Node& inner) {
  node.frame_end = std::max(node.frame_end, inner.frame_end);
  node.end_action_slot = std::max(node.end_action_slot, inner.end_action_slot);
  node.has_cleanup |= inner.has_cleanup;
  node.has_timers |= inner.has_timers;
  node.has_atomic |= inner.has_atomic;
  node.has_manager |= inner.has_manager;
  node.has_events |= inner.has_events;
  node.weight += inner.weight;
  reserve(node, 0);
}

void Planner::add_part(Node& node, Node& part) {
  node.parts.push_back(&part);
  node.end_point = part.end_point;
  absorb(node, part);
}

void Planner::add_point(Node& node) {
  Node& point = leaf(Shape::Point, 0, inside(node, node.offset));
  point.weight = 0;
  add_part(node, point);
}

// For the node's next part, whose frame begins at `offset`.
Planner::Spot Planner::inside(const Node& node, uint32_t offset) const {
  return {node.environment, node.tag, node.end_point, offset, node.first_action_slot};
}

Node& Planner::leaf(Shape shape, uint32_t bytes, const Spot& spot) {
  if (spot.point > kMaxPoints)
    too_large(fmt::format("there are more than {} places to wait in here", kMaxPoints));
  Node& node = open(shape, spot);
  ++node.end_point;
  reserve(node, bytes);
  return node;
}

Node& Planner::wrapper(Shape shape, const sema::Activity& body, uint32_t bytes, const Spot& spot) {
  Node& node = open(shape, spot);
  reserve(node, bytes);
  add_part(node, activity(body, inside(node, node.frame_end)));
  return node;
}

Node& Planner::open_branch(uint32_t offset, uint32_t action_slot, const Environment* environment) {
  Node& node = open(Shape::Branch, {environment, vm::frame_slot(offset), 1, offset, action_slot});
  reserve(node, kTagSize);
  return node;
}

// ---- Activities

KindPlan Planner::plan(const sema::AgentKind& kind) {
  where_ = kind.range;
  Node& root = open_branch(0, 0, nullptr);
  root.element = kind.id;
  declare_all(root, own_environment(root, nullptr), kind.at_spawn);
  KindPlan plan{{kind.name, &root, kind.range}, {}};
  for (const sema::AgentKind::Every& every : kind.every)
    plan.due_times.push_back(reserve(root, every.period ? 8 : 0));
  if (kind.activity) add_part(root, activity(*kind.activity, inside(root, root.frame_end)));
  add_point(root);  // where `do once` stays after its end
  return plan;
}

Node& Planner::activity(const sema::Activity& activity, const Spot& spot) {
  const SourceRange outer = where_;
  // The default manage_tasks has no place of its own.
  if (activity.range.end != 0) where_ = activity.range;
  if (++depth_ > kMaxDepth) too_large(fmt::format("activities are nested more than {} deep here", kMaxDepth));
  Node* node = std::visit(
      sema::Overloaded{
          [&](const act::Invalid&) -> Node* { throw std::logic_error("lowering a program with errors"); },
          [&](const act::Call& each) { return &call(each, spot); },
          [&](const act::Tasks& tasks) {
            const auto expand = [&](const Spot& at) -> Node& { return list(*tasks.list, at); };
            if (tasks.list->name.empty()) return &expand(spot);
            return &expand_or_share(tasks.list, call_counts_.of(*tasks.list), tasks.list->name, spot, expand);
          },
          [&](const act::ManageTasks&) {
            const auto expand = [&](const Spot& at) -> Node& { return manager(at); };
            return &expand_or_share(&program_, call_counts_.of_manage_tasks(), "manage_tasks", spot, expand);
          },
          [&](const act::Wait&) { return &leaf(Shape::Wait, kTimerSize, spot); },
          [&](const act::Until&) { return &leaf(Shape::Until, 0, spot); },
          [&](const act::Check&) { return &open(Shape::Check, spot); },
          [&](const act::Run& run) {
            Node& statements = open(Shape::Run, spot);
            statements.weight += weight_of(run.body);
            return &statements;
          },
          [&](const act::Combine& combine) { return &combination(combine, spot); },
          [&](const act::Loop& loop) {
            Node& rounds = wrapper(Shape::Loop, *loop.body, 0, spot);
            add_point(rounds);
            return &rounds;
          },
          [&](const act::Atomic& atomic) {
            Node& shield = wrapper(Shape::Atomic, *atomic.body, 0, spot);
            add_point(shield);  // the body has succeeded
            add_point(shield);  // it has failed
            return &shield;
          },
          [&](const act::Timed& timed) { return &wrapper(Shape::Timed, *timed.body, kTimerSize, spot); },
          [&](const act::Cooldown& cooldown) { return &wrapper(Shape::Cooldown, *cooldown.body, 8, spot); },
      },
      activity.node);
  // The node of an activity parameter is the node of its argument, and keeps the argument's source.
  if (node->activity == nullptr) node->activity = &activity;
  if (node->element == sema::kNoElement) node->element = activity.id;
  node->has_timers |= node->shape == Shape::Wait || node->shape == Shape::Timed;
  node->has_cleanup |= node->shape == Shape::Cooldown;
  node->has_atomic |= node->shape == Shape::Atomic;
  --depth_;
  where_ = outer;
  return *node;
}

Node& Planner::combination(const act::Combine& combine, const Spot& spot) {
  if (combine.combinator == sema::Combinator::Sequence || combine.combinator == sema::Combinator::Fallback) {
    Node& node = open(Shape::Serial, spot);
    for (const sema::ActivityPtr& part : combine.parts)
      add_part(node, activity(*part, inside(node, node.offset)));
    return node;
  }
  Node& node = leaf(Shape::Parallel, 0, spot);
  for (const sema::ActivityPtr& part : combine.parts) {
    Node& branch = open_branch(node.frame_end, node.end_action_slot, node.environment);
    add_part(branch, activity(*part, inside(branch, branch.frame_end)));
    add_point(branch);  // it has ended
    node.branches.push_back(&branch);
    absorb(node, branch);
  }
  return node;
}

template <class Expand>
Node& Planner::expand_or_share(const void* subject, uint32_t call_count, const std::string& name,
                               const Spot& spot, Expand expand) {
  if (!units_.contains(subject)) {
    Node& root = open_branch(0, 0, nullptr);
    add_part(root, expand(inside(root, root.frame_end)));
    units_[subject] = {name, &root, where_};
  }
  const Unit& unit = units_.at(subject);
  const Node& root = *unit.root;
  if (is_worth_expanding(root.weight, call_count)) return expand(spot);

  Node& node = leaf(Shape::Shared, 0, spot);
  node.subject = &unit;
  node.end_action_slot += root.end_action_slot;
  reserve(node, root.frame_end);
  node.has_cleanup = root.has_cleanup;
  node.has_timers = root.has_timers;
  node.has_atomic = root.has_atomic;
  node.has_manager = root.has_manager;
  node.has_events = root.has_events;
  return node;
}

Node& Planner::call(const act::Call& call, const Spot& spot) {
  const ActivityArgument callee = resolve(call.callee, *spot.environment);
  if (const auto* closure = std::get_if<Closure>(&callee)) {
    return activity(*closure->activity,
                    {closure->environment, spot.tag, spot.point, spot.offset, spot.action_slot});
  }
  if (const auto* action = std::get_if<const sema::Action*>(&callee)) {
    Node& node = leaf(Shape::Action, 0, spot);
    node.subject = *action;
    ++node.end_action_slot;
    for (const sema::Parameter& parameter : (*action)->parameters)
      reserve(node, size_of(*parameter.local->type));
    return node;
  }
  const sema::Behavior& behavior = *std::get<const sema::Behavior*>(callee);
  Node& node = open(Shape::Call, spot);
  for (const sema::Variant& each : behavior.variants) {
    const auto expand = [&](const Spot& at) -> Node& { return variant(each, call, at); };
    const Spot next = inside(node, node.offset);
    add_part(node, takes_activities(behavior) ? expand(next)
                                              : expand_or_share(&each, call_counts_.of(behavior),
                                                                sema::display_name(each), next, expand));
  }
  add_point(node);
  return node;
}

// The parameters come first in its frame, where the caller stores them.
Node& Planner::variant(const sema::Variant& variant, const act::Call& call, const Spot& spot) {
  Node& node = open(Shape::Behavior, spot);
  node.subject = &variant;
  node.element = variant.id;
  Environment& environment = own_environment(node, nullptr);
  environment.call = &call;
  environment.caller = spot.environment;
  const std::vector<sema::CallArgument>& arguments = call.arguments;
  for (size_t index = 0; index < variant.parameters.size(); ++index) {
    const sema::Local* parameter = variant.parameters[index];
    if (const auto* inner = std::get_if<sema::ActivityPtr>(&arguments[index])) {
      environment.activities.emplace(parameter, Closure{inner->get(), spot.environment});
    } else if (const auto* callee = std::get_if<sema::Callee>(&arguments[index])) {
      environment.activities.emplace(parameter, resolve(*callee, *spot.environment));
    } else {
      declare(node, environment, parameter);
    }
  }
  declare_all(node, environment, variant.locals);

  // A `once` lasts for the whole call, so even a state's flag lies here.
  const auto plan_rules = [&](const std::vector<sema::Rule>& rules) {
    std::vector<RulePlan> plans;
    for (const sema::Rule& rule : rules) {
      plans.push_back({.rule = &rule, .once_flag = reserve(node, rule.is_once ? 1 : 0)});
      node.weight += 1 + weight_of(rule.body);
    }
    return plans;
  };
  node.rules = plan_rules(variant.rules);
  std::vector<std::vector<RulePlan>> state_rules;
  state_rules.reserve(variant.states.size());
  for (const sema::State& each : variant.states) state_rules.push_back(plan_rules(each.rules));
  add_hooks(node, variant.enter, variant.exit);

  const uint32_t states_offset = node.frame_end;
  for (size_t index = 0; index < variant.states.size(); ++index) {
    add_part(node, state(variant.states[index], std::move(state_rules[index]), inside(node, states_offset)));
  }
  const auto note_targets = [&](const Node& owner) {
    for (const RulePlan& plan : owner.rules) {
      if (plan.rule->effect == sema::Effect::GoTo) node.parts[plan.rule->target]->is_target = true;
    }
  };
  note_targets(node);
  for (const Node* each : node.parts) note_targets(*each);
  return node;
}

// What a behavior and a state have in common: the timers of their `after` rules, `enter` and `exit`.
void Planner::add_hooks(Node& node, const sema::Block& enter, const sema::Block& exit) {
  for (RulePlan& plan : node.rules) {
    if (plan.rule->trigger == sema::Trigger::After) plan.timer = reserve(node, kTimerSize);
    node.has_events |= plan.is_for_event();
  }
  node.has_timers = node.has_after_rule();
  node.has_cleanup = !exit.empty();
  node.weight += weight_of(enter) + weight_of(exit);
}

Node& Planner::state(const sema::State& state, std::vector<RulePlan> rules, const Spot& spot) {
  Node& node = open(Shape::State, spot);
  node.subject = &state;
  node.element = state.id;
  node.rules = std::move(rules);
  add_hooks(node, state.enter, state.exit);
  if (state.activity) add_part(node, activity(*state.activity, inside(node, node.frame_end)));
  add_point(node);

  // Suspending an activity cancels its actions, but keeps its frame. So a handler can reuse the activity's
  // action slots, but needs frame space of its own.
  for (RulePlan& plan : node.rules) {
    const sema::Rule& rule = *plan.rule;
    if (rule.effect != sema::Effect::Interrupt) continue;
    Node& branch = open_branch(node.frame_end, node.first_action_slot, nullptr);
    Environment& environment = own_environment(branch, node.environment);
    declare(branch, environment, rule.pattern.sender);
    for (const sema::Local* field : rule.pattern.fields) declare(branch, environment, field);
    add_part(branch, activity(*rule.handler, inside(branch, branch.frame_end)));
    branch.element = rule.id;
    plan.handler = &branch;
    node.branches.push_back(&branch);
    absorb(node, branch);
  }
  return node;
}

Node& Planner::list(const sema::TaskList& list, const Spot& spot) {
  Node& node = open(Shape::List, spot);
  node.subject = &list;
  node.element = list.id;
  declare_all(node, own_environment(node, spot.environment), list.procedural);
  const uint32_t tasks_offset = node.frame_end;
  for (const sema::Task& task : list.tasks) {
    Node& part = wrapper(Shape::Task, *task.activity, 0, inside(node, tasks_offset));
    part.subject = &task;
    part.element = task.id;
    add_part(node, part);
  }
  return node;
}

Node& Planner::manager(const Spot& spot) {
  Node& node = open(Shape::Manager, spot);
  node.has_manager = true;
  reserve(node, ManagerLayout::kSize);
  std::unordered_set<const sema::TaskList*> seen{nullptr};
  const auto add_list = [&](const sema::TaskList* each) {
    if (seen.insert(each).second)
      add_part(node, list(*each, inside(node, node.offset + ManagerLayout::kSize)));
  };
  for (const sema::Personality& personality : program_.personalities) {
    for (const sema::Personality::Entry& entry : personality.entries) add_list(entry.list);
  }
  for (const sema::Script& script : program_.scripts) {
    for (const sema::Script::Entry& entry : script.entries) add_list(entry.list);
    add_list(script.all);
  }
  add_point(node);
  return node;
}

}  // namespace bhv::lower
