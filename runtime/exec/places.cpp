#include "runtime/exec/places.h"

#include "runtime/support/error.h"

namespace bhv::runtime {

bhv_result place(Executor& caller, bhv_agent agent, const Place& where) {
  const auto position = words_of(where.position);
  return caller.request(
      {EffectKind::Place, agent, where.node, vm::to_word(caller.is_running(agent)), position});
}

bhv_result place_at_node(Executor& caller, bhv_agent agent, uint64_t node) {
  Place where{uint32_t(node)};
  if (caller.state().find_position(node, where.position)) return place(caller, agent, where);
  return set_error(&caller.error(), BHV_ERROR_ARGUMENT, "an agent cannot be placed at %s",
                   node == 0                                    ? "`none`"
                   : caller.state().levels->level_of(node) != 0 ? "a node that its level lacks"
                                                                : "what is no node");
}

bhv_result place_on_network(Executor& caller, bhv_agent agent, uint32_t network, const Position& position,
                            bhv_reachable is_reachable, void* user) {
  if (network >= caller.module().networks.size())
    return set_error(&caller.error(), BHV_ERROR_ARGUMENT, "there is no such network");
  if (!caller.state().agents.find(agent)) return caller.stale(agent);
  bhv_result result = BHV_OK;
  caller.with_callbacks([&] {
    struct Question {
      bhv_reachable function;
      void* user;
      bhv_agent agent;
      Place where;
    } question{is_reachable, user, agent, {0, position}};
    const auto accepts = [](void* context, uint32_t node) {
      const auto& asked = *static_cast<Question*>(context);
      return asked.function == nullptr ||
             asked.function(asked.user, asked.agent, asked.where.position.data(), node) != 0;
    };
    result = caller.navigator().nearest_accepted(caller.state(), network, position, accepts, &question,
                                                 question.where.node)
                 ? place(caller, agent, question.where)
                 : out_of_memory(&caller.error());
  });
  return result;
}

}  // namespace bhv::runtime
