// The targets that bhv writes object files for.
#pragma once

#include <llvm/TargetParser/Triple.h>

#include <memory>
#include <optional>
#include <string>

namespace llvm {
class TargetMachine;
}

namespace bhv::native {

// Empty text means the host. Gives nothing for a target that is not supported.
std::optional<llvm::Triple> parse_target(const std::string& text);

// One triple for each supported processor and system, with commas between.
std::string list_targets();

// Makes position-independent code for the target's oldest processor. Null if LLVM lacks the target.
std::unique_ptr<llvm::TargetMachine> make_machine(const llvm::Triple& triple);

}  // namespace bhv::native
