#include "runtime/tick/worker_pool.h"

#include "runtime/tick/grouping.h"

namespace bhv::runtime {

struct WorkerPool::Worker {
  Worker(Executor& main, uint32_t number)
      : buffer(main.allocator()),
        executor(main, number, buffer),
        runner(executor),
        sorter(main.environment()) {
    executor.forward_handle_to(main);
  }

  // The index of the agent whose effects are next to be applied, or UINT32_MAX.
  uint32_t next_agent() const {
    return applied_turns < buffer.turns().size() ? buffer.turns()[applied_turns].agent : UINT32_MAX;
  }

  EffectBuffer buffer;
  Executor executor;
  TurnRunner runner;
  BlockSorter sorter;
  uint32_t applied_turns = 0;
};

WorkerPool::~WorkerPool() {
  for (Worker* worker : workers_) vm::destroy(environment_.allocator(), worker);
}

bool WorkerPool::take_turns(uint32_t kind, const bhv_schedule& schedule, const LaneKernels* kernels,
                            SleepLedger& ledger) {
  kind_ = kind;
  if (!prepare(schedule, kernels)) return false;
  run_workers(schedule);
  for (Worker* worker : active_workers()) {
    ledger += worker->runner.take_ledger();
    worker->executor.hand_in_mailboxes();
  }
  apply_effects();
  return true;
}

// Neighbouring agents share a page of targets, so no worker may allocate one. The agents that are in the
// last order have been through here before.
bool WorkerPool::prepare_targets() {
  if (!environment_.program().needs(environment_.module().kinds[kind_].turn).adds_targets) return true;
  State& state = *environment_.state;
  for (auto index = uint32_t(state.agents.last_order(kind_).size()); index < state.agents.count(kind_);
       ++index) {
    if (state.targets.obtain(state.allocator, state.agents.at(kind_, index).id()) == nullptr) return false;
  }
  return true;
}

bool WorkerPool::prepare(const bhv_schedule& schedule, const LaneKernels* kernels) {
  Agents& agents = environment_.state->agents;
  const uint32_t blocks = (agents.count(kind_) + Agents::kBlockSize - 1) / Agents::kBlockSize;
  const uint32_t wanted = schedule.parallel_for != nullptr ? std::min(schedule.workers, blocks) : 1;
  if (!prepare_targets() || !agents.extend_last_order(kind_) ||
      !workers_.reserve(environment_.allocator(), wanted))
    return false;
  while (workers_.size() < wanted) {
    auto* worker = vm::create<Worker>(environment_.allocator(), main_, workers_.size());
    if (worker == nullptr) return false;
    workers_.push_reserved(worker);
  }
  active_count_ = wanted;
  is_grouped_ = schedule.keeps_order == 0 && is_worth_grouping(environment_.program(), kind_);
  return std::all_of(active_workers().begin(), active_workers().end(), [&](Worker* worker) {
    return worker->executor.prepare_for(environment_.instance->program) &&
           (!is_grouped_ || worker->sorter.prepare(kind_)) &&
           (kernels == nullptr || worker->runner.scanner().prepare(kind_, *kernels));
  });
}

void WorkerPool::run_workers(const bhv_schedule& schedule) {
  next_block_ = 0;
  for (Worker* worker : active_workers()) worker->executor.forward_handle_to(worker->executor);
  environment_.has_running_workers = true;
  if (active_count_ > 1) {
    const bhv_job job = [](void* pool, uint32_t worker) {
      static_cast<WorkerPool*>(pool)->run_blocks(worker);
    };
    schedule.parallel_for(schedule.user, job, this, active_count_);
  }
  // This runs whatever is left, so no agent loses its turn if the game's job system has run no job.
  run_blocks(0);
  environment_.has_running_workers = false;
  // A game that has kept a worker's handle, for example to finish a pending action, reaches the world itself.
  for (Worker* worker : active_workers()) worker->executor.forward_handle_to(main_);
}

void WorkerPool::run_blocks(uint32_t worker) {
  if (worker >= active_count_) return;
  const StandardFloatMode float_mode;
  Worker& own = *workers_[worker];
  const uint64_t count = environment_.state->agents.count(kind_);
  for (;;) {
    const uint64_t first = uint64_t{next_block_.fetch_add(1, std::memory_order_relaxed)} * Agents::kBlockSize;
    if (first >= count) break;
    const Block block{kind_, uint32_t(first), uint32_t(std::min(first + Agents::kBlockSize, count))};
    own.runner.run_independent(block, is_grouped_ ? &own.sorter : nullptr);
    own.buffer.end_block(block.first);
  }
}

void WorkerPool::apply_effects() {
  const std::span<Worker*> workers = active_workers();
  for (const Worker* worker : workers) {
    const EffectList& sleeps = worker->buffer.sleeps();
    for (uint32_t index = 0; index < sleeps.size(); ++index) main_.emit(sleeps[index]);
  }
  const auto is_earlier = [](const Worker* a, const Worker* b) { return a->next_agent() < b->next_agent(); };
  for (;;) {
    Worker& earliest = **std::min_element(workers.begin(), workers.end(), is_earlier);
    if (earliest.next_agent() == UINT32_MAX) break;
    apply_block(earliest);
  }
  for (Worker* worker : workers) {
    worker->buffer.clear();
    worker->applied_turns = 0;
  }
}

// Applies the effects of the worker's next block.
void WorkerPool::apply_block(Worker& worker) {
  const uint32_t block = worker.next_agent() / Agents::kBlockSize;
  while (worker.next_agent() / Agents::kBlockSize == block) {
    const EffectBuffer::Turn& turn = worker.buffer.turns()[worker.applied_turns++];
    for (uint32_t index = turn.first_effect; index < turn.end_effect; ++index) {
      if (main_.emit(worker.buffer.effects()[index]) != BHV_ERROR_MEMORY) continue;
      // The call that made the effect has returned, so a lack of memory can only be the agent's fault.
      const AgentRef source = environment_.state->agents.at(kind_, turn.agent);
      if (source.is_going()) main_.raise(source, {vm::Fault::OutOfMemory});
    }
  }
}

}  // namespace bhv::runtime
