#include "compiler/middle/ir/passes.h"

namespace bhv::ir {

using vm::Op;

std::vector<uint32_t> count_calls(const Program& program) {
  std::vector<uint32_t> counts(program.functions.size());
  for (const Function& function : program.functions) {
    if (function.is_for_patches) continue;
    for_each_operand(function, [&](char letter, uint32_t callee) {
      if (letter == 'c') ++counts[callee];
    });
  }
  return counts;
}

std::vector<uint32_t> callees_first(const Program& program) {
  std::vector<uint32_t> waiting = count_calls(program);
  std::vector<uint32_t> order;
  for (uint32_t index = 0; index < waiting.size(); ++index) {
    if (waiting[index] == 0) order.push_back(index);
  }
  for (size_t done = 0; done < order.size(); ++done) {
    if (program.functions[order[done]].is_for_patches) continue;
    for_each_operand(program.functions[order[done]], [&](char letter, uint32_t callee) {
      if (letter == 'c' && --waiting[callee] == 0) order.push_back(callee);
    });
  }
  return {order.rbegin(), order.rend()};
}

void reorder_blocks(Function& function, const std::vector<uint32_t>& order) {
  std::vector<uint32_t> number(order.size());
  std::vector<Block> blocks;
  for (const uint32_t block : order) {
    number[block] = uint32_t(blocks.size());
    blocks.push_back(std::move(function.blocks[block]));
  }
  function.blocks = std::move(blocks);
  for (Block& block : function.blocks)
    for_each_target(function, block, [&](uint32_t& to) { to = number[to]; });
}

uint32_t case_for(const Function& function, const Instruction& choice, uint64_t value) {
  const uint32_t index = uint32_t(value) - choice.operands[1];
  const uint32_t list = choice.operands[2];
  return index < function.lists[list] ? function.lists[list + 1 + index] : choice.operands[3];
}

uint32_t add_list(Function& function, std::span<const uint32_t> items) {
  const auto list = uint32_t(function.lists.size());
  function.lists.push_back(uint32_t(items.size()));
  function.lists.insert(function.lists.end(), items.begin(), items.end());
  return list;
}

std::vector<uint32_t> list_items(const Function& function, uint32_t list) {
  const auto first = function.lists.begin() + list + 1;
  return {first, first + function.lists[list]};
}

Instruction copy_into(Function& function, const Function& from, Instruction instruction) {
  const std::string_view signature = vm::signature_of(instruction.op);
  for (size_t i = 0; i < signature.size(); ++i) {
    if (vm::is_list(signature[i]))
      instruction.operands[i] = add_list(function, list_items(from, instruction.operands[i]));
  }
  return instruction;
}

uint32_t add_register(Function& function, Type type) {
  function.registers.push_back(type);
  return uint32_t(function.registers.size() - 1);
}

uint32_t add_block(Function& function, Block block) {
  function.blocks.push_back(std::move(block));
  return uint32_t(function.blocks.size() - 1);
}

Instruction jump_to(uint32_t block) { return {.op = Op::Jump, .operands = {block}}; }

Instruction load_constant(const Function& function, uint32_t reg, uint64_t bits) {
  if (function.registers[reg] != Type::Long) return {.op = Op::Const32, .operands = {reg, uint32_t(bits)}};
  return {.op = Op::Const64, .operands = {reg, uint32_t(bits), uint32_t(bits >> 32)}};
}

size_t size_of(const Block& block) {
  return std::ranges::count_if(block, [](const Instruction& each) { return each.op != Op::Trace; });
}

size_t size_of(const Function& function) {
  size_t size = 0;
  for (const Block& block : function.blocks) size += size_of(block);
  return size;
}

bool is_rare(const Block& block) {
  return std::ranges::any_of(block, [](const Instruction& each) { return each.hint == Hint::Rare; });
}

std::vector<bool> find_usual_blocks(const Function& function) {
  std::vector<std::vector<uint32_t>> predecessors(function.blocks.size());
  std::vector<bool> is_reached(function.blocks.size());
  std::vector<uint32_t> ends;
  const auto flood = [](std::vector<uint32_t> work, std::vector<bool>& is_seen, auto add_neighbours) {
    while (!work.empty()) {
      const uint32_t index = work.back();
      work.pop_back();
      if (is_seen[index]) continue;
      is_seen[index] = true;
      add_neighbours(index, work);
    }
  };
  flood({0}, is_reached, [&](uint32_t index, std::vector<uint32_t>& work) {
    if (function.blocks[index].back().op == Op::Return) ends.push_back(index);
    for_each_target(function, function.blocks[index], [&](uint32_t target) {
      if (is_rare(function.blocks[target])) return;
      predecessors[target].push_back(index);
      work.push_back(target);
    });
  });
  std::vector<bool> is_usual(function.blocks.size());
  flood(ends, is_usual, [&](uint32_t index, std::vector<uint32_t>& work) {
    work.insert(work.end(), predecessors[index].begin(), predecessors[index].end());
  });
  is_usual[0] = true;
  return is_usual;
}

}  // namespace bhv::ir
