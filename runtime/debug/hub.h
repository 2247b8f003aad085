// Lets several watchers listen to one world, and makes only the watched agents pay for it.
//
// A watched agent keeps its place in the schedule, so its turn may run on a worker. The hub therefore takes a
// lock around each call of a watcher, and the set of traced agents changes only while no worker runs.
#pragma once

#include <atomic>

#include "runtime/debug/watcher.h"
#include "runtime/world/world.h"

namespace bhv::recorder {

class Hub final : public runtime::Observers {
 public:
  explicit Hub(runtime::World& world) : world_(world), allocator_(world.memory.unlimited()) {}

  // The first watcher creates the world's hub, and the last destroys it. The world must be idle. `add`
  // returns false if memory ran out.
  static bool add(runtime::World& world, Watcher& watcher);
  static void remove(runtime::World& world, Watcher& watcher);
  // For a world that has a watcher.
  static Hub& of(runtime::World& world) { return static_cast<Hub&>(*world.listeners.observers); }

  // Follows the watchers' choices. In a callback, only their `agents` may have changed. Returns false if
  // memory ran out.
  bool update();
  // The same, and faster, if only the choice of this agent has changed.
  bool update(bhv_agent agent);

  // For a change of a watcher that does not come from one of its own functions.
  template <class Work>
  void with_lock(Work work) const {
    while (is_locked_.exchange(true, std::memory_order_acquire)) {
    }
    work();
    is_locked_.store(false, std::memory_order_release);
  }

  bool take_turns(vm::Context& context, uint32_t kind, uint8_t* const* agents) const override;
  bool invoke(vm::Context& context, uint32_t function, uint8_t* frame,
              vm::ActionSlot* action_slots) const override;

  void trace(bhv_agent agent, const vm::TracePoint& point, vm::Value value) override;
  void start(bhv_agent agent, const vm::Signature& action, const bhv_value* arguments) override;
  void end(bhv_agent agent, const vm::Signature& action, bhv_trace_kind how) override;
  void send(bhv_agent sender, bhv_agent receiver, uint32_t message,
            std::span<const uint64_t> fields) override;
  void drop(bhv_agent agent, uint32_t message) override;
  void unheard(bhv_agent agent, uint32_t message, const char* reason) override;
  void log(bhv_agent agent, const char* text) override;
  void fault(bhv_agent agent, vm::Fault fault, const vm::Location& location) override;
  void tick_begins() override;
  void tick_ends() override;
  void state_ends(bool is_reload) override;
  void world_ends() override;

 private:
  template <class... Parameters, class... Arguments>
  void tell(void (Observer::*function)(Parameters...), const Arguments&... arguments) const {
    with_lock([&] {
      for (Watcher* watcher : watchers_) (watcher->*function)(arguments...);
    });
  }

  bool is_traced(bhv_agent agent) const { return may_watch(agent) && traced_.contains(agent); }
  uint8_t* const* find_traced(const vm::Context& context, uint32_t kind, uint8_t* const* agents) const;
  const vm::Engine& prepare(vm::Context& context, bool traces) const;
  bool take_traced_turn(vm::Context& context, uint32_t kind, uint8_t* agent) const;
  void wake_traced();

  runtime::World& world_;
  vm::Allocator allocator_;
  vm::Vector<Watcher*> watchers_;
  runtime::OrderedSet traced_;
  mutable std::atomic<bool> is_locked_ = false;
  std::atomic<bool> is_outdated_ = false;
};

}  // namespace bhv::recorder
