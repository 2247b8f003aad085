// The C API: worlds as a whole, their bindings, and their saves.
#include <cstddef>

#include "runtime/api/arguments.h"
#include "runtime/save/save.h"

using namespace bhv;
using namespace bhv::runtime;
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

bhv_result check_native(World& world, const bhv_native* native, const bhv_program& program) {
  if (native == nullptr || (native->abi == vm::kNativeAbi && native->program == &program)) return BHV_OK;
  return set_error(&world.error(), BHV_ERROR_NATIVE,
                   "this native code was made for another program or another version of bhv");
}

bhv_result bind(bhv_world* world, Space space, const char* signature, const vm::Binding& binding,
                const char* function) {
  if (world == nullptr || signature == nullptr || binding.call == nullptr)
    return null_argument(world, function);
  const uint32_t known_flags = BHV_INDEPENDENT | (space == Space::Action ? BHV_KEEP_RUNNING : 0);
  if ((binding.flags & ~known_flags) != 0)
    return set_error(&world->world.error(), BHV_ERROR_ARGUMENT, "%s was given a flag that it does not have",
                     function);
  if (world->world.require_order("nothing can be bound") != BHV_OK) return api::failure(world);
  return world->world.setup_to_bind().bindings.bind(space, signature, binding);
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

  auto* created = vm::create<World>(*settings.allocator, settings);
  if (created == nullptr || !created->prepare(*program)) {
    vm::destroy(*settings.allocator, created);
    return out_of_memory(error);
  }
  *world = created->handle();
  return BHV_OK;
}

bhv_result bhv_world_destroy(bhv_world* world) {
  if (world == nullptr) return BHV_OK;
  if (world->world.require_idle("a world cannot be destroyed") != BHV_OK) return api::failure(world);
  world->world.shut_down();
  vm::destroy(world->world.unlimited_allocator(), &world->world);
  return BHV_OK;
}

const char* bhv_world_error(const bhv_world* world) {
  if (world == nullptr) return "the world is null";
  if (world->world.error().code == BHV_ERROR_MEMORY && world->world.is_at_memory_limit())
    return "the world has reached its `memory_limit`";
  return world->world.error().message;
}

const bhv_program* bhv_world_program(const bhv_world* world) {
  return world != nullptr ? &world->world.setup_to_bind().program : nullptr;
}

bhv_result bhv_world_use_native(bhv_world* world, const bhv_native* native) {
  if (world == nullptr || check_native(world->world, native, world->world.loaded()) != BHV_OK)
    return api::failure(world);
  return world->world.use_engine(native != nullptr ? native->engine : nullptr);
}

bhv_result bhv_tick(bhv_world* world, int64_t microseconds) {
  return world != nullptr ? world->world.tick(microseconds) : BHV_ERROR_ARGUMENT;
}

int64_t bhv_now(const bhv_world* world) { return world != nullptr ? world->world.state().now : 0; }
uint64_t bhv_tick_count(const bhv_world* world) { return world != nullptr ? world->world.state().ticks : 0; }

bhv_result bhv_set_trace(bhv_world* world, bhv_trace_hook hook, void* user) {
  return world != nullptr ? world->world.set_hook({hook, user}) : BHV_ERROR_ARGUMENT;
}

// ---- Bindings

bhv_result bhv_bind_input(bhv_world* world, const char* declaration, const void* base, size_t stride,
                          uint32_t count) {
  if (world == nullptr || declaration == nullptr || (base == nullptr && count > 0))
    return null_argument(world, __func__);
  if (world->world.require_order("nothing can be bound") != BHV_OK) return api::failure(world);
  const vm::InputBinding binding{static_cast<const uint8_t*>(base), stride};
  return world->world.setup_to_bind().bindings.bind_input(declaration, binding, count,
                                                          world->world.agents_to_bind());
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

bhv_result bhv_finish(bhv_world* world, bhv_agent agent, uint32_t run, bhv_answer answer) {
  if (world == nullptr) return BHV_ERROR_ARGUMENT;
  if (answer != BHV_SUCCESS && answer != BHV_FAILURE)
    return set_error(&world->world.error(), BHV_ERROR_ARGUMENT,
                     "an action ends with BHV_SUCCESS or BHV_FAILURE");
  return world->world.finish(agent, run, answer == BHV_SUCCESS);
}

// ---- Grouping and threads

bhv_result bhv_set_schedule(bhv_world* world, const bhv_schedule* schedule) {
  if (world == nullptr) return BHV_ERROR_ARGUMENT;
  bhv_schedule settings;
  if (!api::read_options(schedule, kScheduleSize, settings))
    return set_error(&world->world.error(), BHV_ERROR_ARGUMENT,
                     "set the schedule's `size` to sizeof(bhv_schedule)");
  return world->world.set_schedule(settings);
}

bhv_result bhv_check_independent(const bhv_world* world, const char* kind) {
  if (world == nullptr || kind == nullptr) return null_argument(world, __func__);
  World& owner = world->world;
  const uint32_t index = owner.names().find(Space::Kind, 0, kind);
  if (index == kNothing) return not_found(&owner.error(), "agent", kind);
  if (owner.require_order("a kind cannot be checked") != BHV_OK || owner.bindings().admit(index) != BHV_OK)
    return api::failure(world);
  return owner.check_independent(index, &owner.error());
}

// ---- Saves, rollback and reload

bhv_result bhv_save(const bhv_world* world, bhv_write write, void* user) {
  return world != nullptr && write != nullptr ? world->world.save(write, user)
                                              : null_argument(world, __func__);
}

bhv_result bhv_load(bhv_world* world, const void* bytes, size_t size, bhv_reset_handler on_reset,
                    void* user) {
  if (world == nullptr || (bytes == nullptr && size > 0)) return null_argument(world, __func__);
  return world->world.load({static_cast<const uint8_t*>(bytes), size}, on_reset, user);
}

bhv_result bhv_checkpoint_take(const bhv_world* world, bhv_checkpoint** checkpoint) {
  if (world == nullptr || checkpoint == nullptr) return null_argument(world, __func__);
  World& source = world->world;
  if (source.require_idle("a checkpoint cannot be taken") != BHV_OK) return api::failure(world);
  if (*checkpoint != nullptr && &(*checkpoint)->state->program == &source.loaded()) {
    (*checkpoint)->is_whole = (*checkpoint)->state->assign(source.state());
    return (*checkpoint)->is_whole ? BHV_OK : out_of_memory(&source.error());
  }
  State* state = State::create(source.loaded(), source.unlimited_allocator(), SIZE_MAX, nullptr);
  auto* made = state != nullptr && state->assign(source.state())
                   ? vm::create<bhv_checkpoint>(source.unlimited_allocator())
                   : nullptr;
  if (made == nullptr) {
    destroy(state);
    return out_of_memory(&source.error());
  }
  *made = {state, true};
  bhv_checkpoint_destroy(std::exchange(*checkpoint, made));
  return BHV_OK;
}

bhv_result bhv_checkpoint_restore(bhv_world* world, const bhv_checkpoint* checkpoint) {
  if (world == nullptr || checkpoint == nullptr) return null_argument(world, __func__);
  if (!checkpoint->is_whole)
    return set_error(&world->world.error(), BHV_ERROR_ARGUMENT,
                     "the checkpoint is empty: memory ran out as it was taken");
  return world->world.restore(*checkpoint->state);
}

void bhv_checkpoint_destroy(bhv_checkpoint* checkpoint) {
  if (checkpoint == nullptr) return;
  State* state = checkpoint->state;
  vm::destroy(state->memory.source(), checkpoint);
  destroy(state);
}

bhv_result bhv_hash(const bhv_world* world, uint64_t* hash) {
  if (world == nullptr || hash == nullptr) return null_argument(world, __func__);
  if (world->world.require_idle("a world cannot be hashed") != BHV_OK) return api::failure(world);
  const StandardFloatMode float_mode;
  *hash = hash_state(world->world.state());
  return BHV_OK;
}

bhv_result bhv_reload(bhv_world* world, const bhv_program* program, const bhv_reload_options* options) {
  if (world == nullptr || program == nullptr) return null_argument(world, __func__);
  bhv_reload_options settings;
  if (!api::read_options(options, kReloadOptionsSize, settings))
    return set_error(&world->world.error(), BHV_ERROR_ARGUMENT,
                     "set the options' `size` to sizeof(bhv_reload_options)");
  if (check_native(world->world, settings.native, *program) != BHV_OK) return api::failure(world);
  return world->world.reload(*program, settings);
}
