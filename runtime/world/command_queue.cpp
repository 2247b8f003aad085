#include "runtime/world/command_queue.h"

#include "runtime/support/error.h"

namespace bhv::runtime {
namespace {

// Commands can cause commands without end, as when a fault handler restarts an agent that faults at its
// spawn. After this many rounds, those that could keep it going are refused.
constexpr uint32_t kMostRounds = 16;

}  // namespace

bool CommandQueue::is_waiting_for_start(bhv_agent agent) const {
  const AgentRef found = environment_.state->agents.find(agent);
  return found && (found.life() == vm::Life::Unborn || waiting_restarts_.contains(agent));
}

bool CommandQueue::must_wait(const Effect& command) const {
  switch (rule_of(command.kind).schedule) {
    case Schedule::Immediate: return false;
    case Schedule::EndOfTick: return true;
    case Schedule::AfterStart: break;
  }
  const bool names_other_agent =
      command.kind == EffectKind::AddTarget || command.kind == EffectKind::RemoveTarget;
  return (targets_agent(command.kind) && is_waiting_for_start(command.target)) ||
         (names_other_agent && is_waiting_for_start(command.subject));
}

bhv_result CommandQueue::check_rounds(EffectKind kind, bhv_error* error) const {
  // An agent can be stopped only once, so those two always come to an end.
  if (round_ < kMostRounds || kind == EffectKind::Stop || kind == EffectKind::Despawn) return BHV_OK;
  const bool causes_callbacks = kind == EffectKind::Spawn || kind == EffectKind::Restart ||
                                kind == EffectKind::InboxDrop || kind == EffectKind::Undelivered;
  if (!causes_callbacks && round_ < 2 * kMostRounds) return BHV_OK;
  return set_error(error, BHV_ERROR_TOO_LARGE, "changes have caused further changes %u times in a row",
                   round_);
}

bhv_result CommandQueue::add(const Effect& command, bhv_error* error) {
  if (const bhv_result result = check_rounds(command.kind, error); result != BHV_OK) return result;
  if (command.kind == EffectKind::Restart) {
    // The room comes first, so that the restart is only counted if it is also added.
    uint64_t* count =
        make_room(1) ? waiting_restarts_.insert(environment_.allocator(), command.target) : nullptr;
    if (count == nullptr) return out_of_memory(error);
    ++*count;
  }
  return next_round_->add(environment_.allocator(), command) ? BHV_OK : out_of_memory(error);
}

void CommandQueue::end_wait_for_restart(bhv_agent agent) {
  BHV_ASSERT(waiting_restarts_.contains(agent));
  if (--*waiting_restarts_.insert(environment_.allocator(), agent) == 0) waiting_restarts_.remove(agent);
}

bool CommandQueue::begin_round() {
  if (empty()) return false;
  ++round_;
  if (has_command_in_round()) return true;
  this_round_->clear();
  done_ = 0;
  std::swap(this_round_, next_round_);
  return true;
}

void CommandQueue::end_rounds() {
  const bool has_swapped_lists = std::exchange(round_, 0) % 2 != 0;
  if (!empty()) return;
  BHV_ASSERT(waiting_restarts_.size() == 0);
  this_round_->clear();
  done_ = 0;
  // The first round is by far the largest. If it always gets the same list, the other list stays small.
  if (has_swapped_lists) std::swap(this_round_, next_round_);
}

}  // namespace bhv::runtime
