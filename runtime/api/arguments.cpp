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

static bool is_there(const bhv_world* world, bool exists, const char* noun) {
  if (!exists)
    set_error(&caller_of(world).error(), BHV_ERROR_STALE, "the %s is `none`, or has been destroyed", noun);
  return exists;
}

bool is_group(const bhv_world* world, uint64_t group) {
  return world != nullptr &&
         is_there(world, caller_of(world).state().groups.members(group) != nullptr, "group");
}

bool is_board(const bhv_world* world, uint64_t board) {
  return world != nullptr && is_there(world, caller_of(world).state().boards.find(board) != nullptr, "board");
}

bool may_change(bhv_world* world) {
  return world != nullptr &&
         caller_of(world).require_order("groups, boards and listening cannot be changed") == BHV_OK;
}

bhv_result request(bhv_world* world, const Effect& command) {
  return world != nullptr ? caller_of(world).request(command) : BHV_ERROR_ARGUMENT;
}

uint32_t find_descriptor(Executor& caller, vm::Text name) {
  const uint32_t field = caller.names().find(Space::Field, owner_of(vm::FieldRole::Descriptor), name);
  if (field == kNothing) not_found(&caller.error(), "descriptor", name);
  return field;
}

bhv_result find_descriptor_value(Executor& caller, const char* value, vm::Preset& found) {
  const auto [root, name] = split_at_dot(value);
  found = {find_descriptor(caller, root), 0};
  if (found.field == kNothing) return caller.error().code;
  if (!name.empty())
    found.value = caller.names().find(Space::Member, caller.module().fields[found.field].type, name);
  return found.value != kNothing ? BHV_OK : not_found(&caller.error(), "descriptor value", value);
}

static bhv_result lacks_pointer(Executor& caller, const vm::Type& type) {
  return set_error(&caller.error(), BHV_ERROR_ARGUMENT, "the bhv_value for a `%s` needs an `as_pointer`",
                   c_string(type.name));
}

bhv_result read_cell(Executor& caller, uint32_t type, const bhv_value& cell, uint64_t* words) {
  const vm::Module& module = caller.module();
  const void* bytes = vm::bytes_of(module.types[type], cell);
  if (bytes == nullptr) return lacks_pointer(caller, module.types[type]);
  bhv_result result = BHV_OK;
  vm::for_each_scalar(module.types[type], bytes, [&](const vm::Scalar& scalar, uint32_t offset) {
    if (scalar.limit == 0 || result != BHV_OK) return;
    const auto given = uint32_t(vm::read_bits(scalar, vm::byte_at(bytes, offset)));
    const vm::Type& own = module.types[scalar.type];
    if (scalar.sanitize(given) == given && (own.kind != vm::TypeKind::List || given == 0 ||
                                            caller.state().program.list(given).element == own.element))
      return;
    result = set_error(&caller.error(), BHV_ERROR_TYPE, "%u is no %s of the type `%s`", given,
                       own.kind == vm::TypeKind::BoundedList ? "length" : "value", c_string(own.name));
  });
  vm::read_value(module.types[type], bytes, words);
  return result;
}

uint64_t* read_cells(Executor& caller, vm::Table<vm::Parameter> parameters, const bhv_value* cells,
                     uint64_t* words) {
  for (const vm::Parameter& parameter : parameters) {
    if (read_cell(caller, parameter.type, *cells++, words) != BHV_OK) return nullptr;
    words += caller.module().word_count_of(parameter.type);
  }
  return words;
}

bhv_result write_cell(Executor& caller, uint32_t type, vm::Value value, bhv_value& cell) {
  const vm::Type& info = caller.module().types[type];
  if (!info.is_by_pointer) {
    cell = vm::to_cell(info, value);
    return BHV_OK;
  }
  if (cell.as_pointer == nullptr) return lacks_pointer(caller, info);
  vm::write_value(info, value, cell.as_pointer);
  return BHV_OK;
}

}  // namespace bhv::runtime::api
