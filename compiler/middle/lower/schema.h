// Names every place where an agent can wait and every value in its frame. With that the runtime can tell
// what an agent is doing, save it, and find its place again in a changed program.
//
// Saves hold the names and keys given here, so they must never change, nor depend on what is expanded in
// place. A `do`, a handler and a task are known by their text, and the parts inside by their position. After
// an edit, a load finds them by their patterns.
#pragma once

#include "compiler/middle/lower/field_table.h"
#include "compiler/middle/lower/slots.h"

namespace bhv::lower {

class SchemaWriter {
 public:
  SchemaWriter(Lowering& lowering, const FieldTable& fields, Patterns& patterns)
      : lowering_(lowering), fields_(fields), patterns_(patterns), patch_code_(lowering, patterns) {}

  // The index of the kind's frame. The frames that it contains come before it.
  uint32_t frame(const sema::AgentKind& kind, const KindPlan& plan);

  const std::vector<vm::Frame>& frames() const { return frames_; }

 private:
  using Scopes = std::vector<vm::Scope>;

  uint32_t frame(const Unit& unit);
  uint32_t add_frame(const Scopes& scopes);

  // What a node's parent knows about it.
  struct Context {
    uint32_t key = 0;
    uint32_t pattern = 0;
    const Node* call = nullptr;  // of which it is a variant
    Slots slots;                 // that the parent keeps for it
    std::string name;            // if it has none of its own
  };

  void describe(const Node& node, Context context, Scopes& scopes);
  void describe_inside(const Node& node, Scopes& scopes);
  void describe_branches(const Node& node, Scopes& scopes);
  void describe_state(const Node& state, Scopes& scopes);
  vm::Table<vm::Slot> held_outcome(const Node& atomic, const Node& point);
  uint32_t pattern_of(const Node& part);
  void add_point(const Node& point, vm::ScopeKind kind, uint32_t key, Scopes& scopes) const;
  vm::Scope scope_of(const Node& node) const;

  Lowering& lowering_;
  const FieldTable& fields_;
  Patterns& patterns_;
  PatchCodeWriter patch_code_;
  SlotWriter slots_{lowering_, patterns_, patch_code_};
  const sema::Variant* variant_ = nullptr;  // that is being described
  std::vector<vm::Frame> frames_;
  std::unordered_map<const Unit*, uint32_t> numbers_;
};

}  // namespace bhv::lower
