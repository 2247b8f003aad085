#include "runtime/tick/turn_runner.h"

namespace bhv::runtime {

void TurnRunner::run(const Block& block, BlockSorter* sorter) {
  // Small enough that cutting a batch short wastes little.
  constexpr uint32_t kOrderedBatchSize = 256;
  uint8_t* in_order[kOrderedBatchSize + 1];
  Agents& agents = executor_.state().agents;
  for (uint32_t next = block.first; next < block.end; next = run_batch()) {
    if (sorter != nullptr) {
      batch_ = {sorter->sort(block), block.kind, block.end};
    } else {
      uint8_t** const last = agents.list_awake(block.kind, next, block.end, in_order, kOrderedBatchSize);
      batch_ = {{in_order, last}, block.kind, next};
    }
  }
  batch_ = {};
}

uint32_t TurnRunner::run_batch() {
  uint8_t** rest = batch_.agents.data();
  rest[batch_.agents.size()] = nullptr;
  while (*rest != nullptr) {
    const auto [last_agent, fault] = executor_.take_turns(batch_.kind, rest);
    if (fault) executor_.raise({last_agent, batch_.kind}, fault);
    if (batch_.is_cut) return executor_.state().agents.index_of(vm::header_of(last_agent).id) + 1;
    if (!fault) break;
    rest = std::find(rest, batch_.agents.data() + batch_.agents.size(), last_agent) + 1;
  }
  return batch_.end;
}

void TurnRunner::include(AgentRef agent, bool has_slept) {
  if (agent.kind != batch_.kind || !(has_slept || batch_.lacks_awake_agent)) return;
  if (executor_.state().agents.index_of(agent.id()) >= batch_.end || std::exchange(batch_.is_cut, true))
    return;
  // The backend stops at the first null.
  std::fill(batch_.agents.begin(), batch_.agents.end(), nullptr);
}

}  // namespace bhv::runtime
