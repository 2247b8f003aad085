#include "runtime/patch/patch.h"

#include "vm/bytecode/format.h"
#include "vm/support/arithmetic.h"

namespace bhv::runtime {
namespace {

using vm::ScopeKind;

uint32_t hash_of(vm::Text text) {
  return vm::checksum({reinterpret_cast<const uint8_t*>(text.data()), text.size()});
}

// Never 0, which means no digest.
uint64_t combine(uint64_t digest, uint64_t more) { return vm::mix(digest * vm::kRandomStep + more) | 1; }

vm::Text first_word(vm::Text text) {
  return {text.data(), std::min(text.find_first_of(" .,:"), text.size())};
}

const vm::Scope* activity_of(const vm::Scope& state) {
  for (const vm::Scope* part = &state + 1; part != state.next(); part = part->next()) {
    if (!part->is_branch()) return part;
  }
  return nullptr;
}

}  // namespace

vm::Text owner_in(const vm::Scope& scope, vm::Text outer) {
  const bool is_declared =
      scope.kind == ScopeKind::Behavior || (scope.kind == ScopeKind::List && scope.name != "tasks");
  return is_declared ? first_word(scope.name) : outer;
}

vm::Text Patch::owner_of_cooldown(vm::Text name) {
  return {name.data(), std::min(name.find(vm::kUseSeparator), name.size())};
}

// ---- Names

uint32_t Patch::canonical(uint32_t name_hash) {
  while (const uint64_t* parent = equal_names_.find(name_hash)) {
    // The key is there, so this allocates nothing.
    if (const uint64_t* grandparent = equal_names_.find(*parent))
      *equal_names_.insert(allocator_, name_hash) = *grandparent;
    name_hash = uint32_t(*parent);
  }
  return name_hash;
}

uint64_t Patch::digest_of(vm::Text names) {
  uint64_t digest = 1;
  while (!names.empty()) {
    const vm::Text word = first_word(names);
    digest = combine(digest, canonical(hash_of(word)));
    names.remove_prefix(std::max<size_t>(word.size(), 1));
  }
  return digest;
}

bool Patch::inherits_cooldown(const vm::Field& field, vm::Text old_name, uint32_t old_key) {
  return field.role == vm::FieldRole::Cooldown && field.key == old_key &&
         (field.name == old_name || digest_of(owner_of_cooldown(field.name)) == digest_of(old_name));
}

bool Patch::prepare() {
  if (!is_change()) return true;
  for (const vm::Rename& rename : program_.module().renames) {
    const uint32_t old = canonical(hash_of(rename.old_name));
    const uint32_t now = canonical(hash_of(rename.name));
    if (old == now) continue;
    uint64_t* parent = equal_names_.insert(allocator_, old);
    if (parent == nullptr) return false;
    *parent = now;
  }
  return !has_patterns() ||
         (prepare_side(sides_[0], old_->module()) && prepare_side(sides_[1], program_.module()));
}

bool Patch::prepare_side(Side& side, const vm::Module& module) {
  if (!side.digests.reserve(allocator_, module.patterns.size()) || !side.first_activities.push(allocator_, 0))
    return false;
  for (const vm::Pattern& pattern : module.patterns) {
    uint64_t outline = 0;
    uint64_t all = 0;
    for (uint32_t index = 0; index < pattern.names.size(); ++index) {
      const uint32_t name = canonical(module.name_hashes[pattern.names[index]]);
      all = combine(all, name);
      if (index >= pattern.outline_names) continue;
      outline = all;
      if (!side.activities.push(allocator_, name)) return false;
    }
    side.digests.push_reserved({});
    for (size_t level = 0; level < vm::Pattern::kLevels; ++level)
      side.digests.back()[level] =
          combine(level == vm::Pattern::Outline ? outline : all, pattern.hashes[level]);
    if (!side.first_activities.push(allocator_, side.activities.size())) return false;
  }
  return true;
}

// ---- Siblings

const vm::Scope& Patch::entered(bool is_new, const vm::Scope& part) const {
  return is_new || old_ != nullptr ? runtime::entered((is_new ? program_ : *old_).module(), part) : part;
}

uint64_t Patch::sort_of(const vm::Scope& scope) {
  return combine(combine(digest_of(scope.name), digest_of(scope.variant)), uint8_t(scope.kind));
}

// Where there is a pattern, a key counts only if it comes from the thing's own text, and not from its
// position.
bool Patch::add_sibling(bool is_new, uint64_t sort, uint32_t pattern, uint32_t key, bool has_own_key) {
  Sibling sibling;
  sibling.digests[Sibling::Sort] = sort;
  if (!has_patterns()) pattern = 0;
  if (pattern == 0 || has_own_key) sibling.digests[Sibling::Key] = combine(sort, key);
  if (pattern != 0) {
    const Side& side = sides_[is_new ? 1 : 0];
    for (size_t level = 0; level < vm::Pattern::kLevels; ++level)
      sibling.digests[level] = combine(sort, side.digests[pattern][level]);
    sibling.activities = {side.activities.begin() + side.first_activities[pattern],
                          side.activities.begin() + side.first_activities[pattern + 1]};
  }
  return siblings_.push(allocator_, sibling);
}

bool Patch::add_parts(bool is_new, const vm::Scope& parent) {
  for (const vm::Scope* part = &parent + 1; part != parent.next(); part = part->next()) {
    const vm::Scope& scope = entered(is_new, *part);
    if (!add_sibling(is_new, sort_of(scope), part->pattern, part->key, false)) return false;
    const bool is_named =
        scope.kind == ScopeKind::State || scope.kind == ScopeKind::Behavior || scope.kind == ScopeKind::List;
    if (!is_named || part->pattern != 0) continue;
    // What has kept its name comes before what is renamed.
    Sibling& sibling = siblings_.back();
    if (scope.kind == ScopeKind::State) sibling = {};
    sibling.digests[Sibling::Exact] =
        combine(combine(hash_of(scope.name), hash_of(scope.variant)), uint8_t(scope.kind));
  }
  return true;
}

bool Patch::add_slots(bool is_new, const vm::Scope& scope, vm::Text owner) {
  for (const vm::Slot& slot : scope.slots) {
    const bool is_every = slot.kind == vm::SlotKind::Timer && slot.name == "every";
    if (!add_sibling(is_new, combine(digest_of(slot.name), uint8_t(slot.kind)), slot.pattern, slot.key,
                     !is_every))
      return false;
    Sibling& sibling = siblings_.back();
    // The outline of an `every` has no names that could tell two apart.
    if (is_every && has_patterns()) sibling.digests[Sibling::Sort] = 0;
    if (slot.kind != vm::SlotKind::Local) continue;
    sibling = {};
    sibling.digests[Sibling::Exact] = combine(hash_of(slot.name), slot.key);
    sibling.digests[Sibling::Key] =
        combine(hash_of(is_new ? slot.name : program_.names.new_name(owner, slot.name)), slot.key);
  }
  return true;
}

bool Patch::add_cooldowns(bool is_new, const vm::Kind& kind) {
  for (const uint32_t index : kind.fields) {
    const vm::Field& field = (is_new ? program_ : *old_).module().fields[index];
    if (!add_sibling(is_new, digest_of(owner_of_cooldown(field.name)), field.pattern, field.key, false))
      return false;
    if (field.role != vm::FieldRole::Cooldown) siblings_.back() = {};
  }
  return true;
}

// ---- Matching

bool Patch::recall(const void* old, const void* now, Matches& matches, bool& is_known) {
  is_known = !is_change();
  matches = {};
  if (is_known) return true;
  siblings_.truncate(0);
  matches.all_ = &matches_;
  matches.first_ = matches_.size();
  if (old_ == nullptr) return true;
  for (const void* address : {old, now}) {
    uint64_t* number = numbers_.insert(allocator_, reinterpret_cast<uintptr_t>(address));
    if (number == nullptr) return false;
    if (*number == 0) *number = numbers_.size();
    pair_ = pair_ << 32 | *number;
  }
  if (const uint64_t* first = known_.find(pair_)) {
    matches.first_ = uint32_t(*first);
    is_known = true;
  }
  return true;
}

bool Patch::store(uint32_t first, uint32_t end) {
  if (!matches_.reserve(allocator_, uint64_t{matches_.size()} + end - first)) return false;
  if (old_ != nullptr) {
    uint64_t* known = known_.insert(allocator_, pair_);
    if (known == nullptr) return false;
    *known = matches_.size();
  }
  for (uint32_t index = first; index < end; ++index) matches_.push_reserved(siblings_[index].partner);
  return true;
}

bool Patch::match_parts(const vm::Scope& old, const vm::Scope& scope, vm::Text owner, Matches& matches) {
  bool is_known = false;
  if (!recall(&old, &scope, matches, is_known)) return false;
  if (is_known) return true;
  if (!add_parts(false, old)) return false;
  const uint32_t old_count = siblings_.size();
  LastResort last_resort = LastResort::SameActivities;
  if (scope.kind == ScopeKind::Branch) last_resort = LastResort::SharedActivity;
  if (scope.kind == ScopeKind::Part && has_patterns() &&
      (scope.name == "sequence" || scope.name == "fallback"))
    last_resort = LastResort::Position;
  if (!add_parts(true, scope) ||
      !align({siblings_.data(), siblings_.size()}, old_count, last_resort, allocator_))
    return false;
  if (scope.kind == ScopeKind::Behavior) match_states(old, scope, owner);
  return store(0, old_count);
}

bool Patch::has_same_activity(const vm::Scope& old_state, const vm::Scope& state, bool by_key) {
  const vm::Scope* before = activity_of(old_state);
  const vm::Scope* after = activity_of(state);
  if (before == nullptr || after == nullptr || before->kind == ScopeKind::Restart) return false;
  return by_key ? before->key == after->key
                : sort_of(entered(false, *before)) == sort_of(entered(true, *after));
}

// Several old states may lead to one. `behavior B() = A` has one state without a name, which stands for the
// first state that has the same `do`.
void Patch::match_states(const vm::Scope& old, const vm::Scope& behavior, vm::Text owner) {
  Sibling* sibling = siblings_.data();
  for (const vm::Scope* before = &old + 1; before != old.next(); before = before->next(), ++sibling) {
    for (const bool by_key : {true, false}) {
      uint32_t position = 0;
      for (const vm::Scope* state = &behavior + 1; state != behavior.next() && sibling->partner == kNothing;
           state = state->next(), ++position) {
        if (before->kind != ScopeKind::State || state->kind != ScopeKind::State) continue;
        if (before->name.empty() || state->name.empty()
                ? has_same_activity(*before, *state, by_key)
                : program_.names.was(owner, before->name, state->name))
          sibling->partner = position;
      }
    }
  }
}

bool Patch::match_slots(const vm::Scope& old, const vm::Scope& scope, vm::Text owner, Matches& matches) {
  bool is_known = false;
  if (!recall(&old.slots, &scope, matches, is_known)) return false;
  const auto old_count = uint32_t(old.slots.size());
  return is_known ||
         (add_slots(false, old, owner) && add_slots(true, scope, owner) &&
          align({siblings_.data(), siblings_.size()}, old_count, LastResort::SameActivities, allocator_) &&
          store(old_count, siblings_.size()));
}

bool Patch::match_cooldowns(const vm::Kind& old, const vm::Kind& kind, Matches& matches) {
  BHV_ASSERT(has_patterns());
  bool is_known = false;
  if (!recall(&old, &kind, matches, is_known)) return false;
  const auto old_count = uint32_t(old.fields.size());
  return is_known ||
         (add_cooldowns(false, old) && add_cooldowns(true, kind) &&
          align({siblings_.data(), siblings_.size()}, old_count, LastResort::SameActivities, allocator_) &&
          store(0, old_count));
}

}  // namespace bhv::runtime
