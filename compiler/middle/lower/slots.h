// Names the values in a frame for the schema, and gives them their definitions.
//
// A slot is listed only where it is sure to have been written, or leftovers would reach the hash.
#pragma once

#include "compiler/middle/lower/patch_code.h"

namespace bhv::lower {

using Slots = std::vector<vm::Slot>;

class SlotWriter {
 public:
  SlotWriter(Lowering& lowering, Patterns& patterns, PatchCodeWriter& patch_code)
      : lowering_(lowering), patterns_(patterns), patch_code_(patch_code) {}

  Slots of_kind(const sema::AgentKind& kind, const Node& root);
  Slots of_handler(const RulePlan& plan);
  Slots of_arm(const Node& choice, const Node& arm);
  Slots under_manager(const Node& manager, const sema::TaskList& list);
  // `variant` is the one that the node stands in, or is.
  void add_own(const Node& node, const sema::Variant* variant, Slots& slots);
  // A value that waits in the frame until it becomes the outcome. `type` may be null.
  void add_outcome(vm::Text name, const sema::Type* type, uint32_t offset, Slots& slots);
  void define_parameters(const Node& call, const Node& variant, Slots& slots);

 private:
  void add_locals(const Node& node, const sema::Block& declarations, Slots& slots);
  void add_defaults(const std::vector<sema::Parameter>& parameters, Slots& slots);
  void add_state(const Node& state, const sema::Variant& variant, Slots& slots);
  void add_sequence(const Node& sequence, Slots& slots);
  void add_for_loop(const Node& loop, Slots& slots);
  void add_once_flags(const Node& owner, const std::string& name, const sema::Variant& variant, Slots& slots);
  void add_after_timers(const Node& owner, const sema::Variant& variant, Slots& slots);
  void add_every_timers(const Node& owner, const std::vector<sema::Every>& blocks, Slots& slots);
  vm::Table<uint64_t> one_word(uint64_t word) const {
    return lowering_.output.storage.table(std::vector{word});
  }
  vm::Slot define_time(vm::Slot slot, const sema::Expr& length, const Node& node) {
    return patch_code_.define(slot, length, node.environment, PatchCodeWriter::Follows::Always);
  }

  Lowering& lowering_;
  Patterns& patterns_;
  PatchCodeWriter& patch_code_;
  std::optional<uint32_t> list_type_;
};

}  // namespace bhv::lower
