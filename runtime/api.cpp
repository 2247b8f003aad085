// The C API: it checks its arguments and looks up names, and leaves the rest to World.
#include <cstddef>

#include "bhv/bhv.h"
#include "runtime/world.h"

namespace {

using bhv::runtime::Change;
using bhv::runtime::out_of_memory;
using bhv::runtime::set_error;
namespace vm = bhv::vm;

bhv_result result_of(vm::LoadProblem problem) {
  switch (problem) {
    case vm::LoadProblem::OutOfMemory: return BHV_ERROR_MEMORY;
    case vm::LoadProblem::NotBytecode: return BHV_ERROR_NOT_BYTECODE;
    case vm::LoadProblem::Newer: return BHV_ERROR_VERSION;
    case vm::LoadProblem::TooLarge: return BHV_ERROR_TOO_LARGE;
    default: return BHV_ERROR_CORRUPT;
  }
}

bool is_usable(const bhv_allocator* allocator) {
  return allocator == nullptr || (allocator->allocate != nullptr && allocator->release != nullptr);
}

bhv_result null_argument(bhv_error* error, const char* function) {
  return set_error(error, BHV_ERROR_ARGUMENT, "%s was given a null pointer", function);
}

bhv_result null_argument(bhv_world* world, const char* function) {
  return null_argument(world != nullptr ? &world->world.error() : nullptr, function);
}

bhv_result not_found(bhv_world* world, const char* what, const char* name) {
  return set_error(&world->world.error(), BHV_ERROR_NOT_FOUND, "the program has no %s `%s`", what, name);
}

bhv_result change_life(bhv_world* world, bhv_agent agent, Change change) {
  return world != nullptr ? world->world.change_life(agent, change) : BHV_ERROR_ARGUMENT;
}

// "Role.Sniper" gives "Role" and "Sniper"; "Role" gives itself twice.
std::pair<vm::Text, vm::Text> split_at_dot(const char* name) {
  const char* dot = std::strchr(name, '.');
  if (dot == nullptr) return {name, name};
  return {vm::Text(name, dot), dot + 1};
}

}  // namespace

const char* bhv_version(void) { return BHV_VERSION; }

bhv_result bhv_program_load(const void* bytes, size_t size, const bhv_allocator* allocator,
                            bhv_program** program, bhv_error* error) {
  if (program != nullptr) *program = nullptr;
  if (program == nullptr || (bytes == nullptr && size > 0) || !is_usable(allocator)) {
    return null_argument(error, __func__);
  }
  const vm::Allocator memory = allocator != nullptr ? *allocator : vm::system_allocator();
  auto* loaded = vm::create<bhv_program>(memory, memory);
  if (loaded == nullptr) return out_of_memory(error);
  vm::LoadError problem;
  if (loaded->verified.load({static_cast<const uint8_t*>(bytes), size}, problem) &&
      !loaded->interpreter.prepare(false)) {
    problem.out_of_memory();
  }
  if (!problem.ok()) {
    vm::destroy(memory, loaded);
    return set_error(error, result_of(problem.problem), "%s", problem.message);
  }
  *program = loaded;
  return BHV_OK;
}

void bhv_program_destroy(bhv_program* program) {
  if (program != nullptr) vm::destroy(program->verified.allocator(), program);
}

const char* bhv_string_text(const bhv_program* program, uint32_t string) {
  if (program == nullptr || string >= program->verified.module().strings.size()) return nullptr;
  return program->verified.module().strings[string].data();
}

uint32_t bhv_node_find(const bhv_program* program, const char* name) {
  if (program == nullptr || name == nullptr) return 0;
  const vm::Program& verified = program->verified;
  const auto [network, node] = split_at_dot(name);
  for (uint32_t value = 1; value <= verified.node_count(); ++value) {
    const vm::Program::NodeEntry& entry = *verified.node(value);
    if (entry.node->name == node && verified.module().networks[entry.network].name == network) return value;
  }
  return 0;
}

const char* bhv_node_info(const bhv_program* program, uint32_t node, float position[3]) {
  const vm::Program::NodeEntry* entry = program != nullptr ? program->verified.node(node) : nullptr;
  if (entry == nullptr) return nullptr;
  if (position != nullptr) std::copy_n(entry->node->position.begin(), 3, position);
  return entry->node->name.data();
}

bhv_result bhv_world_create(const bhv_program* program, const bhv_world_options* options, bhv_world** world,
                            bhv_error* error) {
  if (world != nullptr) *world = nullptr;
  if (program == nullptr || world == nullptr) return null_argument(error, __func__);
  bhv_world_options settings{};
  if (options != nullptr) {
    // The first version's fields; a later one may be given a shorter struct than its own.
    if (options->size < offsetof(bhv_world_options, on_drop) + sizeof settings.on_drop) {
      return set_error(error, BHV_ERROR_ARGUMENT, "set the options' `size` to sizeof(bhv_world_options)");
    }
    std::memcpy(&settings, options, std::min(options->size, sizeof settings));
  }
  if (!is_usable(settings.allocator)) return null_argument(error, __func__);
  if (settings.budget < 0) return set_error(error, BHV_ERROR_ARGUMENT, "the budget cannot be negative");
  if (settings.allocator == nullptr) settings.allocator = &program->verified.allocator();

  auto* created = vm::create<bhv_world>(*settings.allocator, *program, settings);
  if (created == nullptr || !created->world.prepare()) {
    vm::destroy(*settings.allocator, created);
    return out_of_memory(error);
  }
  *world = created;
  return BHV_OK;
}

bhv_result bhv_world_destroy(bhv_world* world) {
  if (world == nullptr) return BHV_OK;
  if (world->world.is_busy()) return world->world.refuse("a world cannot be destroyed");
  world->world.shut_down();
  vm::destroy(world->world.allocator(), world);
  return BHV_OK;
}

const char* bhv_world_error(const bhv_world* world) {
  return world != nullptr ? world->world.error().message : "the world is null";
}

bhv_result bhv_world_use_native(bhv_world* world, const bhv_native* native) {
  if (world == nullptr) return BHV_ERROR_ARGUMENT;
  if (native != nullptr && (native->abi != vm::kNativeAbi || native->program != &world->world.loaded())) {
    return set_error(&world->world.error(), BHV_ERROR_NATIVE,
                     "this native code was made for another program or another version of bhv");
  }
  return world->world.use_engine(native != nullptr ? native->engine : nullptr);
}

bhv_result bhv_bind_input(bhv_world* world, const char* declaration, const void* base, size_t stride,
                          uint32_t count) {
  if (world == nullptr || declaration == nullptr || (base == nullptr && count > 0)) {
    return null_argument(world, __func__);
  }
  const vm::InputBinding binding{static_cast<const uint8_t*>(base), stride};
  return world->world.bindings().bind_input(declaration, binding, count, world->world.agents());
}

bhv_result bhv_bind_action(bhv_world* world, const char* signature, bhv_callback call, bhv_callback cancel,
                           void* user) {
  if (world == nullptr || signature == nullptr || call == nullptr) return null_argument(world, __func__);
  return world->world.bindings().bind_action(signature, {call, cancel, user});
}

bhv_result bhv_bind_function(bhv_world* world, const char* signature, bhv_callback call, void* user) {
  if (world == nullptr || signature == nullptr || call == nullptr) return null_argument(world, __func__);
  return world->world.bindings().bind_extern(signature, {call, nullptr, user});
}

bhv_result bhv_spawn(bhv_world* world, const char* kind, uint32_t row, bhv_agent* agent) {
  if (agent != nullptr) *agent = 0;
  if (world == nullptr || kind == nullptr) return null_argument(world, __func__);
  const vm::Table<vm::Kind> kinds = world->world.module().kinds;
  const vm::Text name = kind;
  for (uint32_t index = 0; index < kinds.size(); ++index) {
    if (kinds[index].name == name) return world->world.spawn(index, row, agent);
  }
  return not_found(world, "agent", kind);
}

bhv_result bhv_stop(bhv_world* world, bhv_agent agent) { return change_life(world, agent, Change::Stop); }
bhv_result bhv_restart(bhv_world* world, bhv_agent agent) {
  return change_life(world, agent, Change::Restart);
}
bhv_result bhv_despawn(bhv_world* world, bhv_agent agent) {
  return change_life(world, agent, Change::Despawn);
}

int bhv_is_alive(const bhv_world* world, bhv_agent agent) {
  return world != nullptr && world->world.agents().find(agent).is_alive() ? 1 : 0;
}

bhv_result bhv_set_descriptor(bhv_world* world, bhv_agent agent, const char* value) {
  if (world == nullptr || value == nullptr) return null_argument(world, __func__);
  const vm::Table<vm::Descriptor> descriptors = world->world.module().descriptors;
  const auto [root, name] = split_at_dot(value);
  for (uint32_t index = 0; index < descriptors.size(); ++index) {
    const vm::Table<vm::Text> values = descriptors[index].values;
    if (values[0] != root) continue;
    const auto found = std::find(values.begin(), values.end(), name);
    if (found != values.end()) return world->world.become(agent, index, uint32_t(found - values.begin()));
  }
  return not_found(world, "descriptor value", value);
}

bhv_result bhv_place(bhv_world* world, bhv_agent agent, uint32_t node) {
  return world != nullptr ? world->world.place_at_node(agent, node) : BHV_ERROR_ARGUMENT;
}

uint32_t bhv_call_run(const bhv_call* call) {
  if (call == nullptr || call->scratch == nullptr) return 0;
  return vm::read<vm::Lane>(static_cast<const uint8_t*>(call->scratch) - offsetof(vm::Lane, scratch)).run();
}

bhv_result bhv_finish(bhv_world* world, bhv_agent agent, uint32_t run, bhv_answer answer) {
  if (world == nullptr) return BHV_ERROR_ARGUMENT;
  if (answer != BHV_SUCCESS && answer != BHV_FAILURE) {
    return set_error(&world->world.error(), BHV_ERROR_ARGUMENT,
                     "an action ends with BHV_SUCCESS or BHV_FAILURE");
  }
  return world->world.finish(agent, run, answer == BHV_SUCCESS);
}

bhv_result bhv_tick(bhv_world* world, int64_t microseconds) {
  return world != nullptr ? world->world.tick(microseconds) : BHV_ERROR_ARGUMENT;
}
