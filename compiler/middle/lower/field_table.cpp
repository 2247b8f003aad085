#include "compiler/middle/lower/field_table.h"

#include <algorithm>
#include <cassert>

namespace bhv::lower {

using vm::FieldRole;

FieldTable::FieldTable(Lowering& lowering, Patterns& patterns) : lowering_(lowering) {
  const Fields& layout = lowering.fields;
  add_builtins();
  for (const sema::Descriptor& descriptor : lowering.program.descriptors) {
    std::vector<std::string> values;
    values.reserve(descriptor.values.size());
    for (const sema::Descriptor::Value& value : descriptor.values) values.push_back(value.name);
    add(Fields::field_in(layout.slot(descriptor)), FieldRole::Descriptor, descriptor.name,
        lowering.tables.choice_type(values), lowering.keys.of(descriptor));
    fields_.back().is_watched = lowering.features.watched_descriptors.contains(&descriptor);
    assert(index_of(layout.slot(descriptor)) == layout.table_index(descriptor));
  }
  for (uint32_t field = 0; field < layout.count(); ++field) {
    if (const Keys::Cooldown* cooldown = layout.cooldown_in(field)) {
      add(field, FieldRole::Cooldown, cooldown->name, Tables::kDuration, cooldown->key);
      if (!cooldown->sources.empty()) fields_.back().pattern = patterns.of(cooldown->sources);
    }
    const sema::Variable* variable = layout.variable_in(field);
    if (variable == nullptr || variable->storage == sema::Storage::Input) continue;
    add(field, variable->storage == sema::Storage::Drive ? FieldRole::Drive : FieldRole::Variable,
        variable->name, lowering.tables.type(*variable->type), lowering.keys.of(*variable),
        lowering.tables.words(variable->initial, *variable->type));
  }
}

void FieldTable::add(uint32_t field, FieldRole role, const std::string& name, uint32_t type, uint32_t key,
                     const std::vector<uint64_t>& initial) {
  indices_[field] = uint32_t(fields_.size());
  fields_.push_back({role, lowering_.output.storage.text(name), key, type,
                     lowering_.fields.offset_of_field(field), lowering_.output.storage.table(initial)});
}

void FieldTable::add_builtins() {
  std::vector<std::string> personalities{""};
  for (const sema::Personality& each : lowering_.program.personalities)
    personalities.push_back(lowering_.keys.name_of(each));
  // The two kinds of script are numbered together.
  std::vector<std::string> parent_scripts{""};
  std::vector<std::string> target_scripts{""};
  for (const sema::Script& each : lowering_.program.scripts) {
    parent_scripts.push_back(each.is_target_script ? "" : lowering_.keys.name_of(each));
    target_scripts.push_back(each.is_target_script ? lowering_.keys.name_of(each) : "");
  }
  Tables& tables = lowering_.tables;
  add(Fields::Personality, FieldRole::Personality, "personality", tables.choice_type(personalities));
  add(Fields::ParentScript, FieldRole::ParentScript, "parent script", tables.choice_type(parent_scripts));
  add(Fields::TargetScript, FieldRole::TargetScript, "target script", tables.choice_type(target_scripts));
  add(Fields::OwnSwitches, FieldRole::OwnSwitches, "own switches", Tables::kInt);
  add(Fields::GameSwitches, FieldRole::GameSwitches, "game's switches", Tables::kInt);
  add(Fields::RandomStream, FieldRole::RandomStream, "random stream", Tables::kDuration);
  add(Fields::LastTurn, FieldRole::LastTurn, "last turn", Tables::kDuration);
}

void FieldTable::describe(const sema::AgentKind& source, const std::vector<uint32_t>& reached,
                          vm::Kind& kind) const {
  const Fields& layout = lowering_.fields;
  std::vector<uint32_t> own;
  own.reserve(reached.size());
  for (const uint32_t field : reached) own.push_back(indices_.at(field));
  for (const sema::Descriptor& each : lowering_.program.descriptors)
    own.push_back(index_of(layout.slot(each)));
  std::ranges::sort(own);
  own.erase(std::ranges::unique(own).begin(), own.end());

  std::vector<vm::Preset> presets;
  presets.reserve(source.descriptors.size());
  for (const sema::DescriptorValue& value : source.descriptors)
    presets.push_back({index_of(layout.slot(*value.descriptor)), value.index});
  for (const sema::Stmt& statement : source.at_spawn) {
    if (const auto* become = std::get_if<sema::stmt::Become>(&statement.node))
      presets.push_back({index_of(layout.slot(*become->value.descriptor)), become->value.index});
    if (const auto* use = std::get_if<sema::stmt::Use>(&statement.node))
      presets.push_back(
          {indices_.at(uint32_t(use->slot)), use->choice != nullptr ? use->choice->index + 1 : 0});
  }
  kind.fields = lowering_.output.storage.table(own);
  kind.initial_preset_count = uint32_t(source.descriptors.size());
  kind.presets = lowering_.output.storage.table(presets);
}

}  // namespace bhv::lower
