#include "compiler/back/codegen/registers.h"

#include <queue>

namespace bhv::codegen {
namespace {

constexpr uint32_t kNone = UINT32_MAX;

// Positions count through the blocks in order, two for each instruction: it reads, and then it writes.
struct Interval {
  uint32_t first = kNone;
  uint32_t last = 0;

  void cover(uint32_t position) {
    first = std::min(first, position);
    last = std::max(last, position);
  }
};

struct Usage {
  Interval interval;
  std::vector<uint32_t> written_in;  // blocks, ascending
  std::vector<uint32_t> live_into;   // blocks that read it before they write it
};

std::vector<Usage> find_usage(const ir::Function& function) {
  std::vector<Usage> usage(function.registers.size());
  std::vector<Interval> extents(function.blocks.size());
  std::vector<std::vector<uint32_t>> predecessors(function.blocks.size());
  for (uint32_t reg = 0; reg < function.parameter_count; ++reg) usage[reg].interval.cover(0);

  uint32_t position = 1;
  for (uint32_t block = 0; block < function.blocks.size(); ++block) {
    extents[block].cover(position);
    const auto is_written = [&](const Usage& each) {
      return !each.written_in.empty() && each.written_in.back() == block;
    };
    for (const ir::Instruction& instruction : function.blocks[block]) {
      ir::for_each_operand(function, instruction, [&](char letter, uint32_t value) {
        if (vm::is_target(letter)) predecessors[value].push_back(block);
        if (!vm::reads_register(letter)) return;
        usage[value].interval.cover(position);
        if (!is_written(usage[value])) usage[value].live_into.push_back(block);
      });
      ir::for_each_operand(function, instruction, [&](char letter, uint32_t value) {
        if (!vm::writes_register(letter)) return;
        usage[value].interval.cover(position + 1);
        if (!is_written(usage[value])) usage[value].written_in.push_back(block);
      });
      position += 2;
    }
    extents[block].cover(position - 1);
  }

  // Walking back from each read costs only as much as the register is live.
  std::vector<uint32_t> visited_for(function.blocks.size(), kNone);
  for (uint32_t reg = 0; reg < usage.size(); ++reg) {
    auto& [interval, written_in, work] = usage[reg];
    while (!work.empty()) {
      const uint32_t block = work.back();
      work.pop_back();
      if (std::exchange(visited_for[block], reg) == reg) continue;
      interval.cover(extents[block].first);
      for (const uint32_t before : predecessors[block]) {
        interval.cover(extents[before].last);
        if (!std::binary_search(written_in.begin(), written_in.end(), before)) work.push_back(before);
      }
    }
  }
  return usage;
}

template <class T>
using LeastFirst = std::priority_queue<T, std::vector<T>, std::greater<>>;

}  // namespace

RegisterMap allocate_registers(const ir::Function& function) {
  const std::vector<Usage> usage = find_usage(function);
  std::vector<std::pair<uint32_t, uint32_t>> by_start;
  for (uint32_t reg = 0; reg < usage.size(); ++reg) {
    if (usage[reg].interval.first != kNone) by_start.emplace_back(usage[reg].interval.first, reg);
  }
  std::sort(by_start.begin(), by_start.end());

  RegisterMap map{std::vector<uint32_t>(usage.size()), 0};
  LeastFirst<uint32_t> unused;
  LeastFirst<std::pair<uint32_t, uint32_t>> in_use_until;
  for (const auto& [start, reg] : by_start) {
    for (; !in_use_until.empty() && in_use_until.top().first < start; in_use_until.pop()) {
      unused.push(in_use_until.top().second);
    }
    if (unused.empty()) unused.push(map.count++);
    map.numbers[reg] = unused.top();
    unused.pop();
    in_use_until.emplace(usage[reg].interval.last, map.numbers[reg]);
  }
  return map;
}

}  // namespace bhv::codegen
