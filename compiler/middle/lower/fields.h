// What an agent holds outside its frame: variables, descriptors, scripts in use, cooldowns and so on.
//
// A field has one offset in the whole program, so that kinds can share code. But a kind has only the fields
// that its code reaches, and that is known only when all code is written. So until `lay_out`, a slot operand
// names its field by number and not by offset.
#pragma once

#include <cassert>
#include <map>

#include "compiler/middle/lower/keys.h"
#include "compiler/middle/lower/tables.h"

namespace bhv::lower {

class Fields {
 public:
  // The same order as sema::UseSlot.
  enum Builtin : uint32_t {
    Personality,
    ParentScript,
    TargetScript,
    OwnSwitches,
    GameSwitches,
    RandomStream,
    LastTurn
  };

  // A slot operand still names the same field after an offset below this is added to it.
  static constexpr uint32_t kSpan = 1'024;

  explicit Fields(const sema::Program& program);

  // These give slot operands.
  static uint32_t slot(Builtin field) { return slot_of(field); }
  uint32_t slot(const sema::Variable& variable) const { return slot_of(first_variable_ + variable.index); }
  uint32_t slot(const sema::Descriptor& descriptor) const {
    return slot_of(first_descriptor_ + descriptor.index);
  }
  uint32_t cooldown_slot(const Keys::Cooldown& cooldown);

  static uint32_t field_in(uint32_t slot) { return vm::slot_offset(slot) / kSpan; }

  // In Module::fields, which begins with the same fields as this numbering.
  uint32_t table_index(const sema::Descriptor& descriptor) const {
    return first_descriptor_ + descriptor.index;
  }

  // The variable that a field holds, if any.
  const sema::Variable* variable_in(uint32_t field) const;

  // The `cooldown` whose end a field holds, if any.
  const Keys::Cooldown* cooldown_in(uint32_t field) const;
  uint32_t count() const { return uint32_t(sizes_.size()); }

  // Takes each kind's fields, and gives where each kind's frame begins. Every kind has every descriptor.
  std::vector<uint32_t> lay_out(const std::vector<std::vector<uint32_t>>& fields_of_kinds);

  // After `lay_out`. A field that no kind has lies at 0.
  uint32_t offset_of_field(uint32_t field) const { return offsets_[field]; }
  uint32_t offset_of(uint32_t slot) const { return offsets_[field_in(slot)] + vm::slot_offset(slot) % kSpan; }

 private:
  // Each field takes at least two of a program's 4,000,000 tokens, and a slot operand has 31 bits for the
  // offset.
  static constexpr uint32_t kMaxFields = (1U << 31) / kSpan;

  static uint32_t slot_of(uint32_t field) {
    assert(field < kMaxFields);
    return vm::field_slot(field * kSpan);
  }

  const sema::Program& program_;
  std::vector<uint32_t> sizes_;
  std::vector<uint32_t> offsets_;
  uint32_t first_descriptor_;
  uint32_t first_variable_;
  std::map<Keys::Cooldown, uint32_t> cooldown_fields_;
  std::vector<const Keys::Cooldown*> cooldowns_;  // in the order of their fields, which are the last ones
};

// The slot this many bytes further on.
constexpr uint32_t slot_plus(uint32_t slot, uint32_t bytes) { return slot + vm::frame_slot(bytes); }

}  // namespace bhv::lower
