// Threads that spin between jobs, as those of a game's job system do during a frame.
#pragma once

#include <atomic>
#include <thread>
#include <vector>

#include "bhv/bhv.h"

namespace bench {

class JobSystem {
 public:
  // The thread that asks for the jobs is one of them.
  explicit JobSystem(uint32_t threads) {
    for (uint32_t worker = 1; worker < threads; ++worker)
      threads_.emplace_back([this, worker](const std::stop_token& stop) { serve(worker, stop); });
  }

  static void parallel_for(void* user, bhv_job job, void* data, uint32_t count) {
    auto& system = *static_cast<JobSystem*>(user);
    system.job_ = job;
    system.data_ = data;
    system.count_ = count;
    system.busy_ = uint32_t(system.threads_.size());
    ++system.round_;
    job(data, 0);
    while (system.busy_ != 0) std::this_thread::yield();
  }

 private:
  void serve(uint32_t worker, const std::stop_token& stop) {
    for (uint32_t done = 0; !stop.stop_requested(); std::this_thread::yield()) {
      if (round_ == done) continue;
      if (worker < count_) job_(data_, worker);
      ++done;
      --busy_;
    }
  }

  bhv_job job_ = nullptr;
  void* data_ = nullptr;
  uint32_t count_ = 0;
  std::atomic<uint32_t> round_ = 0;
  std::atomic<uint32_t> busy_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace bench
