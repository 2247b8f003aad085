// Constant folding and jump threading. Both use the facts that are known at the start of each block.
#include <map>
#include <set>

#include "compiler/middle/ir/facts.h"

namespace bhv::ir {
namespace {

using vm::Op;

constexpr size_t kMostThreaded = 10;  // instructions copied for one edge
constexpr size_t kMostHops = 16;

// The facts at the start of each block. A block that is never reached has none.
std::vector<std::optional<Facts>> find_facts(const Function& function, const Constants& constants) {
  constexpr uint32_t kMostVisits = 24;
  std::vector<std::optional<Facts>> known(function.blocks.size());
  std::vector<uint32_t> visits(function.blocks.size());
  known[0].emplace(constants);
  for (std::set<uint32_t> work{0}; !work.empty();) {
    const uint32_t index = work.extract(work.begin()).value();
    const Block& block = function.blocks[index];
    if (++visits[index] > kMostVisits) known[index].emplace(constants);
    Facts facts = known[index].value();
    for (size_t at = 0; at + 1 < block.size(); ++at) facts.step(function, block[at]);
    for (auto& [target, passed] : facts.successors(function, block.back())) {
      if (known[target] && !known[target]->meet(passed)) continue;
      if (!known[target]) known[target] = std::move(passed);
      work.insert(target);
    }
  }
  return known;
}

// Appends the folded instructions of a block, except for its last instruction.
void fold_body(const Function& function, const Block& block, Facts& facts, Block& folded) {
  for (size_t at = 0; at + 1 < block.size(); ++at) {
    if (const auto instruction = facts.step(function, block[at])) folded.push_back(*instruction);
  }
}

// Follows an edge for as long as the outcome of each branch is known, and gives that path as one block.
std::optional<Block> find_short_cut(const Function& function, uint32_t start, Facts facts) {
  Block way;
  std::optional<Block> best;
  for (size_t hops = 0; hops < kMostHops && function.blocks[start].size() <= 4 * kMostThreaded; ++hops) {
    const Block& block = function.blocks[start];
    if (is_rare(block)) break;
    fold_body(function, block, facts, way);
    const std::optional<uint32_t> target = facts.known_target(function, block.back());
    if (!target || size_of(way) > kMostThreaded) break;
    start = *target;
    if (block.back().op == Op::Jump) continue;
    best = way;
    best->push_back(jump_to(start));
  }
  return best;
}

}  // namespace

void fold_constants(Function& function) {
  const Constants constants = find_constants(function);
  std::vector<std::optional<Facts>> known = find_facts(function, constants);
  for (size_t index = 0; index < known.size(); ++index) {
    std::optional<Facts>& facts = known[index];
    if (!facts) continue;
    Block& block = function.blocks[index];
    Block folded;
    fold_body(function, block, *facts, folded);
    const std::optional<uint32_t> target = facts->known_target(function, block.back());
    folded.push_back(target ? jump_to(*target) : block.back());
    // A switch may be left with cases that cannot be taken, whose blocks have not been looked at.
    const auto edges = facts->successors(function, block.back());
    for_each_target(function, folded, [&](uint32_t& each) {
      if (!known[each]) each = edges.front().first;
    });
    if (is_rare(block) && !is_rare(folded)) folded.back().hint = Hint::Rare;
    block = std::move(folded);
  }
}

void thread_jumps(Function& function) {
  const Constants constants = find_constants(function);
  std::vector<std::optional<Facts>> known = find_facts(function, constants);
  // The copies are all made from the function as it was, for which the facts hold.
  const Function before = function;
  const std::vector<bool> is_usual = find_usual_blocks(function);
  size_t budget = size_of(function) / 2 + 64;
  for (size_t index = 0; index < known.size(); ++index) {
    std::optional<Facts>& facts = known[index];
    if (!facts || !is_usual[index]) continue;
    const Block& block = before.blocks[index];
    for (size_t at = 0; at + 1 < block.size(); ++at) facts->step(before, block[at]);
    std::map<uint32_t, uint32_t> replacements;
    const auto edges = facts->successors(before, block.back());
    // Both outcomes lead there, each with its own facts.
    if (edges.size() == 2 && edges[0].first == edges[1].first) continue;
    for (const auto& [target, passed] : edges) {
      std::optional<Block> way =
          replacements.contains(target) ? std::nullopt : find_short_cut(before, target, passed);
      if (!way || size_of(*way) - 1 > budget) continue;
      budget -= size_of(*way) - 1;
      for (Instruction& each : *way) each = copy_into(function, before, each);
      replacements[target] = add_block(function, std::move(*way));
    }
    for_each_target(function, function.blocks[index], [&](uint32_t& target) {
      if (const auto found = replacements.find(target); found != replacements.end()) target = found->second;
    });
  }
}

}  // namespace bhv::ir
