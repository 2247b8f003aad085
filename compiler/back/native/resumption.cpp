#include "compiler/back/native/resumption.h"

#include <map>

namespace bhv::native {
namespace {

using vm::Op;

bool may_change(const vm::Program& program, const vm::Function& function, const vm::Instruction& instruction,
                uint32_t tag) {
  if (is_call(instruction.op)) return program.needs(instruction.operands[0]).frame_bytes > 0;
  if (!has_any(effects_of(instruction.op), vm::Effects::WritesSlot)) return false;
  bool overlaps = false;
  vm::for_each_operand(function, instruction, [&](char letter, uint32_t slot) {
    if (!vm::is_slot(letter) || vm::is_field(slot)) return;
    overlaps = vm::slot_offset(slot) < tag + 2 && tag < vm::slot_offset(slot) + (letter - '0');
  });
  return overlaps;
}

// Whether the search for a turn's first inputs may go on past the instruction. It stops at calls, at actions
// and at switches.
bool is_cheap_and_local(Op op) {
  using enum vm::Effects;
  constexpr vm::Effects kLocal =
      Branches | ReadsSlot | WritesSlot | ReadsSelf | ReadsInputs | ReadsClock | ReadsMail | Faults;
  return op == Op::Trace || (has_only(effects_of(op), kLocal) && !is_switch(op));
}

}  // namespace

std::optional<uint32_t> find_resumption(const vm::Program& program, const vm::Kind& kind) {
  const uint32_t resume = kind.waits.resume;
  if (resume == vm::WaitTable::kNoResume) return std::nullopt;
  const vm::Function& function = program.module().functions[kind.turn];
  const uint32_t tag = vm::slot_offset(function.code[resume].operands[0]);
  std::vector<uint32_t> work;
  for (uint32_t at = 0; at < function.code.size(); ++at) {
    if (may_change(program, function, function.code[at], tag)) work.push_back(at);
  }
  std::vector<bool> follows_change(function.code.size());
  while (!work.empty()) {
    const uint32_t at = work.back();
    work.pop_back();
    if (follows_change[at]) continue;
    follows_change[at] = true;
    if (vm::falls_through(function.code[at].op)) work.push_back(at + 1);
    vm::for_each_operand(function, function.code[at], [&](char letter, uint32_t target) {
      if (vm::is_target(letter)) work.push_back(target);
    });
  }
  return follows_change[resume] ? std::nullopt : std::optional(resume);
}

std::vector<uint32_t> inputs_read_after(const vm::Function& turn, uint32_t resumption) {
  constexpr int kFarthest = 24;
  constexpr size_t kMostInputs = 4;
  const std::span<const uint32_t> cases = turn.list(turn.code[resumption].operands[2]);
  std::map<std::pair<uint32_t, uint32_t>, size_t> reads;
  std::vector<uint32_t> common;
  for (uint32_t at : cases) {
    for (int step = 0; step < kFarthest && common.size() < kMostInputs; ++step) {
      const auto& [op, operands] = turn.code[at];
      if (op == Op::Input && ++reads[{operands[1], operands[2]}] == cases.size() * 3 / 4 + 1)
        common.push_back(at);
      if (!is_cheap_and_local(op)) break;
      if (vm::falls_through(op)) {
        ++at;
      } else {
        // The compiler puts rare code last.
        const size_t last = vm::signature_of(op).size() - 1;
        at = std::min(operands[last], operands[op == Op::Jump ? last : last - 1]);
      }
    }
  }
  return common;
}

}  // namespace bhv::native
