#include "runtime/world/reloader.h"

#include <algorithm>

#include "runtime/save/slot_loader.h"
#include "runtime/support/error.h"

namespace bhv::runtime {
namespace {

bool has_run(AgentRef agent, const vm::Module& module, uint32_t run) {
  if (!agent) return false;
  const std::span<vm::ActionSlot> slots = vm::action_slots_of(agent.block, module.kinds[agent.kind]);
  return std::any_of(slots.begin(), slots.end(),
                     [&](const vm::ActionSlot& slot) { return slot.is_running() && slot.run() == run; });
}

// Makes the agent go on counting its runs from where its earlier self was. Otherwise a late bhv_finish for a
// run that has ended could end a new run with the same number.
void avoid_run_numbers(AgentRef agent, AgentRef earlier) {
  if (!agent) return;
  uint32_t& starts = agent.header().life_and_starts;
  const uint32_t used = earlier.header().life_and_starts & ~vm::AgentHeader::kLifeMask;
  if (int32_t(used - starts) > 0) starts = used | (starts & vm::AgentHeader::kLifeMask);
}

// Clears the slots of the actions that do not keep running. Such an action starts again, as after a
// suspension.
void forget_runs(State& state, const Bindings& bindings) {
  if (bindings.keeps_all_running()) return;
  state.agents.for_each([&](AgentRef agent) {
    for (vm::ActionSlot& slot : vm::action_slots_of(agent.block, state.module().kinds[agent.kind])) {
      if (!slot.is_running() || bindings.keeps_running(slot.action())) continue;
      slot.state = 0;
      state.agents.wake(agent);
    }
  });
}

}  // namespace

uint64_t Reloader::hash() {
  if (!block_hasher_) block_hasher_.emplace(environment_.instance->program, environment_.allocator());
  return hash_state(*environment_.state, *block_hasher_);
}

bhv_result Reloader::save(bhv_write write, void* user) {
  vm::Vector<uint8_t> bytes;
  if (!write_save(*environment_.state, &environment_.instance->bindings, true,
                  environment_.memory.unlimited(), bytes))
    return out_of_memory(&main_.error());
  bool is_written = false;
  main_.with_callbacks([&] { is_written = write(user, bytes.data(), bytes.size()) != 0; });
  return is_written ? BHV_OK
                    : set_error(&main_.error(), BHV_ERROR_WRITE, "the game could not write the save");
}

// With the world's own instance this is a load. With another it is a reload, in which every run goes on.
State* Reloader::read_state(std::span<const uint8_t> bytes, Instance& instance, LoadReport& report) {
  const StandardFloatMode float_mode;
  bhv_error& error = main_.error();
  State* state = environment_.create_state(instance);
  if (state == nullptr) {
    out_of_memory(&error);
    return nullptr;
  }

  const size_t limit = environment_.memory.limit();
  state->memory.set_most(most_while_loading(limit));
  const Bindings* bindings = &instance == environment_.instance ? &instance.bindings : nullptr;
  if (read_save(bytes, *state, bindings, report, error) != BHV_OK ||
      instance.bindings.admit_all(state->agents, error) != BHV_OK) {
    destroy(state);
    return nullptr;
  }
  for (const PatchStep& step : report.steps) {
    const AgentRef agent = state->agents.find(step.agent);
    if (step.function == 0 ||
        instance.bindings.admit_function(step.function - 1, agent.kind, agent.header().row, error) == BHV_OK)
      continue;
    destroy(state);
    return nullptr;
  }
  state->memory.set_most(limit);
  return state;
}

State* Reloader::convert(std::span<const uint8_t> bytes, Instance& instance, Load& load) {
  State* state = read_state(bytes, instance, load.first);
  if (state != nullptr && !load.first.old_exits.empty()) {
    destroy(state);
    if (load.exits.run(bytes, load.first, load.second_save) != BHV_OK) return nullptr;
    load.second.old_program = load.first.old_program;
    load.report = &load.second;
    state = read_state({load.second_save.data(), load.second_save.size()}, instance, load.second);
  }
  if (state == nullptr || check_losses(load) == BHV_OK) return state;
  destroy(state);
  return nullptr;
}

bhv_result Reloader::check_losses(const Load& load) {
  if (load.on_reset != nullptr) return BHV_OK;
  const vm::Vector<Reset>& resets = load.report->resets;
  const Reset* loss =
      std::find_if(resets.begin(), resets.end(), [](const Reset& each) { return each.loses_data(); });
  if (loss == resets.end()) return BHV_OK;
  const bhv_reset_handler describe = [](void* error, const bhv_reset* reset) {
    set_error(static_cast<bhv_error*>(error), BHV_ERROR_LOSS,
              "this would lose data, and there is no reset handler to tell: %.190s", reset->text);
  };
  tell(*loss, describe, &main_.error());
  return BHV_ERROR_LOSS;
}

// Returns the old state, after it has cancelled the runs that do not go on.
State* Reloader::swap_state(State* incoming, const Instance& old_instance) {
  const bool is_reload = &old_instance != environment_.instance;
  const Bindings& bindings = environment_.instance->bindings;
  if (Observers* observers = environment_.listeners.observers) observers->state_ends(is_reload);
  State* outgoing = std::exchange(environment_.state, incoming);
  main_.refresh_running_code();
  environment_.changed_rows.forget();
  // Its agents may have fallen asleep on another level, or before the world was traced.
  if (incoming->levels->count() != 0 || environment_.listeners.trace_everybody()) incoming->wake_all();
  if (is_reload) ++environment_.networks_version.graph;
  if (!incoming->networks.is_same_as(outgoing->networks)) ++environment_.networks_version.positions;
  if (!is_reload && bindings.keeps_all_running()) return outgoing;

  // It decides for all runs before it cancels any, since a cancel callback may finish a run that goes on.
  outgoing->agents.for_each([&](AgentRef agent) {
    const AgentRef successor = incoming->agents.find(agent.id());
    avoid_run_numbers(successor, agent);
    for (vm::ActionSlot& slot : vm::action_slots_of(agent.block, outgoing->module().kinds[agent.kind])) {
      if (!slot.is_running() || (is_reload ? has_run(successor, incoming->module(), slot.run())
                                           : bindings.keeps_running(slot.action()))) {
        slot.state = 0;
      }
    }
  });
  outgoing->agents.for_each([&](AgentRef agent) { main_.cancel_actions(agent, old_instance); });
  return outgoing;
}

// In the order of a transition: actions are cancelled, the old activities are left, and the new code runs.
void Reloader::finish(Load& load, const Instance* old_instance) {
  const LoadReport& report = *load.report;
  for (const auto& [agent, run] : report.lost_runs) main_.cancel_run(agent, run);
  load.exits.tell_game(old_instance);
  for (const PatchStep& step : report.steps) perform(step);
  if (load.on_reset == nullptr) return;
  for (const Reset& reset : report.resets) tell(reset, load.on_reset, load.user);
  for (const Reset& reset : load.exits.problems()) tell(reset, load.on_reset, load.user);
}

void Reloader::perform(const PatchStep& step) {
  State& state = *environment_.state;
  const AgentRef agent = state.agents.find(step.agent);
  if (!agent.is_going()) return;
  if (step.function != 0) {
    uint64_t work = 0;
    if (const Fault fault =
            main_.invoke_for_patch(agent, step.function - 1, step.frame, work, UINT64_MAX / 2))
      return main_.raise(agent, fault);
  }
  if (step.definition == nullptr) return;
  const vm::Slot& slot = *step.definition;
  uint8_t* address = agent.block + state.module().kinds[agent.kind].frame_offset + step.frame + slot.offset;
  if (slot.has_initial()) vm::write_value(state.module().types[slot.type], slot.initial, address);
  if (slot.kind == vm::SlotKind::Timer)
    vm::write(address, save::start_timer(vm::read<int64_t>(address), state.clocks.time_of(step.agent),
                                         step.is_suspended));
}

bhv_result Reloader::load(std::span<const uint8_t> bytes, bhv_reset_handler on_reset, void* user) {
  Load load(main_, on_reset, user);
  State* state = convert(bytes, *environment_.instance, load);
  if (state == nullptr) return main_.error().code;
  main_.with_callbacks([&] {
    destroy(swap_state(state, *environment_.instance));
    finish(load, nullptr);
  });
  return BHV_OK;
}

bhv_result Reloader::restore(const State& checkpoint) {
  Instance& instance = *environment_.instance;
  bhv_error& error = main_.error();
  if (&checkpoint.program != &instance.program)
    return set_error(&error, BHV_ERROR_ARGUMENT, "the checkpoint is for another program");
  if (spare_state_ == nullptr) spare_state_ = environment_.create_state(instance);
  if (spare_state_ == nullptr || !spare_state_->assign(checkpoint)) return out_of_memory(&error);
  if (instance.bindings.admit_all(spare_state_->agents, error) != BHV_OK) return error.code;
  forget_runs(*spare_state_, instance.bindings);
  main_.with_callbacks([&] { spare_state_ = swap_state(spare_state_, instance); });
  return BHV_OK;
}

bhv_result Reloader::let_game_bind(Instance& instance, const bhv_reload_options& options) {
  bhv_result result = BHV_OK;
  bhv_error cause{};
  main_.error().code = BHV_OK;
  main_.with_callbacks([&] {
    incoming_ = &instance;
    result = options.on_bind(options.user, main_.handle());
    incoming_ = nullptr;
    cause = main_.error();
  });
  if (result == BHV_OK) return BHV_OK;
  return set_error(&main_.error(), result, "%s",
                   cause.code == result ? cause.message : "the game's `on_bind` gave up");
}

bhv_result Reloader::prepare_reload(Instance& instance, const bhv_reload_options& options,
                                    vm::Vector<uint8_t>& save) {
  if (!instance.bindings.inherit(environment_.instance->bindings)) return out_of_memory(&main_.error());
  if (options.native != nullptr) instance.backend = options.native->engine;
  if (options.on_bind != nullptr && let_game_bind(instance, options) != BHV_OK) return main_.error().code;
  instance.bindings.default_new_inputs(environment_.instance->program);
  const bool is_ready =
      main_.prepare_for(instance.program) && instance.levels.inherit(environment_.instance->levels) &&
      (!environment_.listeners.need_tracer() || environment_.add_tracer(instance)) &&
      write_save(*environment_.state, nullptr, false, environment_.memory.unlimited(), save);
  return is_ready ? BHV_OK : out_of_memory(&main_.error());
}

bhv_result Reloader::reload(const bhv_program& program, const bhv_reload_options& options) {
  if (const bhv_id action = environment_.events.first_needing_program(); action != 0) {
    const Names::Entry* entry =
        main_.names().match(Space::Action, 0, {.id = action}, "action", main_.error());
    BHV_ASSERT(entry != nullptr);
    return set_error(&main_.error(), BHV_ERROR_BUSY, "take the events of `%s` before a reload",
                     c_string(entry->declaration));
  }
  Instance* instance = environment_.create_instance(program);
  if (instance == nullptr) return out_of_memory(&main_.error());
  vm::Vector<uint8_t> save;
  Load load(main_, options.on_reset, options.user);
  load.first.old_program = &environment_.instance->program;
  State* state = prepare_reload(*instance, options, save) == BHV_OK
                     ? convert({save.data(), save.size()}, *instance, load)
                     : nullptr;
  if (state == nullptr) {
    vm::destroy(environment_.allocator(), instance);
    return main_.error().code;
  }
  main_.with_callbacks([&] {
    Instance* old_instance = std::exchange(environment_.instance, instance);
    destroy(std::exchange(spare_state_, nullptr));
    block_hasher_.reset();

    destroy(swap_state(state, *old_instance));
    finish(load, old_instance);
    vm::destroy(environment_.allocator(), old_instance);
    if (options.on_reset != nullptr) instance->bindings.report_new_inputs(options.on_reset, options.user);
  });
  return BHV_OK;
}

}  // namespace bhv::runtime
