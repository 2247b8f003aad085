#include "runtime/tick/crew.h"

namespace bhv::runtime {

Crew::~Crew() {
  for (Worker* worker : workers_) vm::destroy(world_.allocator(), worker);
}

bool Crew::prepare(uint32_t kind) {
  State& state = world_.state();
  Agents& agents = state.agents;
  // Neighbours share a page of targets, so no thread may make one.
  if (world_.program().needs(world_.module().kinds[kind].turn).adds_targets) {
    for (uint32_t index = agents.lined_up(kind); index < agents.count(kind); ++index) {
      if (state.targets.obtain(state.allocator, agents.at(kind, index).id()) == nullptr) return false;
    }
  }
  kind_ = kind;
  line_ = agents.line_up(kind);
  const uint32_t blocks = (agents.count(kind) + Agents::kBlockSize - 1) / Agents::kBlockSize;
  working_ = world_.schedule_.parallel_for != nullptr ? std::min(world_.schedule_.workers, blocks) : 1;
  if (line_.empty() || !workers_.reserve(world_.allocator(), working_)) return false;
  while (workers_.size() < working_) {
    auto* worker = vm::create<Worker>(world_.allocator(), world_, workers_.size());
    if (worker == nullptr) return false;
    workers_.push_reserved(worker);
  }
  Setup& setup = *world_.setup_;
  while (setup.worker_paths.size() + 1 < working_) {
    if (!setup.worker_paths.push(setup.allocator, {{world_.program(), setup.allocator}, 0})) return false;
  }
  return true;
}

bool Crew::take_turns(uint32_t kind) {
  if (!prepare(kind)) return false;
  const std::span<Worker*> workers(workers_.data(), working_);
  const bool is_ready =
      std::all_of(workers.begin(), workers.end(), [](Worker* each) { return each->borrow(); });
  if (is_ready) {
    next_block_ = 0;
    world_.is_lent_ = true;
    if (working_ == 1) {
      work(0);
    } else {
      const bhv_job job = [](void* crew, uint32_t worker) { static_cast<Crew*>(crew)->work(worker); };
      world_.schedule_.parallel_for(world_.schedule_.user, job, this, working_);
      // A hook that ran no job must not cost anyone a turn.
      work(0);
    }
    world_.is_lent_ = false;
  }
  for (Worker* worker : workers) worker->give_back();
  merge();
  return is_ready;
}

void Crew::work(uint32_t worker) {
  const StandardFloatMode float_mode;
  while (worker < working_) {
    const size_t first = size_t{next_block_.fetch_add(1, std::memory_order_relaxed)} * Agents::kBlockSize;
    if (first >= line_.size()) break;
    workers_[worker]->take_turns(
        kind_, uint32_t(first),
        line_.subspan(first, std::min<size_t>(Agents::kBlockSize, line_.size() - first)));
  }
}

// Each worker's deeds are in turn order by now, since it took its blocks in ascending order.
void Crew::merge() {
  const std::span<Worker*> workers(workers_.data(), working_);
  uint32_t done[BHV_MAX_WORKERS];
  std::fill_n(done, working_, 0);
  for (Worker* worker : workers) {
    for (const Worker::Nap& nap : worker->naps_) world_.state().agents.put_to_sleep(nap.agent, nap.until);
    worker->naps_.truncate(0);
  }
  // Within a kind, ids ascend as turns do.
  const auto next_doer = [&](uint32_t worker) {
    return done[worker] < workers[worker]->deeds_.size() ? workers[worker]->deeds_[done[worker]].doer
                                                         : UINT64_MAX;
  };
  for (;;) {
    uint32_t first = 0;
    for (uint32_t worker = 1; worker < working_; ++worker) {
      if (next_doer(worker) < next_doer(first)) first = worker;
    }
    if (next_doer(first) == UINT64_MAX) break;
    workers[first]->carry_out(workers[first]->deeds_[done[first]++]);
  }
  for (Worker* worker : workers) {
    worker->deeds_.truncate(0);
    worker->words_.truncate(0);
    if (!std::exchange(worker->has_lost_fault_, false)) continue;
    // There was no memory even to note it. The agent is marked, and its actions end when it is retired.
    world_.has_faulted_agents_ = true;
  }
}

}  // namespace bhv::runtime
