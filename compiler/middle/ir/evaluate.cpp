// The instructions on constants, as the interpreter would run them.
#include <cmath>

#include "compiler/middle/ir/facts.h"
#include "vm/abi/values.h"
#include "vm/support/arithmetic.h"
#include "vm/support/strict_float.h"

namespace bhv::ir {

using vm::as_duration;
using vm::as_float;
using vm::as_int;
using vm::Op;
using vm::to_word;

std::optional<uint64_t> evaluate(const Instruction& instruction, uint64_t first, uint64_t second) {
  const auto number = [](float value) {
    return vm::is_nan(value) ? std::nullopt : std::optional(to_word(value));
  };
  const int32_t i = as_int(first);
  const int32_t j = as_int(second);
  const float x = as_float(first);
  const float y = as_float(second);
  switch (instruction.op) {
    case Op::Const32: return instruction.operands[1];
    case Op::Const64: return instruction.operands[1] | uint64_t{instruction.operands[2]} << 32;
    case Op::Move: return first;
    case Op::AddInt: return to_word(vm::add_int(i, j));
    case Op::SubtractInt: return to_word(vm::subtract_int(i, j));
    case Op::MultiplyInt: return to_word(vm::multiply_int(i, j));
    case Op::DivideInt: return j != 0 ? std::optional(to_word(vm::divide_int(i, j))) : std::nullopt;
    case Op::RemainderInt: return j != 0 ? std::optional(to_word(vm::remainder_int(i, j))) : std::nullopt;
    case Op::AndInt: return to_word(i & j);
    case Op::OrInt: return to_word(i | j);
    case Op::XorInt: return to_word(i ^ j);
    case Op::ShiftLeft: return to_word(vm::shift_left(i, j));
    case Op::ShiftRight: return to_word(vm::shift_right(i, j));
    case Op::Index:
      return first < second ? std::optional(to_word(uint32_t(i) * instruction.operands[3])) : std::nullopt;
    case Op::AddFloat: return number(x + y);
    case Op::SubtractFloat: return number(x - y);
    case Op::MultiplyFloat: return number(x * y);
    case Op::DivideFloat: return number(x / y);
    case Op::NegateFloat: return number(-x);
    case Op::AbsFloat: return number(std::fabs(x));
    case Op::Floor: return number(std::floor(x));
    case Op::Ceil: return number(std::ceil(x));
    case Op::Sqrt: return number(std::sqrt(x));
    case Op::ClampDrive: return number(vm::clamp_drive(x));
    case Op::IntToFloat: return number(float(i));
    case Op::FloatToInt: return to_word(vm::float_to_int(x));
    case Op::AddDuration: return to_word(vm::add_duration(as_duration(first), as_duration(second)));
    case Op::SubtractDuration: return to_word(vm::subtract_duration(as_duration(first), as_duration(second)));
    case Op::Seconds: return number(vm::duration_to_seconds(as_duration(first)));
    default: return std::nullopt;
  }
}

bool compare(Op op, uint64_t first, uint64_t second) {
  switch (op) {
    case Op::IfLessInt: return as_int(first) < as_int(second);
    case Op::IfLessDuration: return as_duration(first) < as_duration(second);
    case Op::IfEqualFloat: return as_float(first) == as_float(second);
    case Op::IfLessFloat: return as_float(first) < as_float(second);
    case Op::IfAtMostFloat: return as_float(first) <= as_float(second);
    default: return first == second;
  }
}

}  // namespace bhv::ir
