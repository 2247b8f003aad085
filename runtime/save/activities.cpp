#include "runtime/save/activities.h"

#include "vm/abi/values.h"
#include "vm/support/arithmetic.h"

namespace bhv::runtime::save {
namespace {

using vm::ScopeKind;

// A Frame is never saved.
constexpr uint32_t kLastKind = uint32_t(ScopeKind::Handler) + 1;

bool is_branch(ScopeKind kind) { return kind == ScopeKind::Branch || kind == ScopeKind::Handler; }

void set_tag(const Cursor& at, const vm::Scope& scope, uint32_t point) {
  vm::write(at.frame + scope.tag, uint16_t(point));
}

}  // namespace

void ActivityLoader::load(AgentRef agent, const vm::AgentHeader& header) {
  scopes_.truncate(0);
  slots_.truncate(0);
  found_.truncate(0);
  read_scopes();
  if (agent && in_.ok()) {
    const vm::Kind& kind = state_.module().kinds[agent.kind];
    agent_ = agent;
    now_ = state_.clock_of(agent.id());
    has_restarted_ = false;
    fit(0, Cursor::root(state_.module(), agent), {{}, kind.name});
    // If the activity of a cooldown was dropped, nothing would ever end that cooldown.
    for (const uint32_t field : has_restarted_ ? kind.fields : vm::Table<uint32_t>()) {
      if (state_.module().fields[field].role == vm::FieldRole::Cooldown &&
          vm::as_duration(state_.own_field(agent, field, buffer_)[0]) == vm::kMaxDuration) {
        state_.set_word(agent, field, 0);
      }
    }
    for (const Found& found : found_) carry_over(found);
  }
  owe_cancels(header);
}

// ---- Reading

// Without recursion, so that the stack that a load needs depends on the program and not on the save.
void ActivityLoader::read_scopes() {
  uint32_t open = kNothing;
  do {
    if (const uint32_t kind = in_.small_number(kLastKind); kind != 0) {
      if (!read_scope(ScopeKind(kind - 1), open)) return;
      open = scopes_.size() - 1;
    } else if (in_.require(open != kNothing)) {
      scopes_[open].end = scopes_.size();
      open = scopes_[open].outer;
    }
  } while (open != kNothing);
}

// Gives false if memory ran out.
bool ActivityLoader::read_scope(ScopeKind kind, uint32_t outer) {
  const vm::Allocator& allocator = in_.load_report().allocator;
  SavedScope scope{kind, in_.word(), in_.word(), in_.small_number(), outer, slots_.size()};
  for (uint32_t count = in_.count(); count > 0 && in_.ok(); --count) {
    const SavedSlot slot{vm::SlotKind(in_.number(uint8_t(vm::SlotKind::Timer))), in_.word(),
                         in_.small_number(), in_.value(), false};
    in_.allocated(slots_.push(allocator, slot));
  }
  scope.end_slot = slots_.size();
  if (kind == ScopeKind::Action) read_run(scope);
  return in_.allocated(scopes_.push(allocator, scope));
}

void ActivityLoader::read_run(SavedScope& scope) {
  scope.run = in_.small_number(uint32_t(vm::Phase::Failed) + 1);
  if (scope.run == kNoRun) return;
  scope.run_number = in_.small_number(UINT32_MAX / vm::AgentHeader::kStartStep);
  scope.is_kept = in_.flag();
  if (scope.is_kept) scope.scratch = in_.number();
}

// ---- Fitting

bool ActivityLoader::give_up(const char* noun, Where where, const char* problem) {
  cause_ = {BHV_RESET_ACTIVITY, noun, where.owner, where.name, problem, agent_.id()};
  return false;
}

bool ActivityLoader::give_up_on(const SavedScope& lost, Where where) {
  switch (lost.kind) {
    case ScopeKind::State:
      return lost.name.empty() ? give_up("behavior", where, "now has states")
                               : give_up("state", {where.name, lost.name}, "is gone");
    case ScopeKind::Behavior: return give_up("running variant of", {{}, lost.name}, "is gone");
    case ScopeKind::List: return give_up("task list", {{}, lost.name}, "is gone from there");
    case ScopeKind::Handler: return give_up("running interrupt of", where, "has changed");
    default: return give_up("running activity of", where, "has changed");
  }
}

void ActivityLoader::report_restart() {
  has_restarted_ = true;
  in_.report(cause_);
}

bool ActivityLoader::attempt(uint32_t saved, const Cursor& at, Where where) {
  vm::Vector<Reset>& resets = in_.load_report().resets;
  const uint32_t reset_count = resets.size();
  const uint32_t found_count = found_.size();
  if (fit(saved, at, where)) return true;
  resets.truncate(reset_count);
  found_.truncate(found_count);
  return false;
}

bool ActivityLoader::fit(uint32_t saved, const Cursor& at, Where where) {
  const vm::Scope& scope = *at.scope;
  if (scope.kind == ScopeKind::Behavior || scope.kind == ScopeKind::List) where = {{}, scope.name};
  if (scope.kind == ScopeKind::State && !scope.name.empty()) where = {where.name, scope.name};
  if (scope.kind == ScopeKind::Action || scope.kind == ScopeKind::Cooldown)
    in_.allocated(found_.push(in_.load_report().allocator, {at, saved}));
  if (fit_slots(scopes_[saved], at, where) && fit_parts(saved, at, where)) return true;
  if (!scope.is_branch()) return false;
  set_tag(at, scope, 0);
  report_restart();
  return true;
}

// `behavior B() = A` has one state, without a name. If B is written with states instead, the state that has
// the same `do` takes its place.
bool ActivityLoader::became_state(uint32_t saved, const vm::Scope& state) const {
  const SavedScope& old = scopes_[saved];
  if (old.kind != ScopeKind::State || !old.name.empty() || old.end == saved + 1) return false;
  for (const vm::Scope* part = &state + 1; part != state.next(); part = part->next()) {
    if (!part->is_branch()) return part->key == scopes_[saved + 1].key;
  }
  return false;
}

uint32_t ActivityLoader::find_part(uint32_t saved, const Cursor& part) {
  for (uint32_t index = saved + 1; index < scopes_[saved].end; index = scopes_[index].end) {
    SavedScope& each = scopes_[index];
    if (each.kind == part.scope->kind && each.key == part.key &&
        (each.name == part.scope->name || became_state(index, *part.scope)) &&
        each.variant == part.scope->variant && !std::exchange(each.is_used, true)) {
      return index;
    }
  }
  return kNothing;
}

bool ActivityLoader::fit_parts(uint32_t saved, const Cursor& at, Where where) {
  const vm::Scope* restart = nullptr;
  bool has_choice = false;
  bool has_tried = false;
  bool is_placed = false;
  bool is_suspended = at.is_suspended;
  for (const vm::Scope* part = at.scope + 1; part != at.scope->next(); part = part->next()) {
    const Cursor inner = at.enter(*part, is_suspended);
    const uint32_t match = has_tried && !part->is_branch() ? kNothing : find_part(saved, inner);
    if (part->kind == ScopeKind::Restart) restart = part;
    if (part->is_branch()) {
      set_tag(at, *part, 0);
      if (match != kNothing) fit(match, inner, where);
      is_suspended = is_suspended || (part->kind == ScopeKind::Handler && at.is_live(*part));
      continue;
    }
    has_choice = true;
    if (match == kNothing) continue;
    has_tried = true;
    set_tag(at, *part, part->first_point);
    is_placed = attempt(match, inner, where);
  }

  const Reset inner_cause = cause_;
  const SavedScope* lost = nullptr;
  for (uint32_t index = saved + 1; index < scopes_[saved].end; index = scopes_[index].end) {
    const SavedScope& each = scopes_[index];
    if (each.is_used) continue;
    if (!is_branch(each.kind)) {
      lost = &each;
    } else {
      give_up_on(each, where);
      report_restart();
    }
  }
  // An agent's own activity has no part between its end and its next start.
  if (is_placed || (lost == nullptr && !has_tried && (!has_choice || at.scope->is_branch()))) return true;
  cause_ = inner_cause;
  if (!has_tried) give_up_on(lost != nullptr ? *lost : scopes_[saved], where);
  if (restart == nullptr) return false;
  set_tag(at, *restart, restart->first_point);
  report_restart();
  return true;
}

bool ActivityLoader::fit_slots(const SavedScope& saved, const Cursor& at, Where where) {
  const std::span<SavedSlot> candidates(slots_.begin() + saved.first_slot, slots_.begin() + saved.end_slot);
  size_t next = 0;
  for (const vm::Slot& slot : at.scope->slots) {
    SavedSlot* match = nullptr;
    // The saved slots are nearly always in the same order as the program's.
    for (size_t tries = 0; tries < candidates.size() && match == nullptr; ++tries) {
      SavedSlot& each = candidates[next++ % candidates.size()];
      if (each.kind == slot.kind && each.key == slot.key && each.name == slot.name) match = &each;
    }
    if (match != nullptr) match->is_used = true;
    if (!fill_slot(slot, match, at, where)) return false;
  }
  for (const SavedSlot& each : candidates) {
    if (each.kind == vm::SlotKind::Local && !each.is_used)
      in_.report({BHV_RESET_DROPPED, "local", where.name, each.name, "is gone", agent_.id()});
  }
  return true;
}

bool ActivityLoader::fill_slot(const vm::Slot& slot, const SavedSlot* saved, const Cursor& at, Where where) {
  const vm::Type& type = state_.module().types[slot.type];
  const std::span<uint64_t> value = buffer_.words_for(type);
  const bool fits = saved != nullptr && in_.fit(saved->value, slot.type, value);
  if (!fits) std::copy_n(vm::value_in(slot.initial, 0, type).begin(), value.size(), value.begin());
  const char* problem =
      saved != nullptr ? "held a value that no longer fits" : "is new, and does not start as a constant";
  if (!fits && slot.kind == vm::SlotKind::Local) {
    // An agent's own locals are set only at its spawn, which cannot be run again.
    const bool is_agents = at.scope->kind == ScopeKind::Branch;
    if (!slot.has_initial() && !is_agents) return give_up("local", {where.name, slot.name}, problem);
    if (saved != nullptr || !slot.has_initial())
      in_.report({BHV_RESET_VALUE, "local", where.name, slot.name, problem, agent_.id()});
  } else if (!fits && !slot.has_initial()) {
    return give_up(slot.kind == vm::SlotKind::Timer ? "time of an `after` in" : "argument of an action in",
                   where, problem);
  }
  if (slot.kind == vm::SlotKind::Timer) {
    int64_t timer = vm::as_duration(value[0]);
    if (!fits) timer = vm::add_duration(now_, std::max<int64_t>(timer, 0));
    // If the order of the interrupts has changed, the timer may not have been suspended in the save.
    if (at.is_suspended && timer >= 0) timer = ~std::max<int64_t>(timer - now_, 0);
    value[0] = vm::to_word(timer);
  }
  vm::write_value(type, value, at.frame + slot.offset);
  return true;
}

// ---- Runs

void ActivityLoader::carry_over(const Found& found) {
  const vm::Scope& scope = *found.at.scope;
  if (scope.kind == ScopeKind::Cooldown) {
    in_.allocated(state_.set_word(agent_, scope.id, vm::to_word(vm::kMaxDuration)));
    return;
  }
  SavedScope& saved = scopes_[found.saved];
  if (saved.run == kNoRun || found.at.is_suspended) return;
  vm::ActionSlot action_slot{scope.id + 1, saved.run_number * vm::AgentHeader::kStartStep, saved.scratch};
  action_slot.set_phase(vm::Phase(saved.run - 1));
  // An action without an action slot starts again. The result of an action that has ended is always kept.
  saved.is_carried = !action_slot.is_running() ||
                     (saved.is_kept && (bindings_ == nullptr || bindings_->keeps_running(scope.id)));
  if (saved.is_carried) found.at.action_slots[scope.action_slot] = action_slot;
}

// In a reload the old world still has these runs, and cancels them itself.
void ActivityLoader::owe_cancels(const vm::AgentHeader& header) {
  if (bindings_ == nullptr || !in_.ok()) return;
  LoadReport& report = in_.load_report();
  for (const SavedScope& saved : scopes_) {
    if (!saved.is_kept || saved.is_carried) continue;
    const uint32_t action = state_.program.names.find(Space::Action, 0, saved.name);
    if (action == kNothing || !bindings_->keeps_running(action)) continue;
    const vm::ActionSlot action_slot{action + 1, saved.run_number * vm::AgentHeader::kStartStep,
                                     saved.scratch};
    in_.allocated(report.lost_runs.push(report.allocator, {header, action_slot}));
  }
}

}  // namespace bhv::runtime::save
