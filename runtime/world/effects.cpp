#include "runtime/world/effects.h"

#include "runtime/exec/places.h"
#include "runtime/support/error.h"

namespace bhv::runtime {
namespace {

using enum EffectKind;

bool stops_agent(EffectKind kind) { return kind == Stop || kind == Restart || kind == Despawn; }

bool is_unborn(AgentRef agent) { return agent && agent.life() == vm::Life::Unborn; }

vm::Location location_in(std::span<const uint64_t> words) {
  return {uint32_t(words[0]), uint32_t(words[1]), uint32_t(words[2])};
}

}  // namespace

// ---- Taking effects in

bhv_result Effects::apply(const Effect& effect) {
  BHV_ASSERT(!environment_.has_running_workers);
  if (rule_of(effect.kind).schedule != Schedule::Immediate) return submit(effect);
  // An action can hand back an agent that it has spawned, and which starts only when the tick ends.
  if (effect.kind == Send && !commands_.empty() && is_unborn(environment_.state->agents.find(effect.target)))
    return submit({GameSend, effect.target, effect.index, effect.subject, effect.value});
  if (!perform(effect)) return BHV_ERROR_MEMORY;
  // The body of a test sends outside any callback, and the reports of such a send need not wait.
  if (!main_.is_in_callback()) flush();
  return BHV_OK;
}

bhv_result Effects::submit(const Effect& command) {
  bhv_error& error = main_.error();
  if (command.kind == UseScript && main_.make_room_to_nest() != BHV_OK) return error.code;
  if (!allocate_for(command)) return out_of_memory(&error);
  if (commands_.must_wait(command)) {
    if (commands_.add(command, &error) != BHV_OK) return error.code;
    // The agent's code may run again before the command does: in this turn, or when it is stopped or
    // restarted.
    if (command.kind == EffectKind::Place && command.subject != 0)
      environment_.state->places.find(command.target)->see_early({command.index, position_in(command.value)});
  } else {
    const Executor::CallbackScope scope(main_);
    if (!perform(command)) return out_of_memory(&error);
  }
  main_.flush();
  return BHV_OK;
}

// Gets the memory that the command will need, while a failure can still be reported to the caller.
bool Effects::allocate_for(const Effect& command) {
  State& state = *environment_.state;
  switch (command.kind) {
    case EffectKind::Place: return state.places.obtain(state.allocator, command.target) != nullptr;
    case Pause:
    case Pace: return state.clocks.timings.obtain(state.allocator, command.target) != nullptr;
    case MoveNode:
    case CloseLink: return state.levels->level_of(command.index) != 0 || state.networks.allow_changes();
    case AddTarget: return state.targets.obtain(state.allocator, command.target) != nullptr;
    case GameSend: return mail_.make_room(command.target, command.index, command.value);
    case GameSendToGroup: return mail_.make_room_in_group(command.target, command.index, command.value);
    default: return true;
  }
}

bhv_result Effects::spawn(const SpawnRequest& request, bhv_agent* spawned) {
  const uint32_t kind = request.kind;
  const uint32_t row = request.row;
  Agents& agents = environment_.state->agents;
  bhv_error& error = main_.error();
  if (lifecycle_.is_shut_down()) return set_error(&error, BHV_ERROR_BUSY, "the world is being destroyed");
  if (agents.spawned() == UINT32_MAX)
    return set_error(&error, BHV_ERROR_TOO_LARGE, "a world can spawn at most %u agents", UINT32_MAX);
  for (const vm::Slot& slot : environment_.module().argument_slots(environment_.module().kinds[kind])) {
    if (request.arguments.empty() && !slot.has_initial())
      return set_error(&error, BHV_ERROR_ARGUMENT, "%s needs arguments: `%s` has no default",
                       c_string(environment_.module().kinds[kind].name), c_string(slot.name));
  }
  if (environment_.instance->bindings.admit(kind, row, error) != BHV_OK ||
      commands_.check_rounds(Spawn, &error) != BHV_OK) {
    return error.code;
  }
  const AgentRef agent = commands_.make_room(1) ? agents.add(kind, row) : AgentRef();
  if (!agent) return out_of_memory(&error);
  bhv_result result = BHV_OK;
  // The commands wait until the scope ends, so a failure can still take the agent back.
  main_.with_callbacks([&] {
    result = furnish(agent, request);
    if (result == BHV_OK) result = submit({Spawn, agent.id()});
    if (result != BHV_OK) return lifecycle_.despawn(agent);
    if (spawned != nullptr) *spawned = agent.id();
  });
  return result;
}

// Gives an unborn agent all that its statements must find.
bhv_result Effects::furnish(AgentRef agent, const SpawnRequest& request) {
  State& state = *environment_.state;
  const vm::Module& module = state.module();
  size_t first = 0;
  for (const vm::Slot& slot : module.argument_slots(module.kinds[agent.kind])) {
    const vm::Type& type = module.types[slot.type];
    vm::write_value(type,
                    request.arguments.empty() ? slot.initial : vm::value_in(request.arguments, first, type),
                    state.frame_of(agent) + slot.offset);
    first += type.word_count;
  }
  if (!request.values.empty()) {
    auto* values = state.spawn_values.obtain(state.allocator, agent.id());
    if (values == nullptr || !values->append(state.allocator, request.values))
      return out_of_memory(&main_.error());
  }
  if (request.node) return place_at_node(main_, agent.id(), *request.node);
  if (!request.position) return BHV_OK;
  return request.network != kNothing ? place_on_network(main_, agent.id(), request.network, *request.position)
                                     : place(main_, agent.id(), {0, *request.position});
}

// ---- Running the commands that wait

void Effects::flush() {
  BHV_ASSERT(!main_.is_in_callback());
  if (commands_.empty() && !environment_.state->agents.has_faulted()) return;
  const Executor::CallbackScope scope(main_);
  lifecycle_.stop_faulted();
  for (bool can_go_on = true; can_go_on && commands_.begin_round();) {
    can_go_on = run_round();
    lifecycle_.stop_faulted();
  }
  commands_.end_rounds();
}

// Returns false if a command must wait longer: it stops an agent as which a test's `with` block is running.
bool Effects::run_round() {
  for (; commands_.has_command_in_round(); commands_.pop()) {
    const Effect command = commands_.front();
    if (stops_agent(command.kind) && main_.is_running(command.target)) return false;
    // The call that asked for the command has returned, so a lack of memory can only be the agent's fault.
    if (!perform(command))
      main_.raise(environment_.state->agents.find(command.target), {vm::Fault::OutOfMemory});
  }
  return true;
}

// ---- Performing them

static void move_node(Environment& environment, uint32_t node, const Position& position) {
  State& state = *environment.state;
  if (state.levels->level_of(node) != 0) return state.levels->move(node, position);
  if (state.networks.move(node, position)) ++environment.networks_version.positions;
}

static void set_closed(Environment& environment, uint32_t from, uint32_t to, bool is_closed) {
  State& state = *environment.state;
  if (state.levels->level_of(from) != 0) return state.levels->set_closed(from, to, is_closed);
  if (state.networks.set_closed(state.networks.link_between(from, to), is_closed))
    ++environment.networks_version.links;
}

bool Effects::perform(const Effect& effect) {
  State& state = *environment_.state;
  switch (effect.kind) {
    case Send:
    case GameSend: return mail_.send(effect.subject, effect.target, effect.index, effect.value);
    case SendToGroup:
    case GameSendToGroup:
      return mail_.send_to_group(effect.subject, effect.target, effect.index, effect.value);
    case Log: environment_.listeners.report_log(effect.target, effect.text); break;
    case Drop:
    case InboxDrop: environment_.listeners.report_drop(state.module(), effect.target, effect.index); break;
    case EffectKind::Unheard:
    case Undelivered:
      environment_.listeners.report_unheard(state.module(), effect.target, effect.index,
                                            runtime::Unheard(effect.subject));
      break;
    case Sleep:
      state.agents.put_to_sleep(effect.target, vm::as_duration(effect.subject), effect.index != 0);
      break;
    case StartEvent:
      return environment_.events[effect.index].add_start(effect.target, uint32_t(effect.subject),
                                                         effect.value);
    case CancelEvent:
      environment_.events[effect.index].add_cancel(effect.target, uint32_t(effect.subject), effect.value[0]);
      break;
    case EffectKind::Place: move_agent(effect.target, {effect.index, position_in(effect.value)}); break;
    case EffectKind::Fault:
      lifecycle_.handle_fault(state.agents.find(effect.target),
                              {vm::Fault(effect.index), location_in(effect.value)});
      break;
    case MoveNode: move_node(environment_, effect.index, position_in(effect.value)); break;
    case CloseLink:
      set_closed(environment_, effect.index, uint32_t(effect.value[0]), effect.subject != 0);
      break;
    case Spawn:
    case Stop:
    case Restart:
    case Despawn:
    case Pause:
    case Pace:
    case SetField:
    case UseScript:
    case AddTarget:
    case RemoveTarget:
    case Join:
    case Leave: return change_agent(effect);
  }
  return true;
}

// Many games place each agent in each tick, so this does not look at the agent itself if it can help it.
void Effects::move_agent(bhv_agent agent, const runtime::Place& place) {
  State& state = *environment_.state;
  Placement* placement = state.placement_of(agent);
  // An earlier command may have despawned the agent.
  if (placement == nullptr && !state.agents.find(agent)) return;
  if (placement == nullptr) placement = state.places.find(agent);
  // A sleeping agent counts only on its node.
  if (placement->seen.node != place.node) state.agents.wake(agent);
  placement->spawn_number = spawn_number(agent);
  placement->has_own = false;
  placement->seen = place;
}

bool Effects::change_agent(const Effect& command) {
  State& state = *environment_.state;
  // An earlier command may have despawned the agent.
  const AgentRef agent = state.agents.find(command.target);
  if (agent && rule_of(command.kind).schedule == Schedule::EndOfTick) state.clocks.end_lag(agent);
  if (agent && stops_agent(command.kind)) lifecycle_.stop(agent);
  // This comes after the stop, so that what the stop's callbacks ask of the agent waits for the restart too.
  if (command.kind == Restart) commands_.end_wait_for_restart(command.target);
  if (!agent) return true;

  scheduler_.wake(agent);
  switch (command.kind) {
    case Spawn: lifecycle_.start(agent, false); break;
    case Stop: break;
    case Restart: lifecycle_.start(agent, true); break;
    case Despawn: lifecycle_.despawn(agent); break;
    case Pause: state.clocks.set_paused(agent, command.index != 0); break;
    case Pace: state.clocks.set_pace(agent, command.index); break;
    case SetField: return state.set_field(agent, command.index, command.value);
    case UseScript: return lifecycle_.use_script(agent, command.index, command.value);
    case AddTarget:
      state.targets.find(agent.id())->add(state.agents, command.subject, vm::as_float(command.value[0]));
      break;
    case RemoveTarget:
      if (Targets* targets = state.targets.find(agent.id())) targets->remove(command.subject);
      break;
    case Join: return !agent.is_alive() || state.groups.join(command.subject, agent.id());
    case Leave: state.groups.leave(command.subject, agent.id()); break;
    default: BHV_ASSERT(false);
  }
  return true;
}

}  // namespace bhv::runtime
