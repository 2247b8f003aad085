// Translates verified bytecode to LLVM IR.
#pragma once

#include <string>

#include "vm/program.h"

namespace llvm {
class Module;
}

namespace bhv::native {

// The module's exported functions, which take the arguments of Engine's two without the number:
//   bool turns(Context*, uint8_t* first, uint8_t* end)      for each kind
//   bool entry(Context*, uint8_t* frame, Lane* lanes)       for each function that can be invoked
std::string turns_symbol(uint32_t kind);
std::string entry_symbol(uint32_t function);
bool has_entry(const vm::Program& program, uint32_t function);

void emit_program(const vm::Program& program, bool with_traces, llvm::Module& module);

}  // namespace bhv::native
