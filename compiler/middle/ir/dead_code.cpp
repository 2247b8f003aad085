#include <ranges>
#include <set>

#include "compiler/middle/ir/passes.h"

namespace bhv::ir {
namespace {

using vm::Op;

constexpr size_t kMostFlagWords = 16;

// `is_dead` is shown the instructions from the last to the first.
template <class IsDead>
bool remove_from(Block& block, IsDead is_dead) {
  Block kept;
  const bool was_rare = is_rare(block);
  for (const Instruction& each : std::views::reverse(block)) {
    if (!is_dead(each)) kept.push_back(each);
  }
  const bool has_changed = kept.size() != block.size();
  block.assign(kept.rbegin(), kept.rend());
  if (was_rare && !is_rare(block)) block.back().hint = Hint::Rare;
  return has_changed;
}

void remove_unread_results(Function& function) {
  std::vector<uint32_t> reads(function.registers.size());
  for_each_operand(function, [&](char letter, uint32_t reg) {
    if (vm::reads_register(letter)) ++reads[reg];
  });
  const auto is_dead = [&](const Instruction& each) {
    if (!only_gives_result(each.op) || reads[each.operands[0]] != 0) return false;
    for_each_operand(function, each, [&](char letter, uint32_t reg) {
      if (vm::reads_register(letter)) --reads[reg];
    });
    return true;
  };
  // Results mostly flow forwards, so one pass backwards finds nearly all.
  for (int pass = 0; pass < 2; ++pass) {
    for (Block& block : std::views::reverse(function.blocks)) remove_from(block, is_dead);
  }
}

void remove_untested_flags(Function& function, uint32_t word) {
  // Takes the bits that may be tested after the instruction, and gives those before it.
  const auto go_back = [&](const Instruction& each, uint64_t live) {
    if (each.op == Op::SetBit && each.operands[0] == word && each.operands[1] == word) return live;
    if (each.op == Op::IfBit && each.operands[0] == word) return live | uint64_t{1} << each.operands[1] % 64;
    bool is_read = false;
    for_each_operand(function, each, [&](char letter, uint32_t reg) {
      if (vm::writes_register(letter) && reg == word) live = 0;
      is_read = is_read || (vm::reads_register(letter) && reg == word);
    });
    return is_read ? ~uint64_t{0} : live;
  };
  std::vector<uint64_t> live_into(function.blocks.size());
  const auto live_after = [&](const Block& block) {
    uint64_t live = 0;
    for_each_target(function, block, [&](uint32_t target) { live |= live_into[target]; });
    return live;
  };
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (size_t index = function.blocks.size(); index-- > 0;) {
      const Block& block = function.blocks[index];
      uint64_t live = live_after(block);
      for (const Instruction& each : std::views::reverse(block)) live = go_back(each, live);
      has_changed = std::exchange(live_into[index], live) != live || has_changed;
    }
  }
  for (Block& block : function.blocks) {
    uint64_t live = live_after(block);
    remove_from(block, [&](const Instruction& each) {
      const bool is_dead = each.op == Op::SetBit && each.operands[0] == word && each.operands[1] == word &&
                           (live >> each.operands[2] % 64 & 1) == 0;
      live = go_back(each, live);
      return is_dead;
    });
  }
}

// Removes a SetTag if the same tag is set again before anything can see it. The game can see tags whenever it
// is called. A fault in between does not matter, because after a fault the frame is not used.
void remove_overwritten_tags(Block& block) {
  std::set<uint32_t> overwritten;
  remove_from(block, [&](const Instruction& each) {
    if (each.op == Op::SetTag)
      return !vm::is_field(each.operands[0]) && !overwritten.insert(each.operands[0]).second;
    using enum vm::Effects;
    const bool cannot_see_tags =
        only_gives_result(each.op)
            ? each.op != Op::Load16
            : has_only(effects_of(each.op), WritesSlot | ReadsClock | SpendsBudget | Traces);
    if (!cannot_see_tags) overwritten.clear();
    return false;
  });
}

}  // namespace

void remove_dead_code(Function& function) {
  std::set<uint32_t> flag_words;
  for (Block& block : function.blocks) {
    remove_overwritten_tags(block);
    for (const Instruction& each : block) {
      if (each.op == Op::SetBit && flag_words.size() < kMostFlagWords) flag_words.insert(each.operands[0]);
    }
  }
  for (const uint32_t word : flag_words) remove_untested_flags(function, word);
  remove_unread_results(function);
}

}  // namespace bhv::ir
