// The commands that wait until no callback is running. Because they wait, a callback never sees an agent half
// changed, and never changes an agent whose code is below it on the stack. Between the game's calls the queue
// is empty. The table in exec/effect.h says which commands wait.
//
// Commands run in rounds. Those that the callbacks of one round ask for make up the next round.
#pragma once

#include "runtime/exec/effect_list.h"
#include "runtime/host/environment.h"
#include "runtime/support/ordered_map.h"

namespace bhv::runtime {

class CommandQueue {
 public:
  explicit CommandQueue(const Environment& environment) : environment_(environment) {}
  CommandQueue(const CommandQueue&) = delete;
  CommandQueue& operator=(const CommandQueue&) = delete;

  bool empty() const { return next_round_->empty() && !has_command_in_round(); }
  bool is_waiting_for_start(bhv_agent agent) const;
  bool must_wait(const Effect& command) const;

  // Fails if commands of this kind have kept each other going for too many rounds. `error` may be null.
  bhv_result check_rounds(EffectKind kind, bhv_error* error) const;
  // After this, adding so many commands that have no value cannot run out of memory, restarts aside.
  bool make_room(uint32_t count) { return next_round_->make_room(environment_.allocator(), count); }
  bhv_result add(const Effect& command, bhv_error* error);
  // For a Restart, once the agent has stopped. Later commands for the agent no longer wait.
  void end_wait_for_restart(bhv_agent agent);

  // Returns false if no command is left.
  bool begin_round();
  bool has_command_in_round() const { return done_ < this_round_->size(); }
  // The result stays valid while other commands are added.
  Effect front() const { return (*this_round_)[done_]; }
  void pop() { ++done_; }
  void end_rounds();

 private:
  const Environment& environment_;
  // Each call of the game swaps the two lists twice, and swapping pointers is much faster.
  EffectList lists_[2];
  EffectList* this_round_ = &lists_[0];
  EffectList* next_round_ = &lists_[1];
  uint32_t done_ = 0;  // of this_round_
  uint32_t round_ = 0;
  OrderedMap waiting_restarts_;  // how many for each agent
};

}  // namespace bhv::runtime
