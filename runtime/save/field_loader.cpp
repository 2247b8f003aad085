#include "runtime/save/field_loader.h"

#include "vm/support/arithmetic.h"

namespace bhv::runtime::save {

using vm::FieldRole;

void FieldLoader::load(AgentRef agent, const vm::Kind* old_kind) {
  agent_ = agent;
  if (agent) set_initial_values();
  const uint32_t count = in_.count();
  for (uint32_t position = 0; position < count && in_.ok(); ++position) {
    const SavedName name = in_.name(Space::Field);
    const SavedValue saved = in_.value();
    if (!agent || !in_.ok()) continue;
    if (name.owner == uint32_t(FieldRole::Cooldown) && patch_.is_change()) {
      load_cooldown(name, saved, old_kind, position);
    } else {
      load_field(name, saved);
    }
  }
}

// The agent's own field has been reported if its descriptor is gone.
void FieldLoader::load_spawn_values() {
  for (uint32_t count = in_.count(); count > 0 && in_.ok(); --count) {
    const SavedName name = in_.name(Space::Field);
    const SavedValue saved = in_.value();
    if (!agent_ || name.index == kNothing ||
        !in_.require(module_.fields[name.index].role == FieldRole::Descriptor))
      continue;
    uint64_t word[1] = {};
    if (!in_.fit(saved, module_.fields[name.index].type, word, {.name = module_.fields[name.index].name})) {
      in_.report({BHV_RESET_VALUE, "spawn's value of", {}, name.text, kNoLongerFits, agent_.id()});
      continue;
    }
    auto* values = state_.spawn_values.obtain(state_.allocator, agent_.id());
    in_.allocated(values != nullptr && values->push(state_.allocator, {name.index, uint32_t(word[0])}));
  }
}

void FieldLoader::load_arguments(bool are_saved) {
  const vm::Kind* kind = agent_ ? &module_.kinds[agent_.kind] : nullptr;
  const vm::Table<vm::Slot> slots = kind != nullptr ? module_.argument_slots(*kind) : vm::Table<vm::Slot>();
  const auto set = [&](const vm::Slot& slot, vm::Value words) {
    const vm::Type& type = module_.types[slot.type];
    vm::write_value(type, vm::value_in(words, 0, type), state_.frame_of(agent_) + slot.offset);
  };
  for (const vm::Slot& slot : slots) set(slot, slot.initial);
  for (uint32_t count = are_saved ? in_.count() : 0; count > 0 && in_.ok(); --count) {
    const vm::Text name = in_.word();
    const SavedValue saved = in_.value();
    if (kind == nullptr) continue;
    const auto slot = std::find_if(slots.begin(), slots.end(), [&](const vm::Slot& each) {
      return each.name == name || state_.program.names.was(kind->name, name, each.name);
    });
    if (slot == slots.end()) {
      in_.report({BHV_RESET_DROPPED, "local", kind->name, name, "is gone", agent_.id()});
    } else if (const std::span<uint64_t> value = buffer_.words_for(module_.types[slot->type]);
               in_.fit(saved, slot->type, value,
                       {.noun = "local", .owner = kind->name, .name = slot->name, .agent = agent_.id()})) {
      set(*slot, value);
    } else {
      in_.report({BHV_RESET_VALUE, "local", kind->name, name, kNoLongerFits, agent_.id()});
    }
  }
}

// For the fields that the save does not have, or has with a value that does not fit.
void FieldLoader::set_initial_values() {
  const vm::Kind& kind = module_.kinds[agent_.kind];
  for (const uint32_t index : kind.fields) {
    const vm::Field& each = module_.fields[index];
    if (each.role == FieldRole::RandomStream) {
      state_.set_word(agent_, index, state_.first_random_state(agent_.id()));
    } else if (each.role == FieldRole::LastTurn) {
      state_.set_word(agent_, index, vm::to_word(state_.clocks.time_of(agent_.id())));
    } else {
      state_.set_field(agent_, index, each.initial);
    }
  }
  for (const vm::Preset& preset : kind.presets) {
    if (state_.address_of(agent_, preset.field) != nullptr)
      state_.set_word(agent_, preset.field, preset.value);
  }
}

void FieldLoader::load_field(const SavedName& name, const SavedValue& saved) {
  const auto role = FieldRole(std::min(name.owner, uint32_t(FieldRole::Cooldown)));
  const bool is_users = vm::is_declared_by_user(role);
  const char* noun =
      vm::is_variable(role) ? "variable" : (role == FieldRole::Descriptor ? "descriptor" : "choice of");
  if (name.index == kNothing) {
    if (is_users) in_.report({BHV_RESET_DROPPED, noun, {}, name.text, "is gone", agent_.id()});
    return;
  }
  if (is_merged_away(name, noun)) return;
  const vm::Field& field = module_.fields[name.index];
  const std::span<uint64_t> value = buffer_.words_for(module_.types[field.type]);
  if (!in_.fit(saved, field.type, value, {.noun = noun, .name = field.name, .agent = agent_.id()})) {
    in_.report({BHV_RESET_VALUE, noun, {}, name.text, kNoLongerFits, agent_.id()});
  } else if (is_users || state_.address_of(agent_, name.index) != nullptr) {
    in_.allocated(state_.set_field(agent_, name.index, value));
  }
}

// If an agent has two variables that have become one, the one that has kept its name wins.
bool FieldLoader::is_merged_away(const SavedName& name, const char* noun) {
  if (module_.renames.empty() ||
      !in_.allocated(sources_.resize(in_.load_report().allocator, module_.fields.size())))
    return false;
  Source& source = sources_[name.index];
  const bool has_rival = source.agent == agent_.id();
  if (has_rival)
    in_.report({BHV_RESET_DROPPED,
                noun,
                {},
                name.is_old ? name.text : source.name,
                "has become one with another",
                agent_.id()});
  if (has_rival && name.is_old) return true;
  source = {agent_.id(), name.text};
  return false;
}

// A save lists the fields of a kind in their order.
void FieldLoader::load_cooldown(const SavedName& name, const SavedValue& saved, const vm::Kind* old_kind,
                                uint32_t position) {
  const vm::Kind& kind = module_.kinds[agent_.kind];
  if (!in_.require(saved.kind == vm::TypeKind::Duration)) return;
  uint32_t field = name.index;
  if (patch_.has_patterns()) {
    Patch::Matches successors;
    if (!in_.allocated(patch_.match_cooldowns(*old_kind, kind, successors))) return;
    const uint32_t successor = position < old_kind->fields.size() ? successors[position] : kNothing;
    field = successor != kNothing ? kind.fields[successor] : kNothing;
  }
  if (state_.address_of(agent_, field) != nullptr) {
    state_.set_word(agent_, field, saved.word);
  } else if ((patch_.has_patterns() || !share_cooldown(name, saved.word)) &&
             vm::as_duration(saved.word) > state_.now) {
    in_.report({BHV_RESET_PROGRESS,
                "running cooldown in",
                {},
                Patch::owner_of_cooldown(name.text),
                "is gone, or guards something else",
                agent_.id()});
  }
}

// Version 1 has one timer where the program has one for each use of the behavior. It does not say which use
// started the timer, so each use gets it. A use whose activity is running gets its timer from that activity.
bool FieldLoader::share_cooldown(const SavedName& name, uint64_t end) {
  bool is_found = false;
  for (const uint32_t index : module_.kinds[agent_.kind].fields) {
    if (!patch_.inherits_cooldown(module_.fields[index], name.text, name.key)) continue;
    is_found = true;
    if (vm::as_duration(end) != vm::kMaxDuration) state_.set_word(agent_, index, end);
  }
  return is_found;
}

}  // namespace bhv::runtime::save
