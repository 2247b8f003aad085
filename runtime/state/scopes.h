// Walks an agent's frame with the program's schema. The verifier has bounded the depth and the work.
#pragma once

#include "runtime/state/agents.h"

namespace bhv::runtime {

// One scope of one agent.
struct Cursor {
  const vm::Module* module;
  const vm::Scope* scope;
  uint32_t key;
  uint8_t* frame;
  vm::ActionSlot* action_slots;
  bool is_suspended;

  static Cursor root(const vm::Module& module, AgentRef agent) {
    const vm::Kind& kind = module.kinds[agent.kind];
    return {&module,
            module.frames[kind.frame].scopes.data(),
            0,
            agent.block + kind.frame_offset,
            vm::action_slots_of(agent.block, kind).data(),
            false};
  }

  // `part` lies directly in this scope. For a Frame, it enters the shared scope that the Frame refers to.
  Cursor enter(const vm::Scope& part, bool suspended) const {
    if (part.kind != vm::ScopeKind::Frame) return {module, &part, part.key, frame, action_slots, suspended};
    return {module,
            module->frames[part.id].scopes.data(),
            part.key,
            frame + part.offset,
            action_slots + part.action_slot,
            suspended};
  }

  bool is_live(const vm::Scope& part) const {
    const auto point = vm::read<uint16_t>(frame + part.tag);
    return point >= part.first_point && point <= part.last_point;
  }

  // The record of an Action's run, if it has one. While the Action is suspended, the interrupt's handler uses
  // its action slot.
  vm::ActionSlot* run() const {
    if (scope->kind != vm::ScopeKind::Action || is_suspended) return nullptr;
    vm::ActionSlot& action_slot = action_slots[scope->action_slot];
    return action_slot.state != 0 && action_slot.action() == scope->id ? &action_slot : nullptr;
  }

  template <class Visit>
  void for_each_live_part(Visit visit) const {
    bool suspended = is_suspended;
    for (const vm::Scope* part = scope + 1; part != scope->next(); part = part->next()) {
      if (!is_live(*part)) continue;
      visit(enter(*part, suspended));
      if (!part->is_branch()) return;
      suspended = suspended || part->kind == vm::ScopeKind::Handler;
    }
  }
};

// The scopes that enclose a scope.
struct Surroundings {
  const vm::Scope* behavior = nullptr;  // the nearest, which may be the scope itself
  uint32_t depth = 0;                   // counting only what `is_shown`
};

// Whether the user knows it by its name.
inline bool is_shown(const vm::Scope& scope) {
  using enum vm::ScopeKind;
  return (scope.kind == Behavior || scope.kind == State || scope.kind == List || scope.kind == Action) &&
         !scope.name.empty();
}

template <class Visit>
void walk_live_scopes(const Cursor& at, Surroundings around, Visit& visit) {
  if (at.scope->kind == vm::ScopeKind::Behavior) around.behavior = at.scope;
  visit(at, around);
  if (is_shown(*at.scope)) ++around.depth;
  at.for_each_live_part([&](const Cursor& part) { walk_live_scopes(part, around, visit); });
}

// Calls `visit(cursor, surroundings)`, outermost first.
template <class Visit>
void for_each_live_scope(const vm::Module& module, AgentRef agent, Visit visit) {
  if (agent.is_going()) walk_live_scopes(Cursor::root(module, agent), {}, visit);
}

// Null if the agent is not running the action.
inline const vm::ActionSlot* oldest_run(const vm::Module& module, AgentRef agent, uint64_t action) {
  const vm::ActionSlot* oldest = nullptr;
  for (const vm::ActionSlot& slot : vm::action_slots_of(agent.block, module.kinds[agent.kind])) {
    // The difference stays right when the count of starts wraps around.
    if (slot.is_running() && slot.action() == action &&
        (oldest == nullptr || int32_t(slot.serial - oldest->serial) < 0))
      oldest = &slot;
  }
  return oldest;
}

}  // namespace bhv::runtime
