// What the C API's opaque pointers to immutable things point to.
#pragma once

#include "bhv/bhv.h"
#include "runtime/aot.h"
#include "runtime/names.h"
#include "vm/interpreter.h"

struct bhv_program {
  explicit bhv_program(const bhv::vm::Allocator& allocator)
      : verified(allocator), interpreter(verified, allocator), names(allocator) {}

  const bhv::vm::Module& module() const { return verified.module(); }

  bhv::vm::Program verified;
  bhv::vm::Interpreter interpreter;
  bhv::runtime::Names names;
  bhv::runtime::NativeEngine linked;             // of an ahead-of-time object
  const bhv::vm::Engine* engine = &interpreter;  // what its worlds run unless told otherwise
};

struct bhv_native {
  const bhv_program* program;
  const bhv::vm::Engine* engine;
  uint32_t abi;
};
