// A program as one world runs it: with the game's bindings and levels, and a backend. A reload makes a new
// instance.
#pragma once

#include "runtime/host/bindings.h"
#include "runtime/host/tracer.h"
#include "runtime/state/levels.h"

namespace bhv::runtime {

struct Instance {
  Instance(const bhv_program& loaded, const vm::Allocator& memory)
      : program(loaded),
        allocator(memory),
        bindings(loaded, memory),
        levels(loaded, memory),
        backend(loaded.engine) {}
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance() { vm::destroy(allocator, tracer); }

  const vm::Engine& engine() const { return tracer != nullptr ? tracer->engine() : *backend; }

  const bhv_program& program;
  const vm::Allocator& allocator;
  Bindings bindings;
  Levels levels;

  const vm::Engine* backend;  // runs the code, unless there is a tracer
  Tracer* tracer = nullptr;
};

}  // namespace bhv::runtime
