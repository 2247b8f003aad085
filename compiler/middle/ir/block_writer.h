// Appends instructions to the blocks of a function that is already built.
#pragma once

#include "compiler/middle/ir/passes.h"
#include "vm/bytecode/services.h"

namespace bhv::ir {

struct BlockWriter {
  void emit(const Instruction& instruction) { function.blocks[current].push_back(instruction); }

  uint32_t compute(vm::Op op, Type type, uint32_t first = 0, uint32_t second = 0) {
    const uint32_t reg = add_register(function, type);
    emit({.op = op, .operands = {reg, first, second}});
    return reg;
  }

  uint32_t constant(Type type, uint64_t bits) {
    const uint32_t reg = add_register(function, type);
    emit(load_constant(function, reg, bits));
    return reg;
  }

  void call(vm::Service service, const std::vector<uint32_t>& arguments,
            const std::vector<uint32_t>& results = {}) {
    const uint32_t given = add_list(function, arguments);
    emit({.op = vm::Op::CallService, .operands = {uint32_t(service), given, add_list(function, results)}});
  }

  // Goes on in a new block if the comparison holds.
  void require(vm::Op op, uint32_t left, uint32_t right, uint32_t otherwise) {
    const uint32_t holds = add_block(function, {});
    emit({.op = op, .operands = {left, right, holds, otherwise}});
    current = holds;
  }

  void keep_earlier(uint32_t alarm, uint32_t time) {
    const uint32_t done = add_block(function, {});
    require(vm::Op::IfLessDuration, time, alarm, done);
    emit({.op = vm::Op::Move, .operands = {alarm, time}});
    emit(jump_to(done));
    current = done;
  }

  Function& function;
  uint32_t current = 0;
};

}  // namespace bhv::ir
