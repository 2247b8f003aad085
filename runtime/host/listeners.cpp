#include "runtime/host/listeners.h"

#include <cstdio>

#include "runtime/program/names.h"
#include "runtime/state/column.h"
#include "runtime/support/error.h"

namespace bhv::runtime {

bhv_location public_location(const vm::Module& module, const vm::Location& location) {
  return {location.line != 0 ? c_string(module.files[location.file]) : nullptr, location.line,
          location.column};
}

void Listeners::report_log(bhv_agent agent, const char* text) const {
  if (observers != nullptr) observers->log(agent, text);
  if (handlers_.on_log != nullptr) handlers_.on_log(handlers_.user, agent, text);
}

void Listeners::report_drop(const vm::Module& module, bhv_agent agent, uint32_t message) {
  if (observers != nullptr) observers->drop(agent, message);
  const char* name = c_string(module.messages[message].name);
  if (handlers_.on_drop != nullptr) {
    handlers_.on_drop(handlers_.user, agent, name);
  } else if (unhandled_++ == 0) {
    set_error(&first_unhandled_, BHV_ERROR_UNHANDLED,
              "agent #%u dropped the message `%s`, because its mailbox is full", spawn_number(agent), name);
  }
}

void Listeners::report_unheard(const vm::Module& module, bhv_agent agent, uint32_t message,
                               Unheard reason) const {
  if (observers != nullptr) observers->unheard(agent, message, text_of(reason));
  char text[256];
  std::snprintf(text, sizeof text, "%.200s (%s)", c_string(module.messages[message].name), text_of(reason));
  const bhv_trace_event event{BHV_TRACE_UNHEARD, agent, text, {}};
  for (const TraceHook& each : {hook, unheard_hook}) {
    if (each.function != nullptr) each.function(each.user, &event);
  }
}

void Listeners::report_fault(const vm::Module& module, bhv_agent agent, vm::Fault fault,
                             const vm::Location& location) {
  if (observers != nullptr) observers->fault(agent, fault, location);
  const bhv_fault report{agent, vm::fault_name(fault), public_location(module, location)};
  if (handlers_.on_fault != nullptr) return handlers_.on_fault(handlers_.user, &report);
  if (unhandled_++ != 0) return;
  if (report.location.file == nullptr) {
    set_error(&first_unhandled_, BHV_ERROR_UNHANDLED, "agent #%u stopped with the fault `%s`",
              spawn_number(agent), report.name);
  } else {
    set_error(&first_unhandled_, BHV_ERROR_UNHANDLED, "agent #%u stopped with the fault `%s` at %s:%u:%u",
              spawn_number(agent), report.name, report.location.file, location.line, location.column);
  }
}

bhv_result Listeners::describe_unhandled(bhv_error& error) {
  const unsigned long long others = std::exchange(unhandled_, 0) - 1;
  if (others == 0) return (error = first_unhandled_).code;
  return set_error(&error, BHV_ERROR_UNHANDLED, "%.200s (and %llu more faults or drops)",
                   first_unhandled_.message, others);
}

}  // namespace bhv::runtime
