// The typed IR: functions as graphs of blocks over any number of typed registers. Its instructions are
// those of vm/bytecode/opcodes.h, with blocks for targets.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/front/source/source.h"
#include "vm/bytecode/module.h"
#include "vm/support/memory.h"

namespace bhv::ir {

// Bools and indices are Int; durations and handles are Long.
enum class Type : uint8_t { Int, Float, Long };

enum class Hint : uint8_t {
  None,
  Rare,           // most ticks do not come this way
  Resumption,     // the SwitchTag with which a unit's tick begins
  NamesFunction,  // a Const32 whose value is a function, which codegen renumbers
};

struct Instruction {
  vm::Op op = vm::Op::Burn;
  Hint hint = Hint::None;
  std::array<uint32_t, vm::kMaxOperands> operands{};
  SourceRange origin;  // for the report of a fault
  // For a Const32: it is the address of a temporary, counted from its function's first. For an instruction
  // that writes to an address: that is a temporary's.
  bool is_temporary = false;
};

// Its last instruction, and no other, does not fall through.
using Block = std::vector<Instruction>;

struct Function {
  std::string name;
  SourceRange range;  // the first place that its code comes from
  uint32_t parameter_count = 0;
  std::vector<Type> results;
  std::vector<Type> registers;
  std::vector<Block> blocks;    // the first is the entry
  std::vector<uint32_t> lists;  // as in vm::Function
  uint32_t temporary_size = 0;
  bool is_for_patches = false;
  bool retries = false;  // in each turn it starts activities that may fail at once, and so leave no trace
};

// Calls `visit(letter, value)` for each operand and each item of a list operand. It may change the value.
template <class FunctionType, class InstructionType, class Visit>
void for_each_operand(FunctionType& function, InstructionType& instruction, Visit visit) {
  const std::string_view signature = vm::signature_of(instruction.op);
  for (size_t i = 0; i < signature.size(); ++i) {
    auto& operand = instruction.operands[i];
    if (!vm::is_list(signature[i])) {
      visit(signature[i], operand);
      continue;
    }
    for (uint32_t item = 1; item <= function.lists[operand]; ++item)
      visit(signature[i], function.lists[operand + item]);
  }
}

// The same for all the instructions of a function.
template <class FunctionType, class Visit>
void for_each_operand(FunctionType& function, Visit visit) {
  for (auto& block : function.blocks) {
    for (auto& instruction : block) for_each_operand(function, instruction, visit);
  }
}

// Calls `visit(target)` for each block that this one can go on to. It may change the target.
template <class FunctionType, class BlockType, class Visit>
void for_each_target(FunctionType& function, BlockType& block, Visit visit) {
  for_each_operand(function, block.back(), [&](char letter, auto& target) {
    if (vm::is_target(letter)) visit(target);
  });
}

// Owns what a vm::Module views.
class Storage {
 public:
  template <class T>
  vm::Table<T> table(const std::vector<T>& items) {
    const std::span<T> copy = make<T>(items.size());
    std::copy(items.begin(), items.end(), copy.begin());
    return copy;
  }

  vm::Text text(std::string_view letters) {
    const std::span<char> copy = make<char>(letters.size() + 1);
    std::copy(letters.begin(), letters.end(), copy.begin());
    return {copy.data(), letters.size()};
  }

  vm::Arena& arena() { return arena_; }

 private:
  template <class T>
  std::span<T> make(size_t count) {
    const std::span<T> items = arena_.make<T>(count);
    if (arena_.failed()) throw std::bad_alloc();
    return items;
  }

  vm::Arena arena_{vm::system_allocator()};
};

struct Program {
  Storage storage;
  vm::Module module;  // all but the functions, which it names by their index below
  std::vector<Function> functions;
  uint32_t outcome_size = 0;  // the first bytes of the temporaries, which belong to no function
};

// The program passes a documented limit.
struct TooLarge {
  SourceRange range;
  std::string message;
};

TooLarge too_many_temporaries(SourceRange range);

// Throws std::logic_error unless every block is closed and every register is used at its type.
void check(const Program& program);

// Gives each function its own part of the temporaries, behind those of its callers. Must be the first pass.
void place_temporaries(Program& program);

// Removes jumps to jumps, unreachable blocks and needless copies.
void simplify(Function& function);

// Makes the program faster. What it does, burns and traces stays the same, and so does its agents' layout.
// `verified` is the same program as the verifier has loaded it, and so has the layouts of the types.
void optimize(Program& program, const vm::Module& verified);

}  // namespace bhv::ir
