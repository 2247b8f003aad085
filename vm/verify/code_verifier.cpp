#include "vm/verify/code_verifier.h"

#include "vm/bytecode/fault.h"
#include "vm/bytecode/services.h"

namespace bhv::vm {
namespace {

class CodeVerifier {
 public:
  CodeVerifier(const Module& module, uint32_t index, const Allocator& allocator, std::span<Needs> needs,
               LoadError& error)
      : module_(module),
        function_(module.functions[index]),
        index_(index),
        allocator_(allocator),
        all_needs_(needs),
        needs_(needs[index]),
        error_(error) {}

  bool run() {
    limit(function_.register_count, kMaxRegisters, "registers");
    require(function_.parameter_count <= std::min(function_.register_count, kMaxOperandWords) &&
                function_.result_count <= kMaxPassedRegisters,
            "has an impossible signature");
    require(!function_.code.empty() && !falls_through(function_.code.back().op), "runs past its end");
    needs_.stack_words = function_.register_count;
    needs_.call_depth = 1;
    for (at_ = 0; at_ < size() && error_.ok(); ++at_) {
      for_each_operand(function_, function_.code[at_],
                       [&](char letter, uint32_t value) { operand(letter, value); });
      if (error_.ok()) instruction(function_.code[at_]);
    }
    return error_.ok() && check_metering() && check_initialization();
  }

 private:
  uint32_t size() const { return uint32_t(function_.code.size()); }

  bool require(bool holds, const char* what) {
    return holds || error_.fail(LoadProblem::Corrupt, "the bytecode is invalid: %.80s %s (instruction %u)",
                                function_.name.data(), what, at_);
  }

  bool limit(uint64_t amount, uint32_t most, const char* what) {
    return amount <= most || error_.fail(LoadProblem::TooLarge, "%.80s needs more than %u %s",
                                         function_.name.data(), most, what);
  }

  void need(uint32_t& needed, uint64_t amount, uint32_t most, const char* what) {
    if (limit(amount, most, what)) needed = std::max(needed, uint32_t(amount));
  }

  void need_frame(uint64_t end) { need(needs_.frame_bytes, end, kMaxAgentSize, "bytes in an agent"); }
  void need_fields(uint64_t end) { need(needs_.field_bytes, end, kMaxAgentSize, "bytes in an agent"); }
  void need_action_slots(uint64_t end) {
    need(needs_.action_slots, end, kMaxAgentSize / kActionSlotSize, "parallel actions");
  }

  void operand(char letter, uint32_t value) {
    if (reads_register(letter) || writes_register(letter)) {
      require(value < function_.register_count, "names an unknown register");
    } else if (is_target(letter)) {
      require(value < size(), "jumps outside its code");
    } else if (is_slot(letter)) {
      const uint64_t end = uint64_t{slot_offset(value)} + uint32_t(letter - '0');
      if (!is_field(value)) return need_frame(end);
      require(slot_offset(value) >= kAgentHeaderSize, "touches the agent's header");
      need_fields(end);
    }
    switch (letter) {
      case 'n': require(value < module_.inputs.size(), "names an unknown input"); break;
      case 'a': require(value < module_.actions.size(), "names an unknown action"); break;
      case 'e': require(value < module_.externs.size(), "names an unknown extern function"); break;
      case 's': require(value < kServiceCount, "names an unknown service"); break;
      case 'p': require(value < module_.trace_points.size(), "names an unknown trace point"); break;
      case 'c':
        require(value < index_ && !all_needs_[value].is_turn, "calls a function that it may not");
        break;
      case 'w': need_action_slots(uint64_t{value} + 1); break;
      default: break;
    }
  }

  void instruction(const Instruction& instruction) {
    const auto& operands = instruction.operands;
    const auto count = [&](int operand) { return function_.list(operands[operand]).size(); };
    bool fits = true;
    switch (instruction.op) {
      case Op::Input:
        fits = operands[2] < module_.types[module_.inputs[operands[1]].type].scalars.size();
        break;
      case Op::InputAt:
      case Op::CopyInput:
        require(operands[3] < module_.types.size() &&
                    module_.size_of(operands[3]) <= module_.size_of(module_.inputs[operands[1]].type) &&
                    (instruction.op == Op::CopyInput || !module_.types[operands[3]].scalars.empty()),
                "reads a type that its input cannot hold");
        break;
      case Op::Index:
        require(Fault(operands[4]) == Fault::OutOfRange || Fault(operands[4]) == Fault::Full,
                "names a fault that an index cannot have");
        break;
      case Op::Copy: require(operands[2] - 1 < kMaxCopySize, "copies nothing, or too much"); break;
      case Op::Act: {
        uint64_t end = operands[2];
        for (const Parameter& parameter : module_.actions[operands[0]].parameters) {
          end += module_.size_of(parameter.type);
        }
        need_frame(end);
        break;
      }
      case Op::CallExtern: {
        const Signature& callee = module_.externs[operands[0]];
        // For an indirect result, one more argument says where it goes.
        const Type& result = module_.types[callee.result];
        fits = count(1) == module_.register_count_of(callee.parameters) + (result.is_indirect ? 1 : 0) &&
               count(2) == (result.is_indirect ? 0 : result.word_count);
        break;
      }
      case Op::CallService: {
        const ServiceInfo& service = kServices[operands[0]];
        fits = service.accepts(count(1)) && count(1) <= kMaxOperandWords && count(2) == service.results.size;
        break;
      }
      case Op::Try:
      case Op::Call: {
        const Function& callee = module_.functions[operands[0]];
        fits = count(3) == callee.parameter_count && count(4) == callee.result_count &&
               (instruction.op == Op::Call || callee.result_count == 1);
        all_needs_[operands[0]].is_called = true;
        call(all_needs_[operands[0]], operands[1], operands[2]);
        break;
      }
      case Op::Trace:
        fits = count(1) == module_.types[module_.trace_points[operands[0]].value_type].register_count();
        break;
      case Op::Return: fits = count(0) == function_.result_count; break;
      default: break;
    }
    require(fits, "passes the wrong number of values");
    if (is_call(instruction.op)) return;  // `call` has noted the callee's own effects
    const Effects effects = effects_of(instruction.op, operands[0]);
    if (has_any(effects, Effects::AddsTargets)) needs_.adds_targets = true;
    if (has_any(effects, Effects::WritesShared)) note_change(index_, at_);
  }

  void note_change(uint32_t function, uint32_t instruction) {
    if (std::exchange(needs_.changes_shared_state, true)) return;
    needs_.changing_function = function;
    needs_.changing_instruction = instruction;
  }

  void call(const Needs& callee, uint64_t frame_offset, uint64_t first_action_slot) {
    needs_.adds_targets = needs_.adds_targets || callee.adds_targets;
    if (callee.changes_shared_state) note_change(callee.changing_function, callee.changing_instruction);
    need_fields(callee.field_bytes);
    need_frame(frame_offset + callee.frame_bytes);
    need_action_slots(first_action_slot + callee.action_slots);
    need(needs_.stack_words, function_.register_count + callee.stack_words, kMaxStackWords, "words of stack");
    need(needs_.call_depth, callee.call_depth + 1, kMaxCallDepth, "nested calls");
  }

  template <class Visit>
  void for_each_successor(uint32_t at, Visit visit) const {
    if (falls_through(function_.code[at].op)) return visit(at + 1);
    for_each_operand(function_, function_.code[at], [&](char letter, uint32_t target) {
      if (is_target(letter)) visit(target);
    });
  }

  // A callee that begins with a Burn spends budget itself, so its instructions do not count for the caller.
  uint32_t cost(const Instruction& instruction) const {
    if (!is_call(instruction.op)) return 1;
    const uint32_t callee = instruction.operands[0];
    return module_.functions[callee].code[0].op == Op::Burn ? 1 : 1 + all_needs_[callee].unmetered_path;
  }

  // Checks that every loop spends budget. Without the edges that leave a Burn, the code must have no cycle,
  // and no path that is longer than the limit.
  bool check_metering() {
    Vector<uint32_t> waiting_for;
    Vector<uint32_t> longest;
    Vector<uint32_t> ready;
    if (!waiting_for.resize(allocator_, size()) || !longest.resize(allocator_, size()) ||
        !ready.reserve(allocator_, size())) {
      return error_.out_of_memory();
    }
    for (uint32_t at = 0; at < size(); ++at) {
      if (function_.code[at].op != Op::Burn)
        for_each_successor(at, [&](uint32_t next) { ++waiting_for[next]; });
    }
    for (uint32_t at = 0; at < size(); ++at) {
      if (waiting_for[at] == 0) ready.push_reserved(at);
    }
    while (!ready.empty() && error_.ok()) {
      const uint32_t at = ready.pop();
      const uint32_t length = longest[at] + cost(function_.code[at]);
      need(needs_.unmetered_path, length, kMaxUnmeteredPath, "instructions in a row");
      if (function_.code[at].op == Op::Burn) continue;
      for_each_successor(at, [&](uint32_t next) {
        longest[next] = std::max(longest[next], length);
        if (--waiting_for[next] == 0) ready.push_reserved(next);
      });
    }
    for (at_ = 0; at_ < size(); ++at_) {
      if (!require(waiting_for[at_] == 0, "has a loop that spends no budget")) break;
    }
    return error_.ok();
  }

  // Finds for each instruction the registers that may be unwritten there, 64 registers at a time. A set
  // only grows, so each pass visits an instruction at most 65 times.
  bool check_initialization() {
    Vector<uint64_t> unwritten;
    Vector<uint32_t> work;
    Vector<bool> is_listed;
    if (!unwritten.resize(allocator_, size()) || !is_listed.resize(allocator_, size()) ||
        !work.reserve(allocator_, size())) {
      return error_.out_of_memory();
    }
    for (uint32_t first = 0; first < function_.register_count; first += 64) {
      const auto bit = [&](uint32_t reg) { return reg - first < 64 ? uint64_t{1} << (reg - first) : 0; };
      const auto flow = [&](uint32_t next, uint64_t set) {
        if ((set & ~unwritten[next]) == 0) return;
        unwritten[next] |= set;
        if (!std::exchange(is_listed[next], true)) work.push_reserved(next);
      };
      std::fill(unwritten.begin(), unwritten.end(), 0);
      uint64_t at_entry = ~uint64_t{0};
      for (uint32_t reg = 0; reg < function_.parameter_count; ++reg) at_entry &= ~bit(reg);
      flow(0, at_entry);
      while (!work.empty()) {
        at_ = work.pop();
        is_listed[at_] = false;
        uint64_t reads = 0;
        uint64_t writes = 0;
        for_each_operand(function_, function_.code[at_], [&](char letter, uint32_t reg) {
          if (reads_register(letter)) reads |= bit(reg);
          if (writes_register(letter)) writes |= bit(reg);
        });
        if (!require((reads & unwritten[at_]) == 0, "reads a register before writing it")) return false;
        const uint64_t after = unwritten[at_] & ~writes;
        for_each_successor(at_, [&](uint32_t next) { flow(next, after); });
      }
    }
    return true;
  }

  const Module& module_;
  const Function& function_;
  uint32_t index_;
  const Allocator& allocator_;
  std::span<Needs> all_needs_;
  Needs& needs_;
  LoadError& error_;
  uint32_t at_ = 0;
};

}  // namespace

bool verify_function(const Module& module, uint32_t index, const Allocator& allocator, std::span<Needs> needs,
                     LoadError& error) {
  if (!CodeVerifier(module, index, allocator, needs, error).run()) error.function = index;
  return error.ok();
}

}  // namespace bhv::vm
