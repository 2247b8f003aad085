// Translates a verified program to LLVM IR.
#pragma once

#include <span>
#include <string>

#include "vm/verify/program.h"

namespace llvm {
class Module;
}

namespace bhv::native {

struct EmitOptions {
  std::string symbol;                 // of the module's only export, a bhv_aot
  std::span<const uint8_t> bytecode;  // to embed
  bool with_traces = false;
};

// The module must have its target's triple and data layout.
void emit_program(const vm::Program& program, const EmitOptions& options, llvm::Module& module);

}  // namespace bhv::native
