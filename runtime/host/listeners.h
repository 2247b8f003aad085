// Everyone who is told what happens in a world: the game's handlers, its trace hook, and an observer.
#pragma once

#include "bhv/bhv.h"
#include "runtime/state/unheard.h"
#include "vm/abi/context.h"
#include "vm/abi/values.h"

namespace bhv::runtime {

// An observer, such as the recorder, is told everything that happens in a world. It must only read the world.
class Observer {
 public:
  virtual void trace(bhv_agent agent, const vm::TracePoint& point, vm::Value value) = 0;
  virtual void start(bhv_agent agent, const vm::Signature& action, const bhv_value* arguments) = 0;
  virtual void end(bhv_agent agent, const vm::Signature& action, bhv_trace_kind how) = 0;
  virtual void send(bhv_agent sender, bhv_agent receiver, uint32_t message,
                    std::span<const uint64_t> fields) = 0;
  virtual void drop(bhv_agent agent, uint32_t message) = 0;
  virtual void unheard(bhv_agent agent, uint32_t message, const char* reason) = 0;
  virtual void log(bhv_agent agent, const char* text) = 0;
  virtual void fault(bhv_agent agent, vm::Fault fault, const vm::Location& location) = 0;

  virtual void tick_begins() = 0;
  virtual void tick_ends() = 0;
  // Called just before a load, a restore or a reload replaces the state.
  virtual void state_ends(bool is_reload) = 0;
  virtual void world_ends() = 0;

 protected:
  ~Observer() = default;
};

struct TraceHook {
  bhv_trace_hook function = nullptr;
  void* user = nullptr;
};

bhv_location public_location(const vm::Module& module, const vm::Location& location);

class Listeners {
 public:
  explicit Listeners(const bhv_world_options& options) : handlers_(options) {}

  bool want_logs() const { return handlers_.on_log != nullptr || observer != nullptr; }
  bool want_traces() const { return hook.function != nullptr || observer != nullptr; }
  bool want_unheard() const { return want_traces() || unheard_hook.function != nullptr; }

  void report_log(bhv_agent agent, const char* text) const;
  void report_unheard(const vm::Module& module, bhv_agent agent, uint32_t message, Unheard reason) const;
  void report_drop(const vm::Module& module, bhv_agent agent, uint32_t message);
  void report_fault(const vm::Module& module, bhv_agent agent, vm::Fault fault, const vm::Location& location);

  // Returns BHV_ERROR_UNHANDLED if a fault or a drop has had no handler since the last call.
  bhv_result take_unhandled(bhv_error& error) { return unhandled_ == 0 ? BHV_OK : describe_unhandled(error); }

  // Environment::set_tracing changes these two, since they need a Tracer.
  TraceHook hook;
  Observer* observer = nullptr;
  // For the runner of tests, which follows traces without a Tracer. It gets only the unheard messages.
  TraceHook unheard_hook;

 private:
  bhv_result describe_unhandled(bhv_error& error);

  bhv_world_options handlers_;
  uint64_t unhandled_ = 0;
  bhv_error first_unhandled_{};  // it is put into words at once, since a reload may come before the next tick
};

}  // namespace bhv::runtime
