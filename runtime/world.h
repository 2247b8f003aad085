// A world: its agents and all that they share, and the order in which things happen to them.
//
// Every spawn, stop, restart, despawn and placing is queued as a command. The queue is worked off at once
// if no agent's code is running, and otherwise when the tick or the outer command ends. So a callback
// never sees an agent half changed, and never changes one whose code is below it on the stack.
#pragma once

#include "runtime/agents.h"
#include "runtime/bindings.h"
#include "runtime/boards.h"
#include "runtime/float_mode.h"
#include "runtime/groups.h"
#include "runtime/handles.h"
#include "runtime/mailbox.h"
#include "runtime/paths.h"
#include "runtime/targets.h"
#include "runtime/text_buffer.h"

namespace bhv::runtime {

class World;

// One level of running code. A game has one; a test, the tick that it runs and a stub in there make three.
struct Activation : vm::Context {
  World* world = nullptr;
  vm::Vector<uint64_t> registers;
  vm::Vector<uint64_t> copies;  // what `for` loops run over
};

struct Place {
  uint32_t node = 0;
  Position position{};
};

// The tools' side of a world: what only running tests and explaining them needs.
class Inspector {
 public:
  virtual bool serve(vm::Service service, Activation& activation, uint32_t count) = 0;
  virtual void trace(bhv_agent agent, const vm::TracePoint& point, const vm::Words& value) = 0;

 protected:
  ~Inspector() = default;
};

enum class Change : uint8_t { Spawn, Stop, Restart, Despawn, Place, Become };

class World {
 public:
  World(const bhv_program& program, const bhv_world_options& options, bhv_world* handle);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  // Gives false if memory ran out.
  bool prepare();

  // Cancels every running action. Nothing else may be done with the world afterwards.
  void shut_down();

  bhv_result spawn(uint32_t kind, uint32_t row, bhv_agent* spawned);
  bhv_result change_life(bhv_agent agent, Change change);
  bhv_result place_at_node(bhv_agent agent, uint64_t node);
  bhv_result place_on_network(bhv_agent agent, uint32_t network, const Position& position);
  bhv_result become(bhv_agent agent, uint32_t descriptor, uint32_t value);
  bhv_result finish(bhv_agent agent, uint32_t run, bool succeeded);
  bhv_result tick(int64_t micros);

  // Null is the program's own interpreter.
  bhv_result use_engine(const vm::Engine* engine);

  // Runs a function of a test, as an agent or as nobody (0). Everything must be bound, for all rows in use
  // and row 0. After a fault it gives BHV_ERROR_CORRUPT with `fault` set, and leaves the agent to the caller.
  struct TestFault {
    vm::Fault fault = vm::Fault::None;
    vm::Location location;
  };
  bhv_result run_test_code(uint32_t function, bhv_agent agent, int64_t budget, TestFault& fault);

  // Reports a fault and stops the agent, which must not be in the middle of its turn.
  void fault_between_turns(bhv_agent agent, const TestFault& fault);

  // Gives false if memory ran out.
  bool send(bhv_agent sender, bhv_agent receiver, uint32_t message, std::span<const uint64_t> fields);
  void report_drop(bhv_agent agent, uint32_t message);

  bool wants_log() const { return options_.on_log != nullptr; }
  TextBuffer& next_log_value();
  void end_log_line(bhv_agent agent);

  // As `viewer` sees it: an agent knows its own new place before the others do.
  Place place_of(bhv_agent agent, bhv_agent viewer);

  bool is_busy() const { return busy_ > 0; }
  bhv_result refuse(const char* what);
  uint64_t ticks() const { return ticks_; }
  void set_seed(uint64_t seed) { options_.seed = seed; }
  void set_inspector(Inspector* inspector) { inspector_ = inspector; }
  Inspector* inspector() const { return inspector_; }

  const bhv_program& loaded() const { return program_; }
  const vm::Program& program() const { return program_.verified; }
  const vm::Module& module() const { return program().module(); }
  const vm::Allocator& allocator() const { return allocator_; }
  bhv_error& error() { return error_; }
  Agents& agents() { return agents_; }
  Bindings& bindings() { return bindings_; }
  Boards& boards() { return boards_; }
  Groups& groups() { return groups_; }
  Paths& paths() { return paths_; }
  Column<Mailbox>& mailboxes() { return mailboxes_; }
  Column<Targets>& targets() { return targets_; }

 private:
  static constexpr uint32_t kMaxNesting = 32;

  struct Command {
    Change change;
    bhv_agent agent;
    Place place;
    uint32_t descriptor = 0;
    uint32_t value = 0;
  };

  struct Whereabouts {
    Place seen;
    Place own;
    bool has_own = false;
  };

  // Marks a stretch in which agents' code or the game's callbacks run.
  class Busy {
   public:
    explicit Busy(World& world) : world_(world) { ++world_.busy_; }
    ~Busy() { --world_.busy_; }
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;

   private:
    World& world_;
    StandardFloatMode float_mode_;
  };

  bool add_activation();
  Activation& enter(uint8_t* agent);
  void leave() { --depth_; }
  bool is_running(bhv_agent agent) const;
  bhv_result stale(bhv_agent agent);
  bhv_result place(bhv_agent agent, const Place& where);

  bhv_result request(const Command& command);
  void work_off_commands();
  void carry_out(const Command& command);
  void start(AgentRef agent, bool is_first_time);
  void stop(AgentRef agent);
  void retire(AgentRef agent);
  void run(AgentRef agent, uint32_t function);

  void take_turns(uint32_t kind);
  void handle_fault(AgentRef agent, vm::Fault fault, vm::Location location);
  void cancel_actions(AgentRef agent);

  const bhv_program& program_;
  bhv_world_options options_;
  vm::Allocator allocator_;
  bhv_world* handle_;
  bhv_error error_{};
  const vm::Engine* engine_;
  Inspector* inspector_ = nullptr;

  Agents agents_;
  Bindings bindings_;
  Boards boards_;
  Groups groups_;
  Paths paths_;
  Column<Mailbox> mailboxes_;
  Column<Targets> targets_;
  Column<Whereabouts> places_;

  vm::Vector<Command> commands_;
  Activation* activations_[kMaxNesting] = {};
  uint32_t activation_count_ = 0;
  uint32_t depth_ = 0;
  uint32_t busy_ = 0;
  bool has_faulted_agents_ = false;
  bool is_shut_down_ = false;

  int64_t now_ = 0;
  uint64_t ticks_ = 0;
  TextBuffer log_line_;
  bool log_has_value_ = false;
};

}  // namespace bhv::runtime

struct bhv_world {
  bhv_world(const bhv_program& program, const bhv_world_options& options) : world(program, options, this) {}

  // The C API's const promises only that the game sees no change.
  mutable bhv::runtime::World world;
};
