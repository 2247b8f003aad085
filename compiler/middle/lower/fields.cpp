#include "compiler/middle/lower/fields.h"

#include <numeric>

#include "vm/abi/agent.h"

namespace bhv::lower {

Fields::Fields(const sema::Program& program)
    : program_(program),
      sizes_{4, 4, 4, 4, 4, 8, 8},
      first_descriptor_(uint32_t(sizes_.size())),
      first_variable_(first_descriptor_ + uint32_t(program.descriptors.size())) {
  sizes_.resize(first_variable_, 2);
  for (const sema::Variable& variable : program.variables) sizes_.push_back(size_of(*variable.type));
}

uint32_t Fields::cooldown_slot(const Keys::Cooldown& cooldown) {
  const auto [entry, is_new] = cooldown_fields_.emplace(cooldown, uint32_t(sizes_.size()));
  if (is_new) {
    sizes_.push_back(8);
    cooldowns_.push_back(&entry->first);
  }
  return slot_of(entry->second);
}

const sema::Variable* Fields::variable_in(uint32_t field) const {
  const uint32_t index = field - first_variable_;
  return index < program_.variables.size() ? &program_.variables[index] : nullptr;
}

const Keys::Cooldown* Fields::cooldown_in(uint32_t field) const {
  const size_t index = size_t{field} + cooldowns_.size() - sizes_.size();
  return index < cooldowns_.size() ? cooldowns_[index] : nullptr;
}

std::vector<uint32_t> Fields::lay_out(const std::vector<std::vector<uint32_t>>& fields_of_kinds) {
  offsets_.assign(sizes_.size(), 0);
  uint32_t shared_end = sizeof(vm::AgentHeader);
  for (uint32_t field = first_descriptor_; field < first_variable_; ++field) {
    offsets_[field] = std::exchange(shared_end, shared_end + sizes_[field]);
  }
  std::vector<std::vector<uint32_t>> kinds_of(sizes_.size());
  for (uint32_t kind = 0; kind < fields_of_kinds.size(); ++kind) {
    for (const uint32_t field : fields_of_kinds[kind]) kinds_of[field].push_back(kind);
  }

  // The most widely used go first, which leaves the fewest holes.
  std::vector<uint32_t> order(sizes_.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) {
    return std::pair(kinds_of[b].size(), a) < std::pair(kinds_of[a].size(), b);
  });
  std::vector<uint32_t> ends(fields_of_kinds.size(), shared_end);
  for (const uint32_t field : order) {
    if (offsets_[field] != 0) continue;
    for (const uint32_t kind : kinds_of[field]) offsets_[field] = std::max(offsets_[field], ends[kind]);
    for (const uint32_t kind : kinds_of[field]) ends[kind] = offsets_[field] + sizes_[field];
  }
  return ends;
}

}  // namespace bhv::lower
