// How debugging tools listen to a world. runtime/debug has the code behind these classes, so a game that does
// not debug does not link it.
#pragma once

#include "bhv/bhv.h"
#include "runtime/state/column.h"
#include "vm/abi/context.h"
#include "vm/abi/values.h"

namespace bhv::runtime {

// It must only read the world.
class Observer {
 public:
  virtual void trace(bhv_agent /*agent*/, const vm::TracePoint& /*point*/, vm::Value /*value*/) {}
  virtual void start(bhv_agent /*agent*/, const vm::Signature& /*action*/, const bhv_value* /*arguments*/) {}
  virtual void end(bhv_agent /*agent*/, const vm::Signature& /*action*/, bhv_trace_kind /*how*/) {}
  virtual void send(bhv_agent /*sender*/, bhv_agent /*receiver*/, uint32_t /*message*/,
                    std::span<const uint64_t> /*fields*/) {}
  virtual void drop(bhv_agent /*agent*/, uint32_t /*message*/) {}
  virtual void unheard(bhv_agent /*agent*/, uint32_t /*message*/, const char* /*reason*/) {}
  virtual void log(bhv_agent /*agent*/, const char* /*text*/) {}
  virtual void fault(bhv_agent /*agent*/, vm::Fault /*fault*/, const vm::Location& /*location*/) {}

  virtual void tick_begins() {}
  virtual void tick_ends() {}
  // Called just before a load, a restore or a reload replaces the state.
  virtual void state_ends(bool /*is_reload*/) {}
  virtual void world_ends() {}

 protected:
  ~Observer() = default;
};

// All observers of a world as one. As an engine, it runs the agents that they watch on the tracing
// interpreter, and all others on the world's backend.
class Observers : public Observer, public vm::Engine {
 public:
  enum class Reach : uint8_t { Nobody, Chosen, Everybody };

  Reach reach() const { return reach_; }
  // True for each watched agent, and for few others.
  bool may_watch(bhv_agent agent) const { return filter_[filter_index(agent)]; }

 protected:
  static constexpr uint32_t kFilterSize = 2048;
  static uint32_t filter_index(bhv_agent agent) { return spawn_number(agent) % kFilterSize; }
  ~Observers() = default;

  Reach reach_ = Reach::Nobody;
  bool filter_[kFilterSize] = {};
};

}  // namespace bhv::runtime
