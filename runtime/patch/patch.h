// Says which part of a program stands for which part of an older one. A load and `bhv compat` both ask here,
// so they cannot disagree.
#pragma once

#include "runtime/patch/alignment.h"
#include "runtime/program/program.h"

namespace bhv::runtime {

// For a Frame, the shared scope that it stands for.
inline const vm::Scope& entered(const vm::Module& module, const vm::Scope& part) {
  return part.kind == vm::ScopeKind::Frame ? module.frames[part.id].scopes[0] : part;
}
const vm::Scope& entered(const vm::Module& module, vm::Scope&& part) = delete;

// Where a scope's slot is defined. `part` is the scope, or the Frame that stands for it.
inline const vm::Slot& definition_of(const vm::Scope& part, const vm::Scope& scope, size_t slot) {
  return slot < part.slots.size() ? part.slots[slot] : scope.slots[slot];
}

// Whether a value of the type says which thing is meant, and not how much of it.
inline bool identifies(const vm::Type& type) {
  return type.kind > vm::TypeKind::String ||
         std::any_of(type.parts.begin(), type.parts.end(),
                     [](const vm::Part& part) { return identifies(*part.type); });
}

// The declaration to which the locals and states in a scope belong. `outer` is that of its parent.
vm::Text owner_in(const vm::Scope& scope, vm::Text outer);

class Patch {
 public:
  // For each position on one side, the position on the other, or kNothing.
  class Matches {
   public:
    uint32_t operator[](uint32_t position) const {
      return all_ != nullptr ? (*all_)[first_ + position] : position;
    }

   private:
    friend Patch;
    const vm::Vector<uint32_t>* all_ = nullptr;  // null if nothing has changed
    uint32_t first_ = 0;
  };

  // `old` is null for a save of version 1. The old scopes are then those that the save lists.
  Patch(const bhv_program* old, const bhv_program& program, const vm::Allocator& allocator)
      : old_(old), program_(program), allocator_(allocator) {}

  // These give false if memory ran out.
  bool prepare();
  // By old part, counting the scopes directly inside.
  bool match_parts(const vm::Scope& old, const vm::Scope& scope, vm::Text owner, Matches& matches);
  // By new slot.
  bool match_slots(const vm::Scope& old, const vm::Scope& scope, vm::Text owner, Matches& matches);
  // By position in the old kind's fields, of which only cooldowns have a match. It needs patterns.
  bool match_cooldowns(const vm::Kind& old, const vm::Kind& kind, Matches& matches);
  // Without an old program, matches are only kept until this is called.
  void end_agent() {
    if (old_ == nullptr) matches_.truncate(0);
  }

  const bhv_program* old() const { return old_; }
  bool is_change() const { return old_ != &program_; }
  // Bytecode of version 1 has neither patterns nor code for patches.
  bool has_old_code() const { return old_ != nullptr && !old_->module().patterns.empty(); }
  bool has_patterns() const { return is_change() && has_old_code() && !program_.module().patterns.empty(); }

  // Whether two formulas are known to differ.
  bool differ(uint32_t old_pattern, uint32_t pattern) const {
    return has_patterns() &&
           sides_[0].digests[old_pattern][Sibling::Exact] != sides_[1].digests[pattern][Sibling::Exact];
  }
  // Without patterns: whether the field is the old cooldown with this name and key, or one use of it.
  bool inherits_cooldown(const vm::Field& field, vm::Text old_name, uint32_t old_key);
  // The name of the declaration in which a cooldown is written.
  static vm::Text owner_of_cooldown(vm::Text name);

 private:
  // The patterns of one program, with the renames applied.
  struct Side {
    vm::Vector<std::array<uint64_t, vm::Pattern::kLevels>> digests;
    vm::Vector<uint32_t> activities;
    vm::Vector<uint32_t> first_activities;  // by pattern, and one more
  };

  uint32_t canonical(uint32_t name_hash);
  // It is the same for two texts that differ only by renames.
  uint64_t digest_of(vm::Text names);
  bool prepare_side(Side& side, const vm::Module& module);
  bool add_sibling(bool is_new, uint64_t sort, uint32_t pattern, uint32_t key, bool has_own_key);
  bool add_parts(bool is_new, const vm::Scope& parent);
  bool add_slots(bool is_new, const vm::Scope& scope, vm::Text owner);
  bool add_cooldowns(bool is_new, const vm::Kind& kind);
  void match_states(const vm::Scope& old, const vm::Scope& behavior, vm::Text owner);
  bool has_same_activity(const vm::Scope& old_state, const vm::Scope& state, bool by_key);
  const vm::Scope& entered(bool is_new, const vm::Scope& part) const;
  const vm::Scope& entered(bool is_new, vm::Scope&& part) const = delete;
  uint64_t sort_of(const vm::Scope& scope);

  // Sets `is_known` if the matches of these two have been worked out before. Else it begins their siblings.
  bool recall(const void* old, const void* now, Matches& matches, bool& is_known);
  bool store(uint32_t first, uint32_t end);

  const bhv_program* old_;
  const bhv_program& program_;
  const vm::Allocator& allocator_;
  OrderedMap equal_names_;  // a union-find forest of the hashes of old and new names
  Side sides_[2];
  vm::Vector<Sibling> siblings_;
  vm::Vector<uint32_t> matches_;
  OrderedMap numbers_;  // of the addresses in `known_`
  OrderedMap known_;    // where the matches of a pair begin
  uint64_t pair_ = 0;   // that is being worked out
};

}  // namespace bhv::runtime
