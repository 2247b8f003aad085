// A world on the real runtime, whose game is a person. It does what a test's stubs would: an action runs
// until it is ended, or for a set number of ticks, and a query gives the zero value.
#pragma once

#include "link/changes.h"
#include "runtime/debug/recorder.h"
#include "tools/live/feed.h"

namespace bhv::live {

// Each change returns the statement of a test that does the same. What fails throws Refusal.
class StandIn {
 public:
  static constexpr int64_t kTickMicroseconds = 100'000;

  // It records into the feed, if there is one.
  StandIn(std::shared_ptr<const Compiled> program, Feed* feed);
  StandIn(const StandIn&) = delete;
  StandIn& operator=(const StandIn&) = delete;
  ~StandIn();

  runtime::State& state() const { return *runtime::World::of(world_).state; }
  const Compiled& source() const { return *source_; }
  const std::shared_ptr<const Compiled>& shared_source() const { return source_; }

  // Returns the resets.
  std::vector<std::string> reload(std::shared_ptr<const Compiled> program);
  // Returns the statements that expect this tick's faults.
  std::vector<std::string> tick();
  // Besides those of link/changes.h, the kinds are "spawn", "input", "succeed", "fail", and "takes", whose
  // value is how many ticks the action takes, or 0.
  std::string apply(const link::Change& change);

  // The inputs that the agent's kind reads, each with its value as `log` prints it.
  std::vector<std::pair<const vm::Input*, std::string>> inputs_of(runtime::AgentRef agent) const;
  uint32_t ticks_of(const std::string& action) const;

 private:
  using Program = std::unique_ptr<bhv_program, void (*)(bhv_program*)>;

  void check(bhv_result result) const;
  void bind(const bhv_program& program, runtime::Bindings& bindings,
            std::vector<std::vector<uint8_t>>& inputs);
  void write_input(const std::string& name, uint32_t row, const std::string& text, std::string* source);
  std::string spawn(const link::Change& change);
  std::string finish(runtime::AgentRef agent, const link::Change& change);

  std::shared_ptr<const Compiled> source_;
  Program program_;
  bhv_world* world_ = nullptr;
  std::unique_ptr<recorder::Recorder> recorder_;
  std::vector<std::vector<uint8_t>> inputs_;  // an agent's row is its spawn number
  std::map<std::pair<std::string, uint32_t>, std::string> typed_inputs_;  // by name and row
  std::map<std::string, uint32_t> action_ticks_;
  std::vector<std::string> faults_;
};

}  // namespace bhv::live
