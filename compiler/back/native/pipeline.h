// The way from a program to optimized IR, which the JIT and object files share.
#pragma once

#include <llvm/Support/Error.h>

#include "compiler/back/native/emitter.h"

namespace llvm {
class TargetMachine;
}

namespace bhv::native {

// Fills an empty module.
llvm::Error build_module(const vm::Program& program, const EmitOptions& options, llvm::TargetMachine& machine,
                         llvm::Module& module);

}  // namespace bhv::native
