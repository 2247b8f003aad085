// Running code: ticks, faults and activations. The commands are in lifecycle.cpp.
#include "runtime/world.h"

#include "runtime/services.h"
#include "vm/arithmetic.h"

namespace bhv::runtime {
namespace {

constexpr int64_t kDefaultBudget = 10'000'000;

}  // namespace

World::World(const bhv_program& program, const bhv_world_options& options, bhv_world* handle)
    : program_(program),
      options_(options),
      allocator_(*options.allocator),
      handle_(handle),
      engine_(&program.interpreter),
      agents_(module(), allocator_),
      bindings_(program.verified, allocator_, error_),
      boards_(module(), allocator_),
      groups_(module(), allocator_),
      paths_(program.verified, allocator_),
      log_line_(allocator_) {
  if (options_.budget == 0) options_.budget = kDefaultBudget;
}

World::~World() {
  for (Activation* activation : activations_) vm::destroy(allocator_, activation);
}

bool World::prepare() {
  return agents_.prepare() && bindings_.prepare() && boards_.prepare() && groups_.prepare() &&
         add_activation();
}

void World::shut_down() {
  const Busy busy(*this);
  is_shut_down_ = true;
  agents_.for_each([&](AgentRef agent) { cancel_actions(agent); });
}

bool World::add_activation() {
  auto* activation = activation_count_ < kMaxNesting ? vm::create<Activation>(allocator_) : nullptr;
  if (activation == nullptr) return false;
  if (!activation->registers.resize(allocator_, program_.interpreter.stack_words() + 1)) {
    vm::destroy(allocator_, activation);
    return false;
  }
  activation->world = this;
  activation->call.world = handle_;
  activation->call.args = activation->arguments;
  activation->call.result = &activation->result;
  activation->helpers = &helpers();
  activation->stack = activation->registers.data();
  bindings_.attach(*activation);
  activations_[activation_count_++] = activation;
  return true;
}

// One is always free: `prepare` makes the first, and run_test_code one more than it takes.
Activation& World::enter(uint8_t* agent) {
  Activation& activation = *activations_[depth_++];
  activation.set_agent(agent);
  activation.now = now_;
  activation.budget = options_.budget;
  activation.fault = vm::Fault::None;
  activation.copies.truncate(0);
  return activation;
}

bool World::is_running(bhv_agent agent) const {
  return std::any_of(activations_, activations_ + depth_,
                     [&](const Activation* activation) { return activation->call.agent == agent; });
}

bhv_result World::refuse(const char* what) {
  return set_error(&error_, BHV_ERROR_BUSY, "%s from inside a callback", what);
}

bhv_result World::use_engine(const vm::Engine* engine) {
  if (is_busy()) return refuse("the backend cannot be changed");
  engine_ = engine != nullptr ? engine : &program_.interpreter;
  return BHV_OK;
}

bhv_result World::tick(int64_t micros) {
  if (is_busy()) return refuse("a tick cannot start");
  if (micros < 0) return set_error(&error_, BHV_ERROR_ARGUMENT, "a tick cannot take a negative time");
  agents_.compact();
  {
    const Busy busy(*this);
    now_ = vm::add_duration(now_, micros);
    ++ticks_;
    // A kind first spawned during this tick has nobody to take a turn yet.
    const uint32_t kinds = agents_.kinds().size();
    for (uint32_t place = 0; place < kinds; ++place) take_turns(agents_.kinds()[place]);
  }
  work_off_commands();
  return BHV_OK;
}

void World::take_turns(uint32_t kind) {
  const size_t stride = vm::agent_size(module().kinds[kind]);
  const uint32_t count = agents_.count(kind);
  for (uint32_t index = 0; index < count;) {
    uint8_t* first = agents_.at(kind, index).block;
    const uint32_t length = agents_.run_length(kind, index);
    Activation& activation = enter(first);
    const bool finished = engine_->take_turns(activation, kind, first, first + length * stride);
    leave();
    if (finished) {
      index += length;
      continue;
    }
    index += uint32_t(size_t(activation.agent - first) / stride) + 1;
    handle_fault({activation.agent, kind}, activation.fault,
                 program().location(activation.fault_function, activation.fault_instruction));
  }
}

void World::run(AgentRef agent, uint32_t function) {
  const vm::Kind& kind = module().kinds[agent.kind];
  Activation& activation = enter(agent.block);
  const bool finished = engine_->invoke(activation, function, agent.block + kind.frame_offset,
                                        vm::lanes_of(agent.block, kind).data());
  leave();
  if (finished) return;
  handle_fault(agent, activation.fault,
               program().location(activation.fault_function, activation.fault_instruction));
}

bhv_result World::run_test_code(uint32_t function, bhv_agent agent, int64_t budget, TestFault& fault) {
  vm::AgentHeader nobody{};
  uint8_t* block = reinterpret_cast<uint8_t*>(&nobody);
  vm::Kind kind{.frame_offset = sizeof nobody, .lanes_offset = sizeof nobody};
  if (agent != 0) {
    const AgentRef found = agents_.find(agent);
    if (!found) return stale(agent);
    block = found.block;
    kind = module().kinds[found.kind];
  }
  // Test code has no lanes, so it cannot disturb an action whose callback it is running in.
  kind.lane_count = 0;
  if (!program().can_invoke(function, kind)) {
    return set_error(&error_, BHV_ERROR_ARGUMENT, "this test code does not fit the agent");
  }
  while (activation_count_ < depth_ + 2) {
    if (!add_activation()) return set_error(&error_, BHV_ERROR_TOO_LARGE, "stubs call each other too deeply");
  }

  Activation& activation = enter(block);
  if (budget > 0) activation.budget = budget;
  const bool finished = engine_->invoke(activation, function, block + kind.frame_offset, nullptr);
  leave();
  if (!finished) {
    fault = {activation.fault, program().location(activation.fault_function, activation.fault_instruction)};
    return BHV_ERROR_CORRUPT;
  }
  work_off_commands();
  return BHV_OK;
}

void World::fault_between_turns(bhv_agent agent, const TestFault& fault) {
  if (const AgentRef found = agents_.find(agent)) {
    const Busy busy(*this);
    handle_fault(found, fault.fault, fault.location);
  }
  work_off_commands();
}

void World::handle_fault(AgentRef agent, vm::Fault fault, vm::Location location) {
  if (agent.life() == vm::Life::Active) agent.header().set_life(vm::Life::Faulted);
  has_faulted_agents_ = true;
  if (options_.on_fault != nullptr) {
    const char* file = location.line != 0 ? module().files[location.file].data() : nullptr;
    const bhv_fault report{agent.id(), vm::fault_name(fault), {file, location.line, location.column}};
    options_.on_fault(options_.user, &report);
  }
  cancel_actions(agent);
}

void World::cancel_actions(AgentRef agent) {
  Activation& activation = enter(agent.block);
  const uint32_t starts = agent.header().life_and_starts | vm::AgentHeader::kLifeMask;
  for (;;) {
    vm::Lane* oldest = nullptr;
    for (vm::Lane& lane : vm::lanes_of(agent.block, module().kinds[agent.kind])) {
      // Comparing ages, not serial numbers, stays right when the count wraps around.
      if (lane.state != 0 && (oldest == nullptr || starts - lane.serial > starts - oldest->serial))
        oldest = &lane;
    }
    if (oldest == nullptr) break;
    vm::cancel(activation, *oldest);
  }
  leave();
}

bhv_result World::finish(bhv_agent agent, uint32_t run, bool succeeded) {
  const AgentRef found = agents_.find(agent);
  if (!found) return stale(agent);
  for (vm::Lane& lane : vm::lanes_of(found.block, module().kinds[found.kind])) {
    if (!lane.is_running() || lane.run() != run) continue;
    lane.set_phase(succeeded ? vm::Phase::Succeeded : vm::Phase::Failed);
    return BHV_OK;
  }
  return set_error(&error_, BHV_ERROR_STALE, "this run of the action has already ended");
}

bool World::send(bhv_agent sender, bhv_agent receiver, uint32_t message, std::span<const uint64_t> fields) {
  const AgentRef agent = agents_.find(receiver);
  if (!agent.is_alive()) return true;
  const vm::Table<vm::MailUse> uses = module().kinds[agent.kind].mail;
  const auto use =
      std::lower_bound(uses.begin(), uses.end(), message,
                       [](const vm::MailUse& each, uint32_t wanted) { return each.message < wanted; });
  if (use == uses.end() || use->message != message) return true;

  uint64_t words[vm::kMaxOperandWords];
  words[0] = sender;
  std::copy(fields.begin(), fields.end(), words + 1);
  const Mailbox::Letter letter{.message = message,
                               .sent_in_tick = uint32_t(ticks_),
                               .is_queued = module().messages[message].is_queued,
                               .is_kept = use->is_kept};
  Mailbox* mailbox = mailboxes_.obtain(allocator_, receiver);
  return mailbox != nullptr && mailbox->post(allocator_, letter, {words, fields.size() + 1});
}

void World::report_drop(bhv_agent agent, uint32_t message) {
  if (options_.on_drop != nullptr)
    options_.on_drop(options_.user, agent, module().messages[message].name.data());
}

TextBuffer& World::next_log_value() {
  return std::exchange(log_has_value_, true) ? log_line_ << " " : log_line_;
}

void World::end_log_line(bhv_agent agent) {
  if (wants_log()) options_.on_log(options_.user, agent, log_line_.c_str());
  log_line_.clear();
  log_has_value_ = false;
}

}  // namespace bhv::runtime
