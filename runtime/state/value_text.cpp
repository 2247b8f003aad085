#include "runtime/state/value_text.h"

#include <charconv>
#include <cmath>

#include "runtime/support/float_digits.h"
#include "vm/abi/values.h"
#include "vm/support/strict_float.h"

namespace bhv::runtime {
namespace {

using vm::TypeKind;

template <class Integer>
void print_integer(Integer value, TextBuffer& text) {
  char digits[24];
  text << std::string_view(digits, size_t(std::to_chars(digits, std::end(digits), value).ptr - digits));
}

void print_zeros(int count, TextBuffer& text) {
  for (int i = 0; i < count; ++i) text << "0";
}

void print_duration(int64_t micros, TextBuffer& text) {
  const uint64_t size = micros < 0 ? 0 - uint64_t(micros) : uint64_t(micros);
  if (micros < 0) text << "-";
  print_integer(size / 1'000'000, text);
  uint64_t rest = size % 1'000'000;
  if (rest != 0) text << ".";
  for (; rest != 0; rest = rest % 100'000 * 10) print_integer(rest / 100'000, text);
  text << "s";
}

void print_list(State& state, const vm::Type& element, uint64_t list, TextBuffer& text) {
  const vm::Table<uint64_t> words = state.list(list).words;
  const size_t width = element.word_count;
  text << "[";
  for (size_t first = 0; first + width <= words.size() && !text.failed(); first += width)
    print_value(state, element, vm::value_in(words, first, element), text << (first > 0 ? ", " : ""));
  text << "]";
}

std::string_view handle_name(State& state, TypeKind kind, uint64_t handle) {
  if (handle == 0) return "none";

  if (kind == TypeKind::Board) {
    const Boards::Board* board = state.boards.find(handle);
    return board != nullptr ? state.module().boards[board->type()].name : "gone";
  }
  if (handle - 1 < state.module().groups.size()) return state.module().groups[size_t(handle - 1)].name;
  return state.groups.members(handle) != nullptr ? "group" : "gone";
}

void print_scalar(State& state, const vm::Type& type, uint64_t word, TextBuffer& text) {
  switch (type.kind) {
    case TypeKind::Void:
    case TypeKind::Record:
    case TypeKind::Union:
    case TypeKind::BoundedList: break;
    case TypeKind::Bool: text << (word != 0 ? "true" : "false"); break;
    case TypeKind::Int: print_integer(vm::as_int(word), text); break;
    case TypeKind::Float: print_float(vm::as_float(word), text); break;
    case TypeKind::Duration: print_duration(vm::as_duration(word), text); break;
    case TypeKind::String: print_string_literal(state.program.string(word), text); break;
    case TypeKind::Enum: text << type.members[size_t(word)]; break;
    case TypeKind::List: print_list(state, state.module().types[type.element], word, text); break;
    case TypeKind::Entity: print_agent(state, word, text); break;
    case TypeKind::Node: print_node(state, word, text); break;
    case TypeKind::Group:
    case TypeKind::Board: text << handle_name(state, type.kind, word); break;
    case TypeKind::Extern:
      if (word == 0) {
        text << "none";
      } else {
        print_integer(word, text << type.name << "#");
      }
      break;
  }
}

// A vec3 is `(1, 2, 0)`, a struct `Sighting(who: none)`, and a case `Attack(who: none)` or `Stop`.
void print_bytes(State& state, const vm::Type& type, const uint8_t* bytes, TextBuffer& text) {
  if (type.kind == TypeKind::Void) return;
  if (type.parts.empty()) return print_scalar(state, type, vm::read_scalar(type.scalars[0], bytes), text);
  const vm::UsedParts parts(type, bytes);
  if (type.kind == TypeKind::Union) {
    if (parts[0].type->kind == TypeKind::Void)
      text << type.member(size_t(vm::read_scalar(type.scalars[0], bytes)));
    return print_bytes(state, *parts[0].type, bytes + parts[0].offset, text);
  }
  const bool is_list = type.kind == TypeKind::BoundedList;
  const bool has_names = !is_list && type.is_by_pointer;
  text << (has_names ? type.name : "") << (is_list ? "[" : "(");
  for (uint32_t index = 0; index < parts.size() && !text.failed(); ++index) {
    if (index > 0) text << ", ";
    if (has_names) text << type.fields[index].name << ": ";
    print_bytes(state, *parts[index].type, bytes + parts[index].offset, text);
  }
  text << (is_list ? "]" : ")");
}

}  // namespace

void print_float(float value, TextBuffer& text) {
  if (vm::is_nan(value)) {
    text << "nan";
    return;
  }
  if (vm::has_sign_bit(value)) text << "-";
  if (!vm::is_finite(value)) {
    text << "inf";
    return;
  }
  const Decimal decimal = shortest_decimal(value);
  char form[16];
  const std::string_view digits(form, size_t(std::to_chars(form, std::end(form), decimal.digits).ptr - form));
  const int whole = int(digits.size()) + decimal.exponent;
  if (whole <= 0) {
    print_zeros(-whole, text << "0.");
    text << digits;
  } else if (decimal.exponent >= 0) {
    print_zeros(decimal.exponent, text << digits);
  } else {
    text << std::string_view(form, size_t(whole)) << "."
         << std::string_view(form + whole, digits.size() - whole);
  }
}

void print_string_literal(std::string_view value, TextBuffer& text) {
  text << "\"";
  for (const char& letter : value) {
    switch (letter) {
      case '\n': text << "\\n"; break;
      case '\t': text << "\\t"; break;
      case '"': text << "\\\""; break;
      case '\\': text << "\\\\"; break;
      default: text << std::string_view(&letter, 1);
    }
  }
  text << "\"";
}

void print_node(const State& state, uint64_t node, TextBuffer& text) {
  if (const vm::Network* level = network_of_level(state.module(), level_in(node)))
    return print_integer(key_in(node), text << level->name << "#");
  const vm::Program::NodeEntry* entry = state.program.verified.node(node);
  text << (entry != nullptr ? entry->node->name : "none");
}

void print_agent(State& state, bhv_agent agent, TextBuffer& text) {
  if (const AgentRef found = state.agents.find(agent)) {
    print_integer(spawn_number(agent), text << state.module().kinds[found.kind].name << "#");
  } else {
    text << (agent == 0 ? "none" : "gone");
  }
}

void print_fields(State& state, vm::Table<vm::Parameter> fields, std::span<const uint64_t> words,
                  TextBuffer& text) {
  const char* separator = "";
  text << "(";
  vm::for_each_field(state.module(), fields, words, [&](const vm::Parameter& field, vm::Value value) {
    print_value(state, state.module().types[field.type], value, text << std::exchange(separator, ", "));
  });
  text << ")";
}

void print_value(State& state, const vm::Type& type, vm::Value value, TextBuffer& text) {
  print_bytes(state, type, vm::ValueImage(type, value).bytes(), text);
}

void print_call(State& state, const vm::Signature& callee, const bhv_value* arguments, TextBuffer& text) {
  text << callee.name << "(";
  const char* separator = "";
  for (const vm::Parameter& parameter : callee.parameters) {
    const vm::Type& type = state.module().types[parameter.type];
    print_bytes(state, type, vm::byte_at(vm::bytes_of(type, *arguments++), 0),
                text << std::exchange(separator, ", "));
  }
  text << ")";
}

void print_trace(State& state, const vm::TracePoint& point, vm::Value value, TextBuffer& text) {
  const vm::Type& type = state.module().types[point.value_type];
  text << point.text;
  if (type.kind == TypeKind::Void) return;
  if (point.kind != vm::TraceKind::Task) return print_value(state, type, value, text << " ");
  text << " (rolled ";
  // A roll for percentages is in hundredths; one for weights is a float.
  if (type.kind == TypeKind::Int) {
    print_integer(value[0] / 100, text);
    print_integer(value[0] % 100, text << (value[0] % 100 < 10 ? ".0" : "."));
    text << "%";
  } else {
    print_value(state, type, value, text);
  }
  text << ")";
}

}  // namespace bhv::runtime
