#include "compiler/back/native/addresses.h"

namespace bhv::native {

Value* Addresses::of(Value* pointer) {
  Value* data = b_.at(b_.argument(kAgent), vm::kAgentHeaderSize);
  return b_.CreateSub(b_.CreatePtrToInt(pointer, b_.i32), b_.CreatePtrToInt(data, b_.i32));
}

Value* Addresses::memory_at(Value* address, uint64_t size, BasicBlock* otherwise) {
  Value* is_temporary = b_.CreateIsNeg(address);
  Value* offset = b_.CreateZExt(b_.CreateAnd(address, ~vm::kTemporary), b_.i64);
  Value* data_size = b_.CreateZExt(b_.from_context(b_.i32, b_.layout.data_size), b_.i64);
  Value* limit = b_.CreateSelect(is_temporary, b_.getInt64(uint64_t{module_.temporary_words} * 8), data_size);
  b_.require(b_.CreateICmpULE(b_.CreateAdd(offset, b_.getInt64(size)), limit), otherwise);
  Value* temporaries = b_.from_context(b_.ptr, b_.layout.temporaries);
  Value* base = b_.CreateSelect(is_temporary, temporaries, b_.at(b_.argument(kAgent), vm::kAgentHeaderSize));
  return b_.CreateGEP(b_.i8, base, b_.CreateTrunc(offset, b_.usize));
}

void Addresses::go_on_at(BasicBlock* block) {
  b_.CreateBr(block);
  b_.SetInsertPoint(block);
}

Value* Addresses::or_zero(Value* value, BasicBlock* check, BasicBlock* done) {
  BasicBlock* const loaded = b_.GetInsertBlock();
  go_on_at(done);
  llvm::PHINode* result = b_.CreatePHI(value->getType(), 2);
  result->addIncoming(value, loaded);
  result->addIncoming(llvm::Constant::getNullValue(value->getType()), check);
  return result;
}

Value* Addresses::load(llvm::Type* type, Value* address, uint32_t offset) {
  BasicBlock* const check = b_.GetInsertBlock();
  BasicBlock* const done = b_.block();
  Value* bytes = memory_at(address, uint64_t{offset} + type->getIntegerBitWidth() / 8, done);
  return or_zero(b_.load(type, bytes, offset), check, done);
}

void Addresses::store(Value* value, Value* address, uint32_t offset) {
  BasicBlock* const done = b_.block();
  b_.store(value, memory_at(address, uint64_t{offset} + value->getType()->getIntegerBitWidth() / 8, done),
           offset);
  go_on_at(done);
}

// One wide load and store, because the code may not call the C library.
void Addresses::copy(Value* to, Value* from, uint32_t size) {
  BasicBlock* const done = b_.block();
  Value* target = memory_at(to, size, done);
  b_.store(b_.load(b_.getIntNTy(size * 8), memory_at(from, size, done)), target);
  go_on_at(done);
}

Value* Addresses::input(uint32_t input, Value* offset, const vm::Scalar& scalar) {
  BasicBlock* const check = b_.GetInsertBlock();
  BasicBlock* const done = b_.block();
  b_.require(b_.CreateICmpULE(offset, b_.getInt32(module_.size_of(module_.inputs[input].type) - scalar.size)),
             done);
  Value* row = b_.input_row(input);
  return or_zero(b_.read_scalar(scalar, b_.CreateGEP(b_.i8, row, b_.CreateZExt(offset, b_.usize))), check,
                 done);
}

}  // namespace bhv::native
