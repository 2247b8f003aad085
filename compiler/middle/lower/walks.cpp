// Only a node that has work of its own in a walk gets a function; one switch on the tag passes over all the
// nodes between two such. Where there is none, cancelling is just clearing action slots, which lie in written
// order.
#include "compiler/middle/lower/walks.h"

#include "compiler/middle/lower/passes.h"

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
  if (walk == Purpose::Pause)
    return node.shape == Shape::Wait || node.shape == Shape::Timed || node.has_after_rule();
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

void cancel_action_slots(Code& code, const Node& node) {
  for (uint32_t action_slot = node.first_action_slot; action_slot < node.end_action_slot; ++action_slot)
    code.emit(Op::Cancel, {action_slot});
}

// A state's handlers stand in the order of their rules, and so from the newest to the oldest.
void write_cancel(Code& code, const Node& node) {
  const auto cancel_inner = [&](const Node& inner) { cancel(code, inner); };
  for_running_branches(code, node.branches, cancel_inner);
  if (!node.parts.empty())
    for_live_part(code, Purpose::Cancel, node, cancel_inner, [&] { cancel_action_slots(code, node); });
  if (node.shape == Shape::Cooldown) start_cooldown(code, node);
  if (const sema::Block* exit = exit_block_of(node)) code.block(*exit);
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
  if (node.shape == Shape::Wait || node.shape == Shape::Timed) code.emit(Op::PauseTimer, {node.slot()});
  for (const RulePlan& plan : node.rules) {
    if (plan.rule->trigger == sema::Trigger::After) code.emit(Op::PauseTimer, {vm::frame_slot(plan.timer)});
  }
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
    cancel_action_slots(code, node);
  }
}

void suspend_for_handler(Code& code, const Node& state, size_t handler) {
  cancel_action_slots(code, state);
  if (state.has_timers) pause_inside(code, state, handler + 1);
}

Reg is_shielded(Code& code, const Node& node) {
  return node.has_atomic ? call_walk(code, Purpose::Shield, node)[0] : code.integer(0);
}

void start_cooldown(Code& code, const Node& node) {
  code.emit(Op::StartTimer, {code.load_long(node.slot()), code.lowering.cooldown_slot(node)});
}

void require_running(Code& code, const Node& branch, Label otherwise) {
  const Label running = code.label();
  code.dispatch(Op::SwitchTag, branch.tag, {{branch.first_point, branch.parts[0]->end_point, running}},
                otherwise);
  code.place(running);
}

}  // namespace bhv::lower
