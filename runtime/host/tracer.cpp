#include "runtime/host/tracer.h"

#include "runtime/state/value_text.h"
#include "runtime/world/world.h"

namespace bhv::runtime {

bool Tracer::prepare() {
  const auto count = uint32_t(program_.module().actions.size());
  if (!interpreter_.prepare(true) || !wrapped_.reserve(allocator_, count) ||
      !wrappers_.reserve(allocator_, count))
    return false;
  const bhv_callback act = [](void* user, const bhv_call* call) {
    const auto& wrapped = *static_cast<const Wrapped*>(user);
    return wrapped.tracer->act(wrapped.action, *call);
  };
  const bhv_callback cancel = [](void* user, const bhv_call* call) {
    const auto& wrapped = *static_cast<const Wrapped*>(user);
    return wrapped.tracer->cancel(wrapped.action, *call);
  };
  for (uint32_t action = 0; action < count; ++action) {
    wrapped_.push_reserved({this, action});
    wrappers_.push_reserved({act, cancel, &wrapped_.back(), 0});
  }
  return true;
}

void Tracer::explain(State& state, bhv_agent agent, const vm::TracePoint& point,
                     const vm::Words& value) const {
  static_assert(int(vm::TraceKind::State) == BHV_TRACE_STATE && int(vm::TraceKind::Task) == BHV_TRACE_TASK);
  if (hook_.function == nullptr || !point.tells_decision()) return;
  TextBuffer text(allocator_);
  print_trace(state, point, value, text);
  report(
      {bhv_trace_kind(point.kind), agent, text.c_str(), public_location(program_.module(), point.location)});
}

void Tracer::end(const World& world, bhv_agent agent, uint32_t action, bhv_trace_kind how) const {
  const vm::Signature& signature = program_.module().actions[action];
  if (world.observer() != nullptr) world.observer()->end(agent, signature, how);
  // A zero byte follows each text of a loaded module.
  const char* name = signature.name.data();
  if (hook_.function != nullptr) report({how, agent, name, {}});
}

bhv_answer Tracer::act(uint32_t action, const bhv_call& call) const {
  World& world = call.world->world;
  const vm::Signature& signature = program_.module().actions[action];
  if (call.first != 0 && world.observer() != nullptr)
    world.observer()->start(call.agent, signature, call.args);
  if (call.first != 0 && hook_.function != nullptr) {
    TextBuffer text(allocator_);
    print_call(world.state(), signature, call.args, text);
    report({BHV_TRACE_START, call.agent, text.c_str(), {}});
  }
  const vm::Binding& binding = bindings_.action(action);
  const bhv_answer answer = binding.call(binding.user, &call);
  // bhv_finish has already reported a run that the game finished from within.
  if ((answer == BHV_SUCCESS || answer == BHV_FAILURE) && vm::action_slot_of(call).is_running())
    end(world, call.agent, action, answer == BHV_SUCCESS ? BHV_TRACE_SUCCESS : BHV_TRACE_FAILURE);
  return answer;
}

bhv_answer Tracer::cancel(uint32_t action, const bhv_call& call) const {
  end(call.world->world, call.agent, action, BHV_TRACE_CANCEL);
  const vm::Binding& binding = bindings_.action(action);
  return binding.cancel != nullptr ? binding.cancel(binding.user, &call) : BHV_SUCCESS;
}

}  // namespace bhv::runtime
