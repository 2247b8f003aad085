// The immutable objects behind the C API's opaque pointers.
#pragma once

#include "bhv/bhv.h"
#include "runtime/program/aot.h"
#include "runtime/program/names.h"
#include "vm/interpreter/interpreter.h"
#include "vm/support/memory_limit.h"

struct bhv_program {
  explicit bhv_program(const bhv::vm::Allocator& allocator)
      : memory(allocator, bhv::vm::kMaxProgramMemory, &is_at_memory_limit),
        verified(memory.allocator()),
        interpreter(verified, memory.allocator()),
        names(memory.allocator()) {}

  const bhv::vm::Module& module() const { return verified.module(); }

  std::atomic<bool> is_at_memory_limit = false;
  bhv::vm::MemoryLimit memory;
  bhv::vm::Program verified;
  bhv::vm::Interpreter interpreter;
  bhv::runtime::Names names;
  bhv::runtime::NativeEngine linked;             // of an ahead-of-time object
  const bhv::vm::Engine* engine = &interpreter;  // the default backend of its worlds
};

struct bhv_native {
  const bhv_program* program;
  const bhv::vm::Engine* engine;
  uint32_t abi;
};
