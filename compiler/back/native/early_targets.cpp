#include "compiler/back/native/early_targets.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <map>

namespace bhv::native {
namespace {

using llvm::BasicBlock;

// With fewer, LLVM compares. With more, the table would be too large to stay in the cache.
constexpr unsigned kFewestCases = 4;
constexpr uint64_t kLargestCase = 1024;

// The tag, if the switch is on one that was loaded in an earlier round of a loop.
llvm::PHINode* early_tag_of(llvm::SwitchInst& choice) {
  auto* tag = llvm::dyn_cast<llvm::PHINode>(choice.getCondition());
  const auto is_load = [](const llvm::Value* value) { return llvm::isa<llvm::LoadInst>(value); };
  const auto is_small = [](const auto& each) { return each.getCaseValue()->getValue().ule(kLargestCase); };
  return tag != nullptr && choice.getNumCases() >= kFewestCases &&
                 llvm::all_of(tag->incoming_values(), is_load) && llvm::all_of(choice.cases(), is_small)
             ? tag
             : nullptr;
}

// By the tag's value. The last is for all larger values.
std::vector<llvm::Constant*> list_targets(llvm::SwitchInst& choice) {
  llvm::Constant* const otherwise = llvm::BlockAddress::get(choice.getDefaultDest());
  std::vector<llvm::Constant*> targets;
  for (const auto& each : choice.cases()) {
    const size_t value = each.getCaseValue()->getZExtValue();
    if (value + 2 > targets.size()) targets.resize(value + 2, otherwise);
    targets[value] = llvm::BlockAddress::get(each.getCaseSuccessor());
  }
  return targets;
}

llvm::PHINode* look_up(llvm::PHINode& tag, const std::vector<llvm::Constant*>& targets) {
  llvm::IRBuilder<> b(&tag);
  auto* type = llvm::ArrayType::get(b.getPtrTy(), targets.size());
  auto* table = new llvm::GlobalVariable(*tag.getModule(), type, true, llvm::GlobalValue::PrivateLinkage,
                                         llvm::ConstantArray::get(type, targets), "bhv.targets");
  llvm::PHINode* target = b.CreatePHI(b.getPtrTy(), tag.getNumIncomingValues());
  std::map<llvm::Value*, llvm::Value*> found;
  for (unsigned edge = 0; edge < tag.getNumIncomingValues(); ++edge) {
    auto* load = llvm::cast<llvm::Instruction>(tag.getIncomingValue(edge));
    if (!found.contains(load)) {
      b.SetInsertPoint(load->getNextNode());
      llvm::Value* index = b.CreateBinaryIntrinsic(llvm::Intrinsic::umin, b.CreateZExt(load, b.getInt64Ty()),
                                                   b.getInt64(targets.size() - 1));
      // Volatile, or the code generator would move it down to the jump.
      found[load] = b.CreateLoad(b.getPtrTy(), b.CreateGEP(b.getPtrTy(), table, index), true);
    }
    target->addIncoming(found[load], tag.getIncomingBlock(edge));
  }
  return target;
}

void jump_to(llvm::Value* target, llvm::SwitchInst& choice) {
  llvm::IndirectBrInst* jump = llvm::IRBuilder<>(&choice).CreateIndirectBr(target);
  llvm::SmallPtrSet<BasicBlock*, 32> seen;
  for (BasicBlock* successor : llvm::successors(&choice)) {
    if (seen.insert(successor).second) {
      jump->addDestination(successor);
    } else {
      successor->removePredecessor(choice.getParent(), true);
    }
  }
  choice.eraseFromParent();
}

}  // namespace

void look_up_targets_early(llvm::Function& function) {
  for (BasicBlock& block : function) {
    auto* choice = llvm::dyn_cast<llvm::SwitchInst>(block.getTerminator());
    if (llvm::PHINode* tag = choice != nullptr ? early_tag_of(*choice) : nullptr)
      return jump_to(look_up(*tag, list_targets(*choice)), *choice);
  }
}

}  // namespace bhv::native
