// The services for arithmetic, constant lists and logs.
#include "runtime/exec/service_call.h"
#include "runtime/state/value_text.h"
#include "vm/support/arithmetic.h"

namespace bhv::runtime::services {

// ---- Arithmetic

static bool scale_duration(ServiceCall r, double factor) {
  return r.give(vm::round_to_duration(double(as_duration(r[0])) * factor));
}

static bool divide_duration(ServiceCall r, double divisor) {
  if (divisor == 0) return r.raise(Fault::DivideByZero);
  return r.give(vm::round_to_duration(double(as_duration(r[0])) / divisor));
}

SERVICE(RemainderFloat) { return r.give(std::fmod(as_float(r[0]), as_float(r[1]))); }
SERVICE(Sine) { return r.give(vm::sine(as_float(r[0]))); }
SERVICE(Cosine) { return r.give(vm::cosine(as_float(r[0]))); }
SERVICE(ArcTangent) { return r.give(vm::arc_tangent(as_float(r[0]), as_float(r[1]))); }
SERVICE(DurationTimesInt) { return scale_duration(r, as_int(r[1])); }
SERVICE(DurationTimesFloat) { return scale_duration(r, as_float(r[1])); }
SERVICE(DurationByInt) { return divide_duration(r, as_int(r[1])); }
SERVICE(DurationByFloat) { return divide_duration(r, as_float(r[1])); }

SERVICE(DurationRatio) {
  return r[1] == 0 ? r.raise(Fault::DivideByZero)
                   : r.give(vm::duration_ratio(as_duration(r[0]), as_duration(r[1])));
}

SERVICE(DurationRemainder) {
  if (r[1] == 0) return r.raise(Fault::DivideByZero);
  return r.give(vm::remainder_duration(as_duration(r[0]), as_duration(r[1])));
}

// ---- Lists and output

static const vm::List& list_in(ServiceCall r) { return r.state.program.list(r[0]); }

// Lists are equal if their elements are identical. Gives false too if the turn runs out of items.
static bool are_lists_equal(ServiceCall r, uint64_t first, uint64_t second) {
  if (first == second) return true;
  const vm::List& a = r.state.program.list(first);
  const vm::List& b = r.state.program.list(second);
  if (a.words.size() != b.words.size() || (a.element != b.element && !a.words.empty())) return false;
  const vm::Type& element = r.state.module().types[a.element];
  for (size_t index = 0; index < a.words.size(); ++index) {
    if (!r.count_items(1)) return false;
    if (a.words[index] == b.words[index]) continue;
    // An inner list must have a type that is nested less deeply, or a forged one could contain itself.
    const vm::Scalar& scalar = element.scalars[index % element.scalars.size()];
    if (scalar.kind != vm::TypeKind::List) return false;
    const vm::List& inner = r.state.program.list(a.words[index]);
    if ((!inner.words.empty() && inner.element != r.state.module().types[scalar.type].element) ||
        !are_lists_equal(r, a.words[index], b.words[index]))
      return false;
  }
  return true;
}

SERVICE(AreListsEqual) {
  const bool are_equal = are_lists_equal(r, r[0], r[1]);
  return r.count_items(0) && r.give(are_equal);
}

SERVICE(ListLength) { return r.give(r.state.module().length_of(list_in(r))); }

SERVICE(ListElement) {
  const vm::List& list = list_in(r);
  const uint32_t width = r.state.module().word_count_of(list.element);
  const uint64_t word = uint64_t{uint32_t(r[1])} * width + r[2];
  if (r[2] >= width || word >= list.words.size()) return r.raise(Fault::OutOfRange);
  return r.give(list.words[size_t(word)]);
}

SERVICE(ListContains) {
  const vm::List& list = list_in(r);
  const vm::Type& type = r.state.module().types[list.element];
  if (!r.count_items(r.state.module().length_of(list))) return false;
  const vm::Value wanted = r.value(1, type);
  for (size_t first = 0; first < list.words.size(); first += wanted.size()) {
    const vm::Value item = vm::value_in(list.words, first, type);
    if (type.kind == vm::TypeKind::List ? are_lists_equal(r, wanted[0], item[0])
                                        : vm::are_equal(type, wanted, item))
      return r.give(true);
  }
  return r.count_items(0) && r.give(false);
}

SERVICE(Nearest) {
  constexpr size_t kLongestScan = 64;
  const Position position = position_in(r.rest(1));
  const vm::List& list = list_in(r);
  if (!r.count_items(list.words.size())) return false;
  if (list.words.size() > kLongestScan && r[0] < r.state.module().lists.size()) {
    // If there is no memory for the tree, the scan gives the same node.
    const auto index = uint32_t(&list - r.state.module().lists.data());
    if (NodeTree* tree = r.executor.node_trees().of_list(r.state.networks,
                                                         r.executor.environment().networks_version, index))
      return r.give(tree->nearest(position));
  }
  NearestNode nearest(r.state.networks, position);
  for (const uint64_t node : list.words) nearest.consider(node);
  return r.give(nearest.node());
}

SERVICE(Log) {
  const vm::Module& module = r.state.module();
  if (!r.executor.environment().listeners.want_logs() || r[0] >= module.types.size()) return true;
  const vm::Type& type = module.types[size_t(r[0])];
  const vm::Value value = r.value(1, type);
  TextBuffer& line = r.executor.log_line().next_value();
  if (type.kind == vm::TypeKind::String) {
    line << r.state.program.string(type.scalars[0].sanitize(value[0]));
  } else {
    print_value(r.state, type, value, line);
  }
  return true;
}

// A line for which there is no memory is lost.
SERVICE(LogLine) {
  if (!r.executor.environment().listeners.want_logs()) return true;
  LogLine& line = r.executor.log_line();
  r.executor.emit({.kind = EffectKind::Log, .target = r.self(), .text = line.c_str()});
  line.clear();
  return true;
}

}  // namespace bhv::runtime::services
