// Converts a State to portable bytes and back. The bytes name all that they hold, so they still load after
// the program has changed.
#pragma once

#include "runtime/host/bindings.h"
#include "runtime/state/state.h"

namespace bhv::runtime {

// Something in the save that the program has no place for. The texts point into the save or the program.
struct Reset {
  bhv_reset_kind kind = BHV_RESET_DROPPED;
  const char* noun = "";
  vm::Text owner;
  vm::Text name;
  const char* problem = "is gone";
  bhv_agent agent = 0;
};

void tell(const Reset& reset, bhv_reset_handler handler, void* user);

struct LoadReport {
  // A run that the game has kept, but whose activity is gone from the program. It must be cancelled.
  struct LostRun {
    vm::AgentHeader agent;
    vm::ActionSlot action_slot;
  };

  explicit LoadReport(const vm::Allocator& memory) : allocator(memory) {}

  const vm::Allocator& allocator;
  vm::Vector<Reset> resets;
  vm::Vector<LostRun> lost_runs;
};

// For saving and for loading, `bindings` say which actions keep running. If they are null, all actions do.

// Gives false if memory ran out.
bool write_save(State& state, const Bindings* bindings, const vm::Allocator& allocator,
                vm::Vector<uint8_t>& bytes);

// `state` must be new. After a failure it can only be destroyed.
bhv_result read_save(std::span<const uint8_t> bytes, State& state, const Bindings* bindings,
                     LoadReport& report, bhv_error& error);

// The hash of what a save would hold, except for what may differ between players. It allocates nothing.
uint64_t hash_state(State& state);

}  // namespace bhv::runtime
