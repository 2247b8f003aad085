#include "compiler/middle/ir/ir.h"

namespace bhv::ir {
namespace {

using vm::Op;

// Every cycle holds a Burn, so a chain of bare jumps has an end.
void thread_jumps(Function& function) {
  std::vector<uint32_t> next(function.blocks.size());
  for (uint32_t block = 0; block < next.size(); ++block) {
    const Instruction& first = function.blocks[block].front();
    next[block] = first.op == Op::Jump ? first.operands[0] : block;
  }
  for (Block& block : function.blocks) {
    for_each_target(function, block, [&](uint32_t& target) {
      const uint32_t start = target;
      while (next[target] != target) target = next[target];
      for (uint32_t passed = start; passed != target;) passed = std::exchange(next[passed], target);
    });
  }
}

// How many edges from reachable code lead to each block. The entry counts one more.
std::vector<uint32_t> count_predecessors(Function& function) {
  std::vector<uint32_t> counts(function.blocks.size());
  std::vector<uint32_t> work{0};
  counts[0] = 1;
  while (!work.empty()) {
    Block& block = function.blocks[work.back()];
    work.pop_back();
    for_each_target(function, block, [&](uint32_t target) {
      if (counts[target]++ == 0) work.push_back(target);
    });
  }
  return counts;
}

void merge_and_prune_blocks(Function& function) {
  // A block that is moved far from its successors would keep its registers live all the way there.
  constexpr uint32_t kFar = 256;
  std::vector<uint32_t> predecessors = count_predecessors(function);
  std::vector<std::pair<uint32_t, uint32_t>> places;
  for (uint32_t index = 0; index < function.blocks.size(); ++index) {
    Block& block = function.blocks[index];
    uint32_t place = index;
    while (predecessors[index] > 0 && block.back().op == Op::Jump &&
           predecessors[block.back().operands[0]] == 1) {
      const uint32_t next = block.back().operands[0];
      block.pop_back();
      block.insert(block.end(), function.blocks[next].begin(), function.blocks[next].end());
      predecessors[next] = 0;
      if (index != 0 && next > index + kFar) place = next;
    }
    places.emplace_back(place, index);
  }
  std::vector<uint32_t> number(function.blocks.size());
  std::vector<Block> kept;
  std::ranges::stable_sort(places);
  for (const auto& [place, index] : places) {
    number[index] = uint32_t(kept.size());
    if (predecessors[index] > 0) kept.push_back(std::move(function.blocks[index]));
  }
  function.blocks = std::move(kept);
  for (Block& block : function.blocks) {
    for_each_target(function, block, [&](uint32_t& target) { target = number[target]; });
  }
}

// `t = ...; x = t` becomes `x = ...` when nothing else names t.
void fold_moves(Function& function) {
  std::vector<uint32_t> mentions(function.registers.size());
  for_each_operand(function, [&](char letter, uint32_t reg) {
    if (vm::reads_register(letter) || vm::writes_register(letter)) ++mentions[reg];
  });
  for (Block& block : function.blocks) {
    Block folded;
    for (const Instruction& instruction : block) {
      bool is_folded = false;
      if (instruction.op == Op::Move && !folded.empty() && mentions[instruction.operands[1]] == 2) {
        for_each_operand(function, folded.back(), [&](char letter, uint32_t& reg) {
          if (!vm::writes_register(letter) || reg != instruction.operands[1]) return;
          reg = instruction.operands[0];
          is_folded = true;
        });
      }
      if (!is_folded) folded.push_back(instruction);
    }
    block = std::move(folded);
  }
}

}  // namespace

void simplify(Function& function) {
  thread_jumps(function);
  merge_and_prune_blocks(function);
  fold_moves(function);
}

}  // namespace bhv::ir
