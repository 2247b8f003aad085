// What the C API's opaque pointers point to.
#pragma once

#include "bhv/bhv.h"
#include "vm/interpreter.h"

struct bhv_program {
  explicit bhv_program(const bhv::vm::Allocator& allocator)
      : verified(allocator), interpreter(verified, allocator) {}

  bhv::vm::Program verified;
  bhv::vm::Interpreter interpreter;
};

struct bhv_native {
  const bhv_program* program;
  const bhv::vm::Engine* engine;
  uint32_t abi;
};
