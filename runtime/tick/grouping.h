// Sorts agents by where they wait, so that the processor meets the same branches many times in a row.
#pragma once

#include <span>

#include "vm/abi/context.h"
#include "vm/support/memory.h"
#include "vm/verify/program.h"

namespace bhv::runtime {

// The sort is stable. Fed its own result each tick, it so keeps together the agents that began to wait in the
// same tick, and those tend to stop in the same tick too. `keys` is scratch, as long as `agents`.
void group_by_wait_point(const vm::Program& program, uint32_t kind, std::span<uint8_t* const> agents,
                         uint8_t* keys, uint8_t** grouped);
// False if all agents of the kind wait at the same point, so that sorting would gain nothing.
bool is_worth_grouping(const vm::Program& program, uint32_t kind);

// Sorted agents are out of memory's order, which the processor's own prefetching cannot follow. So a block
// that is not in the cache is first fetched in that order, with its rows of this input.
void fetch_rows(std::span<uint8_t* const> agents, const vm::InputBinding& input);

}  // namespace bhv::runtime
