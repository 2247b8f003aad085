// An agent's life, from its spawn to its removal. Everything here may run the agent's code and call the game,
// so it must run inside a CallbackScope of the main executor.
#pragma once

#include "runtime/exec/executor.h"

namespace bhv::runtime {

class Lifecycle {
 public:
  explicit Lifecycle(Executor& main) : main_(main), environment_(main.environment()) {}

  // For an agent that is unborn or stopped. A restart goes on with the agent's random numbers.
  void start(AgentRef agent, bool is_restart);
  // Runs the agent's `exit` blocks, unless it has faulted or has already stopped.
  void stop(AgentRef agent);
  // For an agent that is not alive.
  void despawn(AgentRef agent);

  // For an agent that Executor::raise has marked. It stays alive until `stop_faulted`, so that what other
  // agents see does not depend on the order of the turns.
  void handle_fault(AgentRef agent, const Fault& fault);
  void stop_faulted();

  // Sets the field of a personality or a script. Returns false if memory ran out.
  bool use_script(AgentRef agent, uint32_t field, std::span<const uint64_t> choice);

  // Cancels every running action, as the world is about to be destroyed.
  void shut_down();
  bool is_shut_down() const { return is_shut_down_; }

 private:
  void run(AgentRef agent, uint32_t function);
  void mark_stopped(AgentRef agent);

  Executor& main_;
  Environment& environment_;
  bool is_shut_down_ = false;
};

}  // namespace bhv::runtime
