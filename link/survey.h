// What the whole crowd does. The states are counted for all agents, a few thousand in each frame. Rules that
// flip and times come from a sample of agents, which is traced and changes every few seconds.
#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "runtime/debug/hub.h"

namespace bhv::link {

// The innermost state such as "Patrol.Walk", or else the innermost behavior, list or action.
std::string activity_of(const vm::Module& module, runtime::AgentRef agent);

class Survey final : public recorder::Watcher {
 public:
  explicit Survey(runtime::World& world) : world_(world) {}

  // Once in each frame. Returns whether the sample has changed.
  bool advance();

  // Appends three fields for each row: its section, its label and a number. The sections are "state", with a
  // count of agents; "flip", with how often; and "behavior" and "callback", with nanoseconds.
  void report(std::vector<std::string>& fields) const;

  void trace(bhv_agent agent, const vm::TracePoint& point, vm::Value value) override;
  void turn_begins(vm::Context& context, bhv_agent agent) override;
  void turn_ends(bhv_agent id) override;
  void state_ends(bool is_reload) override;

 private:
  using Clock = std::chrono::steady_clock;
  using Tally = std::map<std::string, uint64_t>;

  // Stands between the code and a binding.
  struct Stopwatch {
    const vm::Binding* binding;
    std::string name;
    std::atomic<uint64_t> nanoseconds = 0;
  };

  // The last two transitions of one behavior of one agent.
  struct History {
    const vm::TracePoint* points[2] = {};
    int64_t times[2] = {};
  };

  void count_states();
  void choose_sample();
  void wrap(const vm::Binding* bindings, vm::Table<vm::Signature> signatures,
            std::vector<vm::Binding>& wrappers);

  runtime::World& world_;

  uint32_t next_kind_ = 0;
  uint32_t next_agent_ = 0;
  std::map<std::pair<std::string_view, std::string_view>, uint64_t> counting_;
  Tally states_;

  uint64_t next_sample_tick_ = 0;
  uint32_t samples_ = 0;
  std::map<std::pair<bhv_agent, std::string_view>, History> histories_;
  Tally flips_;
  std::map<bhv_agent, Clock::time_point> turn_starts_;
  Tally behaviors_;
  std::deque<Stopwatch> stopwatches_;
  std::vector<vm::Binding> actions_;
  std::vector<vm::Binding> externs_;
};

}  // namespace bhv::link
