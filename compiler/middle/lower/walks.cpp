// Only a node that has work of its own in a walk gets a function; one switch on the tag passes over all the
// nodes between two such. Where there is none, cancelling is just clearing action slots, which lie in written
// order.
#include "compiler/middle/lower/walks.h"

#include <algorithm>

#include "compiler/middle/lower/passes.h"
#include "compiler/middle/lower/timers.h"

namespace bhv::lower {
namespace {

using Case = ir::Builder::Case;

const sema::Block* exit_block_of(const Node& node) {
  if (node.shape == Shape::State) return &node.as<sema::State>().exit;
  return node.shape == Shape::Behavior ? &node.as<sema::Variant>().exit : nullptr;
}

bool concerns(Purpose walk, const Node& node) {
  if (walk == Purpose::Cancel) return node.has_cleanup;
  return walk == Purpose::Pause ? node.has_timers : node.has_atomic;
}

bool has_own_work(Purpose walk, const Node& node) {
  if (node.shape == Shape::Shared || !node.branches.empty()) return true;
  if (walk == Purpose::Shield) return node.shape == Shape::Atomic;
  if (walk == Purpose::Pause) return !node.timers.empty();
  const sema::Block* exit = exit_block_of(node);
  return node.shape == Shape::Cooldown || (exit != nullptr && !exit->empty());
}

void collect_parts(Purpose walk, const Node& node, std::vector<const Node*>& found) {
  for (const Node* part : node.parts) {
    if (!concerns(walk, *part)) continue;
    if (has_own_work(walk, *part)) {
      found.push_back(part);
    } else {
      collect_parts(walk, *part, found);
    }
  }
}

// Calls `visit` where the tag is in one of the nearest parts with work, and `otherwise` where it is not.
template <class Visit, class Otherwise>
void for_live_part(Code& code, Purpose walk, const Node& node, Visit visit, Otherwise otherwise) {
  std::vector<const Node*> parts;
  collect_parts(walk, node, parts);
  std::vector<Case> cases;
  cases.reserve(parts.size());
  for (const Node* part : parts) cases.push_back({part->first_point, part->end_point, code.label()});
  const Label none = code.label();
  const Label done = code.label();
  code.dispatch(Op::SwitchTag, node.tag, cases, none);
  for (size_t index = 0; index < parts.size(); ++index) {
    code.place(cases[index].target);
    visit(*parts[index]);
    code.jump(done);
  }
  code.place(none);
  otherwise();
  code.place(done);
}

template <class Visit>
void for_running_branches(Code& code, std::span<Node* const> branches, Visit visit) {
  for (const Node* branch : branches) {
    const Label next = code.label();
    require_running(code, *branch, next);
    visit(*branch);
    code.place(next);
  }
}

void write_walk(Code& code, Purpose walk, const Node& node);

Value call_walk(Code& code, Purpose walk, const Node& node) {
  const bool is_shared = node.shape == Shape::Shared;
  const Node& subject = is_shared ? *node.as<Unit>().root : node;
  const char* name = walk == Purpose::Cancel ? "cancel" : (walk == Purpose::Pause ? "suspend" : "shields");
  const uint32_t function = code.lowering.function(
      walk, &subject, name, [walk, &subject](Code& inner) { write_walk(inner, walk, subject); });
  Value results;
  if (walk == Purpose::Shield) results.push_back(code.reg(ir::Type::Int));
  code.emit(Op::Call, {function, is_shared ? node.offset : 0, is_shared ? node.first_action_slot : 0, Value(),
                       results});
  return results;
}

// ---- Cancelling

// Handlers stand in the order of their rules, and so from the newest to the oldest.
void write_cancel(Code& code, const Node& node) {
  const auto cancel_inner = [&](const Node& inner) { cancel(code, inner); };
  for_running_branches(code, node.branches, cancel_inner);
  if (!node.parts.empty())
    for_live_part(code, Purpose::Cancel, node, cancel_inner, [&] { cancel_actions(code, node); });
  note_end(code, node);
  if (node.shape == Shape::Cooldown) start_cooldown(code, node);
  if (const sema::Block* exit = exit_block_of(node)) code.block(*exit);
  code.return_nothing();
}

// The function's parameter is the position of the first part to cancel.
void write_cancel_from(Code& code, const Node& priority) {
  const Reg first = code.parameter(ir::Type::Int);
  std::vector<Case> cases;
  for (uint32_t position = 1; position < priority.branches.size(); ++position)
    cases.push_back({position, position + 1, code.label()});
  code.dispatch(Op::Switch, first.id, cases, cases.back().target);
  for (const Case& each : cases) {
    code.place(each.target);
    cancel_if_running(code, *priority.branches[each.first]);
  }
  code.return_nothing();
}

// ---- Suspending. Pausing a paused timer changes nothing, so it does not matter what was suspended before.

void pause_inside(Code& code, const Node& node, size_t first_branch) {
  const auto pause = [&](const Node& inner) {
    if (inner.has_timers) call_walk(code, Purpose::Pause, inner);
  };
  for_running_branches(code, std::span(node.branches).subspan(first_branch), pause);
  for_live_part(code, Purpose::Pause, node, pause, [] {});
}

void write_pause(Code& code, const Node& node) {
  for (const uint32_t timer : node.timers) code.emit(Op::PauseTimer, {vm::frame_slot(timer)});
  pause_inside(code, node, 0);
  code.return_nothing();
}

// ---- Shielding

void write_shield(Code& code, const Node& node) {
  code.set_results({ir::Type::Int});
  const Label yes = code.label();
  const Label no = code.label();
  const auto decide_by = [&](const Node& inner) { code.branch_if_set(is_shielded(code, inner), yes, no); };
  if (node.shape == Shape::Atomic) {
    // The shield lasts to the end of the turn in which the body ends.
    const uint32_t body_end = node.parts[0]->end_point;
    const Label has_ended = code.label();
    code.dispatch(Op::SwitchTag, node.tag, {{node.first_point, body_end, yes}}, has_ended);
    code.place(has_ended);
    PassWriter(code, code.lowering.has_events).branch_if_later_pass(yes, no);
  } else if (node.shape == Shape::Parallel) {
    for_running_branches(code, node.branches, [&](const Node& branch) {
      const Label next = code.label();
      code.branch_if_set(is_shielded(code, branch), yes, next);
      code.place(next);
    });
  } else {
    // What a handler has suspended does not shield, so the newest handler decides.
    for_running_branches(code, node.branches, decide_by);
    for_live_part(code, Purpose::Shield, node, decide_by, [] {});
  }
  code.place(no);
  code.emit(Op::Return, {Value{code.integer(0)}});
  code.place(yes);
  code.emit(Op::Return, {Value{code.integer(1)}});
}

void write_walk(Code& code, Purpose walk, const Node& node) {
  code.environment = node.environment;
  if (walk == Purpose::Cancel) return write_cancel(code, node);
  if (walk == Purpose::Pause) return write_pause(code, node);
  write_shield(code, node);
}

}  // namespace

void cancel(Code& code, const Node& node) {
  if (node.has_cleanup) {
    call_walk(code, Purpose::Cancel, node);
  } else {
    cancel_actions(code, node);
  }
  note_end(code, node);
}

void cancel_if_running(Code& code, const Node& branch) {
  const Label done = code.label();
  require_running(code, branch, done);
  code.hint(ir::Hint::Rare);
  cancel(code, branch);
  code.emit(Op::SetTag, {branch.tag, 0U});
  code.place(done);
}

void cancel_actions(Code& code, const Node& node) {
  for (uint32_t action_slot = node.first_action_slot; action_slot < node.end_action_slot; ++action_slot)
    code.emit(Op::Cancel, {action_slot});
}

void cancel_lower_parts(Code& code, const Node& branch) {
  if (branch.priority == nullptr) return;
  const Node& priority = *branch.priority;
  const auto position = uint32_t(std::ranges::find(priority.branches, &branch) - priority.branches.begin());
  const auto write = [&priority](Code& inner) { write_cancel_from(inner, priority); };
  code.call(code.lowering.function(Purpose::CancelLower, &priority, "cancel lower", write),
            {code.integer(position + 1)});
}

void preempt_for(Code& code, const Node& action) {
  if (action.contender == nullptr) return;
  const Node& branch = *action.contender;
  code.call(code.lowering.function(Purpose::Preempt, &branch, "preempt", [&branch](Code& inner) {
    cancel_lower_parts(inner, branch);
    preempt_for(inner, branch);
    inner.return_nothing();
  }));
}

void note_begin(Code& code, const Node& node) {
  if (node.has_own_point) code.emit(Op::SetTag, {node.tag, node.first_point});
}

void note_end(Code& code, const Node& node) {
  if (code.lowering.features.has_exact_tags) code.emit(Op::SetTag, {node.tag, node.outer_point});
}

void suspend_for_handler(Code& code, const Node& owner, size_t handler) {
  cancel_actions(code, owner);
  if (owner.has_timers) pause_inside(code, owner, handler + 1);
}

Reg is_shielded(Code& code, const Node& node) {
  return node.has_atomic ? call_walk(code, Purpose::Shield, node)[0] : code.integer(0);
}

void require_running(Code& code, const Node& branch, Label otherwise) {
  const Label running = code.label();
  code.dispatch(Op::SwitchTag, branch.tag, {{branch.first_point, branch.parts[0]->end_point, running}},
                otherwise);
  code.place(running);
}

}  // namespace bhv::lower
