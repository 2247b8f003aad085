#include "runtime/tracer.h"

#include "runtime/value_text.h"
#include "runtime/world.h"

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
  // A point without text only counts for coverage.
  if (point.text.empty()) return;
  TextBuffer text(allocator_);
  print_trace(state, point, value, text);
  report(
      {bhv_trace_kind(point.kind), agent, text.c_str(), public_location(program_.module(), point.location)});
}

void Tracer::end(bhv_agent agent, uint32_t action, bhv_trace_kind how) const {
  // A zero byte follows each text of a loaded module.
  const char* name = program_.module().actions[action].name.data();
  report({how, agent, name, {}});
}

bhv_answer Tracer::act(uint32_t action, const bhv_call& call) const {
  if (call.first != 0) {
    TextBuffer text(allocator_);
    print_call(call.world->world.state(), program_.module().actions[action], call.args, text);
    report({BHV_TRACE_START, call.agent, text.c_str(), {}});
  }
  const vm::Binding& binding = bindings_.action(action);
  const bhv_answer answer = binding.call(binding.user, &call);
  // bhv_finish has already reported a run that the game finished from within.
  if ((answer == BHV_SUCCESS || answer == BHV_FAILURE) && vm::lane_of(call).is_running())
    end(call.agent, action, answer == BHV_SUCCESS ? BHV_TRACE_SUCCESS : BHV_TRACE_FAILURE);
  return answer;
}

bhv_answer Tracer::cancel(uint32_t action, const bhv_call& call) const {
  end(call.agent, action, BHV_TRACE_CANCEL);
  const vm::Binding& binding = bindings_.action(action);
  return binding.cancel != nullptr ? binding.cancel(binding.user, &call) : BHV_SUCCESS;
}

}  // namespace bhv::runtime
