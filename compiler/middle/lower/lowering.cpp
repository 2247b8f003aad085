#include "compiler/middle/lower/lowering.h"

#include <algorithm>

#include "compiler/middle/lower/code.h"

namespace bhv::lower {

bool any_event_rule(const sema::Program& program) {
  const auto has_one = [](const auto& owner) { return std::ranges::any_of(owner.rules, is_event_rule); };
  return std::ranges::any_of(program.behaviors, [&](const sema::Behavior& behavior) {
    return std::ranges::any_of(behavior.variants, [&](const sema::Variant& variant) {
      return has_one(variant) || std::ranges::any_of(variant.states, has_one);
    });
  });
}

uint32_t Lowering::reserve_function() {
  output.functions.emplace_back();
  awaited_messages.emplace_back();
  events.emplace_back();
  return uint32_t(output.functions.size() - 1);
}

uint32_t Lowering::function(Purpose purpose, const void* subject, const std::string& name,
                            std::function<void(Code&)> write) {
  const auto [entry, is_new] = numbers_.try_emplace({purpose, subject}, 0);
  if (is_new) {
    entry->second = reserve_function();
    queue_.push_back({entry->second, name, std::move(write)});
  }
  return entry->second;
}

void Lowering::write_queued_functions() {
  for (; !queue_.empty(); queue_.pop_front()) {
    Code code(*this, queue_.front().number, queue_.front().name);
    queue_.front().write(code);
    code.store_function();
  }
}

Value Code::call(uint32_t function, const Value& arguments, const std::vector<ir::Type>& results) {
  Value registers;
  for (const ir::Type type : results) registers.push_back(reg(type));
  emit(Op::Call, {function, 0U, 0U, arguments, registers});
  return registers;
}

void Code::require_rare(Op test, Label otherwise) {
  const Label holds = label();
  emit(test, {holds, otherwise});
  place(holds);
  hint(ir::Hint::Rare);
}

Value Code::integers(std::initializer_list<uint32_t> values) {
  Value words;
  for (const uint32_t each : values) words.push_back(integer(each));
  return words;
}

void Code::explain(Service which, std::initializer_list<uint32_t> arguments) {
  const Label done = label();
  require_tracing(done);
  service(which, integers(arguments));
  place(done);
}

void Code::trace(const TracePoint& point, uint32_t type, const Value& value) {
  if (!lowering.options.with_trace_points) return;
  emit(Op::Trace, {lowering.tables.trace_point(point, type), value});
}

}  // namespace bhv::lower
