// What a world needs while the game has a trace hook: an interpreter that keeps the Trace instructions, and
// bindings that report on their way to the game's. Without a hook none of it exists.
#pragma once

#include "runtime/bindings.h"
#include "runtime/state.h"

namespace bhv::runtime {

class Tracer {
 public:
  struct Hook {
    bhv_trace_hook function = nullptr;
    void* user = nullptr;
  };

  Tracer(const bhv_program& program, const Bindings& bindings, const vm::Allocator& allocator, Hook hook)
      : program_(program),
        bindings_(bindings),
        allocator_(allocator),
        hook_(hook),
        interpreter_(program.verified, allocator) {}

  // Gives false if memory ran out.
  bool prepare();

  Hook hook() const { return hook_; }
  const vm::Engine& engine() const { return interpreter_; }
  const vm::Binding* actions() const { return wrappers_.begin(); }

  void explain(State& state, bhv_agent agent, const vm::TracePoint& point, const vm::Words& value) const;
  void end(bhv_agent agent, uint32_t action, bhv_trace_kind how) const;

 private:
  struct Wrapped {
    const Tracer* tracer;
    uint32_t action;
  };

  bhv_answer act(uint32_t action, const bhv_call& call) const;
  bhv_answer cancel(uint32_t action, const bhv_call& call) const;
  void report(const bhv_trace_event& event) const { hook_.function(hook_.user, &event); }

  const bhv_program& program_;
  const Bindings& bindings_;
  const vm::Allocator& allocator_;
  Hook hook_;
  vm::Interpreter interpreter_;
  vm::Vector<Wrapped> wrapped_;
  vm::Vector<vm::Binding> wrappers_;
};

}  // namespace bhv::runtime
