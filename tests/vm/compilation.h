// Compiles text, and loads bytecode as a game would.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "bhv/bhv.h"

namespace bhv::test {

using Bytes = std::vector<uint8_t>;

struct Compilation {
  Bytes bytecode;      // empty after an error
  std::string errors;  // a line for each: "message [code]"
};

// With its tests.
Compilation compile(std::string text);

// Throws if there is an error.
Bytes bytecode_of(std::string text);

struct Verdict {
  bhv_result code;
  std::string message;
};

Verdict load(std::span<const uint8_t> bytecode);

}  // namespace bhv::test
