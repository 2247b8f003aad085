#include "runtime/tick/sleep_audit.h"

#include "vm/support/arithmetic.h"

namespace bhv::runtime {

void SleepAudit::take_turns(Executor& main, TurnRunner& runner, uint32_t kind) {
  Agents& agents = main.state().agents;
  const Sleepers& sleepers = agents.sleepers(kind);
  const size_t size = vm::agent_size(main.module().kinds[kind]) - vm::kAgentHeaderSize;
  vm::Vector<uint8_t> before;
  for (uint32_t index = 0, count = agents.count(kind); index < count; ++index) {
    const AgentRef agent = agents.at(kind, index);
    const uint64_t lane = lane_bit(index);
    if ((sleepers.quiet(index / kLanes) & lane) != 0) {
      runner.scanner().follow_game();
      runner.scanner().scan(index / kLanes, lane, true);
    }
    uint8_t* batch[] = {agent.block, nullptr};
    main.state().clocks.prepare_turns(kind, {batch, 1});
    if (agent.life() != vm::Life::Active) continue;
    ++turns;
    const uint8_t* bytes = agent.block + vm::kAgentHeaderSize;
    before.truncate(0);
    if ((sleepers.awake(index / kLanes) & lane) != 0 || !before.append(main.allocator(), {bytes, size})) {
      if (const Fault fault = Executor::Turns(main, kind).take(batch).fault) main.raise(agent, fault);
      continue;
    }
    ++sleeping_turns;
    quiet_turns += (sleepers.quiet(index / kLanes) & lane) != 0 ? 1 : 0;
    // What the agent expects must stay as it was when it fell asleep.
    const int64_t threshold = std::exchange(main.environment().sleep_threshold, vm::kMaxDuration);
    if (const uint8_t* last_turn = main.state().address_of(agent, vm::FieldRole::LastTurn))
      vm::write(&before[size_t(last_turn - bytes)], main.state().now);
    if (Executor::Turns(main, kind).take(batch).fault || !std::equal(before.begin(), before.end(), bytes))
      ++wrong_turns;
    main.environment().sleep_threshold = threshold;
  }
}

}  // namespace bhv::runtime
