// Reads values that a person has typed. It takes them as `log` prints them, and as literals of the language.
#pragma once

#include <string>
#include <vector>

#include "runtime/state/state.h"

namespace bhv::link {

// No agent if there is none.
runtime::AgentRef agent_numbered(runtime::State& state, uint32_t number);

// How a test names the agent: `guard_3` for Guard#3.
std::string local_name(runtime::State& state, runtime::AgentRef agent);

// With its unit, such as "250ms", a duration is in seconds. Returns false if the text is neither.
bool parse_number(std::string_view text, double& number);

struct ParsedValues {
  std::string error;  // empty if the text fits the types
  std::vector<std::vector<uint8_t>> bytes;
  std::string source;  // as a test would write them

  // One for each value. They may point into `bytes`.
  std::vector<bhv_value> cells(const vm::Module& module, std::span<const vm::Parameter> parameters);
};

// A value for each of the parameters, with commas between.
ParsedValues parse_values(runtime::State& state, std::span<const vm::Parameter> parameters,
                          std::string_view text);

}  // namespace bhv::link
