// Describes agents' fields to the runtime, which reads and writes them for the game and for saves.
#pragma once

#include "compiler/middle/lower/lowering.h"
#include "compiler/middle/lower/patterns.h"

namespace bhv::lower {

class FieldTable {
 public:
  // The fields must have been laid out.
  FieldTable(Lowering& lowering, Patterns& patterns);

  const std::vector<vm::Field>& fields() const { return fields_; }
  uint32_t index_of(uint32_t slot) const { return indices_.at(Fields::field_in(slot)); }

  // Fills in the kind's fields and presets.
  void describe(const sema::AgentKind& source, const std::vector<uint32_t>& reached, vm::Kind& kind) const;

 private:
  void add(uint32_t field, vm::FieldRole role, const std::string& name, uint32_t type, uint32_t key = 0,
           const std::vector<uint64_t>& initial = {0});
  void add_builtins();

  Lowering& lowering_;
  std::vector<vm::Field> fields_;
  std::unordered_map<uint32_t, uint32_t> indices_;
};

}  // namespace bhv::lower
