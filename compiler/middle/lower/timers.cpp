#include "compiler/middle/lower/timers.h"

#include "vm/support/arithmetic.h"

namespace bhv::lower {
namespace {

using ir::Type;

uint32_t clock_slot(const Code& code) {
  const Environment* environment = code.environment;
  while (!environment->state_clock) environment = environment->outer;
  return vm::frame_slot(environment->state_clock.value());
}

Reg difference(Code& code, Reg a, Reg b) { return code.compute(Op::SubtractDuration, Type::Long, {a, b}); }

uint32_t end_slot(Code& code, const sema::NamedCooldown& cooldown) {
  return code.lowering.fields.cooldown_slot(code.lowering.keys.cooldown(cooldown));
}

// Has the length of the activity that holds the cooldown, where a function can read it.
uint32_t length_slot(Code& code, const sema::NamedCooldown& cooldown) {
  return code.lowering.fields.cooldown_slot(code.lowering.keys.length_of(cooldown));
}

}  // namespace

// ---- `every`

void start_every_timers(Code& code, const Node& owner, const std::vector<sema::Every>& blocks) {
  for (size_t index = 0; index < blocks.size(); ++index) {
    if (const auto& period = blocks[index].period)
      code.emit(Op::StartTimer,
                {code.constant(Type::Long, period->micros), vm::frame_slot(owner.due_times[index])});
  }
}

void require_due(Code& code, const sema::Every& every, uint32_t due_time, Label otherwise) {
  if (!every.period) return;
  const uint32_t timer = vm::frame_slot(due_time);
  const Label due = code.label();
  const Label behind = code.label();
  const Label run = code.label();
  code.emit(Op::IfTimerDue, {timer, due, otherwise});
  code.place(due);
  const Reg period = code.constant(Type::Long, every.period->micros);
  code.emit(Op::Store64, {code.compute(Op::AddDuration, Type::Long, {code.load_long(timer), period}), timer});
  code.emit(Op::IfTimerDue, {timer, behind, run});
  code.place(behind);
  code.emit(Op::StartTimer, {period, timer});
  code.place(run);
}

// ---- `time_in_state`

void start_state_clock(Code& code) {
  code.emit(Op::StartTimer, {code.constant(Type::Long, kStateClockLength), clock_slot(code)});
}

Reg time_in_state(Code& code) {
  const Reg timer = code.load_long(clock_slot(code));
  const Reg left = difference(code, timer, code.now());
  const Label paused = code.label();
  const Label known = code.label();
  code.branch_if_less(timer, code.constant(Type::Long, 0), paused, known);
  code.place(paused);
  code.move(left, difference(code, code.constant(Type::Long, UINT64_MAX), timer));
  code.place(known);
  return difference(code, code.constant(Type::Long, kStateClockLength), left);
}

// ---- Cooldowns. While one is held, its end is the largest duration.

void hold_cooldown(Code& code, const Node& node, Label if_active) {
  const auto& source = node.source<sema::activity::Cooldown>();
  const uint32_t end = code.lowering.cooldown_slot(node);
  const Label ready = code.label();
  code.emit(Op::IfTimerDue, {end, ready, if_active});
  code.place(ready);
  const Reg length = code.scalar(*source.duration);
  code.emit(Op::Store64, {length, node.slot()});
  if (code.lowering.features.read_cooldowns.contains(source.shared))
    code.emit(Op::Store64, {length, length_slot(code, *source.shared)});
  code.emit(Op::Store64, {code.constant(Type::Long, vm::kMaxDuration), end});
}

void start_cooldown(Code& code, const Node& node) {
  code.emit(Op::StartTimer, {code.load_long(node.slot()), code.lowering.cooldown_slot(node)});
}

Reg remaining_time(Code& code, const sema::NamedCooldown& cooldown) {
  const Reg end = code.load_long(end_slot(code, cooldown));
  const Reg left = difference(code, end, code.now());
  const Reg zero = code.constant(Type::Long, 0);
  const Label held = code.label();
  const Label known = code.label();
  const Label over = code.label();
  const Label done = code.label();
  code.emit(Op::IfSame, {end, code.constant(Type::Long, vm::kMaxDuration), held, known});
  code.place(held);
  code.move(left, code.load_long(length_slot(code, cooldown)));
  code.place(known);
  code.branch_if_less(left, zero, over, done);
  code.place(over);
  code.move(left, zero);
  code.place(done);
  return left;
}

void clear_cooldown(Code& code, const sema::NamedCooldown& cooldown) {
  const uint32_t end = end_slot(code, cooldown);
  const Label not_held = code.label();
  const Label done = code.label();
  code.emit(Op::IfSame, {code.load_long(end), code.constant(Type::Long, vm::kMaxDuration), done, not_held});
  code.place(not_held);
  code.emit(Op::Store64, {code.constant(Type::Long, 0), end});
  code.place(done);
}

}  // namespace bhv::lower
