// The game that a test plays: one world, the agents' inputs, and stubs for its actions and functions.
// What a test's bytecode asks of it is in test_services.cpp.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "runtime/world/world.h"
#include "tools/testing/trace_printer.h"

namespace bhv::testing {

class Stage final : public runtime::TestHost {
 public:
  // With a `previous` stage, it plays in that stage's world once `take_over` has succeeded.
  Stage(const Executable& executable, const RunOptions& options, Stage* previous = nullptr);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage();

  // These give false, or 0, once the test has failed.
  bool run_body(uint32_t function);
  bhv_agent spawn(runtime::SpawnRequest request);
  bool tick(int32_t count);
  // Reloads the world with this stage's program. `before` is the part of the test that has run.
  bool take_over(Stage& previous, const vm::Test& before);
  bool fail(std::string message, std::vector<std::string> notes = {});

  // The first failure, which may be a fault that nothing has claimed.
  std::optional<Failure> verdict(bool can_claim_faults);

  bool serve(vm::Service service, runtime::Activation& activation, uint32_t count) override;
  void trace(bhv_agent agent, const vm::TracePoint& point, vm::Value value) override;

 private:
  struct Stub {
    uint32_t function;
    uint32_t first_cell;
    uint32_t calls = 1;
    bhv_answer last_answer = BHV_SUCCESS;
    vm::Text callee;
  };

  // An action or an extern function. The runtime holds its address.
  struct Callable {
    Stage& stage;
    uint32_t index;
    const vm::Signature& signature;
    uint32_t stub = 0;  // in stubs_, from 1
  };

  // In an action's scratch bytes. A run keeps the stub that it started with.
  struct Run {
    uint32_t stub;
    uint32_t calls;
  };

  struct FaultRecord {
    bhv_agent agent;
    std::string agent_name;
    std::string name;
    vm::Location location;
    uint64_t tick;
    size_t patches;
    bool is_claimed = false;
  };

  static bhv_world* create_world(const Executable& executable, const RunOptions& options, Stage* stage);
  static Stage& current(void* first);
  void bind(runtime::Bindings& bindings);
  void add_input_row();
  void bind_inputs(runtime::Bindings& bindings);

  bhv_answer act(const Callable& action, const bhv_call& call);
  bhv_answer answer(const Callable& function, const bhv_call& call);
  bool run_stub(const Stub& stub, const Callable& callee, const bhv_call& call);
  void hand_back(const Stub& stub, uint32_t type, bhv_value& to);
  bool run_block(uint32_t function, bhv_agent agent);
  bhv_result invoke(uint32_t function, bhv_agent agent, int64_t budget, runtime::Fault& fault);
  bool run_code(uint32_t function, bhv_agent agent, int64_t budget, std::optional<runtime::Fault>& fault);
  void report_fault(const bhv_fault& fault);

  bool check(bhv_result result);

  // stage_patch.cpp
  bool carry_locals(const Stage& previous, const vm::Test& before);
  bool carry_stubs(const Stage& previous);
  void carry_inputs(const Stage& previous);

  // stage_levels.cpp
  uint32_t add_node(uint64_t list, uint64_t named, int32_t key, const runtime::Position& position);
  void set_link(uint64_t first, uint64_t second, bool is_there);
  void remove_node(uint64_t node);
  uint32_t level_node(uint64_t node);
  bool can_change_level(uint32_t nodes, uint32_t links);

  // test_services.cpp
  uint64_t& cell(uint64_t index);
  void transfer(bool is_write, runtime::Activation& activation);
  std::string string(uint64_t index) const;
  std::string name_of(bhv_agent agent) const;
  bool require_agent(bhv_agent agent);
  bhv_agent spawn_with(vm::Value operands);
  void change_life(bhv_agent agent, runtime::EffectKind change);
  void finish(bhv_agent agent, uint64_t action, bool succeeds);
  void set_seed(uint64_t seed);
  void set_input(uint64_t input, vm::Context& context, vm::Value registers);
  void set_stub(std::deque<Callable>& callables, uint64_t index, const Stub& stub);
  void add_note(std::string text);
  void note(uint64_t text, uint64_t type, vm::Context& context, vm::Value registers);
  void claim_fault(bhv_agent agent, const std::string& name);
  bool is_in(bhv_agent agent, uint64_t behavior, const std::string& state);
  bool is_doing(bhv_agent agent, uint64_t action);

  const Executable& executable_;
  const vm::Module& module_;
  const RunOptions& options_;
  bhv_world* handle_;
  runtime::World& world_;
  runtime::Executor& executor_;
  TracePrinter printer_;
  bool owns_world_;
  Stage* next_ = nullptr;  // that has taken over
  size_t patches_ = 0;

  std::vector<std::vector<uint8_t>> inputs_;  // an agent's row is its spawn number
  std::vector<vm::Text> spawned_kinds_;
  std::deque<Callable> actions_;
  std::deque<Callable> externs_;
  std::deque<Stub> stubs_;
  std::unordered_map<uint64_t, uint64_t> cells_;
  std::map<std::pair<bhv_agent, uint64_t>, uint32_t> starts_;
  int64_t step_ = 100'000;

  std::vector<FaultRecord> faults_;
  std::optional<runtime::Fault> stub_fault_;  // the real cause of the fault that a stub answered
  std::vector<std::string> notes_;
  std::optional<Failure> failure_;
};

}  // namespace bhv::testing
