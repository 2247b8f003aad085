#include "tools/testing/stage.h"

#include <fmt/format.h>

#include "runtime/support/error.h"
#include "vm/abi/values.h"

namespace bhv::testing {
namespace {

// A test's own loops may run much longer than one agent's turn.
constexpr int64_t kTestBudget = 200'000'000;

}  // namespace

bhv_world* Stage::create_world(const Executable& executable, const RunOptions& options, Stage* stage) {
  bhv_world_options settings{};
  settings.size = sizeof settings;
  settings.seed = options.seed.value_or(0);
  settings.user = stage;
  settings.on_log = [](void* user, bhv_agent agent, const char* text) {
    current(user).printer_.log(agent, text);
  };
  settings.on_fault = [](void* user, const bhv_fault* fault) { current(user).report_fault(*fault); };
  settings.on_drop = [](void* user, bhv_agent agent, const char* message) {
    current(user).printer_.line(agent, std::string("dropped ") + message);
  };
  bhv_world* world = nullptr;
  if (bhv_world_create(executable.program(), &settings, &world, nullptr) != BHV_OK) throw std::bad_alloc();
  return world;
}

// The world's handlers keep the address of the first stage.
Stage& Stage::current(void* first) {
  auto* stage = static_cast<Stage*>(first);
  while (stage->next_ != nullptr) stage = stage->next_;
  return *stage;
}

Stage::Stage(const Executable& executable, const RunOptions& options, Stage* previous)
    : executable_(executable),
      module_(executable.module()),
      options_(options),
      handle_(previous != nullptr ? previous->handle_ : create_world(executable, options, this)),
      world_(runtime::World::of(handle_)),
      executor_(world_.executor),
      printer_(executor_, options),
      owns_world_(previous == nullptr),
      inputs_(module_.inputs.size()) {
  for (uint32_t index = 0; index < module_.actions.size(); ++index)
    actions_.push_back({*this, index, module_.actions[index]});
  for (uint32_t index = 0; index < module_.externs.size(); ++index)
    externs_.push_back({*this, index, module_.externs[index]});
  if (previous != nullptr) return;
  executor_.set_test_host(this);
  const bhv_trace_hook print_unheard = [](void* user, const bhv_trace_event* event) {
    current(user).printer_.line(event->agent, std::string("unheard ") + event->text);
  };
  if (options.shown.messages) world_.listeners.unheard_hook = {print_unheard, this};
  if (executable.engine() != nullptr) world_.instance->backend = executable.engine();
  add_input_row();
  bind(world_.instance->bindings);
  if (options.on_world && !options.on_world(handle_)) fail("the run was given up");
}

Stage::~Stage() {
  printer_.mute();
  if (owns_world_) bhv_world_destroy(handle_);
}

void Stage::bind(runtime::Bindings& bindings) {
  const bhv_callback act = [](void* user, const bhv_call* call) {
    const auto& action = *static_cast<Callable*>(user);
    return action.stage.act(action, *call);
  };
  const bhv_callback cancel = [](void* user, const bhv_call* call) -> bhv_answer {
    const auto& action = *static_cast<Callable*>(user);
    action.stage.printer_.end(call->agent, "cancel", action.signature);
    return BHV_SUCCESS;
  };
  const bhv_callback answer = [](void* user, const bhv_call* call) {
    const auto& function = *static_cast<Callable*>(user);
    return function.stage.answer(function, *call);
  };
  for (Callable& action : actions_)
    bindings.set_action(action.index, {act, cancel, &action, BHV_KEEP_RUNNING});
  for (Callable& function : externs_) bindings.set_extern(function.index, {answer, nullptr, &function});
  bind_inputs(bindings);
}

void Stage::add_input_row() {
  for (uint32_t index = 0; index < inputs_.size(); ++index) {
    const vm::Type& type = module_.types[module_.inputs[index].type];
    const size_t end = inputs_[index].size();
    inputs_[index].resize(end + type.extent.size);
    vm::write_value(type, module_.inputs[index].initial, &inputs_[index][end]);
  }
}

void Stage::bind_inputs(runtime::Bindings& bindings) {
  for (uint32_t index = 0; index < inputs_.size(); ++index) {
    const uint32_t size = module_.size_of(module_.inputs[index].type);
    bindings.set_input(index, {inputs_[index].data(), size}, uint32_t(inputs_[index].size() / size));
  }
}

// ---- Driving the world

bool Stage::fail(std::string message, std::vector<std::string> notes) {
  if (!failure_) failure_ = {std::move(message), {}, std::move(notes), patches_};
  printer_.mute();
  return false;
}

bool Stage::check(bhv_result result) {
  return result == BHV_OK ? !failure_ : fail(executor_.error().message);
}

bhv_agent Stage::spawn(runtime::SpawnRequest request) {
  if (request.kind >= module_.kinds.size()) fail("there is no such kind of agent");
  if (failure_) return 0;
  add_input_row();
  bind_inputs(world_.instance->bindings);
  spawned_kinds_.push_back(module_.kinds[request.kind].name);
  bhv_agent agent = 0;
  request.row = executor_.state().agents.spawned() + 1;
  return check(world_.effects.spawn(request, &agent)) ? agent : 0;
}

bool Stage::tick(int32_t count) {
  if (failure_) return false;
  if (count < 0) return fail(fmt::format("cannot tick {} times", count));
  for (int32_t done = 0; done < count; ++done) {
    if (!check(bhv_tick(handle_, step_))) return false;
    if (options_.after_tick && !check(options_.after_tick(handle_))) return false;
  }
  return true;
}

// Runs a function of the test as an agent, or as nobody (0). After a fault, the agent is left to the caller.
bhv_result Stage::invoke(uint32_t function, bhv_agent agent, int64_t budget, runtime::Fault& fault) {
  vm::AgentHeader nobody{};
  auto* block = reinterpret_cast<uint8_t*>(&nobody);
  vm::Kind kind{.frame_offset = sizeof nobody, .action_slots_offset = sizeof nobody};
  if (agent != 0) {
    const runtime::AgentRef found = executor_.state().agents.find(agent);
    if (!found) return executor_.stale(agent);
    world_.scheduler.wake(found);
    executor_.state().clocks.end_lag(found);
    block = found.block;
    kind = module_.kinds[found.kind];
  }
  // Test code gets no action slots, so it cannot disturb the action in whose callback it runs.
  kind.action_slot_count = 0;
  if (!executor_.program().can_invoke(function, kind) || (agent == 0 && executor_.is_running_code()))
    return runtime::set_error(&executor_.error(), BHV_ERROR_ARGUMENT,
                              "this test code does not fit the agent");
  if (executor_.make_room_to_nest() != BHV_OK) return executor_.error().code;
  fault = executor_.invoke(block, kind, function, budget);
  if (!fault) executor_.flush();
  return BHV_OK;
}

// Sets `fault` if the code faulted by itself, and not because the test has failed.
bool Stage::run_code(uint32_t function, bhv_agent agent, int64_t budget,
                     std::optional<runtime::Fault>& fault) {
  runtime::Fault ended;
  const bhv_result result = invoke(function, agent, budget, ended);
  if (!ended) return check(result);
  // The innermost code that a failure unwinds is where it happened.
  if (failure_ && failure_->location.line == 0) failure_->location = ended.location;
  if (!failure_) fault = ended;
  return false;
}

bool Stage::run_body(uint32_t function) {
  if (failure_) return false;
  std::optional<runtime::Fault> fault;
  if (run_code(function, 0, kTestBudget, fault)) return true;
  if (!fault) return false;
  printer_.line(0, fmt::format("fault {}", vm::fault_name(fault->kind)));
  fail(fmt::format("the test itself faulted: {}", vm::fault_name(fault->kind)));
  failure_->location = fault->location;
  return false;
}

// A fault in a `with` block is the agent's, and the test goes on.
bool Stage::run_block(uint32_t function, bhv_agent agent) {
  std::optional<runtime::Fault> fault;
  if (require_agent(agent) && !run_code(function, agent, 0, fault) && fault)
    executor_.with_callbacks([&] { executor_.raise(executor_.state().agents.find(agent), *fault); });
  return !failure_;
}

// ---- Playing the game

bool Stage::run_stub(const Stub& stub, const Callable& callee, const bhv_call& call) {
  stub_fault_.reset();  // a `try` may have caught the last one
  uint64_t next_cell = stub.first_cell;
  const bhv_value* argument = call.args;
  for (const vm::Parameter& parameter : callee.signature.parameters) {
    const vm::Type& type = module_.types[parameter.type];
    std::vector<uint64_t> words(type.word_count);
    vm::read_value(type, vm::bytes_of(type, *argument++), words.data());
    for (const uint64_t word : words) cell(next_cell++) = word;
  }
  std::optional<runtime::Fault> fault;
  // During a patch, the stubs of two stages run in turn.
  executor_.set_test_host(this);
  const bool finished = run_code(stub.function, call.agent, 0, fault);
  if (fault && !stub_fault_) stub_fault_ = fault;
  return finished;
}

bhv_answer Stage::act(const Callable& action, const bhv_call& call) {
  auto run = vm::read<Run>(call.scratch);
  if (call.first != 0) {
    run.stub = action.stub;
    ++starts_[{call.agent, action.index}];
    printer_.call(call.agent, "start", action.signature, call.args);
  }
  ++run.calls;
  vm::write(call.scratch, run);
  bhv_answer result = BHV_SUCCESS;
  if (run.stub != 0) {
    const Stub& stub = stubs_[run.stub - 1];
    result = stub.last_answer;
    if (result == BHV_RUNNING || run.calls < stub.calls) return BHV_RUNNING;
    if (!run_stub(stub, action, call)) return BHV_FAULT;
    const bool has_failed = result == BHV_FAILURE;
    hand_back(stub, has_failed ? action.signature.reason : action.signature.result,
              has_failed ? *call.reason : *call.result);
  }
  printer_.end(call.agent, result == BHV_SUCCESS ? "success" : "failure", action.signature);
  return result;
}

bhv_answer Stage::answer(const Callable& function, const bhv_call& call) {
  const uint32_t type = function.signature.result;
  if (module_.kind_of(type) == vm::TypeKind::Void)
    printer_.call(call.agent, "call", function.signature, call.args);
  if (function.stub == 0) return BHV_SUCCESS;
  const Stub& stub = stubs_[function.stub - 1];
  if (!run_stub(stub, function, call)) return BHV_FAULT;
  hand_back(stub, type, *call.result);
  return BHV_SUCCESS;
}

void Stage::hand_back(const Stub& stub, uint32_t type, bhv_value& to) {
  std::vector<uint64_t> words(module_.word_count_of(type));
  for (size_t word = 0; word < words.size(); ++word) words[word] = cell(stub.first_cell + word);
  vm::write_value(module_.types[type], words, vm::bytes_of(module_.types[type], to));
}

void Stage::report_fault(const bhv_fault& fault) {
  FaultRecord record{fault.agent, printer_.agent_name(fault.agent), fault.name,
                     {},          executor_.state().ticks,          patches_};
  const auto cause = std::exchange(stub_fault_, std::nullopt);
  if (cause && record.name == vm::fault_name(vm::Fault::Game)) {
    record.name = vm::fault_name(cause->kind);
    record.location = cause->location;
  } else if (fault.location.file != nullptr) {
    const auto is_file = [&](vm::Text name) { return name.data() == fault.location.file; };
    const auto file =
        uint32_t(std::find_if(module_.files.begin(), module_.files.end(), is_file) - module_.files.begin());
    record.location = {file, fault.location.line, fault.location.column};
  }
  // A failure in a stub unwinds the agent too, which is no fault of its own.
  if (failure_) return;
  printer_.line(fault.agent, "fault " + record.name);
  faults_.push_back(std::move(record));
}

void Stage::trace(bhv_agent agent, const vm::TracePoint& point, vm::Value value) {
  if (!options_.trace_counts.empty()) {
    if (uint64_t* count = options_.trace_counts[size_t(&point - module_.trace_points.data())]) ++*count;
  }
  printer_.explain(agent, point, value);
}

std::optional<Failure> Stage::verdict(bool can_claim_faults) {
  const auto unclaimed =
      std::find_if(faults_.begin(), faults_.end(), [](const FaultRecord& f) { return !f.is_claimed; });
  if (unclaimed == faults_.end()) return failure_;
  const std::string what =
      fmt::format("{} faulted in tick {}: {}", unclaimed->agent_name, unclaimed->tick, unclaimed->name);
  if (failure_) {
    // The fault is very likely why.
    failure_->notes.push_back(what);
    return failure_;
  }
  Failure failure{what, unclaimed->location, {}, unclaimed->patches};
  if (can_claim_faults) failure.notes.emplace_back("if that is intended, say so with `expect fault`");
  return failure;
}

}  // namespace bhv::testing
