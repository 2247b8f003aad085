// The switch with which a turn finds where its agent waits is the branch that is hardest to predict. The
// sooner its tag is there, the less a wrong guess costs, so the loop over agents reads it one agent ahead.
#pragma once

#include <optional>
#include <vector>

#include "vm/verify/program.h"

namespace bhv::native {

// The switch that the kind's wait table names, unless the turn may change its tag on the way there.
std::optional<uint32_t> find_resumption(const vm::Program& program, const vm::Kind& kind);

// An Input instruction for each input that most cases of that switch read at once.
std::vector<uint32_t> inputs_read_after(const vm::Function& turn, uint32_t resumption);

}  // namespace bhv::native
