// The C API: worlds as a whole, their bindings, and their saves.
#include <cstddef>

#include "runtime/api/arguments.h"
#include "runtime/save/save.h"
#include "runtime/world/validate.h"

using namespace bhv;
using namespace bhv::runtime;
using api::caller_of;
using api::failure;
using api::is_idle;
using api::null_argument;

struct bhv_checkpoint {
  State* state = nullptr;
  bool is_whole = false;
};

namespace {

// The first version's sizes, up to the end of their last member.
constexpr size_t kWorldOptionsSize = offsetof(bhv_world_options, memory_limit) + sizeof(size_t);
constexpr size_t kReloadOptionsSize = offsetof(bhv_reload_options, on_reset) + sizeof(void (*)());
constexpr size_t kScheduleSize = offsetof(bhv_schedule, keeps_order) + sizeof(uint32_t);

bhv_result check_native(Executor& caller, const bhv_native* native, const bhv_program& program) {
  if (native == nullptr || (native->abi == vm::kNativeAbi && native->program == &program)) return BHV_OK;
  return set_error(&caller.error(), BHV_ERROR_NATIVE,
                   "this native code was made for another program or another version of bhv");
}

bhv_result bind(bhv_world* world, Space space, const char* signature, const vm::Binding& binding,
                const char* function) {
  if (world == nullptr || signature == nullptr || binding.call == nullptr)
    return null_argument(world, function);
  const uint32_t known_flags = BHV_INDEPENDENT | (space == Space::Action ? BHV_KEEP_RUNNING : 0);
  if ((binding.flags & ~known_flags) != 0)
    return set_error(&caller_of(world).error(), BHV_ERROR_ARGUMENT,
                     "%s was given a flag that it does not have", function);
  if (caller_of(world).require_order("nothing can be bound") != BHV_OK) return failure(world);
  return World::of(world).reloader.instance_to_bind().bindings.bind(space, signature, binding,
                                                                    caller_of(world).error());
}

// Ends a call that has changed much of the world. A build with assertions checks the whole world here.
bhv_result validated(const bhv_world* world, bhv_result result) {
  assert_valid(World::of(world));
  return result;
}

}  // namespace

bhv_result bhv_world_create(const bhv_program* program, const bhv_world_options* options, bhv_world** world,
                            bhv_error* error) {
  if (world != nullptr) *world = nullptr;
  bhv_world_options settings;
  if (!api::read_options(options, kWorldOptionsSize, settings))
    return set_error(error, BHV_ERROR_ARGUMENT, "set the options' `size` to sizeof(bhv_world_options)");
  if (program == nullptr || world == nullptr || !api::is_usable(settings.allocator))
    return null_argument(error, __func__);
  if (settings.budget < 0) return set_error(error, BHV_ERROR_ARGUMENT, "the budget cannot be negative");
  if (settings.allocator == nullptr) settings.allocator = &program->memory.source();

  World* created = World::create(*program, settings);
  if (created == nullptr) return out_of_memory(error);
  *world = created->executor.handle();
  return BHV_OK;
}

bhv_result bhv_world_destroy(bhv_world* world) {
  if (world == nullptr) return BHV_OK;
  if (!is_idle(world, "a world cannot be destroyed")) return failure(world);
  World::destroy(&World::of(world));
  return BHV_OK;
}

const char* bhv_world_error(const bhv_world* world) {
  if (world == nullptr) return "the world is null";
  if (caller_of(world).error().code == BHV_ERROR_MEMORY && World::of(world).memory.is_at_limit())
    return "the world has reached its `memory_limit`";
  return caller_of(world).error().message;
}

const bhv_program* bhv_world_program(const bhv_world* world) {
  return world != nullptr ? &World::of(world).reloader.instance_to_bind().program : nullptr;
}

bhv_result bhv_world_use_native(bhv_world* world, const bhv_native* native) {
  if (world == nullptr) return BHV_ERROR_ARGUMENT;
  Instance& instance = *World::of(world).instance;
  if (check_native(caller_of(world), native, instance.program) != BHV_OK ||
      !is_idle(world, "the backend cannot be changed"))
    return failure(world);
  instance.backend = native != nullptr ? native->engine : instance.program.engine;
  return BHV_OK;
}

bhv_result bhv_tick(bhv_world* world, int64_t microseconds) {
  if (!is_idle(world, "a tick cannot start")) return failure(world);
  if (microseconds < 0)
    return set_error(&caller_of(world).error(), BHV_ERROR_ARGUMENT, "a tick cannot take a negative time");
  if (World::of(world).instance->bindings.admit_tick(World::of(world).state->agents,
                                                     caller_of(world).error()) != BHV_OK)
    return failure(world);
  World::of(world).scheduler.tick(microseconds);
  return validated(world, World::of(world).listeners.take_unhandled(caller_of(world).error()));
}

int64_t bhv_now(const bhv_world* world) { return world != nullptr ? caller_of(world).state().now : 0; }
uint64_t bhv_tick_count(const bhv_world* world) {
  return world != nullptr ? caller_of(world).state().ticks : 0;
}

bhv_result bhv_set_trace(bhv_world* world, bhv_trace_hook hook, void* user) {
  if (!is_idle(world, "the trace hook cannot be changed")) return failure(world);
  World& owner = World::of(world);
  const TraceHook earlier = std::exchange(owner.listeners.hook, {hook, user});
  if (owner.update_tracing()) return BHV_OK;
  owner.listeners.hook = earlier;
  return out_of_memory(&caller_of(world).error());
}

// ---- Bindings

bhv_result bhv_bind_input(bhv_world* world, const char* declaration, const void* base, size_t stride,
                          uint32_t count) {
  if (world == nullptr || declaration == nullptr || (base == nullptr && count > 0))
    return null_argument(world, __func__);
  if (caller_of(world).require_order("nothing can be bound") != BHV_OK) return failure(world);
  const vm::InputBinding binding{static_cast<const uint8_t*>(base), stride};
  const Reloader& reloader = World::of(world).reloader;
  const bhv_result result = reloader.instance_to_bind().bindings.bind_input(
      declaration, binding, count, reloader.agents_to_bind(), caller_of(world).error());
  World::of(world).scheduler.follow_inputs();
  return result;
}

bhv_result bhv_bind_default(bhv_world* world, const char* declaration) {
  if (world == nullptr || declaration == nullptr) return null_argument(world, __func__);
  if (caller_of(world).require_order("nothing can be bound") != BHV_OK) return failure(world);
  const bhv_result result = World::of(world).reloader.instance_to_bind().bindings.bind_default(
      declaration, caller_of(world).error());
  World::of(world).scheduler.follow_inputs();
  return result;
}

bhv_result bhv_bind_defaults(bhv_world* world) {
  if (world == nullptr || caller_of(world).require_order("nothing can be bound") != BHV_OK)
    return failure(world);
  World::of(world).reloader.instance_to_bind().bindings.bind_defaults();
  World::of(world).scheduler.follow_inputs();
  return BHV_OK;
}

bhv_result bhv_bind_action(bhv_world* world, const char* signature, bhv_callback call, bhv_callback cancel,
                           void* user, uint32_t flags) {
  return bind(world, Space::Action, signature, {call, cancel, user, flags}, __func__);
}

bhv_result bhv_bind_function(bhv_world* world, const char* signature, bhv_callback call, void* user,
                             uint32_t flags) {
  return bind(world, Space::Function, signature, {call, nullptr, user, flags}, __func__);
}

uint32_t bhv_call_run(const bhv_call* call) {
  return call != nullptr && call->scratch != nullptr ? vm::action_slot_of(*call).run() : 0;
}

// ---- Grouping and threads

bhv_result bhv_set_schedule(bhv_world* world, const bhv_schedule* schedule) {
  if (world == nullptr) return BHV_ERROR_ARGUMENT;
  bhv_schedule settings;
  if (!api::read_options(schedule, kScheduleSize, settings))
    return set_error(&caller_of(world).error(), BHV_ERROR_ARGUMENT,
                     "set the schedule's `size` to sizeof(bhv_schedule)");
  if (!is_idle(world, "the schedule cannot be changed")) return failure(world);
  if (settings.parallel_for != nullptr && (settings.workers == 0 || settings.workers > BHV_MAX_WORKERS))
    return set_error(&caller_of(world).error(), BHV_ERROR_ARGUMENT, "a schedule has 1 to %d workers",
                     BHV_MAX_WORKERS);
  World::of(world).scheduler.set_schedule(settings);
  return BHV_OK;
}

bhv_result bhv_check_independent(const bhv_world* world, const char* kind) {
  if (world == nullptr || kind == nullptr) return null_argument(world, __func__);
  Executor& caller = caller_of(world);
  const uint32_t index = caller.names().find(Space::Kind, 0, kind);
  if (index == kNothing) return not_found(&caller.error(), "agent", kind);
  if (caller.require_order("a kind cannot be checked") != BHV_OK ||
      World::of(world).instance->bindings.admit(index, caller.error()) != BHV_OK)
    return failure(world);
  return World::of(world).scheduler.check_independent(index, &caller.error());
}

// ---- Saves, rollback and reload

bhv_result bhv_save(const bhv_world* world, bhv_write write, void* user) {
  if (world == nullptr || write == nullptr) return null_argument(world, __func__);
  return is_idle(world, "a world cannot be saved") ? World::of(world).reloader.save(write, user)
                                                   : failure(world);
}

bhv_result bhv_load(bhv_world* world, const void* bytes, size_t size, bhv_reset_handler on_reset,
                    void* user) {
  if (world == nullptr || (bytes == nullptr && size > 0)) return null_argument(world, __func__);
  if (!is_idle(world, "a save cannot be loaded")) return failure(world);
  return validated(
      world, World::of(world).reloader.load({static_cast<const uint8_t*>(bytes), size}, on_reset, user));
}

bhv_result bhv_checkpoint_take(const bhv_world* world, bhv_checkpoint** checkpoint) {
  if (world == nullptr || checkpoint == nullptr) return null_argument(world, __func__);
  if (!is_idle(world, "a checkpoint cannot be taken")) return failure(world);
  const World& source = World::of(world);
  if (*checkpoint != nullptr && &(*checkpoint)->state->program == &source.instance->program) {
    (*checkpoint)->is_whole = (*checkpoint)->state->assign(*source.state);
    return (*checkpoint)->is_whole ? BHV_OK : out_of_memory(&caller_of(world).error());
  }
  State* state = State::create(source.instance->program, source.memory.unlimited(), SIZE_MAX, nullptr);
  auto* made = state != nullptr && state->assign(*source.state)
                   ? vm::create<bhv_checkpoint>(source.memory.unlimited())
                   : nullptr;
  if (made == nullptr) {
    destroy(state);
    return out_of_memory(&caller_of(world).error());
  }
  *made = {state, true};
  bhv_checkpoint_destroy(std::exchange(*checkpoint, made));
  return BHV_OK;
}

bhv_result bhv_checkpoint_restore(bhv_world* world, const bhv_checkpoint* checkpoint) {
  if (world == nullptr || checkpoint == nullptr) return null_argument(world, __func__);
  if (!checkpoint->is_whole)
    return set_error(&caller_of(world).error(), BHV_ERROR_ARGUMENT,
                     "the checkpoint is empty: memory ran out as it was taken");
  if (!is_idle(world, "a checkpoint cannot be restored")) return failure(world);
  return validated(world, World::of(world).reloader.restore(*checkpoint->state));
}

void bhv_checkpoint_destroy(bhv_checkpoint* checkpoint) {
  if (checkpoint == nullptr) return;
  State* state = checkpoint->state;
  vm::destroy(state->memory.source(), checkpoint);
  destroy(state);
}

bhv_result bhv_hash(const bhv_world* world, uint64_t* hash) {
  if (world == nullptr || hash == nullptr) return null_argument(world, __func__);
  if (!is_idle(world, "a world cannot be hashed")) return failure(world);
  const StandardFloatMode float_mode;
  *hash = World::of(world).reloader.hash();
  return BHV_OK;
}

bhv_result bhv_reload(bhv_world* world, const bhv_program* program, const bhv_reload_options* options) {
  if (world == nullptr || program == nullptr) return null_argument(world, __func__);
  bhv_reload_options settings;
  if (!api::read_options(options, kReloadOptionsSize, settings))
    return set_error(&caller_of(world).error(), BHV_ERROR_ARGUMENT,
                     "set the options' `size` to sizeof(bhv_reload_options)");
  if (check_native(caller_of(world), settings.native, *program) != BHV_OK) return failure(world);
  if (!is_idle(world, "a program cannot be reloaded")) return failure(world);
  return validated(world, World::of(world).reloader.reload(*program, settings));
}
