// A world: a State, the game's bindings, and the order in which things happen to the agents.
//
// Whatever changes who takes turns, or what all agents see, is queued as a command. The queue is worked off
// at once if no agent's code is running, and otherwise when the tick or the outer call ends. So a callback
// never sees an agent half changed, and never changes one whose code is below it on the stack. Between the
// game's calls the queue is empty.
//
// The turns of an independent kind run in *stand-ins*: worlds that borrow the state and the bindings, and
// leave whatever others could notice to their Worker (see crew.h).
#pragma once

#include "runtime/host/bindings.h"
#include "runtime/host/tracer.h"
#include "runtime/state/paths.h"
#include "runtime/state/state.h"
#include "runtime/support/float_mode.h"
#include "runtime/support/text_buffer.h"
#include "vm/abi/values.h"

namespace bhv::runtime {

class Crew;
class Worker;
class World;
struct LoadReport;

}  // namespace bhv::runtime

// The C API's const promises only that the game sees no change.
struct bhv_world {
  bhv::runtime::World& world;
};

namespace bhv::runtime {

// One level of running code. A game has one, or two if a callback switches a script; a test, the tick that it
// runs and a stub in there make three.
struct Activation : vm::Context {
  // What the services have done for the running code.
  struct Tally {
    bhv_agent agent = 0;
    uint64_t messages = 0;
    uint64_t items = 0;
    uint64_t last_goal = 0;
  };

  World* world = nullptr;
  State* state = nullptr;
  Tally tally;
  uint32_t answer = 0;
  vm::Vector<uint64_t> registers;
  vm::Vector<uint64_t> copies;  // what `for` loops run over
};

// The tools' side of a world: what only running tests and explaining them needs.
class Inspector {
 public:
  virtual bool serve(vm::Service service, Activation& activation, uint32_t count) = 0;
  virtual void trace(bhv_agent agent, const vm::TracePoint& point, const vm::Words& value) = 0;

 protected:
  ~Inspector() = default;
};

// The comments give a command's subject and value.
enum class Change : uint8_t {
  // These always wait for the end of the tick.
  Spawn,
  Stop,
  Restart,
  Despawn,
  Place,       // a node; a position
  Pause,       // 0 or 1
  Pace,        // the pace
  MoveNode,    // a node; a position
  CloseLink,   // a link; 0 or 1
  ReportDrop,  // a message
  // These wait only behind their agent's spawn or restart.
  SetField,      // a field; its value
  Use,           // a field; its value
  AddTarget,     // an agent; its importance
  RemoveTarget,  // an agent
  Join,          // a group
  Leave,         // a group
  Send,          // a message; the sender, and where its fields begin and end in World::waiting_words_
};

struct Command {
  Change change;
  bhv_agent agent;
  uint64_t subject = 0;
  vm::Words value{};
};

inline Position position_in(const vm::Words& value) {
  return {vm::as_float(value[0]), vm::as_float(value[1]), vm::as_float(value[2])};
}

// What a world has for one program. A reload makes a new one.
struct Setup {
  Setup(const bhv_program& loaded, const vm::Allocator& memory, bhv_error& error)
      : program(loaded),
        allocator(memory),
        bindings(loaded, memory, error),
        paths(loaded.verified, memory),
        engine(loaded.engine) {}
  Setup(const Setup&) = delete;
  Setup& operator=(const Setup&) = delete;
  ~Setup() { vm::destroy(allocator, tracer); }

  // Gives false if memory ran out. An observer needs a tracer even without a hook.
  bool set_hook(Tracer::Hook hook, bool is_observed);
  const vm::Engine& running_engine() const { return tracer != nullptr ? tracer->engine() : *engine; }

  const bhv_program& program;
  const vm::Allocator& allocator;
  Bindings bindings;
  Paths paths;
  struct WorkerPaths {
    Paths paths;
    uint32_t times_forgotten;  // of the world's own, when these were last right
  };
  vm::Vector<WorkerPaths> worker_paths;  // from the second worker on
  const vm::Engine* engine;
  Tracer* tracer = nullptr;
};

bhv_location public_location(const vm::Module& module, const vm::Location& location);

class World {
 public:
  explicit World(const bhv_world_options& options);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  // ---- world.cpp: running code

  // Gives false if memory ran out.
  bool prepare(const bhv_program& program);

  // Cancels every running action. Nothing else may be done with the world afterwards.
  void shut_down();

  bhv_result finish(bhv_agent agent, uint32_t run, bool succeeded);

  // Null is the program's own.
  bhv_result use_engine(const vm::Engine* engine);
  bhv_result set_hook(Tracer::Hook hook);

  // Takes effect with the next `set_hook`.
  void set_observer(Observer* observer) { observer_ = observer; }
  Observer* observer() const { return observer_; }
  Tracer::Hook hook() const { return setup_->tracer != nullptr ? setup_->tracer->hook() : Tracer::Hook(); }

  // Runs a function of a test, as an agent or as nobody (0). Everything must be bound, for all rows in use
  // and row 0. After a fault it gives BHV_ERROR_CORRUPT with `fault` set, and leaves the agent to the caller.
  struct TestFault {
    vm::Fault fault = vm::Fault::None;
    vm::Location location;
  };
  bhv_result run_test_code(uint32_t function, bhv_agent agent, int64_t budget, TestFault& fault);

  // Reports a fault and stops the agent, which must not be in the middle of its turn.
  void fault_between_turns(bhv_agent agent, const TestFault& fault);

  void trace(bhv_agent agent, const vm::TracePoint& point, const vm::Words& value);
  bool wants_log() const { return options_.on_log != nullptr || observer_ != nullptr; }
  TextBuffer& next_log_value();
  void end_log_line(bhv_agent agent);

  // Gives BHV_ERROR_BUSY from inside a callback.
  bhv_result require_idle(const char* what);
  bhv_result stale(bhv_agent agent);

  // Both give BHV_ERROR_BUSY in an independent callback, the second unless the agent is the one that calls.
  bhv_result require_order(const char* what);
  bhv_result require_access(bhv_agent agent);

  // ---- turns.cpp

  bhv_result tick(int64_t micros);
  void sleep(uint8_t* agent, int64_t until);

  // Gives BHV_ERROR_ORDERED, and the reason in `error`, which may be null.
  bhv_result check_independent(uint32_t kind, bhv_error* error);
  bhv_result set_schedule(const bhv_schedule& schedule);

  // ---- lives.cpp

  bhv_result spawn(uint32_t kind, uint32_t row, bhv_agent* spawned);

  bhv_result set_row(bhv_agent agent, uint32_t row);

  // ---- commands.cpp

  // Carries the command out, now or when its time comes. Its subject and value must be valid.
  bhv_result request(const Command& command);

  // ---- places.cpp

  bhv_result place_at_node(bhv_agent agent, uint64_t node);
  bhv_result place_on_network(bhv_agent agent, uint32_t network, const Position& position,
                              bhv_reachable is_reachable = nullptr, void* user = nullptr);
  bhv_result place(bhv_agent agent, const Place& where);

  // For an agent that exists, as it sees it.
  const Place& own_place(bhv_agent agent) {
    static constexpr Place kNowhere;
    if (agent == placed_agent_) return new_place_;
    const Placement* placement = state_->places.find(agent);
    if (placement == nullptr) return kNowhere;
    return placement->has_own ? placement->own : placement->seen;
  }

  // As `viewer` sees it, which is 0 or exists.
  Place place_of(bhv_agent agent, bhv_agent viewer);

  // Gives false if memory ran out.
  bool route(uint64_t from, uint64_t to, Paths::Route& route) {
    return (own_paths_ != nullptr ? *own_paths_ : setup_->paths).route(state_->networks, from, to, route);
  }

  // ---- messages.cpp

  using Fields = std::span<const uint64_t>;

  // For agents' code. They give false if memory ran out.
  bool send(bhv_agent sender, bhv_agent receiver, uint32_t message, Fields fields);
  bool send_to_group(bhv_agent sender, uint64_t group, uint32_t message, Fields fields);

  // For the game, to the group if there is one. Everyone gets the message, or nobody.
  bhv_result send_for_game(bhv_agent sender, bhv_agent receiver, uint64_t group, uint32_t message,
                           Fields fields);

  // The oldest letter that the game may take from the agent's inbox, of this message or of any (kNothing).
  uint32_t waiting_letter(bhv_agent agent, uint32_t message);
  void report_drop(bhv_agent agent, uint32_t message);

  // ---- replace.cpp

  bhv_result save(bhv_write write, void* user);
  bhv_result load(std::span<const uint8_t> bytes, bhv_reset_handler on_reset, void* user);
  bhv_result restore(const State& checkpoint);
  bhv_result reload(const bhv_program& program, const bhv_reload_options& options);

  // What bindings apply to: during a reload's `on_bind`, the new program.
  Setup& setup_to_bind() { return incoming_ != nullptr ? *incoming_ : *setup_; }
  Agents* agents_to_bind() { return incoming_ != nullptr ? nullptr : &state_->agents; }

  void set_inspector(Inspector* inspector) { inspector_ = inspector; }
  Inspector* inspector() const { return inspector_; }

  bhv_world* handle() { return handle_; }
  const bhv_program& loaded() const { return setup_->program; }
  const vm::Program& program() const { return loaded().verified; }
  const vm::Module& module() const { return loaded().module(); }
  const Names& names() const { return loaded().names; }
  const vm::Allocator& allocator() const { return allocator_; }
  // For what may outlive the world, and for saves, which must not fail because the world is full.
  const vm::Allocator& unlimited_allocator() const { return memory_.source(); }
  bool is_at_memory_limit() const { return is_at_memory_limit_; }
  bhv_error& error() { return error_; }
  State& state() { return *state_; }
  Bindings& bindings() { return setup_->bindings; }

 private:
  friend class Crew;
  friend class Worker;

  static constexpr uint32_t kMaxNesting = 32;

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

  // world.cpp
  Setup* create_setup(const bhv_program& program);
  State* create_state(const bhv_program& program);
  bool add_activation();
  bhv_result make_room_to_nest();
  void run(AgentRef agent, uint32_t function);
  uint32_t active_list(AgentRef agent);
  void handle_fault(AgentRef agent, vm::Fault fault, vm::Location location);
  void cancel_actions(AgentRef agent, const Setup& setup);

  // turns.cpp
  Activation& enter(uint8_t* agent, const Setup& setup);
  void leave() { --depth_; }
  bool is_running(bhv_agent agent) const;
  void take_turns(uint32_t kind);
  void take_turns_in_order(uint32_t kind, uint32_t end);
  void wake(AgentRef agent);

  // commands.cpp
  bool is_waiting(bhv_agent agent);
  bool prepare_for(const Command& command);
  bhv_result enqueue(const Command& command);
  void work_off_commands();
  bool carry_out(const Command& command);
  bool change_agent(AgentRef agent, const Command& command);

  // lives.cpp
  void retire_faulted();
  bool use(AgentRef agent, uint32_t field, const vm::Words& choice);
  void start(AgentRef agent, bool is_first_time);
  void stop(AgentRef agent);
  void retire(AgentRef agent);
  void despawn(AgentRef agent);

  // places.cpp
  bool find_reachable(bhv_agent agent, uint32_t network, Place& where, bhv_reachable is_reachable,
                      void* user);

  // messages.cpp
  bool copy_to_inbox(AgentRef receiver, uint32_t message, bhv_agent sender, Fields fields);
  bool make_room_for_letter(bhv_agent receiver, uint32_t message, size_t words);

  // replace.cpp
  bhv_result read_state(std::span<const uint8_t> bytes, Setup& setup, State*& state, LoadReport& report);
  bhv_result prepare_reload(Setup& setup, const bhv_reload_options& options, vm::Vector<uint8_t>& save);
  State* swap_state(State* incoming, const Setup& old_setup);
  void deliver(const LoadReport& report, bhv_reset_handler on_reset, void* user);

  bhv_world_options options_;
  std::atomic<bool> is_at_memory_limit_ = false;  // as opposed to the game's allocator having failed
  vm::MemoryLimit memory_;                        // each State has another
  const vm::Allocator allocator_ = memory_.allocator();
  bhv_world own_handle_{*this};
  bhv_world* handle_ = &own_handle_;
  bhv_error error_{};
  Inspector* inspector_ = nullptr;
  Observer* observer_ = nullptr;

  Setup* setup_ = nullptr;
  Setup* incoming_ = nullptr;
  State* state_ = nullptr;
  State* spare_state_ = nullptr;  // what the last restore replaced; the next is built in its memory

  vm::Vector<Command> commands_;
  vm::Vector<uint64_t> waiting_words_;
  OrderedMap waiting_restarts_;  // how many for each agent
  uint32_t round_ = 0;           // of commands caused by commands

  bhv_schedule schedule_{};
  Crew* crew_ = nullptr;
  Worker* worker_ = nullptr;    // of a stand-in
  Paths* own_paths_ = nullptr;  // of a stand-in on another thread
  bhv_agent placed_agent_ = 0;  // of a stand-in: who was last placed in its own turn
  Place new_place_;
  bool is_lent_ = false;  // to stand-ins

  // The agents that an ordered tick has handed to the engine. Waking one among them cuts the list short.
  struct Batch {
    std::span<uint8_t*> list;
    uint32_t kind = 0;
    uint32_t end = 0;
    bool is_cut = false;
    bool lacks_someone = false;  // whom a letter has woken since the list was made
  };
  Batch batch_;
  int64_t earliest_worthwhile_alarm_ = 0;

  Activation* activations_[kMaxNesting] = {};
  uint32_t activation_count_ = 0;
  uint32_t depth_ = 0;
  uint32_t busy_ = 0;
  bool is_ticking_ = false;
  bool has_faulted_agents_ = false;
  bool is_shut_down_ = false;

  vm::Vector<std::pair<float, uint32_t>> nearby_nodes_;
  TextBuffer log_line_;
  bool log_has_value_ = false;
};

}  // namespace bhv::runtime
