#include "runtime/host/listeners.h"

#include <cstdio>

#include "runtime/program/names.h"

namespace bhv::runtime {

bhv_location public_location(const vm::Module& module, const vm::Location& location) {
  return {location.line != 0 ? c_string(module.files[location.file]) : nullptr, location.line,
          location.column};
}

void Listeners::report_log(bhv_agent agent, const char* text) const {
  if (observer != nullptr) observer->log(agent, text);
  if (handlers_.on_log != nullptr) handlers_.on_log(handlers_.user, agent, text);
}

void Listeners::report_drop(const vm::Module& module, bhv_agent agent, uint32_t message) const {
  if (observer != nullptr) observer->drop(agent, message);
  if (handlers_.on_drop != nullptr)
    handlers_.on_drop(handlers_.user, agent, c_string(module.messages[message].name));
}

void Listeners::report_unheard(const vm::Module& module, bhv_agent agent, uint32_t message,
                               Unheard reason) const {
  if (observer != nullptr) observer->unheard(agent, message, text_of(reason));
  char text[256];
  std::snprintf(text, sizeof text, "%.200s (%s)", c_string(module.messages[message].name), text_of(reason));
  const bhv_trace_event event{BHV_TRACE_UNHEARD, agent, text, {}};
  for (const TraceHook& each : {hook, unheard_hook}) {
    if (each.function != nullptr) each.function(each.user, &event);
  }
}

void Listeners::report_fault(const vm::Module& module, bhv_agent agent, vm::Fault fault,
                             const vm::Location& location) const {
  if (observer != nullptr) observer->fault(agent, fault, location);
  if (handlers_.on_fault == nullptr) return;
  const bhv_fault report{agent, vm::fault_name(fault), public_location(module, location)};
  handlers_.on_fault(handlers_.user, &report);
}

}  // namespace bhv::runtime
