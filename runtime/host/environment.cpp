#include "runtime/host/environment.h"

namespace bhv::runtime {

Environment::Environment(const bhv_world_options& options)
    : memory(*options.allocator, options.memory_limit),
      listeners(options),
      budget(options.budget != 0 ? options.budget : kDefaultBudget) {}

Environment::~Environment() {
  destroy(state);
  vm::destroy(allocator(), instance);
}

Instance* Environment::create_instance(const bhv_program& program) {
  auto* created = vm::create<Instance>(allocator(), program, allocator());
  if (created != nullptr && created->bindings.prepare()) return created;
  vm::destroy(allocator(), created);
  return nullptr;
}

State* Environment::create_state(Instance& owner) {
  State* created = State::create(owner.program, memory.unlimited(), memory.limit(), &memory.is_at_limit());
  if (created != nullptr) created->levels = &owner.levels;
  return created;
}

bool Environment::add_tracer(Instance& target) {
  if (target.tracer != nullptr) return true;
  target.tracer = vm::create<Tracer>(allocator(), target.bindings, listeners, state, allocator());
  if (target.tracer != nullptr && target.tracer->prepare()) return true;
  vm::destroy(allocator(), std::exchange(target.tracer, nullptr));
  return false;
}

bool Environment::update_tracing() {
  if (!listeners.need_tracer()) {
    vm::destroy(allocator(), std::exchange(instance->tracer, nullptr));
  } else if (!add_tracer(*instance)) {
    return false;
  }
  // A trace must show every turn.
  if (listeners.trace_everybody()) state->wake_all();
  return true;
}

}  // namespace bhv::runtime
