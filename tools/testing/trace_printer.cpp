#include "tools/testing/trace_printer.h"

#include <fmt/format.h>

#include "runtime/state/value_text.h"

namespace bhv::testing {

std::string TracePrinter::agent_name(bhv_agent agent) const {
  runtime::TextBuffer text(executor_.allocator());
  runtime::print_agent(executor_.state(), agent, text);
  return text.c_str();
}

std::string TracePrinter::value_text(uint32_t type, vm::Value value) const {
  runtime::TextBuffer text(executor_.allocator());
  runtime::print_value(executor_.state(), executor_.module().types[type], value, text);
  return text.c_str();
}

void TracePrinter::line(bhv_agent agent, const std::string& event) const {
  if (is_muted_ || !options_.print) return;
  options_.print(
      fmt::format("{} {} {}", executor_.state().ticks, agent != 0 ? agent_name(agent) : "test", event));
}

void TracePrinter::call(bhv_agent agent, const char* verb, const vm::Signature& callee,
                        const bhv_value* arguments) const {
  if (!options_.shown.actions) return;
  runtime::TextBuffer text(executor_.allocator());
  runtime::print_call(executor_.state(), callee, arguments, text);
  line(agent, fmt::format("{} {}", verb, text.c_str()));
}

void TracePrinter::end(bhv_agent agent, const char* verb, const vm::Signature& action) const {
  if (options_.shown.actions) line(agent, fmt::format("{} {}", verb, action.name));
}

void TracePrinter::log(bhv_agent agent, const std::string& text) const {
  if (options_.shown.log) line(agent, text.empty() ? "log" : "log " + text);
}

void TracePrinter::explain(bhv_agent agent, const vm::TracePoint& point, vm::Value value) const {
  static constexpr const char* kWords[] = {"state ", "variant ", "list ", "task "};
  const Shown& shown = options_.shown;
  const bool is_shown[] = {shown.states, shown.variants, shown.tasks, shown.tasks};
  if (!point.tells_decision() || !is_shown[size_t(point.kind)]) return;
  runtime::TextBuffer text(executor_.allocator());
  runtime::print_trace(executor_.state(), point, value, text << kWords[size_t(point.kind)]);
  line(agent, text.c_str());
}

}  // namespace bhv::testing
