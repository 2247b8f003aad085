// The data that all parts of a world share: its memory, its program and bindings, its state, and its
// listeners. Nothing here runs agents' code or calls the game.
//
// While workers run, any thread may read the environment, and none may change it.
#pragma once

#include "runtime/host/action_events.h"
#include "runtime/host/changed_rows.h"
#include "runtime/host/instance.h"
#include "runtime/host/peers.h"
#include "runtime/host/sleep_ledger.h"
#include "runtime/support/world_memory.h"

namespace bhv::runtime {

class Environment {
 public:
  explicit Environment(const bhv_world_options& options);
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;
  ~Environment();

  // These two return null if memory ran out. The caller owns the result.
  Instance* create_instance(const bhv_program& program);
  State* create_state(Instance& owner);

  // These two return false if memory ran out, and then change nothing.
  bool update_tracing();
  bool add_tracer(Instance& target);

  const vm::Allocator& allocator() const { return memory.allocator(); }
  const vm::Program& program() const { return instance->program.verified; }
  const vm::Module& module() const { return instance->program.module(); }

  WorldMemory memory;
  Listeners listeners;
  Peers peers;
  ChangedRows changed_rows;
  EventQueues events{memory.allocator()};
  Instance* instance = nullptr;
  State* state = nullptr;
  const int64_t budget;  // of each turn

  // Whoever changes the networks or the program counts it here, and so outdates every thread's caches.
  NetworksVersion networks_version;
  // An agent sleeps only if it would wake later than this. The scheduler sets it for each tick.
  int64_t sleep_threshold = 0;
  bool allows_quiet = false;  // for the kind whose turns are being taken
  bool has_running_workers = false;
};

}  // namespace bhv::runtime
