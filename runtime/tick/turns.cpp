// A tick: who takes a turn, and in which order.
#include "runtime/tick/crew.h"
#include "vm/bytecode/sleep.h"
#include "vm/support/arithmetic.h"

namespace bhv::runtime {

// One is always free: `prepare` makes the first, and whoever nests makes room.
Activation& World::enter(uint8_t* agent, const Setup& setup) {
  Activation& activation = *activations_[depth_++];
  setup.bindings.attach(activation);
  if (setup.tracer != nullptr) activation.actions = setup.tracer->actions();
  activation.set_agent(agent);
  activation.stack = activation.registers.data();
  activation.now = state_->now;
  activation.no_mail = vm::AgentHeader::no_mail_in(state_->ticks);
  activation.budget = options_.budget;
  activation.fault = vm::Fault::None;
  activation.copies.truncate(0);
  activation.state = state_;
  activation.tally = {};
  return activation;
}

bool World::is_running(bhv_agent agent) const {
  return std::any_of(activations_, activations_ + depth_,
                     [&](const Activation* activation) { return activation->call.agent == agent; });
}

bhv_result World::tick(int64_t micros) {
  if (require_idle("a tick cannot start") != BHV_OK) return error_.code;
  if (micros < 0) return set_error(&error_, BHV_ERROR_ARGUMENT, "a tick cannot take a negative time");
  Agents& agents = state_->agents;
  agents.compact();
  {
    const Busy busy(*this);
    if (observer_ != nullptr) observer_->tick_begins();
    is_ticking_ = true;
    state_->now = vm::add_duration(state_->now, micros);
    ++state_->ticks;
    earliest_worthwhile_alarm_ =
        vm::add_duration(vm::add_duration(state_->now, micros), vm::add_duration(micros, micros));
    if (options_.budget < vm::kLargestLookAhead) earliest_worthwhile_alarm_ = vm::kMaxDuration;
    // For the body of a test, which may be what asked for this tick.
    activations_[0]->now = state_->now;
    state_->mark_due_agents();
    // A kind first spawned during this tick has nobody to take a turn yet.
    const uint32_t kinds = agents.kinds().size();
    for (uint32_t place = 0; place < kinds; ++place) take_turns(agents.kinds()[place]);
    is_ticking_ = false;
  }
  work_off_commands();
  if (observer_ == nullptr) return BHV_OK;
  {
    const Busy busy(*this);
    observer_->tick_ends();
  }
  work_off_commands();
  return BHV_OK;
}

void World::take_turns(uint32_t kind) {
  if (state_->agents.is_empty(kind)) return;
  state_->agents.sleepers(kind).advance(state_->now);
  if (check_independent(kind, nullptr) == BHV_OK) {
    if (crew_ == nullptr) crew_ = vm::create<Crew>(allocator_, *this);
    // Without the memory for it, the ordered tick does the same.
    if (crew_ != nullptr && crew_->take_turns(kind)) return;
  }
  take_turns_in_order(kind, state_->agents.count(kind));
}

void World::take_turns_in_order(uint32_t kind, uint32_t end) {
  constexpr uint32_t kBatchSize = 256;
  uint8_t* list[kBatchSize + 1];
  for (uint32_t next = 0; next < end;) {
    uint8_t** const last = state_->agents.list_awake(kind, next, end, list, kBatchSize);
    if (last == list) continue;
    *last = nullptr;
    batch_ = {{list, last}, kind, next, false};
    Activation& activation = enter(list[0], *setup_);
    const bool finished = setup_->running_engine().take_turns(activation, kind, list);
    leave();
    if (std::exchange(batch_, {}).is_cut || !finished)
      next = state_->agents.index_of(activation.call.agent) + 1;
    if (finished) continue;
    handle_fault({activation.agent, kind}, activation.fault,
                 program().location(activation.fault_function, activation.fault_instruction));
  }
}

// What a callback does to an agent whose turn is still to come takes effect in this tick.
void World::wake(AgentRef agent) {
  const bool has_slept = state_->agents.wake(agent);
  if (!(has_slept || batch_.lacks_someone) || agent.kind != batch_.kind) return;
  if (state_->agents.index_of(agent.id()) >= batch_.end || std::exchange(batch_.is_cut, true)) return;
  std::fill(batch_.list.begin(), batch_.list.end(), nullptr);
}

void World::sleep(uint8_t* agent, int64_t until) {
  const vm::AgentHeader& header = vm::header_of(agent);
  // Falling asleep and waking cost as much as a few idle turns.
  if (header.id == 0 || until <= earliest_worthwhile_alarm_) return;
  if (header.no_mail() != vm::AgentHeader::kNoMail) {
    const Mailbox* mailbox = state_->mailboxes.find(header.id);
    if (mailbox != nullptr && !mailbox->is_at_rest()) return;
  }
  if (worker_ != nullptr) return worker_->sleep(header.id, until);
  state_->agents.put_to_sleep(header.id, until);
}

bhv_result World::check_independent(uint32_t kind, bhv_error* error) {
  const char* name = module().kinds[kind].name.data();
  const auto ordered = [&](const char* format, auto... values) {
    return error != nullptr ? set_error(error, BHV_ERROR_ORDERED, format, name, values...)
                            : BHV_ERROR_ORDERED;
  };
  if (const vm::Needs& needs = program().needs(module().kinds[kind].turn); needs.changes_shared_state) {
    const vm::Location at = error != nullptr
                                ? program().location(needs.changing_function, needs.changing_instruction)
                                : vm::Location();
    if (at.line == 0) return ordered("%s changes a board or a group");
    return ordered("%s changes a board or a group at %s:%u:%u", module().files[at.file].data(), at.line,
                   at.column);
  }
  if (const auto [noun, declaration] = bindings().first_dependence(kind); noun != nullptr)
    return ordered("%s uses the %s `%s`, which is not bound with BHV_INDEPENDENT", noun, declaration);
  if (setup_->tracer != nullptr)
    return ordered("%s ticks in order while the world has a trace hook or a recorder");
  if (!bindings().calls_game(kind) && schedule_.parallel_for == nullptr)
    return ordered("%s has no binding that declares it independent, and the world has no threads");
  return BHV_OK;
}

bhv_result World::set_schedule(const bhv_schedule& schedule) {
  if (require_idle("the schedule cannot be changed") != BHV_OK) return error_.code;
  if (schedule.parallel_for != nullptr && (schedule.workers == 0 || schedule.workers > BHV_MAX_WORKERS))
    return set_error(&error_, BHV_ERROR_ARGUMENT, "a schedule has 1 to %d workers", BHV_MAX_WORKERS);
  schedule_ = schedule;
  return BHV_OK;
}

}  // namespace bhv::runtime
