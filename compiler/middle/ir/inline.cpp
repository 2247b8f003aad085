#include "compiler/middle/ir/passes.h"

namespace bhv::ir {
namespace {

using vm::Op;

constexpr size_t kAlwaysInlined = 12;
constexpr size_t kMostAddedForCallee = 256;  // over all its calls
constexpr size_t kMostAddedForUnit = 1'500;  // a shared behavior or manage_tasks, called in each turn
constexpr size_t kLargestCaller = 1'500;     // LLVM's time grows faster than a function's size

// Gives the block where the copy begins. Its returns go on at `after`.
uint32_t copy_callee(Function& function, const Function& callee, const Instruction& call, uint32_t after) {
  const auto first_register = uint32_t(function.registers.size());
  const auto first_block = uint32_t(function.blocks.size());
  function.registers.insert(function.registers.end(), callee.registers.begin(), callee.registers.end());
  const std::vector<uint32_t> results = list_items(function, call.operands[4]);
  for (const Block& original : callee.blocks) {
    Block block;
    for (const Instruction& source : original) {
      Instruction& each = block.emplace_back(copy_into(function, callee, source));
      for_each_operand(function, each, [&](char letter, uint32_t& value) {
        if (vm::reads_register(letter) || vm::writes_register(letter)) value += first_register;
        if (vm::is_target(letter)) value += first_block;
        if (vm::is_slot(letter) && !vm::is_field(value)) value += vm::frame_slot(call.operands[1]);
        if (letter == 'w') value += call.operands[2];
      });
      if (each.op == Op::Act) each.operands[2] += call.operands[1];
      if (!is_call(each.op)) continue;
      each.operands[1] += call.operands[1];
      each.operands[2] += call.operands[2];
    }
    if (block.back().op == Op::Return) {
      const std::vector<uint32_t> values = list_items(function, block.back().operands[0]);
      block.pop_back();
      for (size_t index = 0; index < values.size(); ++index)
        block.push_back({.op = Op::Move, .operands = {results[index], values[index]}});
      block.push_back(jump_to(after));
    }
    add_block(function, std::move(block));
  }
  Block entry;
  uint32_t parameter = first_register;
  for (const uint32_t argument : list_items(function, call.operands[3]))
    entry.push_back({.op = Op::Move, .operands = {parameter++, argument}});
  entry.push_back(jump_to(first_block));
  return add_block(function, std::move(entry));
}

}  // namespace

bool is_unit(const Function& function) {
  return std::ranges::any_of(function.blocks,
                             [](const Block& each) { return each.back().hint == Hint::Resumption; });
}

void inline_calls(Program& program, uint32_t index, const std::vector<uint32_t>& call_counts) {
  size_t size = size_of(program.functions[index]);
  inline_calls(program.functions[index], [&](const Instruction& call) -> const Function* {
    const Function& callee = program.functions[call.operands[0]];
    if (size > kLargestCaller || callee.blocks.size() > kLargestCaller) return nullptr;
    const size_t added = size_of(callee);
    const size_t most_added = is_unit(callee) ? kMostAddedForUnit : kMostAddedForCallee;
    if (size + added > kLargestCaller ||
        (added > kAlwaysInlined && added * (call_counts[call.operands[0]] - 1) > most_added))
      return nullptr;
    size += added;
    return &callee;
  });
}

void inline_calls(Function& function, const std::function<const Function*(const Instruction&)>& choose) {
  const Function* callee = nullptr;
  const auto is_chosen = [&](const Instruction& each) {
    callee = each.op == Op::Call ? choose(each) : nullptr;
    return callee != nullptr;
  };
  std::vector<uint32_t> order;
  const auto original_count = uint32_t(function.blocks.size());
  for (uint32_t original = 0; original < original_count; ++original) {
    for (uint32_t current = original;;) {
      order.push_back(current);
      Block& block = function.blocks[current];
      const auto found = std::ranges::find_if(block, is_chosen);
      if (found == block.end()) break;
      const Instruction call = *found;
      Block rest(found + 1, block.end());
      block.erase(found, block.end());
      const uint32_t after = add_block(function, std::move(rest));
      const uint32_t entry = copy_callee(function, *callee, call, after);
      function.blocks[entry].front().hint = call.hint;
      function.blocks[current].push_back(jump_to(entry));

      order.push_back(entry);
      for (uint32_t copied = after + 1; copied < entry; ++copied) order.push_back(copied);
      current = after;
    }
  }
  // Each copy goes where its call was, which keeps the registers' lives short.
  reorder_blocks(function, order);
}

}  // namespace bhv::ir
