// The services for arithmetic, constant lists and logs.
#include "runtime/exec/equality.h"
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

static const vm::List& list_in(ServiceCall r) { return r.state.list(r[0]); }

SERVICE(AreListsEqual) {
  Equality equality(r);
  return equality.give(equality.of_lists(list_in(r).element, r[0], r[1]));
}

SERVICE(ListLength) { return r.give(r.state.module().length_of(list_in(r))); }

SERVICE(ListElement) {
  const vm::List& list = list_in(r);
  const uint32_t width = r.state.module().word_count_of(list.element);
  const uint64_t word = uint64_t{uint32_t(r[1])} * width + r[2];
  if (r[2] >= width || word >= list.words.size()) return r.raise(Fault::OutOfRange);
  return r.give(list.words[size_t(word)]);
}

SERVICE(ReadList) {
  const vm::List& list = list_in(r);
  if (r[1] >= r.state.module().length_of(list)) return r.raise(Fault::OutOfRange);
  const uint32_t width = r.state.module().word_count_of(list.element);
  return r.read_from(list.words.subspan(size_t(r[1]) * width, width));
}

SERVICE(ListContains) {
  const vm::List& list = r.state.program.list(r[0]);
  const vm::Type& type = r.state.module().types[list.element];
  if (list.level != 0) return r.give(r.state.levels->contains(list, r.value(1, type)[0]));
  if (!r.count_items(r.state.module().length_of(list))) return false;
  const vm::Value wanted = r.value(1, type);
  Equality equality(r);
  for (size_t first = 0; first < list.words.size(); first += wanted.size()) {
    if (equality.of_values(type, wanted, vm::value_in(list.words, first, type))) return r.give(true);
  }
  return equality.give(false);
}

SERVICE(Nearest) {
  return r.count_items(list_in(r).words.size()) &&
         r.give(r.executor.navigator().nearest(r.state, r[0], position_in(r.rest(1))));
}

SERVICE(Log) {
  const vm::Module& module = r.state.module();
  if (!r.executor.environment().listeners.want_logs(r.self()) || r[0] >= module.types.size()) return true;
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
  if (!r.executor.environment().listeners.want_logs(r.self())) return true;
  LogLine& line = r.executor.log_line();
  r.executor.emit({.kind = EffectKind::Log, .target = r.self(), .text = line.c_str()});
  line.clear();
  return true;
}

}  // namespace bhv::runtime::services
