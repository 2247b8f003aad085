// The optimizer's passes, and what they share. Each leaves a function that `simplify` can tidy.
#pragma once

#include <functional>

#include "compiler/middle/ir/ir.h"

namespace bhv::ir {

// Copies small callees, and those with one caller, into the function. `call_counts` is by function.
void inline_calls(Program& program, uint32_t index, const std::vector<uint32_t>& call_counts);

// Computes what is constant, and drops the branches that cannot be taken.
void fold_constants(Function& function);

// Jump threading: if the outcome of a branch is known on one edge that leads to it, that edge skips the
// branch.
void thread_jumps(Function& function);

// Removes results that nothing reads, flags that nothing tests, and tags that are set again at once.
void remove_dead_code(Function& function);

// Gives each wait point its own copy of the rules that are checked on the way to it.
void specialize_resumption(Function& function);
// The same for the cases of any SwitchTag. Another instruction is ignored.
void specialize_switch(Function& function, Instruction choice);

// Ends each kind's turn with a sleep check, which puts the agent to sleep if its next turns would do nothing.
void add_sleep(Program& program, const vm::Module& verified);

// ---- Shared

// Replaces each call for which `choose` gives a function with a copy of that.
void inline_calls(Function& function, const std::function<const Function*(const Instruction&)>& choose);

// Whether it is a shared behavior, or `manage_tasks`.
bool is_unit(const Function& function);

// Folds constants and removes dead code.
void clean_up(Function& function);

// For each function, the number of instructions that call it. Code for patches does not count, so that it
// has no influence on the code of a turn.
std::vector<uint32_t> count_calls(const Program& program);

// All functions, ordered so that each comes after those that it calls, unless it is for patches.
std::vector<uint32_t> callees_first(const Program& program);

// `order` has each block once, and the entry first.
void reorder_blocks(Function& function, const std::vector<uint32_t>& order);

// Where a switch leads for the value.
uint32_t case_for(const Function& function, const Instruction& choice, uint64_t value);

// Appends a list operand.
uint32_t add_list(Function& function, std::span<const uint32_t> items);
std::vector<uint32_t> list_items(const Function& function, uint32_t list);

// Prepares an instruction of `from` for use in `function`, by copying its lists. The two may be the same
// function. Passes rewrite lists in place, so no two instructions may share one.
Instruction copy_into(Function& function, const Function& from, Instruction instruction);

uint32_t add_register(Function& function, Type type);
uint32_t add_block(Function& function, Block block);
Instruction jump_to(uint32_t block);
Instruction load_constant(const Function& function, uint32_t reg, uint64_t bits);

// Traces do not count, so that --strip changes nothing else.
size_t size_of(const Block& block);
size_t size_of(const Function& function);
bool is_rare(const Block& block);

// For each block: whether it lies on a path from the entry to a Return that has no rare block.
std::vector<bool> find_usual_blocks(const Function& function);

}  // namespace bhv::ir
