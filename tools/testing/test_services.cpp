// The test services of vm/bytecode/services.h. A .bhc may come from anywhere, so every index is checked.
#include <fmt/format.h>

#include "runtime/exec/places.h"
#include "runtime/state/scopes.h"
#include "tools/testing/stage.h"
#include "vm/abi/indirect.h"
#include "vm/abi/values.h"

namespace bhv::testing {

using runtime::EffectKind;
using vm::Service;

bool Stage::serve(Service service, runtime::Activation& activation, uint32_t count) {
  // A copy, since the results go into the same words.
  std::array<uint64_t, 5> a{};
  std::copy_n(activation.words, std::min<size_t>(count, a.size()), a.begin());
  const auto rest = [&](size_t first) { return vm::Value(activation.words, count).subspan(first); };
  uint64_t& result = activation.words[0];
  switch (service) {
    case Service::TestLoad: result = cell(a[0]); break;
    case Service::TestStore: cell(a[0]) = a[1]; break;
    case Service::TestRead:
    case Service::TestWrite: transfer(service == Service::TestWrite, activation); break;
    case Service::TestSeed: set_seed(a[0]); break;
    case Service::TestStep:
      step_ = vm::as_duration(a[0]);
      if (step_ < 0) fail("a `step` cannot be negative");
      break;
    case Service::TestSpawn: result = spawn({uint32_t(a[0])}); break;
    case Service::TestSpawnWith: result = spawn_with(rest(0)); break;
    case Service::TestStop: change_life(a[0], EffectKind::Stop); break;
    case Service::TestRestart: change_life(a[0], EffectKind::Restart); break;
    case Service::TestDespawn: change_life(a[0], EffectKind::Despawn); break;
    case Service::TestWith: run_block(uint32_t(a[0]), a[1]); break;
    case Service::TestSetInput: set_input(a[0], activation, rest(1)); break;
    case Service::TestPlaceAtNode:
      if (require_agent(a[0])) check(runtime::place_at_node(executor_, a[0], a[1]));
      break;
    case Service::TestPlaceOnNetwork: {
      const runtime::Position position{vm::as_float(a[2]), vm::as_float(a[3]), vm::as_float(a[4])};
      if (require_agent(a[0])) check(runtime::place_on_network(executor_, a[0], uint32_t(a[1]), position));
      break;
    }
    case Service::TestAddNode:
      result = add_node(a[0], a[1], vm::as_int(a[2]), runtime::position_in(rest(3)));
      break;
    case Service::TestSetLink: set_link(a[0], a[1], a[2] != 0); break;
    case Service::TestRemoveNode: remove_node(a[0]); break;
    case Service::TestMakeExtern: result = uint32_t(a[0]); break;
    case Service::TestTick: tick(vm::as_int(a[0])); break;
    case Service::TestNote: note(a[0], a[1], activation, rest(2)); break;
    case Service::TestClearNotes: notes_.clear(); break;
    case Service::TestFail: fail(string(a[0]), notes_); break;
    case Service::TestClaimFault: claim_fault(a[0], string(a[1])); break;
    case Service::TestStubAction:
      if (vm::as_int(a[2]) < 1) fail(fmt::format("a stub `takes` at least 1 call, not {}", vm::as_int(a[2])));
      set_stub(actions_, a[1],
               {uint32_t(a[0]), uint32_t(a[4]), uint32_t(a[2]), bhv_answer(a[3] % BHV_PENDING)});
      break;
    case Service::TestStubExtern: set_stub(externs_, a[1], {uint32_t(a[0]), uint32_t(a[2])}); break;
    case Service::TestIsIn: result = vm::to_word(is_in(a[0], a[1], string(a[2]))); break;
    case Service::TestIsDoing: result = vm::to_word(is_doing(a[0], a[1])); break;
    case Service::TestStarts: result = starts_[{a[0], a[1]}]; break;
    case Service::TestFinish: finish(a[0], a[1], a[2] != 0); break;
    default: fail("not a test service");
  }
  return !failure_ || activation.raise(vm::Fault::Game);
}

uint64_t& Stage::cell(uint64_t index) { return cells_[index]; }

// The cells of an indirect value hold its bytes.
void Stage::transfer(bool is_write, runtime::Activation& activation) {
  const uint64_t first_cell = activation.words[0];
  const uint64_t offset = activation.words[1];
  const auto size = uint32_t(activation.words[3]);
  uint8_t* memory = activation.memory_at(activation.words[2], size);
  for (uint32_t index = 0; memory != nullptr && index < size; ++index) {
    uint8_t& byte =
        reinterpret_cast<uint8_t*>(&cell(first_cell + (offset + index) / 8))[(offset + index) % 8];
    (is_write ? byte : memory[index]) = is_write ? memory[index] : byte;
  }
}

std::string Stage::string(uint64_t index) const {
  return std::string(module_.strings[index < module_.strings.size() ? index : 0]);
}

// The world no longer knows the kind of an agent that has been despawned.
std::string Stage::name_of(bhv_agent agent) const {
  const uint32_t number = runtime::spawn_number(agent);
  if (number == 0 || number > spawned_kinds_.size()) return printer_.agent_name(agent);
  return fmt::format("{}#{}", spawned_kinds_[number - 1], number);
}

bool Stage::require_agent(bhv_agent agent) {
  if (executor_.state().agents.find(agent)) return true;
  if (agent == 0) return fail("this needs an agent, but it is `none`");
  return fail(fmt::format("this needs an agent, but {} has been despawned", name_of(agent)));
}

// The arguments are in the first cells.
bhv_agent Stage::spawn_with(vm::Value operands) {
  runtime::SpawnRequest request{.kind = uint32_t(operands[0]), .network = uint32_t(operands[2])};
  const vm::Value rest = operands.subspan(3);
  const vm::Value where = rest.first(size_t(std::min<uint64_t>(operands[1], rest.size())));
  if (where.size() == 1) request.node = uint32_t(where[0]);
  if (where.size() == 3) request.position = runtime::position_in(where);
  std::vector<vm::Preset> values;
  for (const uint64_t word : rest.subspan(where.size())) {
    const vm::Preset value{uint32_t(word >> 32), uint32_t(word)};
    if (value.field < module_.fields.size() &&
        module_.fields[value.field].role == vm::FieldRole::Descriptor &&
        value.value < module_.types[module_.fields[value.field].type].members.size())
      values.push_back(value);
  }
  std::vector<uint64_t> arguments;
  if (request.kind < module_.kinds.size())
    arguments.resize(module_.word_count_of(module_.kinds[request.kind].parameters));
  for (size_t index = 0; index < arguments.size(); ++index) arguments[index] = cell(index);
  request.arguments = arguments;
  request.values = values;
  return spawn(request);
}

void Stage::change_life(bhv_agent agent, EffectKind change) {
  if (require_agent(agent)) check(executor_.request({change, agent}));
}

void Stage::finish(bhv_agent agent, uint64_t action, bool succeeds) {
  if (!require_agent(agent) || action >= module_.actions.size()) return;
  const vm::ActionSlot* run = runtime::oldest_run(module_, executor_.state().agents.find(agent), action);
  if (run == nullptr) {
    fail(fmt::format("{} is not doing {}", name_of(agent), module_.actions[action].name));
    return;
  }
  printer_.end(agent, succeeds ? "success" : "failure", module_.actions[action]);
  check(bhv_finish(handle_, agent, run->run(), succeeds ? BHV_SUCCESS : BHV_FAILURE));
}

void Stage::set_seed(uint64_t seed) {
  if (executor_.state().agents.spawned() > 0) fail("`seed` must come before the first `spawn`");
  if (options_.on_own_seed) options_.on_own_seed();
  executor_.state().seed = options_.seed.value_or(seed);
}

void Stage::set_input(uint64_t input, vm::Context& context, vm::Value registers) {
  if (input >= inputs_.size()) return;
  const vm::Type& type = module_.types[module_.inputs[input].type];
  vm::write_value(type, vm::value_in_registers(context, type, registers, 0),
                  &inputs_[input][size_t{context.call.row} * type.extent.size]);
}

void Stage::set_stub(std::deque<Callable>& callables, uint64_t index, const Stub& stub) {
  if (index >= callables.size()) return;
  stubs_.emplace_back(stub).callee = callables[index].signature.name;
  callables[index].stub = uint32_t(stubs_.size());
}

void Stage::add_note(std::string text) {
  constexpr size_t kMostNotes = 50;
  if (notes_.size() < kMostNotes && std::find(notes_.begin(), notes_.end(), text) == notes_.end()) {
    notes_.push_back(std::move(text));
  }
}

void Stage::note(uint64_t text, uint64_t type, vm::Context& context, vm::Value registers) {
  if (type >= module_.types.size()) return;
  const std::string shown =
      printer_.value_text(uint32_t(type), vm::value_in_registers(context, module_.types[type], registers, 0));
  // A literal says what it is already.
  if (shown != string(text)) add_note(fmt::format("`{}` is {}", string(text), shown));
}

void Stage::claim_fault(bhv_agent agent, const std::string& name) {
  bool has_happened = false;
  for (FaultRecord& fault : faults_) {
    if (fault.agent != agent || fault.name != name) continue;
    has_happened = true;
    if (!std::exchange(fault.is_claimed, true)) return;
  }
  if (!has_happened) fail(fmt::format("{} has not faulted with {}", name_of(agent), name));
}

// This and the next also note what the agent is really up to, in case an `expect` fails on them.
bool Stage::is_in(bhv_agent agent, uint64_t behavior, const std::string& state) {
  bool found = false;
  std::string states;
  const auto visit = [&](const runtime::Cursor& at, runtime::Surroundings around) {
    const vm::Scope& scope = *at.scope;
    if (scope.kind != vm::ScopeKind::State || around.behavior == nullptr) return;
    found = found || (around.behavior->id == behavior && (state.empty() || scope.name == state));
    states += fmt::format("{}{}{}{}", states.empty() ? "" : ", ", around.behavior->name,
                          scope.name.empty() ? "" : ".", scope.name);
  };
  runtime::for_each_live_scope(executor_.module(), executor_.state().agents.find(agent), visit);
  add_note(fmt::format("{} is in {}", name_of(agent), states.empty() ? "no behavior" : states));
  return found;
}

bool Stage::is_doing(bhv_agent agent, uint64_t action) {
  bool found = false;
  std::string actions;
  if (const runtime::AgentRef each = executor_.state().agents.find(agent)) {
    for (const vm::ActionSlot& action_slot : vm::action_slots_of(each.block, module_.kinds[each.kind])) {
      if (!action_slot.is_running()) continue;
      found = found || action_slot.action() == action;
      actions += fmt::format("{}{}", actions.empty() ? "" : ", ", module_.actions[action_slot.action()].name);
    }
  }
  add_note(fmt::format("{} is doing {}", name_of(agent), actions.empty() ? "nothing" : actions));
  return found;
}

}  // namespace bhv::testing
