// A register is *steady* if it would have the same value in each turn that takes the same path. This pass
// follows the others through the check. One that comes from inputs is a term, and a steady operand of a term
// is a constant or a *capture*: the check hands its value to the runtime.
//
// An int or a handle that goes where no term can follow is *pinned*: the agent sleeps on the condition that
// it keeps its value, and so it is steady from there on. A float would hardly keep its value, so the check
// gives up.
#include "compiler/middle/ir/conditions.h"

#include <algorithm>

#include "compiler/middle/ir/block_writer.h"
#include "vm/support/arithmetic.h"

namespace bhv::ir {
namespace {

using vm::Op;
using vm::Service;
using vm::TermOp;

constexpr uint32_t kSignBit = 0x8000'0000;

struct Varying {
  // Now, Rising and Falling change by at most as much as the clock does.
  enum class Sort : uint8_t { Term, Now, Rising, Falling, Unknown };

  Sort sort = Sort::Unknown;
  uint32_t low = 0;
  uint32_t high = 0;  // a Long is two terms

  bool operator==(const Varying&) const = default;
};
using Sort = Varying::Sort;

struct Knowledge {
  std::map<uint32_t, Varying> varying;  // by register
  bool has_permission = false;          // on all paths to here
  bool has_conditions = false;          // on some path

  void merge(const Knowledge& other) {
    for (auto& [reg, value] : varying) {
      const auto theirs = other.varying.find(reg);
      if (theirs == other.varying.end() || theirs->second != value) value = {};
    }
    for (const auto& [reg, value] : other.varying) varying.try_emplace(reg);
    has_permission &= other.has_permission;
    has_conditions |= other.has_conditions;
  }
};

std::optional<TermOp> term_op_of(Op op) {
  switch (op) {
    case Op::AddFloat: return TermOp::AddFloat;
    case Op::SubtractFloat: return TermOp::SubtractFloat;
    case Op::MultiplyFloat: return TermOp::MultiplyFloat;
    case Op::DivideFloat: return TermOp::DivideFloat;
    case Op::AddInt: return TermOp::AddInt;
    case Op::SubtractInt: return TermOp::SubtractInt;
    case Op::MultiplyInt: return TermOp::MultiplyInt;
    case Op::AndInt:
    case Op::AbsFloat: return TermOp::And;
    case Op::OrInt: return TermOp::Or;
    case Op::XorInt:
    case Op::NegateFloat: return TermOp::Xor;
    case Op::Sqrt: return TermOp::Sqrt;
    case Op::IntToFloat: return TermOp::IntToFloat;
    case Op::IfSame:
    case Op::IfEqualInt: return TermOp::EqualInt;
    case Op::IfLessInt:
    case Op::IfLessDuration: return TermOp::LessInt;
    case Op::IfEqualFloat: return TermOp::EqualFloat;
    case Op::IfLessFloat: return TermOp::LessFloat;
    case Op::IfAtMostFloat: return TermOp::AtMostFloat;
    default: return std::nullopt;
  }
}

// Each block comes after all that lead to it. Those that the entry cannot reach are left out.
std::vector<uint32_t> topological_order(const Function& function) {
  std::vector<uint32_t> waiting_for(function.blocks.size());
  std::vector<uint32_t> order{0};
  for (size_t next = 0; next < order.size(); ++next) {
    for_each_target(function, function.blocks[order[next]], [&](uint32_t to) {
      if (waiting_for[to]++ == 0) order.push_back(to);
    });
  }
  order = {0};
  for (size_t next = 0; next < order.size(); ++next) {
    for_each_target(function, function.blocks[order[next]], [&](uint32_t to) {
      if (--waiting_for[to] == 0) order.push_back(to);
    });
  }
  return order;
}

class Conditions {
 public:
  Conditions(Function& check, const SleepCheckParts& parts, ConditionTables& tables)
      : function_(check),
        parts_(parts),
        module_(tables.module()),
        tables_(tables),
        out_{check},
        holds_(add_register(check, Type::Long)),
        fails_(add_register(check, Type::Long)) {}

  void run() {
    find_definitions();
    std::map<uint32_t, Knowledge> waiting{{0, {}}};
    for (const uint32_t index : topological_order(function_)) {
      const auto reached = waiting.extract(index);
      if (reached.empty()) continue;
      known_ = std::move(reached.mapped());
      out_.current = index;
      const Block original = std::exchange(function_.blocks[index], {});
      if (!std::ranges::all_of(original, [&](const Instruction& each) { return rewrite(each); })) {
        function_.blocks[index] = {jump_to(parts_.give_up)};
        // The blocks that it had begun are unreachable, but must be closed.
        if (out_.current != index) out_.emit(jump_to(parts_.give_up));
        continue;
      }
      for_each_target(function_, original, [&](uint32_t to) {
        if (const auto [entry, is_new] = waiting.try_emplace(to, known_); !is_new)
          entry->second.merge(known_);
      });
    }
    const Instruction start[] = {load_constant(function_, holds_, 0), load_constant(function_, fails_, 0)};
    function_.blocks[0].insert(function_.blocks[0].begin(), std::begin(start), std::end(start));
  }

 private:
  void find_definitions() {
    for (uint32_t reg = 0; reg < function_.parameter_count; ++reg) definitions_[reg] = std::nullopt;
    for (const Block& block : function_.blocks) {
      for (const Instruction& each : block) {
        for_each_operand(function_, each, [&](char letter, uint32_t reg) {
          if (vm::writes_register(letter) && !definitions_.try_emplace(reg, each).second)
            definitions_[reg] = std::nullopt;
        });
      }
    }
  }

  std::optional<Varying> varying(uint32_t reg) const {
    const auto found = known_.varying.find(reg);
    return found != known_.varying.end() ? std::optional(found->second) : std::nullopt;
  }

  bool define(const Instruction& each, const Varying& value) {
    known_.varying[each.operands[0]] = value;
    out_.emit(each);
    return true;
  }

  // This and the functions below give false or nothing if the check must give up.
  bool rewrite(const Instruction& each) {
    if (each.op == Op::Now) return define(each, {Sort::Now});
    if (each.op == Op::Input || each.op == Op::InputAt) return read_input(each);
    std::vector<uint32_t> varying_operands;
    bool reads_clock = false;
    for_each_operand(function_, each, [&](char letter, uint32_t reg) {
      if (!vm::reads_register(letter) || !varying(reg)) return;
      varying_operands.push_back(reg);
      reads_clock |= varying(reg)->sort != Sort::Term;
    });
    if (!varying_operands.empty()) {
      if (each.op == Op::Move) return define(each, *varying(each.operands[1]));
      if (reads_clock) return follow_clock(each);
      if (const std::optional<TermOp> op = term_op_of(each.op))
        return vm::is_comparison(*op) ? compare(each, *op) : calculate(each, *op);
      if (!std::ranges::all_of(varying_operands, [&](uint32_t reg) { return pin(reg); })) return false;
    }
    for_each_operand(function_, each, [&](char letter, uint32_t reg) {
      if (vm::writes_register(letter)) known_.varying.erase(reg);
    });
    if (each.op == Op::Return && known_.has_conditions &&
        list_items(function_, each.operands[0]).back() == parts_.alarm)
      out_.call(Service::Expect, {holds_, fails_});
    out_.emit(each);
    return true;
  }

  // ---- Inputs

  uint32_t constant_term(uint32_t bits) { return tables_.term({TermOp::Constant, bits}); }
  uint32_t operation(TermOp op, uint32_t a, uint32_t b) { return tables_.term({op, a, b}); }
  bool is_long(uint32_t reg) const { return function_.registers[reg] == Type::Long; }

  bool read_input(const Instruction& each) {
    const uint32_t input = each.operands[1];
    uint32_t type = each.operands[3];
    uint32_t offset = 0;
    if (each.op == Op::Input) {
      const vm::Scalar& scalar = module_.types[module_.inputs[input].type].scalars[each.operands[2]];
      type = scalar.type;
      offset = scalar.offset;
    } else {
      const std::optional<Instruction>& place = definitions_[each.operands[2]];
      if (!place || place->op != Op::Const32) return false;
      offset = place->operands[1];
    }
    const vm::Scalar& scalar = module_.types[type].scalars[0];
    if (uint64_t{offset} + scalar.size > module_.size_of(module_.inputs[input].type)) return false;
    if (!std::exchange(known_.has_permission, true)) {
      const uint32_t may = add_register(function_, Type::Int);
      out_.call(Service::MayExpect, {}, {may});
      out_.require(Op::IfLessInt, out_.constant(Type::Int, 0), may, parts_.give_up);
    }
    if (scalar.size != 8)
      return define(each, {Sort::Term, tables_.term({TermOp::Input, input, offset, type})});
    const auto int_type = uint32_t(std::ranges::find(module_.types, vm::TypeKind::Int, &vm::Type::kind) -
                                   module_.types.begin());
    return define(each, {Sort::Term, tables_.term({TermOp::Input, input, offset, int_type}),
                         tables_.term({TermOp::Input, input, offset + 4, int_type})});
  }

  std::optional<Varying> capture(uint32_t reg, ConditionTables::CaptureKey key) {
    const std::optional<uint32_t> low = tables_.column(parts_.kinds, key);
    key.back() = 1;
    const std::optional<uint32_t> high = is_long(reg) ? tables_.column(parts_.kinds, key) : low;
    if (!low || !high) return std::nullopt;
    const uint32_t low_column = out_.constant(Type::Int, *low);
    out_.call(Service::Capture, {low_column, out_.constant(Type::Int, *high), reg});
    return Varying{Sort::Term, tables_.term({TermOp::Capture, *low}), tables_.term({TermOp::Capture, *high})};
  }

  std::optional<Varying> term_of(uint32_t reg) {
    if (const std::optional<Varying> value = varying(reg)) return value;
    const std::optional<Instruction>& source = definitions_[reg];
    if (source && vm::form_of(source->op) == vm::Form::Constant && !source->is_temporary)
      return Varying{Sort::Term, constant_term(source->operands[1]),
                     constant_term(source->op == Op::Const64 ? source->operands[2] : 0)};
    if (!source || vm::form_of(source->op) != vm::Form::Load) return capture(reg, {0, parts_.source, reg});
    const uint32_t slot = source->operands[1];
    return capture(reg, {1, vm::is_field(slot) ? UINT32_MAX : parts_.source, slot});
  }

  bool calculate(const Instruction& each, TermOp op) {
    const std::optional<Varying> a = term_of(each.operands[1]);
    std::optional<Varying> b = vm::signature_of(each.op).size() == 3 ? term_of(each.operands[2]) : a;
    if (!a || !b) return false;
    if (each.op == Op::AbsFloat) b->low = constant_term(~kSignBit);
    if (each.op == Op::NegateFloat) b->low = constant_term(kSignBit);
    return define(each, {Sort::Term, operation(op, a->low, b->low)});
  }

  std::optional<uint32_t> condition(TermOp op, const Varying& a, const Varying& b, bool are_long) {
    if (!are_long) return tables_.condition(parts_.kinds, operation(op, a.low, b.low));
    uint32_t low = operation(TermOp::EqualInt, a.low, b.low);
    if (op == TermOp::LessInt) {
      // The low halves have no sign.
      const uint32_t left = operation(TermOp::Xor, a.low, constant_term(kSignBit));
      low = operation(op, left, operation(TermOp::Xor, b.low, constant_term(kSignBit)));
    }
    uint32_t whole = operation(TermOp::And, operation(TermOp::EqualInt, a.high, b.high), low);
    if (op == TermOp::LessInt) whole = operation(TermOp::Or, operation(op, a.high, b.high), whole);
    return tables_.condition(parts_.kinds, whole);
  }

  bool compare(Instruction each, TermOp op) {
    if (is_long(each.operands[0]) != is_long(each.operands[1])) return false;
    const std::optional<Varying> a = term_of(each.operands[0]);
    const std::optional<Varying> b = term_of(each.operands[1]);
    const std::optional<uint32_t> number =
        a && b ? condition(op, *a, *b, is_long(each.operands[0])) : std::nullopt;
    if (!number) return false;
    for (const auto& [target, mask] :
         {std::pair(&each.operands[2], holds_), std::pair(&each.operands[3], fails_)})
      *target =
          add_block(function_, {{.op = Op::SetBit, .operands = {mask, mask, *number}}, jump_to(*target)});
    out_.emit(each);
    return known_.has_conditions = true;
  }

  bool pin(uint32_t reg) {
    const std::optional<Varying> value = varying(reg);
    if (!value) return true;
    if (function_.registers[reg] == Type::Float) return false;
    const std::optional<Varying> present = capture(reg, {2, value->low, value->high});
    const std::optional<uint32_t> number =
        present ? condition(TermOp::EqualInt, *value, *present, is_long(reg)) : std::nullopt;
    if (!number) return false;
    out_.emit({.op = Op::SetBit, .operands = {holds_, holds_, *number}});
    known_.varying.erase(reg);
    return known_.has_conditions = true;
  }

  // ---- The clock

  // In which direction `left - right` moves: 1, -1, or 0 if that is not known. One of them is steady.
  int drift(uint32_t left, uint32_t right) const {
    if (varying(left) && varying(right)) return 0;
    const Sort sort = varying(left).value_or(varying(right).value_or(Varying())).sort;
    const int own = sort == Sort::Now || sort == Sort::Rising ? 1 : (sort == Sort::Falling ? -1 : 0);
    return varying(left) ? own : -own;
  }

  bool follow_clock(const Instruction& each) {
    if (each.op == Op::IfLessDuration) return compare_with_clock(each);
    if (each.op != Op::AddDuration && each.op != Op::SubtractDuration) return false;
    int direction = drift(each.operands[1], each.operands[2]);
    if (each.op == Op::AddDuration && varying(each.operands[2])) direction = -direction;
    return direction != 0 && define(each, {direction > 0 ? Sort::Rising : Sort::Falling});
  }

  // Only one of the two results can turn into the other, and not before the gap has closed.
  bool compare_with_clock(Instruction each) {
    const int direction = drift(each.operands[0], each.operands[1]);
    if (direction == 0) return false;
    const uint32_t lower = each.operands[direction > 0 ? 0 : 1];
    const uint32_t upper = each.operands[direction > 0 ? 1 : 0];
    const uint32_t detour = add_block(function_, {});
    const uint32_t target = std::exchange(each.operands[direction > 0 ? 2 : 3], detour);
    out_.emit(each);
    out_.current = detour;
    uint32_t time = upper;
    if (varying(lower) != Varying{Sort::Now}) {
      const uint32_t gap = out_.compute(Op::SubtractDuration, Type::Long, upper, lower);
      time = out_.compute(Op::AddDuration, Type::Long, out_.compute(Op::Now, Type::Long), gap);
    }
    out_.keep_earlier(parts_.alarm, time);
    out_.emit(jump_to(target));
    return true;
  }

  Function& function_;
  const SleepCheckParts& parts_;
  const vm::Module& module_;
  ConditionTables& tables_;
  BlockWriter out_;
  uint32_t holds_;  // a bit for each condition that the check has found true
  uint32_t fails_;
  std::map<uint32_t, std::optional<Instruction>> definitions_;  // nothing for a register that has several
  Knowledge known_;
};

}  // namespace

void add_conditions(Function& check, const SleepCheckParts& parts, ConditionTables& tables) {
  Conditions(check, parts, tables).run();
}

}  // namespace bhv::ir
