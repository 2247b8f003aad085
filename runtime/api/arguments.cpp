#include "runtime/api/arguments.h"

#include "vm/abi/values.h"

namespace bhv::runtime::api {

bhv_result null_argument(bhv_error* error, const char* function) {
  return set_error(error, BHV_ERROR_ARGUMENT, "%s was given a null pointer", function);
}

bhv_result null_argument(const bhv_world* world, const char* function) {
  return null_argument(world != nullptr ? &world->world.error() : nullptr, function);
}

bool is_usable(const bhv_allocator* allocator) {
  return allocator == nullptr || (allocator->allocate != nullptr && allocator->release != nullptr);
}

AgentRef find_agent(const bhv_world* world, bhv_agent agent, const void* required, const char* function) {
  if (world == nullptr || required == nullptr) {
    null_argument(world, function);
    return {};
  }
  const AgentRef found = world->world.state().agents.find(agent);
  if (!found) world->world.stale(agent);
  return found && world->world.require_access(agent) == BHV_OK ? found : AgentRef();
}

bhv_result failure(const bhv_world* world) {
  return world != nullptr ? world->world.error().code : BHV_ERROR_ARGUMENT;
}

bhv_result request(bhv_world* world, const Command& command) {
  return world != nullptr ? world->world.request(command) : BHV_ERROR_ARGUMENT;
}

bhv_result read_cell(World& world, uint32_t type, const bhv_value& cell, vm::Words& words) {
  const vm::Type& info = world.module().types[type];
  words = vm::read_value(world.program(), type, &cell);
  const uint32_t limit = world.program().value_limit(type);
  if (limit == 0) return BHV_OK;
  const bool is_other_list = info.kind == vm::TypeKind::List && words[0] != 0 &&
                             world.module().lists[size_t(words[0])].element != info.element;
  if (cell.as_index < limit && !is_other_list) return BHV_OK;
  return set_error(&world.error(), BHV_ERROR_TYPE, "%u is no value of the type `%s`", cell.as_index,
                   c_string(info.name));
}

}  // namespace bhv::runtime::api
