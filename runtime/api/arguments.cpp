#include "runtime/api/arguments.h"

#include "vm/abi/values.h"

namespace bhv::runtime::api {

bhv_result null_argument(bhv_error* error, const char* function) {
  return set_error(error, BHV_ERROR_ARGUMENT, "%s was given a null pointer", function);
}

bhv_result null_argument(const bhv_world* world, const char* function) {
  return null_argument(world != nullptr ? &caller_of(world).error() : nullptr, function);
}

bool is_usable(const bhv_allocator* allocator) {
  return allocator == nullptr || (allocator->allocate != nullptr && allocator->release != nullptr);
}

AgentRef find_agent(const bhv_world* world, bhv_agent agent, const void* required, const char* function) {
  if (world == nullptr || required == nullptr) {
    null_argument(world, function);
    return {};
  }
  const AgentRef found = caller_of(world).state().agents.find(agent);
  if (!found) caller_of(world).stale(agent);
  return found && caller_of(world).require_access(agent) == BHV_OK ? found : AgentRef();
}

bhv_result failure(const bhv_world* world) {
  return world != nullptr ? caller_of(world).error().code : BHV_ERROR_ARGUMENT;
}

bool is_idle(const bhv_world* world, const char* what) {
  return world != nullptr && caller_of(world).require_idle(what) == BHV_OK;
}

bhv_result request(bhv_world* world, const Effect& command) {
  return world != nullptr ? caller_of(world).request(command) : BHV_ERROR_ARGUMENT;
}

bhv_result read_cell(Executor& caller, uint32_t type, const bhv_value& cell, vm::Words& words) {
  const vm::Type& info = caller.module().types[type];
  words = vm::read_value(caller.program(), type, &cell);
  const uint32_t limit = caller.program().value_limit(type);
  if (limit == 0) return BHV_OK;
  const bool is_other_list = info.kind == vm::TypeKind::List && words[0] != 0 &&
                             caller.module().lists[size_t(words[0])].element != info.element;
  if (cell.as_index < limit && !is_other_list) return BHV_OK;
  return set_error(&caller.error(), BHV_ERROR_TYPE, "%u is no value of the type `%s`", cell.as_index,
                   c_string(info.name));
}

}  // namespace bhv::runtime::api
