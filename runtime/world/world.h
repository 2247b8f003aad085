// A world owns its parts, and connects them. It has no logic of its own.
#pragma once

#include "runtime/world/effects.h"
#include "runtime/world/reloader.h"

namespace bhv::runtime {

struct World : Environment {
  // Returns null if memory ran out. `options.allocator` must be set.
  static World* create(const bhv_program& program, const bhv_world_options& options);
  // Cancels every running action first. The world must be idle.
  static void destroy(World* world);

  // For the handle of the main executor, or of any worker.
  static World& of(const bhv_world* handle) { return static_cast<World&>(handle->executor->environment()); }

  explicit World(const bhv_world_options& options);

  Effects effects;
  Executor executor;
  Scheduler scheduler;
  CommandQueue commands;
  Lifecycle lifecycle;
  Mail mail;
  Reloader reloader;
};

}  // namespace bhv::runtime
