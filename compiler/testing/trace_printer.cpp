#include "compiler/testing/trace_printer.h"

#include <fmt/format.h>

#include "runtime/value_text.h"
#include "vm/values.h"

namespace bhv::testing {

std::string TracePrinter::agent_name(bhv_agent agent) const {
  runtime::TextBuffer text(world_.allocator());
  runtime::print_agent(world_, agent, text);
  return text.c_str();
}

std::string TracePrinter::value_text(uint32_t type, const vm::Words& value) const {
  runtime::TextBuffer text(world_.allocator());
  runtime::print_value(world_, type, value, text);
  return text.c_str();
}

void TracePrinter::line(bhv_agent agent, const std::string& event) const {
  if (is_muted_ || !options_.print) return;
  options_.print(fmt::format("{} {} {}", world_.ticks(), agent != 0 ? agent_name(agent) : "test", event));
}

void TracePrinter::call(bhv_agent agent, const char* verb, const vm::Signature& callee,
                        const bhv_value* arguments) const {
  if (!options_.shown.actions) return;
  std::string list;
  for (size_t index = 0; index < callee.parameters.size(); ++index) {
    const uint32_t type = callee.parameters[index].type;
    list +=
        (index > 0 ? ", " : "") + value_text(type, vm::read_value(world_.program(), type, &arguments[index]));
  }
  line(agent, fmt::format("{} {}({})", verb, callee.name, list));
}

void TracePrinter::end(bhv_agent agent, const char* verb, const vm::Signature& action) const {
  if (options_.shown.actions) line(agent, fmt::format("{} {}", verb, action.name));
}

void TracePrinter::log(bhv_agent agent, const std::string& text) const {
  if (options_.shown.log) line(agent, text.empty() ? "log" : "log " + text);
}

void TracePrinter::explain(bhv_agent agent, const vm::TracePoint& point, const vm::Words& value) const {
  const Shown& shown = options_.shown;
  const vm::TypeKind type = world_.module().kind_of(point.value_type);
  const std::string detail = value_text(point.value_type, value);
  switch (point.kind) {
    case vm::TraceKind::State:
      if (shown.states) line(agent, fmt::format("state {}", point.text));
      break;
    case vm::TraceKind::Variant:
      if (shown.variants) line(agent, fmt::format("variant {}", point.text));
      break;
    case vm::TraceKind::List:
      if (shown.tasks) line(agent, fmt::format("list {}{}{}", point.text, detail.empty() ? "" : " ", detail));
      break;
    case vm::TraceKind::Task: {
      // A roll for percentages is in hundredths; one for weights is a float.
      std::string roll =
          type == vm::TypeKind::Int ? fmt::format("{}.{:02}%", value[0] / 100, value[0] % 100) : detail;
      if (!roll.empty()) roll = " (rolled " + roll + ")";
      if (shown.tasks) line(agent, fmt::format("task {}{}", point.text, roll));
      break;
    }
  }
}

}  // namespace bhv::testing
