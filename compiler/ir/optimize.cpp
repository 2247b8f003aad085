// The order of the passes.
#include "compiler/ir/passes.h"

namespace bhv::ir {
namespace {

// The passes' memory and time grow with the blocks, and the gain does not.
constexpr size_t kMostBlocks = 20'000;

void clean_up(Function& function) {
  simplify(function);
  if (function.blocks.size() > kMostBlocks) return;
  fold_constants(function);
  simplify(function);
  remove_dead_code(function);
  simplify(function);
}

// The backends take the earlier of a branch's targets for the usual one.
void put_rare_blocks_last(Function& function) {
  std::vector<bool> is_usual(function.blocks.size());
  for (std::vector<uint32_t> work{0}; !work.empty();) {
    const uint32_t index = work.back();
    work.pop_back();
    if (is_usual[index] || (index != 0 && is_rare(function.blocks[index]))) continue;
    is_usual[index] = true;
    for_each_target(function, function.blocks[index], [&](uint32_t target) { work.push_back(target); });
  }
  std::vector<uint32_t> order;
  for (const bool wanted : {true, false}) {
    for (uint32_t index = 0; index < function.blocks.size(); ++index) {
      if (is_usual[index] == wanted) order.push_back(index);
    }
  }
  reorder_blocks(function, order);
}

}  // namespace

void optimize(Program& program) {
  for (Function& function : program.functions) clean_up(function);
  add_sleep(program);
  const std::vector<uint32_t> call_counts = count_calls(program);
  for (const uint32_t index : callees_first(program)) {
    Function& function = program.functions[index];
    simplify(function);
    if (function.blocks.size() > kMostBlocks) continue;
    specialize_resumption(function);
    simplify(function);
    inline_calls(program, index, call_counts);
    clean_up(function);
    for (int round = 0; round < 2; ++round) {
      thread_known_branches(function);
      clean_up(function);
    }
    put_rare_blocks_last(function);
  }
}

}  // namespace bhv::ir
