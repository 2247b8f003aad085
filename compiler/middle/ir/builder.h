// Writes one IR function.
#pragma once

#include <initializer_list>

#include "compiler/middle/ir/ir.h"
#include "vm/bytecode/services.h"

namespace bhv::ir {

struct Reg {
  uint32_t id = 0;
};

struct Label {
  uint32_t id = 0;
};

// A value of the language: a register for each scalar, or one with its address if it is indirect.
using Value = std::vector<Reg>;

// A number, a register, a label, or a list of either.
struct Operand {
  Operand(uint32_t value) : number(value) {}
  Operand(Reg reg) : number(reg.id) {}
  Operand(Label label) : number(label.id) {}

  template <class Item>
  Operand(const std::vector<Item>& list) {
    items.reserve(list.size());
    for (const Item& item : list) items.push_back(item.id);
  }

  uint32_t number = 0;
  std::vector<uint32_t> items;
};

class Builder {
 public:
  // `instruction_count` is shared by the whole program, whose size it limits.
  Builder(std::string name, uint64_t& instruction_count);

  Reg reg(Type type);
  Type type_of(Reg reg) const { return function_.registers[reg.id]; }

  // Parameters must be made before any other register.
  Reg parameter(Type type);
  void set_results(std::vector<Type> results) { function_.results = std::move(results); }

  Label label();

  // Goes on at `label`. If the code so far can fall through, it jumps there.
  void place(Label label);

  // Where the following instructions came from. Gives the place before.
  SourceRange set_origin(SourceRange origin) { return std::exchange(origin_, origin); }

  // For the next instruction.
  void hint(Hint hint) { next_hint_ = hint; }

  // For the last instruction: sets Instruction::is_temporary.
  void mark_retrying() { function_.retries = true; }
  void mark_temporary() { function_.blocks[current_.value()].back().is_temporary = true; }

  // The address of so many bytes among the function's temporaries.
  Reg temporary_address(uint32_t offset, uint32_t size);

  void emit(vm::Op op, std::initializer_list<Operand> operands);

  // For an instruction that writes its first operand, which is left out here.
  Reg compute(vm::Op op, Type type, std::initializer_list<Operand> operands);

  Reg constant(Type type, uint64_t bits);
  Reg integer(uint32_t value) { return constant(Type::Int, value); }
  Reg function_number(uint32_t function);
  Reg copy(Reg source) { return compute(vm::Op::Move, type_of(source), {source}); }
  void move(Reg to, Reg from) { emit(vm::Op::Move, {to, from}); }
  void jump(Label target) { emit(vm::Op::Jump, {target}); }
  void branch_if_set(Reg flag, Label yes, Label no);

  // `any` is the type of a result that the service leaves open.
  Value service(vm::Service service, const Value& arguments, Type any = Type::Int);

  // Cases may come in any order. Each covers the values [first, end).
  struct Case {
    uint32_t first;
    uint32_t end;
    Label target;
  };
  // `op` is Switch on a register or SwitchTag on a slot.
  void dispatch(vm::Op op, uint32_t subject, const std::vector<Case>& cases, Label otherwise);

  // What has been written so far.
  const Function& function() const { return function_; }
  size_t call_count() const { return call_count_; }

  // Blocks come out in the order in which they were placed.
  Function finish();

 private:
  Instruction& append(vm::Op op, std::initializer_list<Operand> operands, size_t first_operand);
  void count(size_t amount);

  Function function_;
  std::vector<uint32_t> order_;
  std::optional<uint32_t> current_;
  SourceRange origin_;
  Hint next_hint_ = Hint::None;
  size_t call_count_ = 0;
  uint64_t& instruction_count_;
};

}  // namespace bhv::ir
