// The C API: spawning an agent.
#include <cstddef>

#include "runtime/api/arguments.h"
#include "vm/support/strict_float.h"

using namespace bhv;
using namespace bhv::runtime;
using api::caller_of;
using api::failure;
using api::null_argument;

namespace {

constexpr size_t kSpawnOptionsSize = offsetof(bhv_spawn_options, descriptor_count) + sizeof(uint32_t);

// Only a spawn with arguments must spell their types.
bhv_result find_kind(Executor& caller, Names::Key kind, bool has_arguments, SpawnRequest& request) {
  request.kind =
      has_arguments || kind.id != 0 ? kNothing : caller.names().find(Space::Kind, 0, kind.declaration);
  if (request.kind != kNothing) return BHV_OK;
  const Names::Entry* entry = caller.names().match(Space::Kind, 0, kind, "agent", caller.error());
  if (entry == nullptr) return caller.error().code;
  request.kind = entry->index;
  return BHV_OK;
}

bhv_result read_arguments(Executor& caller, const bhv_value* cells, uint64_t* words, SpawnRequest& request) {
  uint64_t* end = api::read_cells(caller, caller.module().kinds[request.kind].parameters, cells, words);
  if (end == nullptr) return caller.error().code;
  request.arguments = {words, end};
  return BHV_OK;
}

bhv_result read_place(bhv_world* world, const bhv_spawn_options& options, SpawnRequest& request) {
  bhv_error& error = caller_of(world).error();
  if ((options.node != 0 && options.position != nullptr) ||
      (options.network != nullptr && options.position == nullptr))
    return set_error(&error, BHV_ERROR_ARGUMENT,
                     "a spawn takes a node, or a position with an optional network");
  Position position{};
  if (options.node != 0) {
    request.node = options.node;
    return bhv_get_node_position(world, options.node, position.data());
  }
  if (options.position == nullptr) return BHV_OK;
  std::copy_n(options.position, position.size(), position.begin());
  if (!std::all_of(position.begin(), position.end(), [](float each) { return vm::is_finite(each); }))
    return set_error(&error, BHV_ERROR_ARGUMENT, "a spawn was given a position that is not finite");
  request.position = position;
  if (options.network == nullptr) return BHV_OK;
  request.network = caller_of(world).names().find(Space::Network, 0, options.network);
  return request.network != kNothing ? BHV_OK : not_found(&error, "network", options.network);
}

bhv_result read_descriptors(bhv_world* world, const bhv_spawn_options& options,
                            vm::Vector<vm::Preset>& values) {
  Executor& caller = caller_of(world);
  for (uint32_t index = 0; index < options.descriptor_count; ++index) {
    if (options.descriptors == nullptr || options.descriptors[index] == nullptr)
      return null_argument(world, "bhv_spawn_with");
    // Its code sets the kind's own values, after the runtime has set these.
    if (!caller.module().has_element_ids)
      return set_error(&caller.error(), BHV_ERROR_ARGUMENT,
                       "a spawn cannot give descriptor values to a program of version 1: compile it again");
    vm::Preset value;
    if (api::find_descriptor_value(caller, options.descriptors[index], value) != BHV_OK)
      return failure(world);
    if (std::any_of(values.begin(), values.end(),
                    [&](const vm::Preset& each) { return each.field == value.field; }))
      return set_error(&caller.error(), BHV_ERROR_ARGUMENT,
                       "a spawn was given two values of the descriptor `%s`",
                       c_string(caller.module().fields[value.field].name));
    if (!values.push(caller.allocator(), value)) return out_of_memory(&caller.error());
  }
  return BHV_OK;
}

bhv_result spawn(bhv_world* world, Names::Key kind, const bhv_spawn_options* options, bhv_agent* agent,
                 const char* function) {
  if (agent != nullptr) *agent = 0;
  if (world == nullptr || !kind) return null_argument(world, function);
  Executor& caller = caller_of(world);
  bhv_spawn_options known;
  if (!api::read_options(options, kSpawnOptionsSize, known))
    return set_error(&caller.error(), BHV_ERROR_ARGUMENT,
                     "set the options' `size` to sizeof(bhv_spawn_options)");
  SpawnRequest request{.row = known.row};
  uint64_t words[vm::kMaxValueWords];
  vm::Vector<vm::Preset> values;
  if (find_kind(caller, kind, known.arguments != nullptr, request) != BHV_OK ||
      caller.require_order("an agent cannot be spawned") != BHV_OK ||
      (known.arguments != nullptr && read_arguments(caller, known.arguments, words, request) != BHV_OK) ||
      read_place(world, known, request) != BHV_OK || read_descriptors(world, known, values) != BHV_OK)
    return failure(world);
  request.values = {values.begin(), values.end()};
  return World::of(world).effects.spawn(request, agent);
}

}  // namespace

bhv_result bhv_spawn(bhv_world* world, const char* kind, uint32_t row, bhv_agent* agent) {
  const bhv_spawn_options options{.size = sizeof options, .row = row};
  return spawn(world, {kind}, &options, agent, __func__);
}

bhv_result bhv_spawn_with(bhv_world* world, const char* kind, const bhv_spawn_options* options,
                          bhv_agent* agent) {
  return spawn(world, {kind}, options, agent, __func__);
}

bhv_result bhv_spawn_by_id(bhv_world* world, bhv_id kind, const bhv_spawn_options* options,
                           bhv_agent* agent) {
  return spawn(world, {.id = kind}, options, agent, __func__);
}
