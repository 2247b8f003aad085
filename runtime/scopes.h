// Which behaviors and states an agent is in, read from its frame with the program's schema.
#pragma once

#include "runtime/agents.h"

namespace bhv::runtime {

// Calls `visit(scope, behavior)` for each live Behavior and State, outermost first. `behavior` is the
// nearest Behavior at or around the scope.
template <class Visit>
class LiveScopes {
 public:
  LiveScopes(const vm::Module& module, AgentRef agent, Visit visit) : module_(module), visit_(visit) {
    if (!agent || agent.life() != vm::Life::Active) return;
    const vm::Kind& kind = module.kinds[agent.kind];
    const vm::Table<vm::Scope> scopes = module.frames[kind.frame].scopes;
    walk(scopes, 0, uint32_t(scopes.size()), agent.block + kind.frame_offset, nullptr, 0);
  }

 private:
  void walk(vm::Table<vm::Scope> scopes, uint32_t begin, uint32_t end, const uint8_t* frame,
            const vm::Scope* behavior, uint32_t depth) {
    if (depth > kDeepest) return;
    for (uint32_t index = begin; index < end && ++steps_ < kMostSteps; index = scopes[index].end) {
      const vm::Scope& scope = scopes[index];
      if (scope.kind == vm::ScopeKind::Local) continue;
      const auto point = vm::read<uint16_t>(frame + scope.tag);
      if (point < scope.first_point || point > scope.last_point) continue;
      if (scope.kind == vm::ScopeKind::Frame) {
        const vm::Table<vm::Scope> inner = module_.frames[scope.id].scopes;
        walk(inner, 0, uint32_t(inner.size()), frame + scope.offset, behavior, depth + 1);
        continue;
      }
      const vm::Scope* owner = scope.kind == vm::ScopeKind::Behavior ? &scope : behavior;
      if (owner != nullptr && scope.kind != vm::ScopeKind::Part) visit_(scope, *owner);
      walk(scopes, index + 1, scope.end, frame, owner, depth + 1);
    }
  }

  // The verifier does not prove that scopes exclude each other, so a forged schema could go on for ever.
  static constexpr uint32_t kMostSteps = 1 << 22;
  static constexpr uint32_t kDeepest = 4096;

  const vm::Module& module_;
  Visit visit_;
  uint32_t steps_ = 0;
};

template <class Visit>
void for_each_live_scope(const vm::Module& module, AgentRef agent, Visit visit) {
  const LiveScopes<Visit> walk(module, agent, visit);
}

}  // namespace bhv::runtime
