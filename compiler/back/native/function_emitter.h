// Translates the instructions of one function to LLVM IR.
#pragma once

#include <optional>
#include <vector>

#include "vm/verify/program.h"

namespace llvm {
class Function;
}

namespace bhv::native {

class Stubs;

struct FunctionOptions {
  std::optional<uint32_t> resumption;  // of a turn: the switch whose tag the loop over agents passes in
  bool with_traces = false;
  bool lacks_mail = false;  // for a turn that runs only if no message arrives
};

// Gives `functions[index]` its body. Its callees come before it in `functions`.
void emit_function(const vm::Program& program, uint32_t index, const std::vector<llvm::Function*>& functions,
                   Stubs& stubs, const FunctionOptions& options);

}  // namespace bhv::native
