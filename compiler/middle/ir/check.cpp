// Catches a mistake of the lowering where it is made, and not as a wrong value in a game.
#include <stdexcept>

#include "compiler/middle/ir/ir.h"
#include "vm/bytecode/services.h"

namespace bhv::ir {
namespace {

bool fits(char letter, Type type) {
  switch (letter) {
    case 'i':
    case 'I': return type == Type::Int;
    case 'f':
    case 'F': return type == Type::Float;
    case 'l':
    case 'L': return type == Type::Long;
    case 'v':
    case 'V': return type != Type::Long;
    default: return true;
  }
}

std::vector<Type> types_in(const Function& function, uint32_t list) {
  std::vector<Type> types;
  for (uint32_t item = 1; item <= function.lists[list]; ++item) {
    types.push_back(function.registers[function.lists[list + item]]);
  }
  return types;
}

bool is_well_typed(const Program& program, const Function& function, const Instruction& instruction) {
  bool well_typed = true;
  for_each_operand(function, instruction, [&](char letter, uint32_t value) {
    if (vm::reads_register(letter) || vm::writes_register(letter)) {
      well_typed = well_typed && fits(letter, function.registers[value]);
    }
  });
  const auto& operands = instruction.operands;
  switch (instruction.op) {
    case vm::Op::Move:
    case vm::Op::IfSame: return function.registers[operands[0]] == function.registers[operands[1]];
    case vm::Op::Return: return types_in(function, operands[0]) == function.results;
    case vm::Op::Try:
    case vm::Op::Call: {
      const Function& callee = program.functions[operands[0]];
      const std::vector<Type> parameters(callee.registers.begin(),
                                         callee.registers.begin() + callee.parameter_count);
      return types_in(function, operands[3]) == parameters &&
             types_in(function, operands[4]) == callee.results;
    }
    case vm::Op::CallService: {
      const vm::ServiceInfo& service = vm::kServices[operands[0]];
      const std::vector<Type> types = types_in(function, operands[1]);
      const size_t fixed = std::min<size_t>(types.size(), service.arguments.size);
      return service.accepts(types.size()) &&
             std::equal(service.arguments.text, service.arguments.text + fixed, types.begin(), fits);
    }
    default: return well_typed;
  }
}

}  // namespace

void check(const Program& program) {
  for (const Function& function : program.functions) {
    for (const Block& block : function.blocks) {
      if (block.empty() || vm::falls_through(block.back().op)) {
        throw std::logic_error("an open block in " + function.name);
      }
      for (const Instruction& instruction : block) {
        if (is_well_typed(program, function, instruction)) continue;
        throw std::logic_error("an ill-typed " + std::string(vm::name_of(instruction.op)) + " in " +
                               function.name);
      }
    }
  }
}

}  // namespace bhv::ir
