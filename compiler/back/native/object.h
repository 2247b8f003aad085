// Compiles a program ahead of time, for any supported target.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "vm/verify/program.h"

namespace bhv::native {

struct ObjectOptions {
  std::string triple;  // empty for the host's
  std::string symbol;
  bool as_ir = false;  // the optimized IR as text, in place of the object file
};

struct ObjectResult {
  std::vector<uint8_t> bytes;
  std::optional<std::string> error;
};

// What is wrong with the options, if anything. It needs no program, so a wrong call is found at once.
std::optional<std::string> check_options(const ObjectOptions& options);

// `bytecode` is what `program` was loaded from.
ObjectResult compile_object(const vm::Program& program, std::span<const uint8_t> bytecode,
                            const ObjectOptions& options);

}  // namespace bhv::native
