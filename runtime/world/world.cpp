#include "runtime/world/world.h"

namespace bhv::runtime {

World::World(const bhv_world_options& options)
    : Environment(options),
      effects(*this, executor, scheduler, commands, lifecycle, mail),
      executor(*this, effects),
      scheduler(executor),
      commands(*this),
      lifecycle(executor),
      mail(*this, scheduler, commands),
      reloader(executor) {}

World* World::create(const bhv_program& program, const bhv_world_options& options) {
  auto* world = vm::create<World>(*options.allocator, options);
  if (world == nullptr) return nullptr;
  world->instance = world->create_instance(program);
  if (world->instance != nullptr) world->state = world->create_state(*world->instance);
  if (world->state == nullptr || !world->executor.prepare_for(program)) {
    vm::destroy(*options.allocator, world);
    return nullptr;
  }
  world->state->seed = options.seed;
  return world;
}

void World::destroy(World* world) {
  {
    // The commands that the cancel callbacks ask for are never run.
    const Executor::CallbackScope scope(world->executor);
    world->lifecycle.shut_down();
  }
  vm::destroy(world->memory.unlimited(), world);
}

}  // namespace bhv::runtime
