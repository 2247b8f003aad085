#include "compiler/middle/ir/builder.h"

#include <stdexcept>

namespace bhv::ir {

using vm::Op;

Builder::Builder(std::string name, uint64_t& instruction_count) : instruction_count_(instruction_count) {
  function_.name = std::move(name);
  place(label());
}

Reg Builder::reg(Type type) {
  function_.registers.push_back(type);
  return {uint32_t(function_.registers.size() - 1)};
}

Reg Builder::parameter(Type type) {
  ++function_.parameter_count;
  return reg(type);
}

Label Builder::label() {
  function_.blocks.emplace_back();
  return {uint32_t(function_.blocks.size() - 1)};
}

void Builder::place(Label label) {
  if (current_) jump(label);
  if (!function_.blocks[label.id].empty())
    throw std::logic_error("a label is placed twice in " + function_.name);
  current_ = label.id;
  order_.push_back(label.id);
}

void Builder::count(size_t amount) {
  instruction_count_ += amount;
  if (instruction_count_ > vm::kMaxInstructions) {
    throw TooLarge{origin_,
                   "the program needs more than " + std::to_string(vm::kMaxInstructions) + " instructions"};
  }
}

Instruction& Builder::append(Op op, std::initializer_list<Operand> operands, size_t first_operand) {
  const std::string_view signature = vm::signature_of(op);
  if (first_operand + operands.size() != signature.size()) {
    throw std::logic_error("wrong operands for " + std::string(vm::name_of(op)));
  }
  // Code after a `return` or `break` goes into a block that nothing reaches.
  if (!current_) place(label());
  count(1);
  if (function_.range.end == 0) function_.range = origin_;
  Instruction& instruction = function_.blocks[*current_].emplace_back(
      Instruction{.op = op, .hint = std::exchange(next_hint_, Hint::None), .origin = origin_});
  size_t index = first_operand;
  for (const Operand& operand : operands) {
    instruction.operands[index] = operand.number;
    if (vm::is_list(signature[index])) {
      count(operand.items.size() / 8);
      instruction.operands[index] = uint32_t(function_.lists.size());
      function_.lists.push_back(uint32_t(operand.items.size()));
      function_.lists.insert(function_.lists.end(), operand.items.begin(), operand.items.end());
    }
    ++index;
  }
  if (!vm::falls_through(op)) current_.reset();
  return instruction;
}

void Builder::emit(Op op, std::initializer_list<Operand> operands) {
  // The interpreter can compare 32-bit slots in place.
  if (op == Op::IfSame && type_of({operands.begin()->number}) == Type::Int) op = Op::IfEqualInt;
  if (is_call(op)) ++call_count_;
  append(op, operands, 0);
}

Reg Builder::compute(Op op, Type type, std::initializer_list<Operand> operands) {
  const Reg result = reg(type);
  append(op, operands, 1).operands[0] = result.id;
  return result;
}

Reg Builder::constant(Type type, uint64_t bits) {
  if (type == Type::Long) return compute(Op::Const64, type, {uint32_t(bits), uint32_t(bits >> 32)});
  return compute(Op::Const32, type, {uint32_t(bits)});
}

Reg Builder::function_number(uint32_t function) {
  hint(Hint::NamesFunction);
  return integer(function);
}

Reg Builder::temporary_address(uint32_t offset, uint32_t size) {
  function_.temporary_size = std::max(function_.temporary_size, offset + size);
  if (function_.temporary_size > vm::kMaxTemporarySize) throw too_many_temporaries(origin_);
  const Reg address = integer(vm::kTemporary | offset);
  mark_temporary();
  return address;
}

void Builder::branch_if_set(Reg flag, Label yes, Label no) { emit(Op::IfBit, {flag, 0U, yes, no}); }

Value Builder::service(vm::Service service, const Value& arguments, Type any) {
  Value results;
  for (const char letter : std::string_view(vm::kServices[size_t(service)].results)) {
    Type type = any;
    if (letter == 'i') type = Type::Int;
    if (letter == 'f') type = Type::Float;
    if (letter == 'l') type = Type::Long;
    results.push_back(reg(type));
  }
  emit(Op::CallService, {uint32_t(service), arguments, results});
  return results;
}

void Builder::dispatch(Op op, uint32_t subject, const std::vector<Case>& cases, Label otherwise) {
  uint32_t first = UINT32_MAX;
  uint32_t end = 0;
  for (const Case& each : cases) {
    if (each.first == each.end || each.target.id == otherwise.id) continue;
    first = std::min(first, each.first);
    end = std::max(end, each.end);
  }
  if (first >= end) return jump(otherwise);
  std::vector<Label> targets(end - first, otherwise);
  for (const Case& each : cases) {
    if (each.target.id == otherwise.id) continue;
    for (uint32_t value = each.first; value < each.end; ++value) targets[value - first] = each.target;
  }
  emit(op, {subject, first, targets, otherwise});
}

Function Builder::finish() {
  constexpr uint32_t kNeverPlaced = UINT32_MAX;
  std::vector<uint32_t> number(function_.blocks.size(), kNeverPlaced);
  std::vector<Block> blocks;
  for (const uint32_t label : order_) {
    number[label] = uint32_t(blocks.size());
    blocks.push_back(std::move(function_.blocks[label]));
  }
  function_.blocks = std::move(blocks);
  for_each_operand(function_, [&](char letter, uint32_t& value) {
    if (!vm::is_target(letter)) return;
    value = number[value];
    if (value == kNeverPlaced) throw std::logic_error("a label is never placed in " + function_.name);
  });
  return std::move(function_);
}

}  // namespace bhv::ir
