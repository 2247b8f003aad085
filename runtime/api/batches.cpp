// The C API: actions as events, and changed rows.
#include "bhv/batches.h"

#include "runtime/api/arguments.h"
#include "runtime/exec/event_callbacks.h"

using namespace bhv;
using namespace bhv::runtime;
using api::caller_of;
using api::failure;
using api::null_argument;

bhv_result bhv_bind_events(bhv_world* world, const char* signature, uint32_t flags) {
  if (world == nullptr || signature == nullptr) return null_argument(world, __func__);
  Executor& caller = caller_of(world);
  if ((flags & ~uint32_t{BHV_KEEP_RUNNING}) != 0)
    return set_error(&caller.error(), BHV_ERROR_ARGUMENT, "%s was given a flag that it does not have",
                     __func__);
  if (caller.require_order("nothing can be bound") != BHV_OK) return failure(world);
  Instance& instance = World::of(world).reloader.instance_to_bind();
  const Names::Entry* entry =
      instance.program.names.match(Space::Action, 0, signature, "action", caller.error());
  if (entry == nullptr) return failure(world);
  const vm::Module& module = instance.program.module();
  EventQueue* queue = World::of(world).events.obtain(id_of(signature), module, module.actions[entry->index]);
  if (queue == nullptr) return out_of_memory(&caller.error());
  return instance.bindings.bind(Space::Action, signature, binding_for(*queue, flags), caller.error());
}

bhv_result bhv_take_events(bhv_world* world, bhv_id action, bhv_action_events* events) {
  if (events != nullptr) *events = {};
  if (world == nullptr || events == nullptr) return null_argument(world, __func__);
  if (!api::is_idle(world, "events cannot be taken")) return failure(world);
  Executor& caller = caller_of(world);
  EventQueue* queue = World::of(world).events.find(action);
  if (queue == nullptr) {
    const Names::Entry* entry =
        caller.names().match(Space::Action, 0, {.id = action}, "action", caller.error());
    if (entry == nullptr) return failure(world);
    return set_error(&caller.error(), BHV_ERROR_UNBOUND, "the action `%s` is not bound to events",
                     c_string(entry->declaration));
  }
  return queue->take(caller.state().agents, *events) ? BHV_OK : out_of_memory(&caller.error());
}

bhv_result bhv_set_changed_rows(bhv_world* world, const uint32_t* rows, uint32_t count) {
  if (world == nullptr || (rows == nullptr && count > 0)) return null_argument(world, __func__);
  if (caller_of(world).require_order("changed rows cannot be named") != BHV_OK) return failure(world);
  World& owner = World::of(world);
  owner.changed_rows.add(owner.allocator(), {rows, count}, owner.scheduler.is_ticking());
  return BHV_OK;
}
