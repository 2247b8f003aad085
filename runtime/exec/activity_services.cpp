// The services with which activities look at themselves, take what an action hands back, and go through a
// group.
#include "runtime/exec/service_call.h"
#include "runtime/state/scopes.h"

namespace bhv::runtime::services {

// A shared behavior that has ended, or not yet begun, is still entered through its caller's tag.
SERVICE(IsIn) {
  const vm::Text state = r.state.program.string(r[1]);
  bool is_in = false;
  uint64_t visited = 0;
  if (const AgentRef agent = r.state.agents.find(r.self())) {
    for_each_live_scope(r.state.module(), agent, [&](const Cursor& at, Surroundings around) {
      ++visited;
      if (around.behavior == nullptr || around.behavior->id != r[0] || !at.is_live(*at.scope)) return;
      is_in = is_in || state.empty() || (at.scope->kind == vm::ScopeKind::State && at.scope->name == state);
    });
  }
  return r.count_items(visited) && r.give(is_in);
}

SERVICE(TakeOutcome) {
  const vm::Module& module = r.state.module();
  if (r[0] >= module.actions.size()) return true;
  const vm::Signature& action = module.actions[size_t(r[0])];
  const vm::Type& type = module.types[r[1] != 0 ? action.reason : action.result];
  const void* from = r.activation.was_finished ? r.activation.memory_at(r[3], type.extent.size)
                                               : vm::answered_value(r.activation, action, r[1] != 0);
  uint8_t* to = r.activation.memory_at(r[2], type.extent.size);
  if (from != nullptr && to != nullptr) vm::copy_value(type, from, to);
  return r.count_items(type.word_count);
}

// Spawn numbers keep their order whoever joins or leaves, so an agent needs to remember only one of them.
SERVICE(NextMember) {
  const Members* members = r.state.groups.members(r[0]);
  if (members == nullptr) return r.give(0, 0);
  if (!r.count_items(SpawnOrder::search_length(members->size()))) return false;
  const bhv_agent next = members->by_spawn().next_after(uint32_t(r[1]));
  return r.give(next, spawn_number(next));
}

}  // namespace bhv::runtime::services
