#include "runtime/save/activities.h"

#include "vm/support/arithmetic.h"

namespace bhv::runtime::save {
namespace {

using vm::ScopeKind;

void set_tag(const Cursor& at, const vm::Scope& scope, uint32_t point) {
  vm::write(at.frame + scope.tag, uint16_t(point));
}

const vm::Hooks& hooks_of(const vm::Scope& scope) {
  static constexpr vm::Hooks kNone;
  return scope.hooks.empty() ? kNone : scope.hooks[0];
}

}  // namespace

void ActivityLoader::load(AgentRef agent, const vm::AgentHeader& header, const vm::Kind* old_kind) {
  saved_.read(old_kind);
  if (agent && in_.ok()) {
    const vm::Text kind = state_.module().kinds[agent.kind].name;
    const Cursor root = Cursor::root(state_.module(), agent);
    agent_ = agent;
    matches_.truncate(0);
    slots_.begin(agent);
    fit({0, root.scope, root.frame, root, kind}, {{}, kind});
    for (const Match& match : matches_) saved_[match.saved].goes_on = true;
    end_cooldowns(old_kind);
    for (const Match& match : matches_) carry_over(match);
    LoadReport& report = in_.load_report();
    for (const SlotLoader::Update& update : slots_.updates())
      in_.allocated(report.steps.push(report.allocator, update.step));
    for (const Match& match : matches_) {
      if (match.takes_again) add_step(match, hooks_of(*match.at.scope).take);
    }
    patch_.end_agent();
  }
  if (!in_.ok() || (!patch_.is_change() && bindings_ == nullptr)) return;
  owe_exits(header.id);
  owe_cancels(header);
}

// ---- Fitting

bool ActivityLoader::give_up(const char* noun, Where where, const char* problem) {
  cause_ = {BHV_RESET_ACTIVITY, noun, where.owner, where.name, problem, agent_.id()};
  return false;
}

void ActivityLoader::give_up_on(const vm::Scope& lost, Where where) {
  switch (lost.kind) {
    case ScopeKind::State:
      lost.name.empty() ? give_up("behavior", where, "now has states")
                        : give_up("state", {where.name, lost.name}, "is gone");
      break;
    case ScopeKind::Behavior: give_up("running variant of", {{}, lost.name}, "is gone"); break;
    case ScopeKind::List: give_up("task list", {{}, lost.name}, "is gone from there"); break;
    case ScopeKind::Handler: give_up("running interrupt of", where, "has changed"); break;
    case ScopeKind::Point: give_up("ended activity of", where, "has changed"); break;
    default: give_up("running activity of", where, "has changed");
  }
}

void ActivityLoader::add_step(const Match& match, vm::OptionalFunction function) {
  const uint8_t* kind_frame = agent_.block + state_.module().kinds[agent_.kind].frame_offset;
  LoadReport& report = in_.load_report();
  if (function != 0)
    in_.allocated(report.steps.push(report.allocator, {agent_.id(), uint32_t(match.at.frame - kind_frame),
                                                       function, nullptr, match.owner}));
}

bool ActivityLoader::attempt(Match match, Where where) {
  vm::Vector<Reset>& resets = in_.load_report().resets;
  const uint32_t reset_count = resets.size();
  const uint32_t match_count = matches_.size();
  const uint32_t update_count = slots_.updates().size();
  if (fit(match, where)) return true;
  resets.truncate(reset_count);
  slots_.updates().truncate(update_count);
  while (matches_.size() > match_count) {
    // Without the old code, the new `exit` is the next best. The old values are still in the frame.
    const Match ended = matches_.pop();
    if (!patch_.has_old_code()) add_step(ended, hooks_of(*ended.at.scope).exit);
  }
  return false;
}

bool ActivityLoader::fit(Match match, Where where) {
  const vm::Scope& scope = *match.at.scope;
  if (scope.kind == ScopeKind::Behavior || scope.kind == ScopeKind::List) where = {{}, scope.name};
  if (scope.kind == ScopeKind::State && !scope.name.empty()) where = {where.name, scope.name};
  if (slots_.fill(match, cause_)) {
    const bool can_go_on = fit_hooks(match);
    // The inner scopes are matched in any case, so that they get their `exit` too.
    const Reset own_cause = cause_;
    if (in_.allocated(matches_.push(in_.load_report().allocator, match)) && fit_parts(match, where) &&
        can_go_on)
      return true;
    if (!can_go_on) cause_ = own_cause;
  }
  if (!scope.is_branch()) return false;
  set_tag(match.at, scope, 0);
  in_.report(cause_);
  return true;
}

// The new `exit` must give back what the scope holds. Gives false if the scope must end for that.
bool ActivityLoader::fit_hooks(Match& match) {
  if (!patch_.is_change()) return true;
  const vm::Hooks& hooks = hooks_of(*match.at.scope);
  const vm::Hooks& old = hooks_of(*saved_[match.saved].scope);
  const SlotLoader::Change change = slots_.change_among(hooks.exit_reads, match.at.frame);
  if (change == SlotLoader::Change::Identity)
    return give_up("behavior", {{}, match.owner}, "must give back what it holds, and take another");
  match.takes_again =
      change != SlotLoader::Change::None || (patch_.differ(old.enter_pattern, hooks.enter_pattern) &&
                                             patch_.differ(old.exit_pattern, hooks.exit_pattern));
  return true;
}

bool ActivityLoader::fit_parts(const Match& match, Where where) {
  const Cursor& at = match.at;
  const SavedScope& saved = saved_[match.saved];
  Patch::Matches successors;
  if (!in_.allocated(patch_.match_parts(*saved.scope, *at.scope, match.owner, successors))) return false;
  const auto find_saved = [&](auto is_wanted) {
    uint32_t index = match.saved + 1;
    while (index < saved.end && !is_wanted(saved_[index])) index = saved_[index].end;
    return index < saved.end ? index : kNothing;
  };

  const vm::Scope* restart = nullptr;
  bool has_choice = false;
  bool has_tried = false;
  bool is_placed = false;
  bool is_suspended = at.is_suspended;
  uint32_t position = 0;
  for (const vm::Scope* part = at.scope + 1; part != at.scope->next(); part = part->next(), ++position) {
    if (part->kind == ScopeKind::Restart) restart = part;
    has_choice = has_choice || !part->is_branch();
    if (part->is_branch()) set_tag(at, *part, 0);
    const uint32_t found =
        has_tried && !part->is_branch()
            ? kNothing
            : find_saved([&](const SavedScope& each) { return successors[each.position] == position; });
    if (found == kNothing) continue;
    const Cursor inner = at.enter(*part, is_suspended);
    const Match inner_match{found, part, at.frame, inner, owner_in(*inner.scope, match.owner)};
    if (part->is_branch()) {
      fit(inner_match, where);
      is_suspended = is_suspended || (part->kind == ScopeKind::Handler && at.is_live(*part));
    } else {
      has_tried = true;
      set_tag(at, *part, part->first_point);
      is_placed = attempt(inner_match, where);
    }
  }

  const Reset inner_cause = cause_;
  const vm::Scope* lost = nullptr;
  for (uint32_t index = match.saved + 1; index < saved.end; index = saved_[index].end) {
    const SavedScope& each = saved_[index];
    if (successors[each.position] != kNothing) continue;
    if (!each.scope->is_branch()) {
      lost = each.scope;
    } else {
      give_up_on(*each.scope, where);
      in_.report(cause_);
    }
  }
  // An agent's own activity has no part between its end and its next start.
  if (is_placed || (lost == nullptr && !has_tried && (!has_choice || at.scope->is_branch()))) return true;
  cause_ = inner_cause;
  if (!has_tried) give_up_on(lost != nullptr ? *lost : *saved.scope, where);
  if (restart == nullptr) return false;
  set_tag(at, *restart, restart->first_point);
  in_.report(cause_);
  return true;
}

// ---- What goes on, and what has ended

// The cooldown of an activity that has ended begins to run out, as after a cancel. Without patterns it is not
// known which saved scope had which cooldown, and the longest counts.
void ActivityLoader::end_cooldowns(const vm::Kind* old_kind) {
  if (!patch_.is_change()) return;
  const vm::Kind& kind = state_.module().kinds[agent_.kind];
  Patch::Matches successors;
  if (patch_.has_patterns() && !in_.allocated(patch_.match_cooldowns(*old_kind, kind, successors))) return;
  for (uint32_t position = 0; position < kind.fields.size(); ++position) {
    const vm::Field& field = state_.module().fields[kind.fields[position]];
    if (field.role != vm::FieldRole::Cooldown ||
        vm::read<int64_t>(agent_.block + field.offset) != vm::kMaxDuration)
      continue;
    int64_t length = 0;
    // The end of a very long cooldown is the largest duration too, although nothing holds it.
    bool was_held = !patch_.has_patterns();
    for (uint32_t index = 0; index < saved_.size(); ++index) {
      const SavedScope& each = saved_[index];
      if (each.goes_on || each.scope->kind != ScopeKind::Cooldown || each.scope->slots.empty()) continue;
      if (patch_.has_patterns()) {
        const auto old = std::lower_bound(old_kind->fields.begin(), old_kind->fields.end(), each.scope->id);
        if (old == old_kind->fields.end() || successors[uint32_t(old - old_kind->fields.begin())] != position)
          continue;
      }
      was_held = true;
      length = std::max(length, vm::as_duration(saved_.value(each, 0).word));
    }
    if (was_held) vm::write(agent_.block + field.offset, start_timer(length, state_.now, false));
  }
}

void ActivityLoader::carry_over(const Match& match) {
  const vm::Scope& scope = *match.at.scope;
  SavedScope& saved = saved_[match.saved];
  saved.gives_back = match.takes_again;
  if (match.takes_again && !patch_.has_old_code()) add_step(match, hooks_of(scope).give_back);
  if (scope.kind == ScopeKind::Cooldown)
    in_.allocated(state_.set_word(agent_, scope.id, vm::to_word(vm::kMaxDuration)));
  if (scope.kind != ScopeKind::Action || saved.run == kNoRun || match.at.is_suspended) return;
  vm::ActionSlot action_slot{scope.id + 1, saved.run_number * vm::AgentHeader::kStartStep, saved.scratch};
  action_slot.set_phase(vm::Phase(saved.run - 1));
  // An action without an action slot starts again. The result of an action that has ended is always kept.
  saved.has_kept_run =
      !action_slot.is_running() ||
      (saved.is_kept && !match.has_new_value && (bindings_ == nullptr || bindings_->keeps_running(scope.id)));
  if (saved.has_kept_run) match.at.action_slots[scope.action_slot] = action_slot;
}

// In the order of a cancel: the inner scopes first.
void ActivityLoader::owe_exits(bhv_agent agent) {
  LoadReport& report = in_.load_report();
  for (uint32_t last = 0; last < saved_.size() && patch_.is_change(); ++last) {
    for (uint32_t index = last; index != kNothing && saved_[index].end == last + 1;
         index = saved_[index].outer) {
      const SavedScope& each = saved_[index];
      const vm::Hooks& hooks = hooks_of(*each.scope);
      const vm::OptionalFunction function =
          each.goes_on ? (each.gives_back ? hooks.give_back : 0) : hooks.exit;
      if (function != 0)
        in_.allocated(
            report.old_exits.push(report.allocator, {agent, each.frame, function, nullptr, each.owner}));
    }
  }
}

// In a reload the old world still has these runs, and cancels them itself.
void ActivityLoader::owe_cancels(const vm::AgentHeader& header) {
  LoadReport& report = in_.load_report();
  for (uint32_t index = 0; index < saved_.size() && bindings_ != nullptr; ++index) {
    const SavedScope& saved = saved_[index];
    if (!saved.is_kept || saved.has_kept_run) continue;
    const uint32_t action =
        state_.program.names.find(Space::Action, 0, state_.program.names.new_name({}, saved.scope->name));
    if (action == kNothing || !bindings_->keeps_running(action)) continue;
    const vm::ActionSlot action_slot{action + 1, saved.run_number * vm::AgentHeader::kStartStep,
                                     saved.scratch};
    in_.allocated(report.lost_runs.push(report.allocator, {header, action_slot}));
  }
}

}  // namespace bhv::runtime::save
