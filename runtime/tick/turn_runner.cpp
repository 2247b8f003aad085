#include "runtime/tick/turn_runner.h"

#include <bit>

namespace bhv::runtime {
namespace {

// Small enough that cutting a batch short wastes little.
constexpr uint32_t kOrderedBatchSize = 256;

// The lanes of the word of `first` that lie from there to `end`.
uint64_t lanes_between(uint32_t first, uint32_t end) {
  const uint32_t count = end - first / kLanes * kLanes;
  return ~uint64_t{0} << first % kLanes & (count < kLanes ? (uint64_t{1} << count) - 1 : ~uint64_t{0});
}

uint64_t below_lowest(uint64_t lanes) { return ~lanes & (lanes - 1); }

}  // namespace

void TurnRunner::run_independent(const Block& block, BlockSorter* sorter) {
  if (executor_.environment().allows_quiet)
    scanner_.scan_words(block.first / kLanes, (block.end - 1) / kLanes + 1);
  if (sorter == nullptr) return run(block, false);
  batch_ = {sorter->sort(block), block.kind, block.end};
  Executor::Turns turns(executor_, block.kind, true);
  run_batch(turns);
  batch_ = {};
}

void TurnRunner::run(const Block& block, bool scans) {
  uint8_t* in_order[kOrderedBatchSize + 1];
  Agents& agents = executor_.state().agents;
  Executor::Turns turns(executor_, block.kind);
  for (uint32_t next = block.first; next < block.end; next = run_batch(turns)) {
    const uint32_t end = scans ? std::min(next + kOrderedBatchSize, block.end) : block.end;
    const bool may_meet_quiet = scans && !agents.sleepers(block.kind).are_all_awake(next, end);
    uint8_t** const last = may_meet_quiet
                               ? list_up_to_quiet(block, next, in_order)
                               : agents.list_awake(block.kind, next, end, in_order, kOrderedBatchSize);
    batch_ = {{in_order, last}, block.kind, next};
  }
  batch_ = {};
}

// A turn may change the inputs of a later agent. So a batch ends before a quiet agent, which is scanned only
// when all before it have had their turns.
uint8_t** TurnRunner::list_up_to_quiet(const Block& block, uint32_t& next, uint8_t** const list) {
  Agents& agents = executor_.state().agents;
  const Sleepers& sleepers = agents.sleepers(block.kind);
  SleepLedger& ledger = executor_.sleep_ledger();
  uint8_t** last = list;
  scanner_.follow_game();
  for (; next < block.end && last <= list + kOrderedBatchSize - kLanes; next = (next | (kLanes - 1)) + 1) {
    const uint32_t word = next / kLanes;
    const uint64_t lanes = lanes_between(next, block.end);
    uint64_t awake = sleepers.awake(word) & lanes;
    uint64_t quiet = sleepers.quiet(word) & lanes;
    if (const uint64_t early = quiet & below_lowest(awake); early != 0 && last == list) {
      awake |= scanner_.scan(word, early, true);
      quiet &= ~(awake | below_lowest(awake));
    }
    for (awake &= below_lowest(quiet); awake != 0; awake &= awake - 1)
      *last++ = agents.at(block.kind, word * kLanes + uint32_t(std::countr_zero(awake))).block;
    if (quiet == 0) continue;
    ++ledger.batches;
    next = word * kLanes + uint32_t(std::countr_zero(quiet));
    break;
  }
  next = std::min(next, block.end);
  return last;
}

uint32_t TurnRunner::run_batch(Executor::Turns& turns) {
  executor_.state().clocks.prepare_turns(batch_.kind, batch_.agents);
  uint8_t** rest = batch_.agents.data();
  rest[batch_.agents.size()] = nullptr;
  while (*rest != nullptr) {
    const auto [last_agent, fault] = turns.take(rest);
    if (fault) executor_.raise({last_agent, batch_.kind}, fault);
    if (batch_.is_cut) return executor_.state().agents.index_of(vm::header_of(last_agent).id) + 1;
    if (!fault) break;
    rest = std::find(rest, batch_.agents.data() + batch_.agents.size(), last_agent) + 1;
  }
  return batch_.end;
}

void TurnRunner::include(AgentRef agent, bool has_slept) {
  if (agent.kind != batch_.kind || !(has_slept || batch_.lacks_awake_agent)) return;
  if (executor_.state().agents.index_of(agent.id()) < batch_.end) cut_batch();
}

void TurnRunner::cut_batch() {
  if (batch_.kind == kNoKind || std::exchange(batch_.is_cut, true)) return;
  // The backend stops at the first null.
  std::fill(batch_.agents.begin(), batch_.agents.end(), nullptr);
}

SleepLedger TurnRunner::take_ledger() {
  SleepLedger ledger = std::exchange(executor_.sleep_ledger(), {});
  ledger.scanning += scanner_.take_cost();
  return ledger;
}

}  // namespace bhv::runtime
