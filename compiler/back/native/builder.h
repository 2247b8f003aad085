// What the emitters of functions and of whole programs both build with.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>

#include "compiler/back/native/layout.h"

namespace bhv::native {

using llvm::BasicBlock;
using llvm::Value;

// Every native function takes these arguments, and then its own parameters. A turn has no parameters, and
// takes the tag of its resume switch there. A function returns whether it ended without a fault, and then its
// results.
enum Argument : unsigned { kContext, kAgent, kFrame, kActionSlots, kFirstParameter };

// An IRBuilder that knows the runtime's layout on the module's target.
class Builder : public llvm::IRBuilder<> {
 public:
  explicit Builder(llvm::Function* function)
      : IRBuilder(BasicBlock::Create(function->getContext(), "", function)), function_(function) {}

  const Layout layout = layout_for(GetInsertBlock()->getDataLayout().getPointerSize());
  llvm::Type* const i8 = getInt8Ty();
  llvm::Type* const i16 = getInt16Ty();
  llvm::Type* const i32 = getInt32Ty();
  llvm::Type* const i64 = getInt64Ty();
  llvm::Type* const ptr = getPtrTy();
  llvm::Type* const usize = getIntNTy(layout.pointer_size * 8);

  BasicBlock* block() { return BasicBlock::Create(getContext(), "", function_); }
  Value* argument(unsigned index) const { return function_->getArg(index); }
  Value* at(Value* base, size_t offset) { return CreateGEP(i8, base, llvm::ConstantInt::get(usize, offset)); }
  Value* load(llvm::Type* type, Value* base, size_t offset = 0) {
    return CreateAlignedLoad(type, at(base, offset), llvm::Align(1));
  }
  void store(Value* value, Value* base, size_t offset = 0) {
    CreateAlignedStore(value, at(base, offset), llvm::Align(1));
  }
  Value* from_context(llvm::Type* type, size_t offset) { return load(type, argument(kContext), offset); }
  void to_context(Value* value, size_t offset) { store(value, argument(kContext), offset); }

  // As vm::read_scalar.
  Value* read_scalar(const vm::Scalar& scalar, Value* bytes) {
    return sanitize(scalar, load(getIntNTy(scalar.size * 8), bytes, scalar.offset));
  }

  // As vm::Scalar::sanitize, for an integer of the scalar's own size.
  Value* sanitize(const vm::Scalar& scalar, Value* value) {
    if (scalar.kind == vm::TypeKind::Bool) return CreateZExt(CreateIsNotNull(value), i8);
    if (scalar.limit == 0) return value;
    Value* is_valid = CreateICmpULT(value, getInt32(scalar.limit));
    if (scalar.can_be_kept()) {
      Value* kept = CreateSub(value, getInt32(vm::kFirstKeptValue));
      is_valid = CreateOr(is_valid, CreateICmpULT(kept, getInt32(vm::kMaxKeptValues)));
    }
    return CreateSelect(is_valid, value, getInt32(scalar.substitute()));
  }

  // Where the agent's value of an input lies.
  Value* input_row(uint32_t input) {
    Value* binding = at(from_context(ptr, layout.inputs), size_t{input} * layout.input_size);
    Value* row = CreateZExt(load(i32, argument(kAgent), offsetof(vm::AgentHeader, row)), usize);
    Value* offset = CreateMul(row, load(usize, binding, layout.input_stride));
    return CreateGEP(i8, load(ptr, binding, layout.input_base), offset);
  }

  // Goes on in a new block if the condition holds.
  void require(Value* condition, BasicBlock* otherwise, bool is_likely = true) {
    BasicBlock* holds = block();
    CreateCondBr(condition, holds, otherwise,
                 is_likely ? llvm::MDBuilder(getContext()).createBranchWeights(2000, 1) : nullptr);
    SetInsertPoint(holds);
  }

  Value* call_pointer(llvm::Type* result, Value* callee, llvm::ArrayRef<Value*> arguments) {
    llvm::SmallVector<llvm::Type*> types;
    for (const Value* each : arguments) types.push_back(each->getType());
    return CreateCall(llvm::FunctionType::get(result, types, false), callee, arguments);
  }

  // Gives the callee's struct of success and results.
  Value* call_function(llvm::Function* callee, llvm::ArrayRef<Value*> arguments) {
    llvm::CallInst* call = CreateCall(callee, arguments);
    call->setCallingConv(callee->getCallingConv());
    return call;
  }

  // Runs a function from outside, with a full budget. Gives whether it ended without a fault.
  Value* run(llvm::Function* callee, Value* agent, Value* frame, Value* action_slots, Value* tag = nullptr) {
    to_context(from_context(i64, layout.budget), layout.fuel);
    llvm::SmallVector<Value*> arguments{argument(kContext), agent, frame, action_slots};
    if (tag != nullptr) arguments.push_back(tag);
    return CreateExtractValue(call_function(callee, arguments), 0);
  }

 private:
  llvm::Function* function_;
};

}  // namespace bhv::native
