// What a world needs while it has a trace hook or a watched agent: an interpreter that keeps the Trace
// instructions, and wrappers around the game's actions that report each start and end. A world that nobody
// traces has no Tracer, and so runs no tracing code.
#pragma once

#include "runtime/host/bindings.h"
#include "runtime/host/listeners.h"
#include "runtime/state/state.h"

namespace bhv::runtime {

class Tracer {
 public:
  // `state` is the world's pointer to its current state, which a load replaces.
  Tracer(const Bindings& bindings, const Listeners& listeners, State* const& state,
         const vm::Allocator& allocator)
      : module_(bindings.program().module()),
        bindings_(bindings),
        listeners_(listeners),
        state_(state),
        allocator_(allocator),
        interpreter_(bindings.program().verified, allocator) {}

  // Returns false if memory ran out.
  bool prepare();

  const vm::Engine& interpreter() const { return interpreter_; }
  const vm::Engine& engine() const {
    return listeners_.observers != nullptr ? *listeners_.observers : interpreter();
  }
  const vm::Binding* actions() const { return wrappers_.begin(); }

  void report_point(bhv_agent agent, const vm::TracePoint& point, vm::Value value) const;
  void report_end(bhv_agent agent, uint32_t action, bhv_trace_kind how) const;

 private:
  struct Wrapped {
    const Tracer* tracer;
    uint32_t action;
  };

  bhv_answer act(uint32_t action, const bhv_call& call) const;
  bhv_answer cancel(uint32_t action, const bhv_call& call) const;
  void report_start(uint32_t action, const bhv_call& call) const;
  bool has_hook() const { return listeners_.hook.function != nullptr; }
  void call_hook(const bhv_trace_event& event) const {
    listeners_.hook.function(listeners_.hook.user, &event);
  }

  const vm::Module& module_;
  const Bindings& bindings_;
  const Listeners& listeners_;
  State* const& state_;
  const vm::Allocator& allocator_;
  vm::Interpreter interpreter_;
  vm::Vector<Wrapped> wrapped_;
  vm::Vector<vm::Binding> wrappers_;
};

}  // namespace bhv::runtime
