// What a load has found out besides the state: what is lost, and which code must run.
#pragma once

#include "runtime/program/program.h"
#include "vm/abi/agent.h"

namespace bhv::runtime {

inline constexpr const char* kNoLongerFits = "held a value that no longer fits";

// Something in the save that the program has no place for. The texts point into the save or a program.
struct Reset {
  bhv_reset_kind kind = BHV_RESET_DROPPED;
  const char* noun = "";
  vm::Text owner;
  vm::Text name;
  const char* problem = "is gone";
  bhv_agent agent = 0;

  // Whether a load is refused for it if the game has no handler.
  bool loses_data() const {
    return kind == BHV_RESET_AGENT || kind == BHV_RESET_VALUE || kind == BHV_RESET_DROPPED;
  }
};

void tell(const Reset& reset, bhv_reset_handler handler, void* user);

// One thing to do as an agent.
struct PatchStep {
  bhv_agent agent = 0;
  uint32_t frame = 0;  // where the scope's frame begins in the kind's frame
  vm::OptionalFunction function = 0;
  const vm::Slot* definition = nullptr;  // if the step gives a slot its value
  vm::Text owner;                        // for a report
  bool is_suspended = false;
};

struct LoadReport {
  // A run that the game has kept, but whose activity is gone from the program. It must be cancelled.
  struct LostRun {
    vm::AgentHeader agent;
    vm::ActionSlot action_slot;
  };

  explicit LoadReport(const vm::Allocator& memory) : allocator(memory) {}
  LoadReport(const LoadReport&) = delete;
  LoadReport& operator=(const LoadReport&) = delete;
  ~LoadReport() { destroy(carried_program); }

  const vm::Allocator& allocator;
  // The program that the save was made with. If it is not set before the load, it comes from the save. It
  // stays null for a save of version 1.
  const bhv_program* old_program = nullptr;
  bhv_program* carried_program = nullptr;  // the same, if the load had to read it

  vm::Vector<Reset> resets;
  vm::Vector<LostRun> lost_runs;
  vm::Vector<PatchStep> old_exits;  // code of the old program, for the old state
  vm::Vector<PatchStep> steps;      // code of the new program, for the new state
};

}  // namespace bhv::runtime
