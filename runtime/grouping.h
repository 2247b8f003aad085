// Sorts agents by where they wait, so that the processor meets the same branches many times in a row.
#pragma once

#include <span>

#include "vm/memory.h"

namespace bhv::runtime {

// The sort is stable. Fed its own result each tick, it so keeps together the agents that began to wait in the
// same tick, and those tend to stop in the same tick too. `keys` is scratch, as long as `agents`.
void group_by_tag(std::span<uint8_t* const> agents, uint32_t tag_offset, uint8_t* keys, uint8_t** grouped);

}  // namespace bhv::runtime
