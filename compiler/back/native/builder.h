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

// LLVM's time grows faster than a function's size. So a large one is written for size, and gets fewer passes.
inline constexpr llvm::StringLiteral kLargeAttribute = "bhv-large";
inline bool is_large(const llvm::Function& function) { return function.hasFnAttribute(kLargeAttribute); }

// Nothing is thrown through this code, but a game's profiler and crash reporter walk the stack through it.
void add_common_attributes(llvm::Function& function);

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

  Value* has_mail(Value* agent) {
    Value* life = load(i8, agent, offsetof(vm::AgentHeader, life_and_starts));
    return CreateIsNull(CreateAnd(life, from_context(i8, layout.no_mail)));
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

  // Calls one of vm::Helpers, with the context and then these arguments.
  Value* helper(llvm::Type* result, size_t offset, llvm::ArrayRef<Value*> arguments) {
    llvm::SmallVector<Value*> all{argument(kContext)};
    all.append(arguments.begin(), arguments.end());
    return call_pointer(result, load(ptr, from_context(ptr, layout.helpers), offset), all);
  }

  // Fills the game's cells. `word_for(scalar, offset)` gives each word. The offset is that of its argument in
  // a frame, where the arguments lie side by side.
  template <class WordFor>
  void pass_arguments(const vm::Module& module, const vm::Signature& callee, WordFor word_for) {
    size_t cell = layout.arguments;
    size_t offset = 0;
    for (const vm::Parameter& parameter : callee.parameters) {
      const vm::Type& type = module.types[parameter.type];
      for (const vm::Scalar& scalar : type.scalars)
        to_context(word_for(scalar, offset), cell + scalar.offset);
      cell += sizeof(bhv_value);
      offset += type.extent.size;
    }
  }

  Value* call_game(size_t table, uint32_t index, Value* scratch) {
    to_context(scratch, layout.call_scratch);
    Value* binding = at(from_context(ptr, table), size_t{index} * layout.binding_size);
    return call_pointer(i32, load(ptr, binding, layout.binding_call),
                        {load(ptr, binding, layout.binding_user), at(argument(kContext), layout.call)});
  }

  // Gives the callee's struct of success and results.
  llvm::CallInst* call_function(llvm::Function* callee, llvm::ArrayRef<Value*> arguments) {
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
