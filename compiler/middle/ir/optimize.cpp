// The order of the passes.
#include "compiler/middle/ir/passes.h"

namespace bhv::ir {
namespace {

// The passes' memory and time grow with the blocks, and the gain does not.
constexpr size_t kMostBlocks = 20'000;

// A comparison is predicted better than a jump through a table.
void compare_single_cases(Function& function) {
  for (Block& block : function.blocks) {
    const Instruction choice = block.back();
    if (choice.op != vm::Op::Switch || function.lists[choice.operands[2]] != 1) continue;
    const uint32_t value = add_register(function, Type::Int);
    block.back() = load_constant(function, value, choice.operands[1]);
    block.push_back(
        {vm::Op::IfEqualInt,
         choice.hint,
         {choice.operands[0], value, function.lists[choice.operands[2] + 1], choice.operands[3]}});
  }
}

// The backends assume that the earlier of a branch's two targets is the likely one.
void put_rare_blocks_last(Function& function) {
  const std::vector<bool> is_usual = find_usual_blocks(function);
  std::vector<uint32_t> order;
  for (const bool wanted : {true, false}) {
    for (uint32_t index = 0; index < function.blocks.size(); ++index) {
      if (is_usual[index] == wanted) order.push_back(index);
    }
  }
  reorder_blocks(function, order);
}

}  // namespace

void clean_up(Function& function) {
  simplify(function);
  if (function.blocks.size() > kMostBlocks) return;
  fold_constants(function);
  simplify(function);
  remove_dead_code(function);
  simplify(function);
}

void optimize(Program& program, const vm::Module& verified) {
  for (Function& function : program.functions) clean_up(function);
  add_sleep(program, verified);
  const std::vector<uint32_t> call_counts = count_calls(program);
  for (const uint32_t index : callees_first(program)) {
    Function& function = program.functions[index];
    simplify(function);
    if (function.blocks.size() > kMostBlocks || function.is_for_patches) continue;
    specialize_resumption(function);
    simplify(function);
    inline_calls(program, index, call_counts);
    clean_up(function);
    for (int round = 0; round < 2; ++round) {
      thread_jumps(function);
      clean_up(function);
    }
    compare_single_cases(function);
    put_rare_blocks_last(function);
  }
}

}  // namespace bhv::ir
