// Native code for the instructions that take an address or an offset from a register.
#pragma once

#include "compiler/back/native/builder.h"

namespace bhv::native {

// Addresses and offsets are 32-bit integers. Each function checks them as the interpreter does.
class Addresses {
 public:
  Addresses(Builder& builder, const vm::Module& module) : b_(builder), module_(module) {}

  // For a pointer into the agent.
  Value* of(Value* pointer);

  Value* load(llvm::Type* type, Value* address, uint32_t offset);
  void store(Value* value, Value* address, uint32_t offset);
  void copy(Value* to, Value* from, uint32_t size);
  Value* input(uint32_t input, Value* offset, const vm::Scalar& scalar);

 private:
  // As vm::Context::memory_at. The code goes on here if the address is good.
  Value* memory_at(Value* address, uint64_t size, BasicBlock* otherwise);
  // Goes on at `done`, where the result is zero if a check has jumped there from the block `check`.
  Value* or_zero(Value* value, BasicBlock* check, BasicBlock* done);
  void go_on_at(BasicBlock* block);

  Builder& b_;
  const vm::Module& module_;
};

}  // namespace bhv::native
