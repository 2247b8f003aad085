// Gives the agents of a block their turns, through one executor. Every tick goes through here: a worker runs
// blocks of Agents::kBlockSize agents, and an ordered tick is one block that holds the whole kind.
//
// The backend takes a batch of agents at a time, which lists only those that are awake. In an ordered tick a
// callback can wake an agent that the batch has left out, and whose turn is still to come. The batch is then
// cut short, and the next one begins after the agent that is running.
#pragma once

#include "runtime/exec/executor.h"
#include "runtime/tick/block_sorter.h"

namespace bhv::runtime {

class TurnRunner {
 public:
  explicit TurnRunner(Executor& executor) : executor_(executor) {}

  // Without a sorter, the turns are in spawn order.
  void run(const Block& block, BlockSorter* sorter);

  // Something has changed that the agent must see in this tick, if its turn is still to come.
  void include(AgentRef agent, bool has_slept);
  // The agent has been woken, but needs no turn before the next tick.
  void note_left_out(AgentRef agent) {
    if (agent.kind == batch_.kind) batch_.lacks_awake_agent = true;
  }

 private:
  static constexpr uint32_t kNoKind = UINT32_MAX;

  struct Batch {
    std::span<uint8_t*> agents;
    uint32_t kind = kNoKind;
    uint32_t end = 0;  // the index after the last agent that it covers
    bool is_cut = false;
    bool lacks_awake_agent = false;
  };

  // Returns the index at which the next batch begins.
  uint32_t run_batch();

  Executor& executor_;
  Batch batch_;
};

}  // namespace bhv::runtime
