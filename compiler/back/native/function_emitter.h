// Translates the instructions of one function to LLVM IR.
#pragma once

#include <optional>
#include <vector>

#include "vm/verify/program.h"

namespace llvm {
class Function;
}

namespace bhv::native {

// Gives `functions[index]` its body. Its callees come before it in `functions`. For a turn, `resumption` is
// the switch whose tag the loop over agents passes in.
void emit_function(const vm::Program& program, uint32_t index, const std::vector<llvm::Function*>& functions,
                   std::optional<uint32_t> resumption, bool with_traces);

}  // namespace bhv::native
