#include "runtime/host/tracer.h"

#include "runtime/state/value_text.h"

namespace bhv::runtime {

bool Tracer::prepare() {
  const auto count = uint32_t(module_.actions.size());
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

void Tracer::report_point(bhv_agent agent, const vm::TracePoint& point, vm::Value value) const {
  static_assert(int(vm::TraceKind::State) == BHV_TRACE_STATE && int(vm::TraceKind::Task) == BHV_TRACE_TASK);
  if (listeners_.observers != nullptr) listeners_.observers->trace(agent, point, value);
  if (!has_hook() || !point.tells_decision()) return;
  TextBuffer text(allocator_);
  print_trace(*state_, point, value, text);
  call_hook({bhv_trace_kind(point.kind), agent, text.c_str(), public_location(module_, point.location)});
}

void Tracer::report_start(uint32_t action, const bhv_call& call) const {
  const vm::Signature& signature = module_.actions[action];
  if (listeners_.observers != nullptr) listeners_.observers->start(call.agent, signature, call.args);
  if (!has_hook()) return;
  TextBuffer text(allocator_);
  print_call(*state_, signature, call.args, text);
  call_hook({BHV_TRACE_START, call.agent, text.c_str(), {}});
}

void Tracer::report_end(bhv_agent agent, uint32_t action, bhv_trace_kind how) const {
  const vm::Signature& signature = module_.actions[action];
  if (listeners_.observers != nullptr) listeners_.observers->end(agent, signature, how);
  if (has_hook()) call_hook({how, agent, c_string(signature.name), {}});
}

bhv_answer Tracer::act(uint32_t action, const bhv_call& call) const {
  if (call.first != 0) report_start(action, call);
  const vm::Binding& binding = bindings_.action(action);
  const bhv_answer answer = binding.call(binding.user, &call);
  // If the callback has called bhv_finish for this run, that call has already reported the end.
  if ((answer == BHV_SUCCESS || answer == BHV_FAILURE) && vm::action_slot_of(call).is_running())
    report_end(call.agent, action, answer == BHV_SUCCESS ? BHV_TRACE_SUCCESS : BHV_TRACE_FAILURE);
  return answer;
}

bhv_answer Tracer::cancel(uint32_t action, const bhv_call& call) const {
  report_end(call.agent, action, BHV_TRACE_CANCEL);
  const vm::Binding& binding = bindings_.action(action);
  return binding.cancel != nullptr ? binding.cancel(binding.user, &call) : BHV_SUCCESS;
}

}  // namespace bhv::runtime
