// The world's commands: when each is carried out, and what it does.
#include "runtime/tick/crew.h"
#include "vm/abi/values.h"

namespace bhv::runtime {
namespace {

// Commands can cause commands without end, as when a fault handler restarts an agent that faults at spawn.
// After this many rounds, those that could keep it going are refused.
constexpr uint32_t kMostRounds = 16;

bool stops_agent(Change change) {
  return change == Change::Stop || change == Change::Restart || change == Change::Despawn;
}

bool has_agent(Change change) { return change != Change::MoveNode && change != Change::CloseLink; }

}  // namespace

// ---- Asking

bool World::is_waiting(bhv_agent agent) {
  const AgentRef found = state_->agents.find(agent);
  return found && (found.life() == vm::Life::Unborn || waiting_restarts_.find(agent) != nullptr);
}

bhv_result World::request(const Command& command) {
  if (has_agent(command.change) && !state_->agents.find(command.agent)) return stale(command.agent);
  if (worker_ != nullptr) return worker_->request(command);
  if (require_order("the world cannot be changed") != BHV_OK) return error_.code;
  if (command.change == Change::Use && make_room_to_nest() != BHV_OK) return error_.code;
  if (!prepare_for(command)) return out_of_memory(&error_);
  const bool involves_target = command.change == Change::AddTarget || command.change == Change::RemoveTarget;
  if (command.change < Change::SetField || is_waiting(command.agent) ||
      (involves_target && is_waiting(command.subject))) {
    if (enqueue(command) != BHV_OK) return error_.code;
  } else {
    const Busy busy(*this);
    if (!carry_out(command)) return out_of_memory(&error_);
  }
  work_off_commands();
  return BHV_OK;
}

// Gets the memory that it will need, while a failure can still be reported to the caller.
bool World::prepare_for(const Command& command) {
  switch (command.change) {
    case Change::Place: return state_->places.obtain(state_->allocator, command.agent) != nullptr;
    case Change::Pause:
    case Change::Pace: return state_->timings.obtain(state_->allocator, command.agent) != nullptr;
    case Change::MoveNode:
    case Change::CloseLink: return state_->networks.allow_changes();
    case Change::AddTarget: return state_->targets.obtain(state_->allocator, command.agent) != nullptr;
    default: return true;
  }
}

bhv_result World::enqueue(const Command& command) {
  const bool causes_callbacks = command.change == Change::Spawn || command.change == Change::Restart ||
                                command.change == Change::ReportDrop;
  if (round_ >= kMostRounds && (causes_callbacks || round_ >= 2 * kMostRounds) &&
      command.change != Change::Stop && command.change != Change::Despawn) {
    return set_error(&error_, BHV_ERROR_TOO_LARGE, "changes have caused further changes %u times in a row",
                     round_);
  }
  if (!commands_.reserve(allocator_, commands_.size() + 1)) return out_of_memory(&error_);
  if (command.change == Change::Restart) {
    vm::Words* count = waiting_restarts_.insert(allocator_, command.agent);
    if (count == nullptr) return out_of_memory(&error_);
    ++(*count)[0];
  }
  commands_.push_reserved(command);
  return BHV_OK;
}

// ---- Carrying out

void World::work_off_commands() {
  if (busy_ > 0 || (commands_.empty() && !has_faulted_agents_)) return;
  const Busy busy(*this);
  retire_faulted();
  uint32_t done = 0;
  for (bool is_blocked = false; done < commands_.size() && !is_blocked;) {
    ++round_;
    for (const uint32_t end = commands_.size(); done < end; ++done) {
      const Command command = commands_[done];
      // A test's `with` block is running as this agent, and the command waits for it to end.
      is_blocked = stops_agent(command.change) && is_running(command.agent);
      if (is_blocked) break;
      // The call that asked for it has long returned, so only the agent can bear a lack of memory.
      if (!carry_out(command)) handle_fault(state_->agents.find(command.agent), vm::Fault::OutOfMemory, {});
    }
    retire_faulted();
  }
  round_ = 0;
  std::copy(commands_.begin() + done, commands_.end(), commands_.begin());
  commands_.truncate(commands_.size() - done);
  if (commands_.empty()) waiting_words_.truncate(0);
}

// Gives false if memory ran out, and then the command's agent exists.
bool World::carry_out(const Command& command) {
  const auto subject = uint32_t(command.subject);
  if (!has_agent(command.change)) {
    Networks& networks = state_->networks;
    if (command.change == Change::MoveNode ? networks.move(subject, position_in(command.value))
                                           : networks.set_closed(subject, command.value[0] != 0)) {
      setup_->paths.forget();
    }
    return true;
  }
  if (command.change == Change::ReportDrop) {
    report_drop(command.agent, subject);
    return true;
  }
  const AgentRef agent = state_->agents.find(command.agent);
  if (agent && stops_agent(command.change)) stop(agent);
  // Not before the stop, so that what its callbacks ask of the agent waits too. The key is there already.
  if (command.change == Change::Restart && --(*waiting_restarts_.insert(allocator_, command.agent))[0] == 0)
    waiting_restarts_.remove(command.agent);
  return !agent || change_agent(agent, command);
}

bool World::change_agent(AgentRef agent, const Command& command) {
  State& state = *state_;
  const auto subject = uint32_t(command.subject);
  const vm::Words& value = command.value;
  wake(agent);
  switch (command.change) {
    case Change::Spawn: start(agent, true); break;
    case Change::Restart: start(agent, false); break;
    case Change::Despawn: despawn(agent); break;
    case Change::Place: *state.places.find(agent.id()) = {{subject, position_in(value)}, {}, false}; break;
    case Change::Pause: state.set_paused(agent, subject != 0); break;
    case Change::Pace: state.set_pace(agent, subject); break;
    case Change::SetField: return state.set_field(agent, subject, value);
    case Change::Use: return use(agent, subject, value);
    case Change::AddTarget:
      state.targets.find(agent.id())->add(state.agents, command.subject, vm::as_float(value[0]));
      break;
    case Change::RemoveTarget:
      if (Targets* targets = state.targets.find(agent.id())) targets->remove(command.subject);
      break;
    case Change::Join: return !agent.is_alive() || state.groups.join(command.subject, agent.id());
    case Change::Leave: state.groups.leave(command.subject, agent.id()); break;
    case Change::Send:
      return send(value[0], agent.id(), subject,
                  {waiting_words_.begin() + value[1], waiting_words_.begin() + value[2]});
    default: break;
  }
  return true;
}

}  // namespace bhv::runtime
