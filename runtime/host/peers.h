// What agents read of each other: the inputs and descriptors that the program watches.
//
// A turn may change its own agent's, on any thread. So a tick begins by copying them, and the other agents
// read the copy until it ends. A program that watches nothing pays nothing.
#pragma once

#include "runtime/host/bindings.h"
#include "runtime/state/state.h"

namespace bhv::runtime {

class Peers {
 public:
  void begin_tick(State& state, const Bindings& bindings, const vm::Allocator& allocator);
  void end_tick() { is_ticking_ = false; }

  // Whether `viewer` must read the copy for this agent.
  bool hides(AgentRef agent, bhv_agent viewer) const {
    return is_ticking_ && agent.id() != viewer && agent.life() != vm::Life::Unborn;
  }

  // For an agent that it hides. Null if there was no memory for the copy, or if the thing is not watched.
  const uint8_t* input(AgentRef agent, uint32_t index) const { return find(agent, false, index); }
  const uint8_t* descriptor(AgentRef agent, uint32_t field) const { return find(agent, true, field); }

 private:
  struct Watched {
    bool is_descriptor;
    uint32_t index;
    uint32_t offset;  // in an agent's record
    uint32_t size;
  };

  bool list_watched(const vm::Module& module, const vm::Allocator& allocator);
  void copy_descriptor(const Watched& watched, State& state);
  void copy_input(const Watched& watched, State& state, const Bindings& bindings);
  const uint8_t* find(AgentRef agent, bool is_descriptor, uint32_t index) const;

  vm::Vector<Watched> watched_;
  vm::Vector<uint8_t> records_;  // by handle index
  uint64_t record_size_ = 0;
  bool is_ticking_ = false;
};

}  // namespace bhv::runtime
