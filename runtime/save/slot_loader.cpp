#include "runtime/save/slot_loader.h"

#include "vm/support/arithmetic.h"

namespace bhv::runtime::save {
namespace {

using vm::SlotKind;
using vm::TypeKind;

int64_t constant_length(const vm::Slot& timer) {
  return std::max<int64_t>(vm::as_duration(timer.initial[0]), 0);
}

}  // namespace

int64_t start_timer(int64_t length, int64_t now, bool is_suspended) {
  length = std::max<int64_t>(length, 0);
  return is_suspended ? ~length : vm::add_duration(now, length);
}

void SlotLoader::begin(AgentRef agent) {
  agent_ = agent;
  now_ = state_.clocks.time_of(agent.id());
  updates_.truncate(0);
}

SlotLoader::Change SlotLoader::change_among(vm::Table<uint32_t> offsets, const uint8_t* frame) const {
  Change most = Change::None;
  for (const Update& each : updates_) {
    if (std::binary_search(offsets.begin(), offsets.end(), uint32_t(each.address - frame)))
      most = std::max(most, each.change);
  }
  return most;
}

bool SlotLoader::fill(Match& match, Reset& cause) {
  const SavedScope& saved = saved_[match.saved];
  const vm::Scope& scope = *match.at.scope;
  const auto old_count = uint32_t(saved.scope->slots.size());
  Patch::Matches matches;
  is_used_.truncate(0);
  if (!in_.allocated(patch_.match_slots(*saved.scope, scope, match.owner, matches) &&
                     is_used_.resize(in_.load_report().allocator, old_count)))
    return false;
  const uint32_t first_update = updates_.size();
  const auto pair_at = [&](uint32_t index) {
    const uint32_t old = matches[index];
    const vm::Slot& definition = definition_of(*match.part, scope, index);
    return Pair{scope.slots[index], definition,
                index < match.part->slots.size() ? match.outer_frame : match.at.frame,
                old != kNothing ? &definition_of(*saved.part, *saved.scope, old) : nullptr,
                old != kNothing ? &saved_.value(saved, old) : nullptr};
  };
  for (uint32_t index = 0; index < scope.slots.size(); ++index) {
    if (matches[index] != kNothing) is_used_[matches[index]] = true;
    if (!fill(match, pair_at(index), cause)) return false;
  }
  for (uint32_t index = 0; index < old_count; ++index) {
    if (!is_used_[index]) report_lost(match, saved, index);
  }
  if (scope.kind != vm::ScopeKind::Action) return true;

  // An action whose call has changed starts again, so all its arguments are evaluated.
  match.has_new_value |= old_count != scope.slots.size();
  if (match.has_new_value) updates_.truncate(first_update);
  for (uint32_t index = 0; index < scope.slots.size() && match.has_new_value; ++index)
    update(match, pair_at(index));
  return true;
}

void SlotLoader::report_lost(const Match& match, const SavedScope& saved, uint32_t slot) {
  const vm::Slot& old = saved.scope->slots[slot];
  const vm::Slot& definition = definition_of(*saved.part, *saved.scope, slot);
  if (old.kind == SlotKind::Local && !definition.follows_definition)
    in_.report({BHV_RESET_DROPPED, "local", match.owner, old.name, "is gone", agent_.id()});
  if (old.kind == SlotKind::Hidden && saved.scope->kind == vm::ScopeKind::Behavior &&
      saved_.value(saved, slot).word != 0)
    in_.report({BHV_RESET_PROGRESS,
                "spent rule of",
                {},
                match.owner,
                "is gone, or has changed too much to be found",
                agent_.id()});
}

bool SlotLoader::fill(Match& match, const Pair& pair, Reset& cause) {
  const vm::Slot& slot = pair.slot;
  const vm::Type& type = state_.module().types[slot.type];
  const std::span<uint64_t> value = buffer_.words_for(type);
  const bool holds_data =
      pair.saved != nullptr && slot.kind == SlotKind::Local && !pair.old_definition->follows_definition;
  const Reset holder{
      .noun = holds_data ? "local" : "", .owner = match.owner, .name = slot.name, .agent = agent_.id()};
  if (pair.saved != nullptr && in_.fit(*pair.saved, slot.type, value, holder)) {
    if (patch_.is_change() && is_redefined(pair, value)) update(match, pair);
    if (slot.kind == SlotKind::Timer)
      value[0] = vm::to_word(adjust_timer(pair, vm::as_duration(value[0]), match.at.is_suspended));
    vm::write_value(type, value, match.at.frame + slot.offset);
    return true;
  }

  const char* problem = pair.saved != nullptr ? kNoLongerFits : "is new, and cannot be computed";
  const bool is_defined = pair.definition.has_initial() || pair.definition.compute != 0;
  // An agent's own locals are set only at its spawn, which cannot be run again.
  if (!is_defined && match.at.scope->kind != vm::ScopeKind::Branch) {
    cause = slot.kind == SlotKind::Local
                ? Reset{BHV_RESET_ACTIVITY, "local", match.owner, slot.name, problem, agent_.id()}
                : Reset{BHV_RESET_ACTIVITY, "time or argument in", {}, match.owner, problem, agent_.id()};
    return false;
  }
  // A kind's new parameter without a default is zero.
  const vm::Table<vm::Slot> arguments = state_.module().argument_slots(state_.module().kinds[agent_.kind]);
  const bool is_argument =
      std::any_of(arguments.begin(), arguments.end(), [&](const vm::Slot& each) { return &each == &slot; });
  const bool is_loss =
      pair.saved != nullptr ? !pair.old_definition->follows_definition : !is_defined && !is_argument;
  if (is_loss && slot.kind == SlotKind::Local)
    in_.report({BHV_RESET_VALUE, "local", match.owner, slot.name, problem, agent_.id()});
  vm::write_value(type, vm::value_in(slot.initial, 0, type), match.at.frame + slot.offset);
  if (!is_defined) return true;
  update(match, pair);
  // Nothing that is running can have depended on a slot that is new.
  if (pair.saved == nullptr && in_.ok()) updates_.back().change = Change::None;
  return true;
}

bool SlotLoader::is_redefined(const Pair& pair, vm::Value value) const {
  const vm::Slot& definition = pair.definition;
  if (!definition.follows_definition) return false;
  if (!definition.has_initial())
    return patch_.differ(pair.old_definition->formula, definition.formula) ||
           change_among(definition.reads, pair.frame) != Change::None;
  if (pair.slot.kind == SlotKind::Timer) return false;
  const auto are_same = [](vm::Value a, vm::Value b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  };
  if (state_.module().kind_of(pair.slot.type) != TypeKind::List || value[0] == definition.initial[0])
    return !are_same(value, definition.initial);
  return !are_same(state_.program.list(value[0]).words, state_.program.list(definition.initial[0]).words);
}

void SlotLoader::update(Match& match, const Pair& pair) {
  match.has_new_value = true;
  const uint8_t* kind_frame = agent_.block + state_.module().kinds[agent_.kind].frame_offset;
  const PatchStep step{agent_.id(),
                       uint32_t(pair.frame - kind_frame),
                       pair.definition.compute,
                       &pair.definition,
                       match.owner,
                       match.at.is_suspended};
  const Change change = identifies(state_.module().types[pair.slot.type]) ? Change::Identity : Change::Amount;
  in_.allocated(
      updates_.push(in_.load_report().allocator, {step, match.at.frame + pair.slot.offset, change}));
}

// The time that has passed counts toward a changed length.
int64_t SlotLoader::adjust_timer(const Pair& pair, int64_t timer, bool is_suspended) const {
  int64_t left = timer < 0 ? ~timer : timer - now_;
  if (patch_.is_change() && pair.definition.has_initial()) {
    const int64_t length = constant_length(pair.definition);
    if (pair.old_definition->has_initial())
      left = vm::add_duration(left, length - constant_length(*pair.old_definition));
    left = std::min(left, length);
  }
  // If the order of the interrupts has changed, the timer may not have been suspended in the save.
  return timer < 0 || is_suspended ? ~std::max<int64_t>(left, 0)
                                   : std::max<int64_t>(vm::add_duration(now_, left), 0);
}

}  // namespace bhv::runtime::save
