// Values as `log` and traces print them.
#pragma once

#include "runtime/text_buffer.h"
#include "runtime/world.h"

namespace bhv::runtime {

// A string comes out as its literal.
void print_value(World& world, uint32_t type, const vm::Words& value, TextBuffer& text);

void print_agent(World& world, bhv_agent agent, TextBuffer& text);
void print_float(float value, TextBuffer& text);
void print_string_literal(std::string_view value, TextBuffer& text);

}  // namespace bhv::runtime
