// Notices when an agent reaches a breakpoint. The tick always runs to its end, and only then does the world
// stop.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "link/condition.h"
#include "runtime/debug/recorder.h"

namespace bhv::link {

// Whether a breakpoint on a point's element stops at a point of this kind: a state is entered, a rule holds,
// a list or a task is chosen, or a condition is tested.
constexpr bool is_stop(vm::TraceKind kind) {
  using enum vm::TraceKind;
  return kind == Begin || kind == Held || kind == List || kind == Task || kind == Check;
}

class Breakpoints final : public recorder::Watcher {
 public:
  struct Hit {
    bhv_agent agent;
    size_t index;
  };

  // The recorder gets the agent of each hit.
  Breakpoints(runtime::World& world, recorder::Recorder& recorder) : world_(world), recorder_(recorder) {}

  void clear();
  // `kind` is "element", whose subject is an id, or "action", "message", "variable" or "fault". An `agent` of
  // 0 is any. Returns what is wrong, if anything. A wrong breakpoint keeps its index, and is never hit.
  std::string add(std::string_view kind, std::string_view subject, uint32_t agent,
                  std::string_view condition);

  // The first since the last call.
  std::optional<Hit> take_hit() { return std::exchange(hit_, std::nullopt); }

  void trace(bhv_agent agent, const vm::TracePoint& point, vm::Value value) override;
  void start(bhv_agent agent, const vm::Signature& action, const bhv_value* arguments) override;
  void send(bhv_agent sender, bhv_agent receiver, uint32_t message,
            std::span<const uint64_t> fields) override;
  void fault(bhv_agent agent, vm::Fault fault, const vm::Location& location) override;
  void turn_begins(vm::Context& context, bhv_agent agent) override;
  void turn_ends(bhv_agent agent) override;
  void state_ends(bool is_reload) override;

 private:
  enum class Kind { Element, Action, Message, Variable, Fault, Wrong };

  struct Breakpoint {
    Kind kind;
    std::string name;
    vm::ElementId element;
    bhv_agent agent;
    Condition condition;
  };

  std::string problem_of(const Breakpoint& breakpoint) const;
  template <class Fits>
  void check(Kind kind, bhv_agent agent, Fits fits);
  bool holds(const Condition& condition, bhv_agent id);
  std::vector<uint64_t> value_of(const Breakpoint& variable, bhv_agent id) const;

  runtime::World& world_;
  recorder::Recorder& recorder_;
  std::vector<Breakpoint> breakpoints_;
  std::map<std::pair<bhv_agent, const Breakpoint*>, std::vector<uint64_t>> values_before_turn_;
  std::optional<Hit> hit_;
};

}  // namespace bhv::link
