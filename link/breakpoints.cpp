#include "link/breakpoints.h"

#include <charconv>

#include "link/value_parser.h"

namespace bhv::link {
namespace {

using runtime::kNothing;
using runtime::Space;

// In the order of Breakpoints::Kind.
constexpr std::string_view kKindNames[] = {"element", "action", "message", "variable", "fault"};

bool has_value_named(const vm::Module& module, std::string_view name) {
  const auto has_it = [&](const auto& items) {
    return std::ranges::any_of(items, [&](const auto& each) { return each.name == name; });
  };
  return name == "here" || has_it(module.inputs) || has_it(module.fields) ||
         std::ranges::any_of(module.frames, [&](const vm::Frame& frame) {
           return std::ranges::any_of(frame.scopes,
                                      [&](const vm::Scope& scope) { return has_it(scope.slots); });
         });
}

uint32_t variable_named(const bhv_program& program, std::string_view name) {
  return program.names.find(Space::Field, runtime::owner_of(vm::FieldRole::Variable), name);
}

}  // namespace

void Breakpoints::clear() {
  breakpoints_.clear();
  agents = {};
  traces_everybody = false;
}

std::string Breakpoints::problem_of(const Breakpoint& breakpoint) const {
  const bhv_program& program = world_.state->program;
  const auto lacks = [&](Space space) { return program.names.find(space, 0, breakpoint.name) == kNothing; };
  if (breakpoint.kind == Kind::Wrong) return "there is no such kind of breakpoint";
  if ((breakpoint.kind == Kind::Action && lacks(Space::Action)) ||
      (breakpoint.kind == Kind::Message && lacks(Space::Message)) ||
      (breakpoint.kind == Kind::Variable && variable_named(program, breakpoint.name) == kNothing))
    return "the game's program has no " + std::string(kKindNames[size_t(breakpoint.kind)]) + " `" +
           breakpoint.name + "`";
  const auto stops_there = [&](const vm::TracePoint& point) {
    return point.element == breakpoint.element && is_stop(point.kind);
  };
  if (breakpoint.kind == Kind::Element && std::ranges::none_of(program.module().trace_points, stops_there))
    return "the game's program never stops there";
  for (const std::string& name : breakpoint.condition.names()) {
    if (!has_value_named(program.module(), name)) return "no agent has a value called `" + name + "`";
  }
  return breakpoint.condition.error();
}

std::string Breakpoints::add(std::string_view kind, std::string_view subject, uint32_t agent,
                             std::string_view condition) {
  const runtime::AgentRef only = agent_numbered(*world_.state, agent);
  Breakpoint& added = breakpoints_.emplace_back(
      Breakpoint{Kind(std::ranges::find(kKindNames, kind) - kKindNames), std::string(subject), 0,
                 only ? only.id() : 0, Condition(condition)});
  std::from_chars(subject.data(), subject.data() + subject.size(), added.element);
  std::string problem =
      agent != 0 && !only ? "there is no agent #" + std::to_string(agent) : problem_of(added);
  if (problem.empty() && only && !agents.add(world_.memory.unlimited(), only.id())) problem = "out of memory";
  if (!problem.empty()) added.kind = Kind::Wrong;
  // The world tells of each fault by itself.
  if (problem.empty() && !only && added.kind != Kind::Fault) traces_everybody = true;
  return problem;
}

bool Breakpoints::holds(const Condition& condition, bhv_agent id) {
  const runtime::AgentRef agent = world_.state->agents.find(id);
  if (!agent || condition.is_empty()) return bool(agent);
  recorder::Lines lines;
  recorder::LineWriter writer(*world_.state, world_.memory.unlimited(), lines);
  // Outside a tick, the game's arrays may be gone.
  if (world_.scheduler.is_ticking()) writer.inputs(agent, world_.instance->bindings);
  writer.agent(agent);
  return condition.holds([&](const std::string& name) {
    std::optional<std::string> innermost;
    for (const recorder::Line& line : lines) {
      if (line.shape.kind < recorder::LineKind::Local || line.shape.name != name) continue;
      runtime::TextBuffer text(world_.memory.unlimited());
      print(*world_.state, line.value, text);
      innermost = text.c_str();
    }
    return innermost;
  });
}

template <class Fits>
void Breakpoints::check(Kind kind, bhv_agent agent, Fits fits) {
  for (size_t index = 0; index < breakpoints_.size() && !hit_; ++index) {
    const Breakpoint& each = breakpoints_[index];
    if (each.kind != kind || (each.agent != 0 && each.agent != agent) || !fits(each) ||
        !holds(each.condition, agent))
      continue;
    hit_ = {agent, index};
    recorder_.choose(agent, true);
  }
}

void Breakpoints::trace(bhv_agent agent, const vm::TracePoint& point, vm::Value /*value*/) {
  if (is_stop(point.kind))
    check(Kind::Element, agent, [&](const Breakpoint& each) { return each.element == point.element; });
}

void Breakpoints::start(bhv_agent agent, const vm::Signature& action, const bhv_value* /*arguments*/) {
  check(Kind::Action, agent, [&](const Breakpoint& each) { return each.name == action.name; });
}

void Breakpoints::send(bhv_agent /*sender*/, bhv_agent receiver, uint32_t message,
                       std::span<const uint64_t> /*fields*/) {
  check(Kind::Message, receiver,
        [&](const Breakpoint& each) { return each.name == world_.module().messages[message].name; });
}

void Breakpoints::fault(bhv_agent agent, vm::Fault /*fault*/, const vm::Location& /*location*/) {
  check(Kind::Fault, agent, [](const Breakpoint&) { return true; });
}

std::vector<uint64_t> Breakpoints::value_of(const Breakpoint& variable, bhv_agent id) const {
  runtime::State& state = *world_.state;
  const runtime::AgentRef agent = state.agents.find(id);
  const uint32_t field = variable_named(state.program, variable.name);
  if (state.address_of(agent, field) == nullptr) return {};
  vm::ValueBuffer buffer;
  const vm::Value value = state.own_field(agent, field, buffer);
  return {value.begin(), value.end()};
}

void Breakpoints::turn_begins(vm::Context& /*context*/, bhv_agent agent) {
  for (const Breakpoint& each : breakpoints_) {
    if (each.kind == Kind::Variable) values_before_turn_[{agent, &each}] = value_of(each, agent);
  }
}

void Breakpoints::turn_ends(bhv_agent agent) {
  check(Kind::Variable, agent,
        [&](const Breakpoint& each) { return values_before_turn_[{agent, &each}] != value_of(each, agent); });
  for (const Breakpoint& each : breakpoints_) values_before_turn_.erase({agent, &each});
}

// The next program has other ids, so the client must set these again.
void Breakpoints::state_ends(bool is_reload) {
  for (Breakpoint& each : breakpoints_) {
    if (is_reload && each.kind == Kind::Element) each.kind = Kind::Wrong;
  }
}

}  // namespace bhv::link
