#include "tests/fuzz/mutations.h"

#include <cctype>

#include "compiler/back/codegen/writer.h"
#include "tests/fuzz/host.h"
#include "vm/bytecode/format.h"
#include "vm/bytecode/reader.h"
#include "vm/bytecode/services.h"

namespace bhv::fuzz {
namespace {

uint32_t changed(uint32_t number, Dice& dice) {
  const uint32_t choices[] = {
      0,      number + 1, number - 1, number + 8, number * 2, uint32_t(dice() % 8), uint32_t(dice() % 64),
      0xFFFF, 0x7FC00000, 0x80000000, UINT32_MAX};
  return choices[dice() % std::size(choices)];
}

// An archive for vm::transfer that finds the numbers of the tables.
struct Numbers {
  template <class... Fields>
  void operator()(Fields&... fields) {
    (field(fields), ...);
  }
  void code(vm::Function&) {}

  template <class Field>
  void field(Field& value) {
    if constexpr (std::is_same_v<Field, uint32_t>) {
      all.push_back(&value);
    } else if constexpr (requires { value.begin(); }) {
      for (auto& item : value) field(item);
    } else if constexpr (std::is_class_v<Field>) {
      vm::transfer(*this, value);
    }
  }

  std::vector<uint32_t*> all;
};

// The same for two letters if an operand that is valid for one may be so for the other.
char sort_of(char letter) {
  if (vm::is_list(letter)) return letter;
  if (vm::reads_register(letter) || vm::writes_register(letter)) return 'x';
  return vm::is_slot(letter) ? '1' : letter;
}

void change_instruction(vm::Function& function, Dice& dice) {
  vm::Instruction& instruction = function.code[dice() % function.code.size()];
  const std::string_view signature = vm::signature_of(instruction.op);
  if (signature.empty()) return;
  const size_t index = dice() % signature.size();
  uint32_t& operand = instruction.operands[index];
  if (dice() % 3 == 0) {
    auto other = vm::Op::Burn;
    do {
      other = vm::Op(dice() % vm::kOpCount);
    } while (!std::ranges::equal(vm::signature_of(other), signature, {}, sort_of, sort_of));
    instruction.op = other;
  } else if (vm::is_list(signature[index])) {
    if (function.lists[operand] == 0) return;
    uint32_t& item = function.lists[operand + 1 + dice() % function.lists[operand]];
    item = changed(item, dice);
  } else if (vm::is_target(signature[index]) || signature[index] == 's') {
    operand = uint32_t(dice() % (signature[index] == 's' ? vm::kServiceCount : function.code.size()));
  } else {
    operand = changed(operand, dice);
  }
}

}  // namespace

Bytes mutate_source(Input input, Dice& dice) {
  if (input.empty()) return {};
  const bool takes_lines = dice() % 3 == 0;
  const auto belongs = [&](uint8_t letter) {
    return takes_lines ? letter != '\n' : std::isalnum(letter) != 0 || letter == '_';
  };
  const auto any_piece = [&] {
    size_t begin = dice() % input.size();
    while (begin < input.size() && !belongs(input[begin])) ++begin;
    size_t end = begin;
    while (begin > 0 && belongs(input[begin - 1])) --begin;
    while (end < input.size() && belongs(input[end])) ++end;
    return input.subspan(begin, end - begin);
  };
  const Input place = any_piece();
  const Input piece = any_piece();
  const bool keeps_place = takes_lines && dice() % 2 == 0;
  Bytes text(input.data(), place.data());
  text.insert(text.end(), piece.begin(), piece.end());
  if (keeps_place) text.push_back('\n');
  text.insert(text.end(), place.data() + (keeps_place ? 0 : place.size()), input.data() + input.size());
  return text;
}

Bytes mutate_bytecode(Input input, Dice& dice) {
  vm::Arena arena(vm::system_allocator());
  vm::Module module;
  vm::LoadError error;
  if (!vm::read_module(sealed(input), arena, module, error) || module.functions.empty()) return {};
  // The larger of two, since most functions are empty.
  vm::Function& one = module.functions[dice() % module.functions.size()];
  vm::Function& other = module.functions[dice() % module.functions.size()];
  vm::Function& function = one.code.size() > other.code.size() ? one : other;
  if (dice() % 3 != 0 && !function.code.empty()) {
    change_instruction(function, dice);
  } else {
    Numbers numbers;
    vm::transfer(numbers, module);
    uint32_t& number = *numbers.all[dice() % numbers.all.size()];
    number = changed(number, dice);
  }
  return codegen::write_module(module);
}

}  // namespace bhv::fuzz
