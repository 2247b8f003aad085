// The C API: places and networks.
#include "runtime/exec/places.h"
#include "runtime/api/arguments.h"
#include "runtime/state/value_text.h"
#include "vm/abi/values.h"
#include "vm/support/strict_float.h"

using namespace bhv;
using namespace bhv::runtime;
using api::caller_of;
using api::failure;
using api::null_argument;

namespace {

bool find_position(const bhv_world* world, uint32_t node, Position& position) {
  if (world == nullptr) return false;
  const State& state = caller_of(world).state();
  if (state.find_position(node, position)) return true;
  TextBuffer name(caller_of(world).allocator());
  print_node(state, node, name);
  if (state.levels->level_of(node) != 0) {
    set_error(&caller_of(world).error(), BHV_ERROR_NOT_FOUND, "the level lacks the node `%s`", name.c_str());
  } else {
    set_error(&caller_of(world).error(), BHV_ERROR_ARGUMENT, "the program has no node number %u", node);
  }
  return false;
}

bool is_node(const bhv_world* world, uint32_t node) {
  Position unused;
  return find_position(world, node, unused);
}

bool read_position(bhv_world* world, const float* given, Position& position, const char* function) {
  if (world == nullptr || given == nullptr) {
    null_argument(world, function);
    return false;
  }
  std::copy_n(given, position.size(), position.begin());
  if (std::all_of(position.begin(), position.end(), [](float each) { return vm::is_finite(each); }))
    return true;
  set_error(&caller_of(world).error(), BHV_ERROR_ARGUMENT, "%s was given a position that is not finite",
            function);
  return false;
}

}  // namespace

bhv_result bhv_place(bhv_world* world, bhv_agent agent, uint32_t node) {
  return world != nullptr ? place_at_node(caller_of(world), agent, node) : BHV_ERROR_ARGUMENT;
}

bhv_result bhv_place_at(bhv_world* world, bhv_agent agent, const float position[3], const char* network,
                        bhv_reachable reachable, void* user) {
  Position where{};
  if (!read_position(world, position, where, __func__)) return failure(world);
  if (network == nullptr) return place(caller_of(world), agent, {0, where});
  const uint32_t index = caller_of(world).names().find(Space::Network, 0, network);
  if (index == kNothing) return not_found(&caller_of(world).error(), "network", network);
  return place_on_network(caller_of(world), agent, index, where, reachable, user);
}

bhv_result bhv_get_node_position(const bhv_world* world, uint32_t node, float position[3]) {
  if (position == nullptr) return null_argument(world, __func__);
  Position found;
  if (!find_position(world, node, found)) return failure(world);
  std::copy_n(found.begin(), 3, position);
  return BHV_OK;
}

bhv_result bhv_move_node(bhv_world* world, uint32_t node, const float position[3]) {
  Position to{};
  if (!is_node(world, node) || !read_position(world, position, to, __func__)) return failure(world);
  const auto words = words_of(to);
  return caller_of(world).request({EffectKind::MoveNode, 0, node, 0, words});
}

bhv_result bhv_set_link_open(bhv_world* world, uint32_t from, uint32_t to, int is_open) {
  if (!is_node(world, from) || !is_node(world, to)) return failure(world);
  Executor& caller = caller_of(world);
  const State& state = caller.state();
  const uint32_t level = state.levels->level_of(from);
  const uint64_t end = to;
  if (level == state.levels->level_of(to) &&
      (level != 0 ? state.levels->link_between(from, to) : state.networks.link_between(from, to)) != kNothing)
    return caller.request({EffectKind::CloseLink, 0, from, vm::to_word(is_open == 0), {&end, 1}});
  TextBuffer ends(caller.allocator());
  print_node(state, from, ends << "from `");
  print_node(state, to, ends << "` to `");
  return set_error(&caller.error(), BHV_ERROR_NOT_FOUND, "the %s has no link %s`",
                   level != 0 ? "level" : "program", ends.c_str());
}

bhv_result bhv_get_route(const bhv_world* world, uint32_t from, uint32_t to, uint32_t* next_hop,
                         float* length) {
  if (world == nullptr || (from != 0 && !is_node(world, from)) || (to != 0 && !is_node(world, to)))
    return failure(world);
  // The route is cached, and agents will use it, so it must be computed as in a tick.
  const StandardFloatMode float_mode;
  Navigator::Answer answer;
  if (!caller_of(world).route({from, to, next_hop != nullptr}, answer))
    return out_of_memory(&caller_of(world).error());
  if (next_hop != nullptr) *next_hop = answer.route.next_hop;
  if (length != nullptr) *length = answer.route.length;
  return BHV_OK;
}
