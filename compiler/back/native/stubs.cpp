#include "compiler/back/native/stubs.h"

#include <llvm/IR/Module.h>

namespace bhv::native {
namespace {

using vm::ActionSlot;
using vm::AgentHeader;

enum StubArgument : unsigned { kSubject = kAgent + 1, kArguments, kStubArgumentCount };

// Leaves the builder where the game must be called.
void start_if_idle(Builder& b, uint32_t action) {
  Value* record = b.argument(kSubject);
  Value* polled = b.getInt32(action + 1);
  BasicBlock* const other = b.block();
  BasicBlock* const unusual = b.block();
  BasicBlock* const settled = b.block();
  BasicBlock* const start = b.block();
  BasicBlock* const call = b.block();
  Value* state = b.load(b.i32, record, offsetof(ActionSlot, state));
  b.to_context(b.getInt32(0), b.layout.call_first);
  b.CreateCondBr(b.CreateICmpEQ(state, polled), call, other);

  b.SetInsertPoint(other);
  b.require(b.CreateIsNull(state), unusual);
  b.CreateBr(start);
  b.SetInsertPoint(unusual);
  Value* answer = b.helper(b.i32, b.layout.settle, {record, b.getInt32(action)});
  b.CreateCondBr(b.CreateICmpEQ(answer, b.getInt32(vm::kStartAction)), start, settled);
  b.SetInsertPoint(settled);
  b.CreateRet(
      b.CreateSelect(b.CreateICmpEQ(answer, b.getInt32(BHV_RUNNING)), b.getInt32(BHV_PENDING), answer));

  b.SetInsertPoint(start);
  Value* starts = b.at(b.argument(kAgent), offsetof(AgentHeader, life_and_starts));
  Value* serial = b.CreateAdd(b.load(b.i32, starts), b.getInt32(AgentHeader::kStartStep));
  b.store(serial, starts);
  b.store(polled, record, offsetof(ActionSlot, state));
  b.store(serial, record, offsetof(ActionSlot, serial));
  b.store(b.getInt64(0), record, offsetof(ActionSlot, scratch));
  b.to_context(b.getInt32(1), b.layout.call_first);
  b.CreateBr(call);
  b.SetInsertPoint(call);
}

// Each result has a return of its own, so that the caller's switch on it can be threaded.
void take_answer(Builder& b, Value* answer) {
  const auto returning = [&](bhv_answer result) {
    const llvm::IRBuilderBase::InsertPointGuard guard(b);
    b.SetInsertPoint(b.block());
    return b.CreateRet(b.getInt32(result))->getParent();
  };
  BasicBlock* const rare = b.block();
  b.require(b.CreateICmpNE(answer, b.getInt32(BHV_RUNNING)), returning(BHV_RUNNING), false);
  b.require(b.CreateICmpULE(answer, b.getInt32(BHV_FAILURE)), rare);
  b.store(b.getInt32(0), b.argument(kSubject), offsetof(ActionSlot, state));
  b.require(b.CreateICmpEQ(answer, b.getInt32(BHV_SUCCESS)), returning(BHV_FAILURE), false);
  b.CreateRet(b.getInt32(BHV_SUCCESS));
  b.SetInsertPoint(rare);
  Value* is_pending = b.helper(b.getInt1Ty(), b.layout.take_rare_answer, {b.argument(kSubject), answer});
  b.require(is_pending, returning(BHV_FAULT));
  b.CreateRet(b.getInt32(BHV_PENDING));
}

}  // namespace

llvm::Function* Stubs::declare(llvm::Type* result, const llvm::Twine& name) {
  const std::vector<llvm::Type*> parameters(kStubArgumentCount,
                                            llvm::PointerType::getUnqual(module_.getContext()));
  llvm::Function* function = llvm::Function::Create(llvm::FunctionType::get(result, parameters, false),
                                                    llvm::Function::InternalLinkage, "bhv." + name, module_);
  function->setCallingConv(llvm::CallingConv::Fast);
  add_common_attributes(*function);
  return function;
}

llvm::Function* Stubs::act(uint32_t action) {
  if (acts_[action] != nullptr) return acts_[action];
  Builder b(acts_[action] =
                declare(llvm::Type::getInt32Ty(module_.getContext()), "act." + llvm::Twine(action)));
  start_if_idle(b, action);
  if (source_.actions[action].has_pointers) {
    b.helper(b.getVoidTy(), b.layout.pass_pointers, {b.getInt32(action), b.argument(kArguments)});
  } else {
    b.pass_arguments(source_, source_.actions[action], [&](const vm::Scalar& scalar, size_t offset) {
      return b.read_scalar(scalar, b.at(b.argument(kArguments), offset));
    });
  }
  take_answer(
      b, b.call_game(b.layout.actions, action, b.at(b.argument(kSubject), offsetof(ActionSlot, scratch))));
  return acts_[action];
}

llvm::Function* Stubs::cancel() {
  if (cancel_ != nullptr) return cancel_;
  Builder b(cancel_ = declare(llvm::Type::getVoidTy(module_.getContext()), "cancel"));
  BasicBlock* const done = b.block();
  b.require(b.CreateIsNotNull(b.load(b.i32, b.argument(kSubject), offsetof(ActionSlot, state))), done, false);
  b.helper(b.getVoidTy(), b.layout.cancel, {b.argument(kSubject)});
  b.CreateBr(done);
  b.SetInsertPoint(done);
  b.CreateRetVoid();
  return cancel_;
}

llvm::Function* Stubs::is_timer_due() {
  if (is_timer_due_ != nullptr) return is_timer_due_;
  Builder b(is_timer_due_ = declare(llvm::Type::getInt1Ty(module_.getContext()), "is_timer_due"));
  BasicBlock* const paused = b.block();
  Value* address = b.argument(kSubject);
  Value* timer = b.load(b.i64, address);
  b.require(b.CreateIsNotNeg(timer), paused);
  BasicBlock* const running = b.GetInsertBlock();
  b.SetInsertPoint(paused);
  Value* left = b.CreateNot(timer);
  b.store(b.CreateBinaryIntrinsic(llvm::Intrinsic::sadd_sat, b.from_context(b.i64, b.layout.now), left),
          address);
  b.CreateBr(running);
  b.SetInsertPoint(running);
  Value* time = b.load(b.i64, address);
  b.CreateRet(b.CreateICmpSLE(time, b.from_context(b.i64, b.layout.now)));
  return is_timer_due_;
}

}  // namespace bhv::native
