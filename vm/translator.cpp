// Turns verified bytecode into the interpreter's steps.
#include <optional>

#include "vm/interpreter.h"

namespace bhv::vm {
namespace {

// The inputs for which `input OP constant` holds, or `constant OP input`. Nothing if there are none.
std::optional<KeyRange> range_for(Op op, uint32_t constant, bool is_input_first) {
  constexpr uint32_t kSign = 0x80000000;
  constexpr uint32_t kInfinity = 0x7F800000;
  const bool is_float = op == Op::IfEqualFloat || op == Op::IfLessFloat || op == Op::IfAtMostFloat;
  if (is_float ? (constant & ~kSign) > kInfinity : op != Op::IfSame && op != Op::IfLessInt)
    return std::nullopt;
  const uint32_t flipped = is_float ? ~kSign : 0;
  const auto key = [&](uint32_t bits) { return int64_t{int32_t(order_key(bits, flipped))}; };

  // The keys that equal the constant: two for a float's zero.
  const bool is_zero = is_float && (constant & ~kSign) == 0;
  int64_t first = key(is_zero ? kSign : constant);
  int64_t last = key(is_zero ? 0 : constant);
  if (op != Op::IfSame && op != Op::IfEqualFloat) {
    const bool is_strict = op != Op::IfAtMostFloat;
    if (is_input_first) {
      last = is_strict ? first - 1 : last;
      first = key(is_float ? kSign | kInfinity : kSign);
    } else {
      first = is_strict ? last + 1 : first;
      last = key(is_float ? kInfinity : ~kSign);
    }
  }
  if (first > last) return std::nullopt;
  return KeyRange{flipped, uint32_t(first), uint32_t(last - first)};
}

class Translator {
 public:
  Translator(const Program& program, uint32_t index, std::span<const Edge> entries, Arena& arena,
             bool with_traces)
      : program_(program),
        module_(program.module()),
        function_(module_.functions[index]),
        index_(index),
        entries_(entries),
        arena_(arena),
        with_traces_(with_traces) {}

  bool run(Edge& entry) {
    const auto size = uint32_t(function_.code.size());
    if (!plans_.resize(arena_.allocator(), size)) return false;
    for (const Instruction& instruction : function_.code) {
      for_each_operand(function_, instruction, [&](char letter, uint32_t target) {
        if (is_target(letter)) plans_[target].is_target = true;
      });
    }
    uint32_t count = 0;
    for (uint32_t at = 0; at < size; at += std::max(plans_[at].length, 1U)) {
      plan(at);
      plans_[at].step = count;
      if (plans_[at].length > 0) ++count;
    }
    steps_ = arena_.make<Step>(count);
    for (uint32_t at = 0; at < size && !arena_.failed(); ++at) {
      if (plans_[at].length > 0) build(at);
    }
    if (arena_.failed()) return false;
    entry = edge(0);
    return true;
  }

 private:
  struct Plan {
    StepKind kind;
    uint32_t length;  // how many instructions the step stands for; 0 if none begins here
    uint32_t step;
    bool is_target;
  };

  const Instruction& code(uint32_t at) const { return function_.code[at]; }
  bool is_dropped(uint32_t at) const { return code(at).op == Op::Trace && !with_traces_; }

  // The last instruction never falls through, so one that does has a next.
  bool continues_with(uint32_t at, Op op) const { return code(at + 1).op == op && !plans_[at + 1].is_target; }

  // Passes over jumps. The verifier has shown that they form no cycle; the bound keeps this linear.
  uint32_t destination(uint32_t at) const {
    for (int hops = 0; hops < 16; ++hops) {
      if (is_dropped(at)) {
        ++at;
      } else if (code(at).op == Op::Jump) {
        at = code(at).operands[0];
      } else {
        break;
      }
    }
    return at;
  }

  Edge edge(uint32_t target) const {
    uint32_t at = destination(target);
    while (is_dropped(at)) ++at;
    return {handler_of(plans_[at].kind), &steps_[plans_[at].step]};
  }

  bool ends_turn(uint32_t at) const {
    return program_.needs(index_).is_turn && code(destination(at)).op == Op::Return;
  }

  bool has_simple_arguments(const Signature& action) const {
    const Table<Parameter> list = action.parameters;
    return list.empty() || (list.size() == 1 && value_size(module_.kind_of(list[0].type)) == 4);
  }

  void plan(uint32_t at) {
    if (is_dropped(at)) return;
    const Instruction& instruction = code(at);
    const auto& operands = instruction.operands;
    Plan& plan = plans_[at];
    plan.kind = StepKind(instruction.op);
    plan.length = 1;
    if (ends_turn(at)) {
      plan.kind = StepKind::EndTurn;
    } else if (instruction.op == Op::Act && !has_simple_arguments(module_.actions[operands[0]])) {
      plan.kind = StepKind::ActWithArguments;
    } else if (instruction.op == Op::Load32 && is_field(operands[1])) {
      plan.kind = StepKind::LoadField32;
    } else if (instruction.op == Op::Store32 && !is_field(operands[1])) {
      plan.kind = StepKind::StoreFrame32;
    } else if (instruction.op == Op::Const64 && (operands[1] | operands[2]) == 0 &&
               continues_with(at, Op::SwitchTag) && !is_field(code(at + 1).operands[0])) {
      plan.kind = StepKind::ClearAndSwitchTag;
      plan.length = 2;
    } else if (instruction.op == Op::Input && input_range(at)) {
      plan.kind = StepKind::IfInputInRange;
      plan.length = 3;
    }
  }

  // The values of the input at `at` for which the comparison after it holds, if it is one with a constant.
  std::optional<KeyRange> input_range(uint32_t at) const {
    const TypeKind type = module_.kind_of(module_.inputs[code(at).operands[1]].type);
    if (type != TypeKind::Int && type != TypeKind::Float) return std::nullopt;
    if (!continues_with(at, Op::Const32) || plans_[at + 2].is_target) return std::nullopt;
    const uint32_t input = code(at).operands[0];
    const uint32_t constant = code(at + 1).operands[0];
    const Instruction& test = code(at + 2);
    const bool in_order = test.operands[0] == input && test.operands[1] == constant;
    const bool swapped = test.operands[0] == constant && test.operands[1] == input;
    return in_order != swapped ? range_for(test.op, code(at + 1).operands[1], in_order) : std::nullopt;
  }

  void build(uint32_t at) {
    const Plan& plan = plans_[at];
    Step& step = steps_[plan.step];
    step.handler = handler_of(plan.kind);
    step.function = index_;
    step.instruction = at;
    // A fused step has the operands of its last instruction, and then what it needs of the others.
    const Instruction& last = code(at + plan.length - 1);
    sort_operands(last, step);
    if (plan.kind == StepKind::ClearAndSwitchTag) {
      step.reg[0] = uint16_t(code(at).operands[0]);
    } else if (plan.kind == StepKind::IfInputInRange) {
      step.reg[0] = uint16_t(code(at).operands[0]);
      step.reg[1] = uint16_t(code(at + 1).operands[0]);
      step.number[0] = code(at).operands[1];
      step.number[1] = code(at + 1).operands[1];
      step.range = *input_range(at);
      // The usual way is the next step, or else that the test fails. Making it the same way in every step
      // lets the processor predict the one branch that they all share.
      if (step.target[0].step != &step + 1) {
        step.range = step.range.complement();
        std::swap(step.target[0], step.target[1]);
      }
    } else if (plan.kind == StepKind::Act) {
      const Table<Parameter> parameters = module_.actions[last.operands[0]].parameters;
      step.offset = last.operands[2];
      step.number[2] = parameters.empty() ? 1 : program_.value_limit(parameters[0].type);
    } else if (plan.kind == StepKind::ActWithArguments) {
      describe_arguments(module_.actions[last.operands[0]], last.operands[2], step);
    } else if (plan.kind == StepKind::Call) {
      step.target[0] = entries_[last.operands[0]];
      step.offset = function_.register_count + kCallRecordWords;
    }
  }

  void sort_operands(const Instruction& instruction, Step& step) {
    uint16_t* reg = step.reg;
    uint32_t* number = step.number;
    const uint32_t** list = step.list;
    Edge* target = step.target;
    const uint32_t* operand = instruction.operands.data();
    for (const char letter : signature_of(instruction.op)) {
      const uint32_t value = *operand++;
      if (letter == 'T') {
        const std::span<const uint32_t> targets = function_.list(value);
        const std::span<Edge> cases = arena_.make<Edge>(targets.size());
        for (size_t i = 0; i < cases.size(); ++i) cases[i] = edge(targets[i]);
        step.cases = cases.data();
        *number++ = uint32_t(cases.size());
      } else if (is_list(letter)) {
        *list++ = &function_.lists[value];
      } else if (letter == 't') {
        *target++ = edge(value);
      } else if (is_slot(letter)) {
        step.offset = slot_offset(value);
        step.is_field = is_field(value);
      } else if (reads_register(letter) || writes_register(letter)) {
        *reg++ = uint16_t(value);
      } else {
        *number++ = value;
      }
    }
  }

  void describe_arguments(const Signature& action, uint32_t from, Step& step) {
    const std::span<ArgumentCopy> copies =
        arena_.make<ArgumentCopy>(module_.word_count_of(action.parameters));
    if (arena_.failed()) return;
    ArgumentCopy* copy = copies.data();
    uint32_t cell = 0;
    for (const Parameter& parameter : action.parameters) {
      const TypeKind kind = module_.kind_of(parameter.type);
      for (uint32_t word = 0; word < word_count(kind); ++word) {
        *copy++ = {from, cell + word * word_size(kind), word_size(kind),
                   program_.value_limit(parameter.type)};
        from += word_size(kind);
      }
      cell += sizeof(bhv_value);
    }
    step.copies = copies.data();
    step.number[2] = uint32_t(copies.size());
  }

  const Program& program_;
  const Module& module_;
  const Function& function_;
  uint32_t index_;
  std::span<const Edge> entries_;
  Arena& arena_;
  bool with_traces_;
  Vector<Plan> plans_;
  std::span<Step> steps_;
};

}  // namespace

bool Interpreter::prepare(bool with_traces) {
  entries_ = arena_.make<Edge>(program_.module().functions.size());
  for (uint32_t index = 0; index < entries_.size(); ++index) {
    if (!Translator(program_, index, entries_, arena_, with_traces).run(entries_[index])) return false;
    const Needs& needs = program_.needs(index);
    stack_words_ = std::max(stack_words_, needs.stack_words + needs.call_depth * kCallRecordWords);
  }
  return !arena_.failed();
}

}  // namespace bhv::vm
