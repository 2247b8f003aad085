// Values as `log` and traces print them.
#pragma once

#include "runtime/state/state.h"
#include "runtime/support/text_buffer.h"

namespace bhv::runtime {

// A string comes out as its literal.
void print_value(State& state, const vm::Type& type, vm::Value value, TextBuffer& text);

// Such as `(n2, 1.5)`. `words` holds one value after another.
void print_fields(State& state, vm::Table<vm::Parameter> fields, std::span<const uint64_t> words,
                  TextBuffer& text);

// Such as `walk_to(n2, 1.5)`.
void print_call(State& state, const vm::Signature& callee, const bhv_value* arguments, TextBuffer& text);

// The point's text, with its node or its roll.
void print_trace(State& state, const vm::TracePoint& point, vm::Value value, TextBuffer& text);

// A level's node that has no name is `Level#7`.
void print_node(const State& state, uint64_t node, TextBuffer& text);
void print_agent(State& state, bhv_agent agent, TextBuffer& text);
void print_float(float value, TextBuffer& text);
void print_string_literal(std::string_view value, TextBuffer& text);

}  // namespace bhv::runtime
