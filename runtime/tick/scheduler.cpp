#include "runtime/tick/scheduler.h"

#include "runtime/support/error.h"
#include "vm/bytecode/sleep.h"
#include "vm/support/arithmetic.h"

namespace bhv::runtime {

void Scheduler::tick(int64_t micros) {
  BHV_ASSERT(micros >= 0 && !main_.is_in_callback());
  State& state = *environment_.state;
  const Listeners& listeners = environment_.listeners;
  state.agents.compact();
  state.mailboxes.tidy(state.allocator, state.ticks);
  // A sleeping agent counts on its lists and its node to stay as they are.
  if (state.levels->prepare_for_tick()) state.wake_all();
  main_.with_callbacks([&] {
    if (listeners.observers != nullptr) listeners.observers->tick_begins();
    is_ticking_ = true;
    advance_clock(micros);
    environment_.changed_rows.begin_tick(environment_.instance->bindings.inputs_version());
    environment_.peers.begin_tick(state, environment_.instance->bindings, environment_.allocator());
    if (state.awaiting_on_patched.size() != 0) run_on_patched();
    // A kind that is first spawned during this tick has no agent that could take a turn yet.
    const uint32_t kinds = state.agents.kinds().size();
    for (uint32_t position = 0; position < kinds; ++position) take_turns(state.agents.kinds()[position]);
    environment_.peers.end_tick();
    is_ticking_ = false;
  });
  if (listeners.observers != nullptr) main_.with_callbacks([&] { listeners.observers->tick_ends(); });
}

// For the agents that have a turn in this tick. A stop is deferred, so the blocks cannot change the set.
void Scheduler::run_on_patched() {
  State& state = *environment_.state;
  OrderedSet& waiting = state.awaiting_on_patched;
  // Removing a key moves no other.
  waiting.for_each_key([&](bhv_agent id) {
    const AgentRef agent = state.agents.find(id);
    state.clocks.prepare_turns(agent.kind, {&agent.block, 1});
    if (agent.life() != vm::Life::Resting) waiting.remove(id);
    if (agent.life() != vm::Life::Active) return;
    const vm::Kind& kind = environment_.module().kinds[agent.kind];
    if (const Fault fault = main_.invoke(agent.block, kind, kind.on_patched - 1)) main_.raise(agent, fault);
  });
}

void Scheduler::advance_clock(int64_t micros) {
  State& state = *environment_.state;
  state.now = vm::add_duration(state.now, micros);
  ++state.ticks;
  state.clocks.begin_tick();
  main_.refresh_running_code();
  // Falling asleep and waking cost as much as a few idle turns. With a very small budget an idle turn might
  // fault, and so must not be skipped.
  environment_.sleep_threshold =
      environment_.budget < vm::kLargestLookAhead
          ? vm::kMaxDuration
          : vm::add_duration(vm::add_duration(state.now, micros), vm::add_duration(micros, micros));
}

void Scheduler::take_turns(uint32_t kind) {
  Agents& agents = environment_.state->agents;
  if (agents.is_empty(kind)) return;
  agents.sleepers(kind).advance(environment_.state->now);
  const bool has_conditions = !environment_.module().kinds[kind].conditions.empty();
  environment_.allows_quiet = has_conditions && prepare_quiet_agents(kind);
  if (has_conditions && !environment_.allows_quiet) agents.sleepers(kind).wake_quiet();
  SleepLedger ledger;
  if (audit_ != nullptr) {
    audit_->take_turns(main_, runner_, kind);
  } else if (check_independent(kind, nullptr) != BHV_OK ||
             !pool_.take_turns(kind, schedule_, environment_.allows_quiet ? kernels_ : nullptr, ledger)) {
    // If the pool lacks memory, the ordered tick gives the same result.
    runner_.run_ordered({kind, 0, agents.count(kind)});
  }
  environment_.allows_quiet = false;
  if (!has_conditions || kind >= policies_.size() || audit_ != nullptr) return;
  ledger += runner_.take_ledger();
  const bool is_native = environment_.instance->backend != &environment_.instance->program.interpreter;
  policies_[kind].end_tick(ledger, agents.sleepers(kind),
                           SleepPolicy::cost_of_turn(environment_.module().kinds[kind], is_native));
}

// If memory runs out, the agents stay awake.
bool Scheduler::prepare_quiet_agents(uint32_t kind) {
  State& state = *environment_.state;
  if (environment_.listeners.trace_everybody() ||
      (kind >= policies_.size() && !policies_.resize(environment_.allocator(), kind + 1)) ||
      !policies_[kind].allows_quiet())
    return false;
  if (kernels_ == nullptr) kernels_ = &lane_kernels(widest_lanes());
  Sleepers& sleepers = state.agents.sleepers(kind);
  return sleepers.make_room(state.allocator, state.agents.count(kind)) &&
         sleepers.expectations.make_room(state.allocator, state.module().kinds[kind],
                                         state.agents.count(kind)) &&
         runner_.scanner().prepare(kind, *kernels_);
}

bhv_result Scheduler::check_independent(uint32_t kind, bhv_error* error) const {
  const vm::Module& module = environment_.module();
  const Instance& instance = *environment_.instance;
  const auto ordered = [&](const char* format, auto... values) {
    return error != nullptr
               ? set_error(error, BHV_ERROR_ORDERED, format, c_string(module.kinds[kind].name), values...)
               : BHV_ERROR_ORDERED;
  };
  if (const vm::Needs& needs = environment_.program().needs(module.kinds[kind].turn);
      needs.changes_shared_state) {
    const vm::Location at = error != nullptr ? environment_.program().location(needs.changing_function,
                                                                               needs.changing_instruction)
                                             : vm::Location();
    if (at.line == 0) return ordered("%s changes a board or a group");
    return ordered("%s changes a board or a group at %s:%u:%u", c_string(module.files[at.file]), at.line,
                   at.column);
  }
  if (const auto [noun, declaration] = instance.bindings.first_dependence(kind); noun != nullptr)
    return ordered("%s uses the %s `%s`, which is not bound with BHV_INDEPENDENT", noun, declaration);
  if (instance.levels.has_dependent_router())
    return ordered("%s ticks in order while a level has a router without BHV_INDEPENDENT");
  if (environment_.listeners.trace_everybody())
    return ordered("%s ticks in order while the world has a trace hook or a recorder of all agents");
  if (!instance.bindings.calls_game(kind) && schedule_.parallel_for == nullptr)
    return ordered("%s has no binding that declares it independent, and the world has no threads");
  return BHV_OK;
}

}  // namespace bhv::runtime
