#include "vm/verify/frame_verifier.h"

#include <algorithm>

namespace bhv::vm {
namespace {

class FrameVerifier {
 public:
  FrameVerifier(const Module& module, std::span<const FrameNeeds> earlier, LoadError& error)
      : module_(module), earlier_(earlier), error_(error) {}

  FrameNeeds frame(Table<Scope> scopes) {
    if (!require(!scopes.empty() && scopes[0].inner_count == scopes.size() - 1 &&
                     scopes[0].kind != ScopeKind::Frame,
                 "a frame's first scope")) {
      return {};
    }
    return check(scopes[0], 1);
  }

 private:
  bool require(bool holds, const char* what) {
    return holds || error_.fail(LoadProblem::Corrupt, "the bytecode is invalid: %s", what);
  }

  bool is_within_limits(uint64_t depth, uint64_t walk) {
    return (depth <= kMaxScopeDepth && walk <= kMaxScopeWalk) ||
           error_.fail(LoadProblem::TooLarge, "activities are nested too deeply, or too many run at once");
  }

  FrameNeeds own_needs(const Scope& scope) {
    FrameNeeds needs{.bytes = uint64_t{scope.tag} + 2, .walk = 1 + scope.slots.size(), .depth = 1};
    require(module_.has_pattern(scope.pattern) && scope.hooks.size() <= 1, "a scope's pattern or hooks");
    for (const Hooks& hooks : scope.hooks) {
      require(module_.has_pattern(hooks.enter_pattern) && module_.has_pattern(hooks.exit_pattern),
              "an unknown pattern");
      needs.walk += hooks.exit_reads.size();
    }
    for (const Slot& slot : scope.slots) {
      require(module_.has_pattern(slot.pattern) && module_.has_pattern(slot.formula), "an unknown pattern");
      needs.walk += slot.reads.size();
      if (!require(slot.type < module_.types.size(), "an unknown type")) break;
      const TypeKind type = module_.kind_of(slot.type);
      require(slot.kind == SlotKind::Timer ? type == TypeKind::Duration : type != TypeKind::Void,
              "a slot of the wrong type");
      require(!slot.has_initial() || slot.initial.size() == module_.word_count_of(slot.type),
              "an initial value of the wrong size");
      needs.bytes = std::max(needs.bytes, uint64_t{slot.offset} + module_.size_of(slot.type));
    }
    if (scope.kind == ScopeKind::Action) {
      require(scope.id < module_.actions.size(), "an unknown action");
      needs.action_slots = uint64_t{scope.action_slot} + 1;
    } else if (scope.kind == ScopeKind::Cooldown) {
      require(scope.id < module_.fields.size() && module_.fields[scope.id].role == FieldRole::Cooldown,
              "an unknown cooldown");
    } else if (scope.kind == ScopeKind::Frame &&
               require(scope.id < earlier_.size(), "a frame that contains itself")) {
      const FrameNeeds& inner = earlier_[scope.id];
      needs = {std::max(needs.bytes, scope.offset + inner.bytes), scope.action_slot + inner.action_slots,
               needs.walk + inner.walk, inner.depth};
    }
    return needs;
  }

  FrameNeeds check(const Scope& scope, uint32_t depth) {
    FrameNeeds needs = own_needs(scope);
    uint64_t longest_walk = 0;
    for (const Scope* part = &scope + 1; part != scope.next() && is_within_limits(depth + 1, 0);
         part = part->next()) {
      if (!require(part->inner_count < size_t(scope.next() - part), "a scope's extent")) break;
      const FrameNeeds inner = check(*part, depth + 1);
      if (!error_.ok()) break;
      needs.bytes = std::max(needs.bytes, inner.bytes);
      needs.action_slots = std::max(needs.action_slots, inner.action_slots);
      needs.depth = std::max(needs.depth, inner.depth + 1);
      needs.walk += part->is_branch() ? inner.walk : 1;
      if (!part->is_branch()) longest_walk = std::max(longest_walk, inner.walk);
    }
    needs.walk += longest_walk;
    is_within_limits(needs.depth, needs.walk);
    return needs;
  }

  const Module& module_;
  std::span<const FrameNeeds> earlier_;
  LoadError& error_;
};

}  // namespace

void verify_frame(const Module& module, uint32_t frame, std::span<FrameNeeds> needs, LoadError& error) {
  needs[frame] = FrameVerifier(module, needs.first(frame), error).frame(module.frames[frame].scopes);
}

}  // namespace bhv::vm
