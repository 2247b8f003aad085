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

static bool fits_cell(Executor& caller, const vm::Type& type) {
  if (type.extent.size <= sizeof(bhv_value)) return true;
  set_error(&caller.error(), BHV_ERROR_TYPE, "the type `%s` is too large for a bhv_value",
            c_string(type.name));
  return false;
}

bhv_result read_cell(Executor& caller, uint32_t type, const bhv_value& cell, uint64_t* words) {
  const vm::Module& module = caller.module();
  if (!fits_cell(caller, module.types[type])) return BHV_ERROR_TYPE;
  for (const vm::Scalar& scalar : module.types[type].scalars) {
    const uint64_t given = vm::read_bits(scalar, &cell);
    const uint64_t word = *words++ = scalar.sanitize(given);
    const vm::Type& own = module.types[scalar.type];
    const bool is_other_list = own.kind == vm::TypeKind::List && word != 0 &&
                               caller.state().program.list(word).element != own.element;
    if (scalar.limit != 0 && (word != given || is_other_list))
      return set_error(&caller.error(), BHV_ERROR_TYPE, "%u is no value of the type `%s`", uint32_t(given),
                       c_string(own.name));
  }
  return BHV_OK;
}

bhv_result write_cell(Executor& caller, uint32_t type, vm::Value value, bhv_value& cell) {
  if (!fits_cell(caller, caller.module().types[type])) return BHV_ERROR_TYPE;
  cell = vm::to_cell(caller.module().types[type], value);
  return BHV_OK;
}

}  // namespace bhv::runtime::api
