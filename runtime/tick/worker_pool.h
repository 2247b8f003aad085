// Ticks an independent kind block by block, on any threads that the game's job system offers.
//
// While the workers run, nothing changes that two agents of the kind can both see. A turn writes only to its
// own agent, and all its other effects go into its worker's buffer. Afterwards the ticking thread applies
// them in the order of an ordered tick, so the result does not depend on the schedule.
#pragma once

#include <atomic>

#include "runtime/tick/turn_runner.h"

namespace bhv::runtime {

class WorkerPool {
 public:
  explicit WorkerPool(Executor& main) : main_(main), environment_(main.environment()) {}
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool();

  // Returns false, before any turn, if memory ran out. `kernels` is null unless agents may be quiet.
  bool take_turns(uint32_t kind, const bhv_schedule& schedule, const LaneKernels* kernels,
                  SleepLedger& ledger);

 private:
  struct Worker;

  bool prepare(const bhv_schedule& schedule, const LaneKernels* kernels);
  bool prepare_targets();
  void run_workers(const bhv_schedule& schedule);
  void run_blocks(uint32_t worker);
  void apply_effects();
  void apply_block(Worker& worker);
  std::span<Worker*> active_workers() { return {workers_.data(), active_count_}; }

  Executor& main_;
  Environment& environment_;
  // A worker lives as long as the world, since the game may keep the bhv_world that its callback was given.
  vm::Vector<Worker*> workers_;

  // About the kind whose turns are being taken.
  uint32_t kind_ = 0;
  uint32_t active_count_ = 0;
  bool is_grouped_ = false;
  std::atomic<uint32_t> next_block_ = 0;
};

}  // namespace bhv::runtime
