// Tail duplication for the switch that resumes an agent.
//
// A resuming agent first passes the rules of its behavior, and then another switch on the same tag finds
// where it waits. This pass gives each wait point its own copy of that path, with the later switches
// resolved. The first switch is then the only branch that is hard to predict, and the rules after it almost
// always fall through to the next block.
//
// Invariants:
// - A block is copied only if the tag still has the same value at its end.
// - Only a fixed number of instructions is copied for each point, and none that spends budget. So the copies
//   contain no loop.
#include <unordered_map>

#include "compiler/middle/ir/passes.h"

namespace bhv::ir {
namespace {

using vm::Op;

constexpr uint32_t kMostPoints = 128;
constexpr size_t kMostCopiedInstructions = 40;  // for each point

class PathCopier {
 public:
  PathCopier(Function& function, uint32_t tag, uint32_t point)
      : function_(function), tag_(tag), point_(point) {}

  // Gives the block to go to in place of `start`.
  uint32_t run(uint32_t start) {
    const size_t block_count = function_.blocks.size();
    const uint32_t copy = copy_of(start);
    if (has_resolved_a_switch_) return copy;
    function_.blocks.resize(block_count);
    return start;
  }

 private:
  // A callee writes its caller's tag only to cancel what waits there. Nothing reads the tag after that.
  bool keeps_point(const Block& block) const {
    return std::none_of(block.begin(), block.end(), [&](const Instruction& each) {
      return each.hint == Hint::Rare || each.op == Op::Burn ||
             (each.op == Op::SetTag && each.operands[0] == tag_);
    });
  }

  std::optional<uint32_t> resolved_target(const Instruction& last) const {
    if (last.op != Op::SwitchTag || last.operands[0] != tag_) return std::nullopt;
    return case_for(function_, last, point_);
  }

  uint32_t copy_of(uint32_t original) {
    if (const auto known = copies_.find(original); known != copies_.end()) return known->second;
    Block block = function_.blocks[original];
    if (!keeps_point(block) || block.back().op == Op::Return ||
        copied_ + size_of(block) > kMostCopiedInstructions) {
      return original;
    }
    if (const auto target = resolved_target(block.back())) {
      has_resolved_a_switch_ = true;
      if (block.size() == 1) return copies_[original] = copy_of(*target);
      block.back() = jump_to(*target);
    }
    copied_ += size_of(block);
    const uint32_t copy = add_block(function_, {});
    for (Instruction& each : block) each = copy_into(function_, function_, each);
    // The copied path ends at an action. Lists of targets are not followed, because a list may move in memory
    // while its items are being copied.
    if (block.back().op != Op::Act) {
      const std::string_view signature = vm::signature_of(block.back().op);
      for (size_t i = 0; i < signature.size(); ++i) {
        if (signature[i] == 't') block.back().operands[i] = copy_of(block.back().operands[i]);
      }
    }
    function_.blocks[copy] = std::move(block);
    return copies_[original] = copy;
  }

  Function& function_;
  uint32_t tag_;
  uint32_t point_;
  std::unordered_map<uint32_t, uint32_t> copies_;
  size_t copied_ = 0;
  bool has_resolved_a_switch_ = false;
};

}  // namespace

void specialize_resumption(Function& function) {
  const auto found = std::find_if(function.blocks.begin(), function.blocks.end(), [](const Block& block) {
    return block.back().op == Op::SwitchTag && block.back().hint == Hint::Resumption;
  });
  if (found != function.blocks.end()) specialize_switch(function, found->back());
}

void specialize_switch(Function& function, Instruction choice) {
  if (choice.op != Op::SwitchTag) return;
  const auto& operands = choice.operands;
  const uint32_t count = function.lists[operands[2]];
  for (uint32_t index = 0; count <= kMostPoints && index < count; ++index) {
    const size_t item = operands[2] + 1 + index;
    const uint32_t copy = PathCopier(function, operands[0], operands[1] + index).run(function.lists[item]);
    function.lists[item] = copy;
  }
}

}  // namespace bhv::ir
