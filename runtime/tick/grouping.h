// Sorts agents by where they wait, so that the processor meets the same branches many times in a row.
#pragma once

#include <span>

#include "vm/abi/context.h"
#include "vm/support/memory.h"
#include "vm/verify/program.h"

namespace bhv::runtime {

// Sorts by the kind's vm::WaitTable. The sort is stable. So if it gets its own result in each tick, it keeps
// together the agents that began to wait in the same tick, and those tend to stop in the same tick too.
// `keys` is scratch memory, as long as `agents`.
void group_by_wait_point(const vm::Program& program, uint32_t kind, std::span<uint8_t* const> agents,
                         uint8_t* keys, uint8_t** grouped);
// False if all agents of the kind wait at the same point, so that sorting would gain nothing.
bool is_worth_grouping(const vm::Program& program, uint32_t kind);

// Sorted agents are not in memory order, so the processor cannot prefetch them by itself. For a block that is
// not in the cache, this first fetches the agents in memory order, and their rows of this input.
void fetch_rows(std::span<uint8_t* const> agents, const vm::InputBinding& input);

}  // namespace bhv::runtime
