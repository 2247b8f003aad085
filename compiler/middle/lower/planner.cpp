#include "compiler/middle/lower/planner.h"

#include <fmt/format.h>

#include <unordered_set>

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
  node.outer_point = spot.outer_point;
  node.contender = spot.contender;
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
  node.can_wait |= inner.can_wait;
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

void Planner::add_point(Node& node, uint32_t bytes) {
  Node& point = leaf(Shape::Point, bytes, inside(node, node.offset));
  point.weight = 0;
  add_part(node, point);
}

// Before any part.
void Planner::add_own_point(Node& node) {
  if (!has_exact_tags_) return;
  node.end_point = leaf(Shape::Point, 0, inside(node, node.offset)).end_point;
  node.has_own_point = true;
}

void Planner::add_branch(Node& node, Node& branch, const sema::Activity& body) {
  add_part(branch, activity(body, inside(branch, branch.frame_end)));
  node.branches.push_back(&branch);
  absorb(node, branch);
}

uint32_t Planner::add_timer(Node& node) {
  node.has_timers = true;
  return node.timers.emplace_back(reserve(node, kTimerSize));
}

void Planner::add_due_times(Node& node, const std::vector<sema::Every>& blocks) {
  for (const sema::Every& every : blocks) {
    node.due_times.push_back(every.period ? add_timer(node) : 0);
    node.weight += 1 + weight_of(every.body);
  }
}

// For the node's next part, whose frame begins at `offset`.
Planner::Spot Planner::inside(const Node& node, uint32_t offset) const {
  return {node.environment,
          node.tag,
          node.end_point,
          offset,
          node.first_action_slot,
          node.has_own_point ? node.first_point : node.outer_point,
          node.priority != nullptr ? &node : node.contender};
}

Node& Planner::leaf(Shape shape, uint32_t bytes, const Spot& spot) {
  if (spot.point > kMaxPoints)
    too_large(fmt::format("there are more than {} places to wait in here", kMaxPoints));
  Node& node = open(shape, spot);
  ++node.end_point;
  node.can_wait = true;
  reserve(node, bytes);
  return node;
}

Node& Planner::wrapper(Shape shape, const sema::Activity& body, uint32_t bytes, const Spot& spot) {
  Node& node = open(shape, spot);
  reserve(node, bytes);
  if (shape == Shape::Cooldown) add_own_point(node);
  add_part(node, activity(body, inside(node, node.frame_end)));
  // A time limit can end it before the body has started.
  node.always_acts = shape != Shape::Timed && node.parts[0]->always_acts;
  return node;
}

Node& Planner::open_branch(uint32_t offset, uint32_t action_slot, const Node* around) {
  Node& node = open(Shape::Branch, {nullptr, vm::frame_slot(offset), 1, offset, action_slot});
  if (around != nullptr) {
    node.environment = around->environment;
    node.contender = around->contender;
  }
  reserve(node, kTagSize);
  return node;
}

// ---- Activities

KindPlan Planner::plan(const sema::AgentKind& kind) {
  where_ = kind.range;
  Node& root = open_branch(0, 0, nullptr);
  root.element = kind.id;
  Environment& environment = own_environment(root, nullptr);
  for (const sema::Parameter& parameter : kind.parameters) declare(root, environment, parameter.local);
  declare_all(root, environment, kind.at_spawn);
  add_due_times(root, kind.every);
  if (kind.activity) add_part(root, activity(*kind.activity, inside(root, root.frame_end)));
  add_point(root);                      // where `do once` stays after success
  if (kind.runs_once) add_point(root);  // and after failure
  return {{kind.name, &root, kind.range}};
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
            add_point(shield, size_if_any(activity.outcome.result));  // the body has succeeded
            add_point(shield, size_if_any(activity.outcome.reason));  // it has failed
            return &shield;
          },
          [&](const act::Timed& timed) { return &wrapper(Shape::Timed, *timed.body, kTimerSize, spot); },
          [&](const act::Cooldown& cooldown) { return &wrapper(Shape::Cooldown, *cooldown.body, 8, spot); },
          [&](const sema::OneOf<act::If, act::Match, act::Pick> auto& each) { return &choice(each, spot); },
          [&](const act::Spread& each) { return &spread(each, spot); },
          [&](const act::For& loop) { return &for_loop(loop, spot); },
          [&](const act::While& guarded) { return &wrapper(Shape::While, *guarded.body, 0, spot); },
          [&](const act::Let& let) {
            return let.body ? &wrapper(Shape::Let, *let.body, 0, spot) : &open(Shape::Let, spot);
          },
          [&](const act::Try& each) { return &attempt(each, spot); },
      },
      activity.node);
  // The node of an activity parameter is the node of its argument, and keeps the argument's source.
  if (node->activity == nullptr) node->activity = &activity;
  if (node->element == sema::kNoElement) node->element = activity.id;
  if (node->shape == Shape::Wait || node->shape == Shape::Timed) {
    node->timers = {node->offset};
    node->has_timers = true;
  }
  node->has_cleanup |= node->shape == Shape::Cooldown;
  node->has_atomic |= node->shape == Shape::Atomic;
  --depth_;
  where_ = outer;
  return *node;
}

Node& Planner::combination(const act::Combine& combine, const Spot& spot) {
  switch (combine.combinator) {
    case sema::Combinator::Sequence:
    case sema::Combinator::Fallback: return serial(combine, spot);
    case sema::Combinator::Priority: return priority(combine, spot);
    case sema::Combinator::All:
    case sema::Combinator::Race: break;
  }
  Node& node = leaf(Shape::Parallel, 0, spot);
  for (const sema::ActivityPtr& part : combine.parts)
    add_branch(node, open_branch(node.frame_end, node.end_action_slot, &node), *part);
  for (Node* branch : node.branches) add_point(*branch);  // it has ended
  return node;
}

Node& Planner::expand_or_share(const void* subject, uint32_t call_count, const std::string& name,
                               const Spot& spot, const Expand& expand) {
  if (!units_.contains(subject)) {
    Node& root = open_branch(0, 0, nullptr);
    add_part(root, expand(inside(root, root.frame_end)));
    units_[subject] = {name, &root, where_};
  }
  const Unit& unit = units_.at(subject);
  const Node& root = *unit.root;
  const bool may_preempt = spot.contender != nullptr && (root.end_action_slot > 0 || root.has_atomic);
  if (may_preempt || is_worth_expanding(root.weight, call_count)) return expand(spot);

  Node& node = leaf(Shape::Shared, 0, spot);
  node.subject = &unit;
  node.end_action_slot += root.end_action_slot;
  reserve(node, root.frame_end);
  node.always_acts = root.parts[0]->always_acts;
  node.has_cleanup = root.has_cleanup;
  node.has_timers = root.has_timers;
  node.has_atomic = root.has_atomic;
  node.has_manager = root.has_manager;
  node.has_events = root.has_events;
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
