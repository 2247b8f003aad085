#include "compiler/middle/ir/busy_points.h"

#include <algorithm>
#include <ranges>

namespace bhv::ir {
namespace {

using vm::Op;

// There is one search for each.
constexpr uint32_t kMostPoints = 512;

bool may_succeed(const Function& check, uint32_t alarm, uint32_t tag, uint32_t value) {
  const auto sets_tag = [&](const Instruction& each) {
    return each.op == Op::SetTag && each.operands[0] == tag;
  };
  std::vector<bool> is_seen(check.blocks.size());
  for (std::vector<uint32_t> work{0}; !work.empty();) {
    const uint32_t index = work.back();
    work.pop_back();
    if (is_seen[index]) continue;
    is_seen[index] = true;
    const Block& block = check.blocks[index];
    if (succeeds(check, block, alarm) || std::ranges::any_of(block, sets_tag)) return true;
    if (block.back().op == Op::SwitchTag && block.back().operands[0] == tag) {
      work.push_back(case_for(check, block.back(), value));
    } else {
      for_each_target(check, block, [&](uint32_t target) { work.push_back(target); });
    }
  }
  return false;
}

}  // namespace

bool succeeds(const Function& check, const Block& block, uint32_t alarm) {
  return block.back().op == Op::Return && list_items(check, block.back().operands[0]).back() == alarm;
}

bool BusyPoints::is_reached_by(const Block& block) const {
  for (const Instruction& each : std::views::reverse(block)) {
    if (each.op == Op::SetTag && each.operands[0] == tag) return values.contains(each.operands[1]);
    if (is_call(each.op)) break;
  }
  return false;
}

BusyPoints cut_busy_points(Function& check, uint32_t alarm) {
  const Instruction choice = check.blocks[0].back();
  const auto giving_up = std::ranges::find_if(check.blocks, [&](const Block& block) {
    return block.back().op == Op::Return && !succeeds(check, block, alarm);
  });
  if (choice.op != Op::SwitchTag || check.lists[choice.operands[2]] > kMostPoints ||
      giving_up == check.blocks.end())
    return {};
  const auto [tag, first, cases] = std::tuple(choice.operands[0], choice.operands[1], choice.operands[2]);
  BusyPoints busy{tag};
  for (uint32_t index = 0; index < check.lists[cases]; ++index) {
    if (may_succeed(check, alarm, tag, first + index)) continue;
    busy.values.insert(first + index);
    check.lists[cases + 1 + index] = uint32_t(giving_up - check.blocks.begin());
  }
  return busy;
}

}  // namespace bhv::ir
