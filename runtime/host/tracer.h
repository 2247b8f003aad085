// What a world needs while it has a trace hook or an observer: an interpreter that keeps the Trace
// instructions, and bindings that report on their way to the game's. Otherwise none of it exists.
#pragma once

#include "runtime/host/bindings.h"
#include "runtime/state/state.h"

namespace bhv::runtime {

class World;

// Is told all that happens in a world, as the recorder is. It only reads the world.
class Observer {
 public:
  virtual void trace(bhv_agent agent, const vm::TracePoint& point, const vm::Words& value) = 0;
  virtual void start(bhv_agent agent, const vm::Signature& action, const bhv_value* arguments) = 0;
  virtual void end(bhv_agent agent, const vm::Signature& action, bhv_trace_kind how) = 0;
  virtual void send(bhv_agent sender, bhv_agent receiver, uint32_t message,
                    std::span<const uint64_t> fields) = 0;
  virtual void drop(bhv_agent agent, uint32_t message) = 0;
  virtual void log(bhv_agent agent, const char* text) = 0;
  virtual void fault(bhv_agent agent, vm::Fault fault, const vm::Location& location) = 0;

  virtual void tick_begins() = 0;
  virtual void tick_ends() = 0;

  // Just before a load, a restore or a reload replaces the state.
  virtual void state_ends(bool is_reload) = 0;
  virtual void world_ends() = 0;

 protected:
  ~Observer() = default;
};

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
  void end(const World& world, bhv_agent agent, uint32_t action, bhv_trace_kind how) const;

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
