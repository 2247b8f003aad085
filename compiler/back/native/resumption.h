// The switch that sends an agent on to where it waits is the branch of a turn that is hardest to predict. The
// earlier its tag is loaded, the less a wrong prediction costs. So the loop over agents loads the tag one
// agent ahead, and early_targets.h does the same for the target.
#pragma once

#include <optional>
#include <vector>

#include "vm/verify/program.h"

namespace bhv::native {

// The switch that the kind's wait table names, unless the turn may change its tag on the way there.
std::optional<uint32_t> find_resumption(const vm::Program& program, const vm::Kind& kind);

// Finds the inputs that most cases of that switch read first, and gives one Input instruction for each.
std::vector<uint32_t> inputs_read_after(const vm::Function& turn, uint32_t resumption);

}  // namespace bhv::native
