// Running code: activations and faults.
#include "runtime/world/world.h"

#include "runtime/exec/services.h"
#include "runtime/tick/crew.h"

namespace bhv::runtime {
bhv_location public_location(const vm::Module& module, const vm::Location& location) {
  return {location.line != 0 ? module.files[location.file].data() : nullptr, location.line, location.column};
}

bool Setup::set_hook(Tracer::Hook hook, bool is_observed) {
  Tracer* fresh = nullptr;
  if (hook.function != nullptr || is_observed) {
    fresh = vm::create<Tracer>(allocator, program, bindings, allocator, hook);
    if (fresh == nullptr || !fresh->prepare()) {
      vm::destroy(allocator, fresh);
      return false;
    }
  }
  vm::destroy(allocator, std::exchange(tracer, fresh));
  return true;
}

World::World(const bhv_world_options& options)
    : options_(options),
      memory_(*options.allocator, options.memory_limit != 0 ? options.memory_limit : kDefaultMemoryLimit,
              &is_at_memory_limit_),
      log_line_(allocator_) {
  options_.allocator = &allocator_;
  if (options_.budget == 0) options_.budget = kDefaultBudget;
}

World::~World() {
  for (Activation* activation : activations_) vm::destroy(allocator_, activation);
  if (worker_ != nullptr) return;
  vm::destroy(allocator_, crew_);
  destroy(state_);
  destroy(spare_state_);
  vm::destroy(allocator_, setup_);
}

bool World::prepare(const bhv_program& program) {
  setup_ = create_setup(program);
  state_ = create_state(program);
  if (setup_ == nullptr || state_ == nullptr) return false;
  state_->seed = options_.seed;
  return add_activation();
}

Setup* World::create_setup(const bhv_program& program) {
  auto* setup = vm::create<Setup>(allocator_, program, allocator_, error_);
  if (setup != nullptr && setup->bindings.prepare()) return setup;
  vm::destroy(allocator_, setup);
  return nullptr;
}

State* World::create_state(const bhv_program& program) {
  return State::create(program, memory_.source(), memory_.most(), &is_at_memory_limit_);
}

void World::shut_down() {
  const Busy busy(*this);
  if (Observer* observer = std::exchange(observer_, nullptr)) observer->world_ends();
  is_shut_down_ = true;
  state_->agents.for_each([&](AgentRef agent) { cancel_actions(agent, *setup_); });
}

bhv_result World::require_idle(const char* what) {
  // A test's body may be running, but not a block that runs as an agent.
  const bool is_idle =
      busy_ == 0 && (depth_ == 0 || activations_[depth_ - 1]->call.agent == 0) && commands_.empty();
  return is_idle ? BHV_OK : set_error(&error_, BHV_ERROR_BUSY, "%s from inside a callback", what);
}

bhv_result World::require_order(const char* what) {
  if (worker_ == nullptr && !is_lent_) return BHV_OK;
  return set_error(&error_, BHV_ERROR_BUSY, "%s from an independent callback%s", what,
                   is_lent_ ? ", which must use the world in its bhv_call" : "");
}

bhv_result World::require_access(bhv_agent agent) {
  return worker_ != nullptr && is_running(agent) ? BHV_OK : require_order("another agent cannot be reached");
}

bhv_result World::stale(bhv_agent agent) {
  if (agent == 0) return set_error(&error_, BHV_ERROR_STALE, "the agent is `none`");
  return set_error(&error_, BHV_ERROR_STALE, "agent #%u has been despawned, or never was",
                   spawn_number(agent));
}

bhv_result World::use_engine(const vm::Engine* engine) {
  if (require_idle("the backend cannot be changed") != BHV_OK) return error_.code;
  setup_->engine = engine != nullptr ? engine : loaded().engine;
  return BHV_OK;
}

bhv_result World::set_hook(Tracer::Hook hook) {
  if (require_idle("the trace hook cannot be changed") != BHV_OK) return error_.code;
  if (!setup_->set_hook(hook, observer_ != nullptr)) return out_of_memory(&error_);
  for (const uint32_t kind : state_->agents.kinds()) state_->agents.sleepers(kind).wake_all();
  return BHV_OK;
}

// ---- Activations

bool World::add_activation() {
  auto* activation = vm::create<Activation>(allocator_);
  if (activation == nullptr) return false;
  if (!activation->registers.resize(allocator_, loaded().interpreter.stack_words() + 1)) {
    vm::destroy(allocator_, activation);
    return false;
  }
  activation->world = this;
  activation->call.world = handle_;
  activation->call.args = activation->arguments;
  activation->call.result = &activation->result;
  activation->helpers = &helpers();
  activations_[activation_count_++] = activation;
  return true;
}

// One more than is about to be taken, in which a fault can cancel actions.
bhv_result World::make_room_to_nest() {
  if (depth_ + 2 > kMaxNesting)
    return set_error(&error_, BHV_ERROR_TOO_LARGE, "callbacks call each other too deeply");
  while (activation_count_ < depth_ + 2) {
    if (!add_activation()) return out_of_memory(&error_);
  }
  return BHV_OK;
}

// ---- Running functions

void World::run(AgentRef agent, uint32_t function) {
  const vm::Kind& kind = module().kinds[agent.kind];
  Activation& activation = enter(agent.block, *setup_);
  const bool finished = setup_->running_engine().invoke(activation, function, agent.block + kind.frame_offset,
                                                        vm::action_slots_of(agent.block, kind).data());
  leave();
  if (finished) return;
  handle_fault(agent, activation.fault,
               program().location(activation.fault_function, activation.fault_instruction));
}

// The compiler's code for this cannot fault, and the agent may be in the middle of its turn.
uint32_t World::active_list(AgentRef agent) {
  const vm::Kind& kind = module().kinds[agent.kind];
  Activation& activation = enter(agent.block, *setup_);
  activation.answer = 0;
  setup_->running_engine().invoke(activation, kind.active_list, agent.block + kind.frame_offset, nullptr);
  leave();
  return activation.answer;
}

bhv_result World::run_test_code(uint32_t function, bhv_agent agent, int64_t budget, TestFault& fault) {
  vm::AgentHeader nobody{};
  auto* block = reinterpret_cast<uint8_t*>(&nobody);
  vm::Kind kind{.frame_offset = sizeof nobody, .action_slots_offset = sizeof nobody};
  if (agent != 0) {
    const AgentRef found = state_->agents.find(agent);
    if (!found) return stale(agent);
    wake(found);
    block = found.block;
    kind = module().kinds[found.kind];
  }
  // Test code has no action slots, so it cannot disturb an action whose callback it is running in.
  kind.action_slot_count = 0;
  if (!program().can_invoke(function, kind) || (agent == 0 && depth_ > 0)) {
    return set_error(&error_, BHV_ERROR_ARGUMENT, "this test code does not fit the agent");
  }
  if (make_room_to_nest() != BHV_OK) return error_.code;

  Activation& activation = enter(block, *setup_);
  if (budget > 0) activation.budget = budget;
  const bool finished =
      setup_->running_engine().invoke(activation, function, block + kind.frame_offset, nullptr);
  leave();
  if (!finished) {
    fault = {activation.fault, program().location(activation.fault_function, activation.fault_instruction)};
    return BHV_ERROR_CORRUPT;
  }
  work_off_commands();
  return BHV_OK;
}

// ---- Faults and the ends of actions

void World::fault_between_turns(bhv_agent agent, const TestFault& fault) {
  if (const AgentRef found = state_->agents.find(agent)) {
    const Busy busy(*this);
    handle_fault(found, fault.fault, fault.location);
  }
  work_off_commands();
}

void World::handle_fault(AgentRef agent, vm::Fault fault, vm::Location location) {
  if (agent.is_going()) agent.header().set_life(vm::Life::Faulted);
  has_faulted_agents_ = true;
  if (observer_ != nullptr) observer_->fault(agent.id(), fault, location);
  if (options_.on_fault != nullptr) {
    const bhv_fault report{agent.id(), vm::fault_name(fault), public_location(module(), location)};
    options_.on_fault(options_.user, &report);
  }
  cancel_actions(agent, *setup_);
}

void World::cancel_actions(AgentRef agent, const Setup& setup) {
  Activation& activation = enter(agent.block, setup);
  const uint32_t starts = agent.header().life_and_starts | vm::AgentHeader::kLifeMask;
  for (;;) {
    vm::ActionSlot* oldest = nullptr;
    for (vm::ActionSlot& action_slot :
         vm::action_slots_of(agent.block, setup.program.module().kinds[agent.kind])) {
      // Comparing ages, not serial numbers, stays right when the count wraps around.
      if (action_slot.state != 0 &&
          (oldest == nullptr || starts - action_slot.serial > starts - oldest->serial))
        oldest = &action_slot;
    }
    if (oldest == nullptr) break;
    vm::cancel(activation, *oldest);
  }
  leave();
}

bhv_result World::finish(bhv_agent agent, uint32_t run, bool succeeded) {
  const AgentRef found = state_->agents.find(agent);
  if (!found) return stale(agent);
  if (require_access(agent) != BHV_OK) return error_.code;
  for (vm::ActionSlot& action_slot : vm::action_slots_of(found.block, module().kinds[found.kind])) {
    if (!action_slot.is_running() || action_slot.run() != run) continue;
    action_slot.set_phase(succeeded ? vm::Phase::Succeeded : vm::Phase::Failed);
    wake(found);
    if (setup_->tracer != nullptr) {
      const Busy busy(*this);
      setup_->tracer->end(*this, agent, action_slot.action(),
                          succeeded ? BHV_TRACE_SUCCESS : BHV_TRACE_FAILURE);
    }
    work_off_commands();
    return BHV_OK;
  }
  return set_error(&error_, BHV_ERROR_STALE, "this run of the action has already ended");
}

// ---- Output

void World::trace(bhv_agent agent, const vm::TracePoint& point, const vm::Words& value) {
  if (inspector_ != nullptr) inspector_->trace(agent, point, value);
  if (observer_ != nullptr) observer_->trace(agent, point, value);
  if (setup_->tracer != nullptr) setup_->tracer->explain(*state_, agent, point, value);
}

TextBuffer& World::next_log_value() {
  return std::exchange(log_has_value_, true) ? log_line_ << " " : log_line_;
}

void World::end_log_line(bhv_agent agent) {
  if (observer_ != nullptr) observer_->log(agent, log_line_.c_str());
  if (wants_log() && worker_ != nullptr) {
    worker_->log(log_line_.c_str());
  } else if (options_.on_log != nullptr) {
    options_.on_log(options_.user, agent, log_line_.c_str());
  }
  log_line_.clear();
  log_has_value_ = false;
}

}  // namespace bhv::runtime
