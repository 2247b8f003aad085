// Saving, and replacing a world's state: from a save, from a checkpoint, or for another program.
//
// All that can fail comes first and leaves the world alone. Then the states are swapped, and only then is the
// game called, so that whatever its callbacks do applies to the new state.
#include "runtime/save/save.h"
#include "runtime/world/world.h"

namespace bhv::runtime {
namespace {

bool has_run(AgentRef agent, const vm::Module& module, const vm::ActionSlot& run) {
  if (!agent) return false;
  const std::span<vm::ActionSlot> action_slots = vm::action_slots_of(agent.block, module.kinds[agent.kind]);
  return std::any_of(action_slots.begin(), action_slots.end(), [&](const vm::ActionSlot& action_slot) {
    return action_slot.is_running() && action_slot.run() == run.run();
  });
}

// A late bhv_finish for a run that has ended must not end a new one that got its number.
void avoid_run_numbers(AgentRef agent, AgentRef earlier) {
  if (!agent) return;
  uint32_t& starts = agent.header().life_and_starts;
  const uint32_t used = earlier.header().life_and_starts & ~vm::AgentHeader::kLifeMask;
  if (int32_t(used - starts) > 0) starts = used | (starts & vm::AgentHeader::kLifeMask);
}

// An action without a record starts again, as after a suspension.
void forget_runs(State& state, const Bindings& bindings) {
  if (bindings.keeps_all_running()) return;
  state.agents.for_each([&](AgentRef agent) {
    for (vm::ActionSlot& action_slot : vm::action_slots_of(agent.block, state.module().kinds[agent.kind])) {
      if (!action_slot.is_running() || bindings.keeps_running(action_slot.action())) continue;
      action_slot.state = 0;
      state.agents.wake(agent);
    }
  });
}

}  // namespace

bhv_result World::save(bhv_write write, void* user) {
  if (require_idle("a world cannot be saved") != BHV_OK) return error_.code;
  vm::Vector<uint8_t> bytes;
  if (!write_save(*state_, &bindings(), unlimited_allocator(), bytes)) return out_of_memory(&error_);
  bool is_written = false;
  {
    const Busy busy(*this);
    is_written = write(user, bytes.data(), bytes.size()) != 0;
  }
  work_off_commands();
  return is_written ? BHV_OK : set_error(&error_, BHV_ERROR_WRITE, "the game could not write the save");
}

// With the world's own setup it is a load, and with another a reload, in which every run goes on.
bhv_result World::read_state(std::span<const uint8_t> bytes, Setup& setup, State*& state,
                             LoadReport& report) {
  const StandardFloatMode float_mode;
  state = create_state(setup.program);
  if (state == nullptr) return out_of_memory(&error_);
  // An array that grows needs its old memory too for a moment, and a full world's save must load.
  const size_t limit = memory_.most();
  state->memory.set_most(limit + std::min(limit / 4 * 3, SIZE_MAX - limit));
  if (read_save(bytes, *state, &setup == setup_ ? &setup.bindings : nullptr, report, error_) == BHV_OK &&
      setup.bindings.admit_all(state->agents) == BHV_OK) {
    state->memory.set_most(limit);
    return BHV_OK;
  }
  destroy(std::exchange(state, nullptr));
  return error_.code;
}

// Gives the old state, with its runs ended.
State* World::swap_state(State* incoming, const Setup& old_setup) {
  const bool is_reload = &old_setup != setup_;
  if (observer_ != nullptr) observer_->state_ends(is_reload);
  State* outgoing = std::exchange(state_, incoming);
  // For the body of a test, which goes on.
  activations_[0]->state = incoming;
  if (!incoming->networks.is_same_as(outgoing->networks)) setup_->paths.forget();
  if (!is_reload && bindings().keeps_all_running()) return outgoing;

  // First decide for all, since a callback may finish a run that has been carried over.
  outgoing->agents.for_each([&](AgentRef agent) {
    const AgentRef heir = incoming->agents.find(agent.id());
    avoid_run_numbers(heir, agent);
    for (vm::ActionSlot& action_slot :
         vm::action_slots_of(agent.block, outgoing->module().kinds[agent.kind])) {
      if (!action_slot.is_running() || (is_reload ? has_run(heir, module(), action_slot)
                                                  : bindings().keeps_running(action_slot.action()))) {
        action_slot.state = 0;
      }
    }
  });
  outgoing->agents.for_each([&](AgentRef agent) { cancel_actions(agent, old_setup); });
  return outgoing;
}

void World::deliver(const LoadReport& report, bhv_reset_handler on_reset, void* user) {
  for (LoadReport::LostRun lost : report.lost_runs) {
    vm::cancel(enter(reinterpret_cast<uint8_t*>(&lost.agent), *setup_), lost.action_slot);
    leave();
  }
  if (on_reset == nullptr) return;
  for (const Reset& reset : report.resets) tell(reset, on_reset, user);
}

bhv_result World::load(std::span<const uint8_t> bytes, bhv_reset_handler on_reset, void* user) {
  if (require_idle("a save cannot be loaded") != BHV_OK) return error_.code;
  LoadReport report(allocator_);
  State* state = nullptr;
  if (read_state(bytes, *setup_, state, report) != BHV_OK) return error_.code;
  {
    const Busy busy(*this);
    destroy(swap_state(state, *setup_));
    deliver(report, on_reset, user);
  }
  work_off_commands();
  return BHV_OK;
}

bhv_result World::restore(const State& checkpoint) {
  if (require_idle("a checkpoint cannot be restored") != BHV_OK) return error_.code;
  if (&checkpoint.program != &loaded())
    return set_error(&error_, BHV_ERROR_ARGUMENT, "the checkpoint is for another program");
  if (spare_state_ == nullptr) spare_state_ = create_state(loaded());
  if (spare_state_ == nullptr || !spare_state_->assign(checkpoint)) return out_of_memory(&error_);
  if (bindings().admit_all(spare_state_->agents) != BHV_OK) return error_.code;
  forget_runs(*spare_state_, bindings());
  {
    const Busy busy(*this);
    spare_state_ = swap_state(spare_state_, *setup_);
  }
  work_off_commands();
  return BHV_OK;
}

bhv_result World::prepare_reload(Setup& setup, const bhv_reload_options& options, vm::Vector<uint8_t>& save) {
  setup.bindings.inherit(bindings());
  if (options.native != nullptr) setup.engine = options.native->engine;
  if (options.on_bind != nullptr) {
    bhv_result result = BHV_OK;
    error_.code = BHV_OK;
    {
      const Busy busy(*this);
      incoming_ = &setup;
      result = options.on_bind(options.user, handle_);
      incoming_ = nullptr;
    }
    const bhv_error cause = error_;
    work_off_commands();
    if (result != BHV_OK)
      return set_error(&error_, result, "%s",
                       cause.code == result ? cause.message : "the game's `on_bind` gave up");
  }
  for (Activation* activation : std::span(activations_, activation_count_)) {
    const uint32_t words =
        std::max(activation->registers.size(), setup.program.interpreter.stack_words() + 1);
    if (!activation->registers.resize(allocator_, words)) return out_of_memory(&error_);
  }
  const bool is_ready = (setup_->tracer == nullptr || setup.set_hook(hook(), true)) &&
                        write_save(*state_, nullptr, unlimited_allocator(), save);
  return is_ready ? BHV_OK : out_of_memory(&error_);
}

bhv_result World::reload(const bhv_program& program, const bhv_reload_options& options) {
  if (require_idle("a program cannot be reloaded") != BHV_OK) return error_.code;
  Setup* setup = create_setup(program);
  if (setup == nullptr) return out_of_memory(&error_);
  vm::Vector<uint8_t> save;
  LoadReport report(allocator_);
  State* state = nullptr;
  if (prepare_reload(*setup, options, save) != BHV_OK ||
      read_state({save.data(), save.size()}, *setup, state, report) != BHV_OK) {
    vm::destroy(allocator_, setup);
    return error_.code;
  }
  {
    const Busy busy(*this);
    Setup* old_setup = std::exchange(setup_, setup);
    destroy(std::exchange(spare_state_, nullptr));
    destroy(swap_state(state, *old_setup));
    vm::destroy(allocator_, old_setup);
    deliver(report, options.on_reset, options.user);
  }
  work_off_commands();
  return BHV_OK;
}

}  // namespace bhv::runtime
