// Plans the activities that decide which of their parts runs, and how often.
#include <algorithm>

#include "compiler/middle/lower/planner.h"
#include "compiler/middle/lower/scalars.h"

namespace bhv::lower {

namespace act = sema::activity;

Node& Planner::serial(const act::Combine& combine, const Spot& spot) {
  const bool is_sequence = combine.combinator == sema::Combinator::Sequence;
  Node& node = open(Shape::Serial, spot);
  Environment* environment = nullptr;
  for (const sema::ActivityPtr& part : combine.parts) {
    const auto* let = std::get_if<act::Let>(&part->node);
    if (let == nullptr) continue;
    if (environment == nullptr) environment = &own_environment(node, spot.environment);
    declare(node, *environment, let->local);
  }
  const uint32_t parts_offset = node.frame_end;
  for (const sema::ActivityPtr& part : combine.parts) {
    Spot next = inside(node, parts_offset);
    // The first action has already preempted whatever it could.
    if (node.always_acts) next.contender = nullptr;
    add_part(node, activity(*part, next));
    node.always_acts |= is_sequence && node.parts.back()->always_acts;
  }
  if (!is_sequence) node.always_acts = std::ranges::all_of(node.parts, &Node::always_acts);
  return node;
}

// A higher part is tried while a lower one is live, so the parts share no memory.
Node& Planner::priority(const act::Combine& combine, const Spot& spot) {
  Node& node = leaf(Shape::Priority, 0, spot);
  for (const sema::ActivityPtr& part : combine.parts) {
    Node& branch = open_branch(node.frame_end, node.end_action_slot, &node);
    if (&part != &combine.parts.back()) branch.priority = &node;
    add_branch(node, branch, *part);
  }
  return node;
}

void Planner::add_arm(Node& choice, const sema::Pattern* pattern, const Closure& body) {
  Node& arm = open(Shape::Arm, inside(choice, choice.offset));
  Environment& environment = own_environment(arm, body.environment);
  if (pattern != nullptr) {
    arm.subject = pattern;
    for (const sema::Local* field : pattern->fields) declare(arm, environment, field);
  }
  add_part(arm, activity(*body.activity, inside(arm, arm.frame_end)));
  add_part(choice, arm);
}

Node& Planner::choice(const act::If& choice, const Spot& spot) {
  Node& node = open(Shape::Choice, spot);
  // The arms of a chain of `else if` are siblings, so that a patch can add one anywhere.
  for (const act::If* test = &choice; test != nullptr;) {
    add_arm(node, nullptr, {test->then_part.get(), spot.environment});
    const sema::Activity* rest = test->else_part.get();
    test = rest != nullptr ? std::get_if<act::If>(&rest->node) : nullptr;
    if (rest != nullptr && test == nullptr) add_arm(node, nullptr, {rest, spot.environment});
  }
  return node;
}

Node& Planner::choice(const act::Match& choice, const Spot& spot) {
  Node& node = open(Shape::Choice, spot);
  for (const sema::Arm<sema::ActivityPtr>& arm : choice.arms)
    add_arm(node, &arm.pattern, {arm.body.get(), spot.environment});
  return node;
}

Node& Planner::choice(const act::Pick& choice, const Spot& spot) {
  Node& node = open(Shape::Choice, spot);
  for (const Closure& part : spot.environment->parts(choice.parts)) add_arm(node, nullptr, part);
  return node;
}

// Each branch has a copy of the body, in which the variable stands for one of the parts.
Node& Planner::spread(const act::Spread& spread, const Spot& spot) {
  Node& node = leaf(Shape::Parallel, 0, spot);
  for (const Closure& part : spot.environment->parts(spread.parts)) {
    Environment& environment = environments_.emplace_back();
    environment.outer = spot.environment;
    environment.activities.emplace(spread.part, part);
    Node& branch = open_branch(node.frame_end, node.end_action_slot, &node);
    branch.environment = &environment;
    add_branch(node, branch, *spread.body);
    add_point(branch);  // it has ended
  }
  return node;
}

Node& Planner::for_loop(const act::For& loop, const Spot& spot) {
  Node& node = open(Shape::For, spot);
  declare(node, own_environment(node, spot.environment), loop.variable);
  reserve(node, size_of(*loop.source->type));
  if (!loop.to) reserve(node, sizeof(int32_t));
  if (sema::is_list(loop.source->type)) reserve(node, sizeof(int32_t));  // its length in the last round
  add_part(node, activity(*loop.body, inside(node, node.frame_end)));
  return node;
}

// The body runs in a function of its own, and so needs a tag of its own.
Node& Planner::attempt(const act::Try& attempt, const Spot& spot) {
  Node& node = open(Shape::Try, spot);
  Node& body = leaf(Shape::Protected, 0, inside(node, node.offset));
  add_branch(body, open_branch(body.frame_end, body.first_action_slot, &body), *attempt.body);
  add_part(node, body);
  add_part(node, activity(*attempt.handler, inside(node, node.offset)));
  return node;
}

}  // namespace bhv::lower
