#include "compiler/middle/ir/undo.h"

#include <algorithm>

#include "compiler/middle/ir/block_writer.h"

namespace bhv::ir {
namespace {

using vm::Op;

constexpr std::pair<Op, Op> kLoadsAndStores[] = {
    {Op::Load8, Op::Store8}, {Op::Load16, Op::Store16}, {Op::Load32, Op::Store32}, {Op::Load64, Op::Store64}};

Type type_loaded_by(Op load) { return load == Op::Load64 ? Type::Long : Type::Int; }

}  // namespace

bool writes_named_slot(Op op) { return op == Op::SetTag || vm::form_of(op) == vm::Form::Store; }

WrittenSlots written_slots(const Function& check) {
  WrittenSlots slots;
  for (const Block& block : check.blocks) {
    for (const Instruction& each : block) {
      if (each.op == Op::SetTag) slots.emplace(each.operands[0], Op::Load16);
      for (const auto& [load, store] : kLoadsAndStores) {
        if (each.op == store) slots.emplace(each.operands[1], load);
      }
    }
  }
  return slots;
}

// Slots may overlap. That does no harm, since all old values are from the same moment.
void add_undo(Function& check) {
  const WrittenSlots slots = written_slots(check);
  if (slots.empty()) return;
  std::vector<uint32_t> results;
  results.reserve(check.results.size());
  for (const Type type : check.results) results.push_back(add_register(check, type));
  const size_t own_blocks = check.blocks.size();
  BlockWriter out{check, add_block(check, {})};
  for (Block& block : std::span(check.blocks).first(own_blocks)) {
    if (block.back().op != Op::Return) continue;
    const std::vector<uint32_t> values = list_items(check, block.back().operands[0]);
    block.pop_back();
    for (size_t index = 0; index < values.size(); ++index)
      block.push_back({.op = Op::Move, .operands = {results[index], values[index]}});
    block.push_back(jump_to(out.current));
  }

  Block saving;
  for (const auto& [slot, load] : slots) {
    const uint32_t old = add_register(check, type_loaded_by(load));
    saving.push_back({.op = load, .operands = {old, slot}});
    const Op store = std::ranges::find(kLoadsAndStores, load, &std::pair<Op, Op>::first)->second;
    const uint32_t present = out.compute(load, type_loaded_by(load), slot);
    const uint32_t next = add_block(check, {});
    const uint32_t differs = add_block(
        check,
        {{.op = store, .operands = {old, slot}}, load_constant(check, results.back(), 0), jump_to(next)});
    out.emit(
        {.op = load == Op::Load64 ? Op::IfSame : Op::IfEqualInt, .operands = {present, old, next, differs}});
    out.current = next;
  }
  out.emit({.op = Op::Return, .operands = {add_list(check, results)}});
  check.blocks[0].insert(check.blocks[0].begin(), saving.begin(), saving.end());
}

}  // namespace bhv::ir
