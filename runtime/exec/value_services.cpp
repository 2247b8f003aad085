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

struct ListView {
  vm::Table<uint64_t> words;
  vm::TypeKind element;
  uint32_t width;

  size_t size() const { return words.size() / width; }
};

static ListView list_in(ServiceCall r) {
  const vm::Module& module = r.state.module();
  const vm::List& list = module.lists[r[0] < module.lists.size() ? size_t(r[0]) : 0];
  return {list.words, module.kind_of(list.element), vm::word_count(module.kind_of(list.element))};
}

SERVICE(ListLength) { return r.give(uint32_t(list_in(r).size())); }

SERVICE(ListElement) {
  const ListView list = list_in(r);
  if (r[1] >= list.size() || r[2] >= list.width) return r.raise(Fault::OutOfRange);
  return r.give(list.words[size_t(r[1] * list.width + r[2])]);
}

SERVICE(ListContains) {
  const ListView list = list_in(r);
  if (!r.count_items(list.size())) return false;
  const vm::Words wanted = r.value(1);
  const bool holds_floats = list.element == vm::TypeKind::Float || list.element == vm::TypeKind::Vec3;
  const auto same = [&](uint64_t a, uint64_t b) {
    return holds_floats ? as_float(a) == as_float(b) : a == b;
  };
  for (size_t at = 0; at < list.words.size(); at += list.width) {
    if (std::equal(wanted.begin(), wanted.begin() + list.width, &list.words[at], same)) return r.give(true);
  }
  return r.give(false);
}

SERVICE(Nearest) {
  NearestNode nearest(r.state.networks, {as_float(r[1]), as_float(r[2]), as_float(r[3])});
  if (!r.count_items(list_in(r).words.size())) return false;
  for (const uint64_t node : list_in(r).words) nearest.consider(node);
  return r.give(nearest.node());
}

SERVICE(Log) {
  const vm::Module& module = r.state.module();
  if (!r.executor.environment().listeners.want_logs() || r[0] >= module.types.size()) return true;
  const auto type = uint32_t(r[0]);
  TextBuffer& line = r.executor.log_line().next_value();
  if (module.kind_of(type) == vm::TypeKind::String) {
    line << module.strings[size_t(r.executor.program().sanitize(type, r.value(1)[0]))];
  } else {
    print_value(r.state, type, r.value(1), line);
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
