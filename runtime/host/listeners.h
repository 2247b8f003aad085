// Everyone who is told what happens in a world: the game's handlers, its trace hook, and its observers.
#pragma once

#include "bhv/bhv.h"
#include "runtime/host/observer.h"
#include "runtime/state/unheard.h"

namespace bhv::runtime {

struct TraceHook {
  bhv_trace_hook function = nullptr;
  void* user = nullptr;
};

bhv_location public_location(const vm::Module& module, const vm::Location& location);

class Listeners {
 public:
  explicit Listeners(const bhv_world_options& options) : handlers_(options) {}

  bool need_tracer() const { return hook.function != nullptr || reach() != Observers::Reach::Nobody; }
  // Then no agent sleeps, and all tick in order.
  bool trace_everybody() const { return hook.function != nullptr || reach() == Observers::Reach::Everybody; }

  bool may_watch(bhv_agent agent) const { return observers != nullptr && observers->may_watch(agent); }
  bool want_logs(bhv_agent agent) const { return handlers_.on_log != nullptr || may_watch(agent); }
  bool want_traces(bhv_agent agent) const { return hook.function != nullptr || may_watch(agent); }
  bool want_unheard(bhv_agent agent) const { return want_traces(agent) || unheard_hook.function != nullptr; }

  void report_log(bhv_agent agent, const char* text) const;
  void report_unheard(const vm::Module& module, bhv_agent agent, uint32_t message, Unheard reason) const;
  void report_drop(const vm::Module& module, bhv_agent agent, uint32_t message);
  void report_fault(const vm::Module& module, bhv_agent agent, vm::Fault fault, const vm::Location& location);

  // Returns BHV_ERROR_UNHANDLED if a fault or a drop has had no handler since the last call.
  bhv_result take_unhandled(bhv_error& error) { return unhandled_ == 0 ? BHV_OK : describe_unhandled(error); }

  // Environment::update_tracing must follow a change of these two.
  TraceHook hook;
  Observers* observers = nullptr;
  // For the runner of tests, which follows traces without a Tracer. It gets only the unheard messages.
  TraceHook unheard_hook;

 private:
  Observers::Reach reach() const {
    return observers != nullptr ? observers->reach() : Observers::Reach::Nobody;
  }
  bhv_result describe_unhandled(bhv_error& error);

  bhv_world_options handlers_;
  uint64_t unhandled_ = 0;
  bhv_error first_unhandled_{};  // it is put into words at once, since a reload may come before the next tick
};

}  // namespace bhv::runtime
