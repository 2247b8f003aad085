// The data-flow facts behind constant folding and jump threading: known bits of registers, ranges of slots,
// and the outcomes of earlier tests.
//
// Invariants:
// - A fact holds on every path that leads to its place. Forgetting a fact is always safe.
// - An instruction makes us forget every fact about what it may write. The opcode and service tables say what
//   that is.
// - Whenever the game is called, it may change its inputs and the agent's fields, but never the agent's
//   frame. A Call may change the frame too.
// - `meet` only loses knowledge, so the analysis of a loop ends.
#include "compiler/middle/ir/facts.h"

#include <map>

#include "compiler/middle/ir/passes.h"
#include "vm/bytecode/services.h"

namespace bhv::ir {
namespace {

using vm::Effects;
using vm::Op;

constexpr size_t kMostFacts = 24;
constexpr uint64_t kAllBits = ~uint64_t{0};

uint64_t bit(uint32_t number) { return uint64_t{1} << number % 64; }

// For each target that a value in the range leads to: the lowest and the highest such value.
std::map<uint32_t, std::pair<uint64_t, uint64_t>> targets_of(const Function& function,
                                                             const Instruction& choice,
                                                             std::pair<uint64_t, uint64_t> range) {
  std::map<uint32_t, std::pair<uint64_t, uint64_t>> targets;
  const auto reach = [&](uint64_t value) {
    if (value < range.first || value > range.second) return;
    auto& [low, high] = targets.try_emplace(case_for(function, choice, value), value, value).first->second;
    low = std::min(low, value);
    high = std::max(high, value);
  };
  const uint64_t first = choice.operands[1];
  const uint64_t end = first + function.lists[choice.operands[2]];
  for (uint64_t value = std::max(first, range.first); value < end && value <= range.second; ++value)
    reach(value);
  for (const uint64_t value : {range.first, first - 1, end, range.second}) reach(value);
  return targets;
}

}  // namespace

Constants find_constants(const Function& function) {
  Constants constants(function.registers.size());
  std::vector<bool> is_written(function.registers.size());
  std::fill_n(is_written.begin(), function.parameter_count, true);
  for (const Block& block : function.blocks) {
    for (const Instruction& each : block) {
      const bool is_constant = vm::is_constant(each.op) && each.hint != Hint::NamesFunction;
      const std::optional<uint64_t> value = is_constant ? evaluate(each, 0, 0) : std::nullopt;
      for_each_operand(function, each, [&](char letter, uint32_t reg) {
        if (!vm::writes_register(letter)) return;
        constants[reg] = !is_written[reg] || constants[reg] == value ? value : std::nullopt;
        is_written[reg] = true;
      });
    }
  }
  return constants;
}

// ---- Keeping facts

const Facts::Fact* Facts::find(Fact::Kind kind, const Source& subject) const {
  const auto found = std::ranges::find_if(
      facts_, [&](const Fact& each) { return each.kind == kind && each.subject == subject; });
  return found != facts_.end() ? &*found : nullptr;
}

void Facts::add(const Fact& fact) {
  std::erase_if(facts_, [&](const Fact& each) { return each.is_about_same(fact); });
  if (facts_.size() == kMostFacts) facts_.erase(facts_.begin());
  facts_.push_back(fact);
}

template <class Predicate>
void Facts::forget(Predicate is_gone) {
  std::erase_if(facts_, [&](const Fact& each) { return is_gone(each.subject) || is_gone(each.other); });
}

bool Facts::meet(const Facts& other) {
  bool has_lost = false;
  std::vector<Fact> kept;
  for (const Fact& own : facts_) {
    const auto theirs =
        std::ranges::find_if(other.facts_, [&](const Fact& each) { return each.is_about_same(own); });
    Fact fact = own;
    if (theirs != other.facts_.end() && own.kind == Fact::Kind::Bits) {
      fact.first &= theirs->first & ~(own.second ^ theirs->second);
      fact.second &= fact.first;
    } else if (theirs != other.facts_.end() && own.kind == Fact::Kind::Range) {
      fact.first = std::min(own.first, theirs->first);
      fact.second = std::max(own.second, theirs->second);
    } else if (theirs == other.facts_.end() || theirs->first != own.first) {
      has_lost = true;
      continue;
    }
    has_lost = has_lost || fact.first != own.first || fact.second != own.second;
    kept.push_back(fact);
  }
  facts_ = std::move(kept);
  return has_lost;
}

// ---- Queries

std::pair<uint64_t, uint64_t> Facts::bits_of(uint32_t reg) const {
  if (const auto& constant = (*constants_)[reg]) return {kAllBits, *constant};
  const Fact* fact = find(Fact::Kind::Bits, in_register(reg));
  return fact != nullptr ? std::pair(fact->first, fact->second) : std::pair<uint64_t, uint64_t>();
}

std::optional<uint64_t> Facts::value_of(uint32_t reg) const {
  const auto [known, bits] = bits_of(reg);
  return known == kAllBits ? std::optional(bits) : std::nullopt;
}

Facts::Source Facts::source_of(uint32_t reg) const {
  if (const auto value = value_of(reg)) return {Source::Kind::Constant, *value};
  const Fact* fact = find(Fact::Kind::Loaded, in_register(reg));
  return fact != nullptr ? fact->other : in_register(reg);
}

std::optional<Facts::Fact> Facts::condition_of(const Instruction& branch) const {
  if (branch.op == Op::IfTimerDue)
    return Fact{Fact::Kind::Outcome, in_slot(branch.operands[0], 8), {}, branch.op};
  if (!is_comparison(branch.op) && branch.op != Op::IfBit) return std::nullopt;
  const Source other = branch.op == Op::IfBit ? Source{Source::Kind::Constant, branch.operands[1]}
                                              : source_of(branch.operands[1]);
  return Fact{Fact::Kind::Outcome, source_of(branch.operands[0]), other, branch.op};
}

std::optional<bool> Facts::outcome_of(const Instruction& branch) const {
  const std::optional<Fact> condition = condition_of(branch);
  if (!condition) return std::nullopt;
  if (branch.op == Op::IfBit) {
    const auto [known, bits] = bits_of(branch.operands[0]);
    if ((known & bit(branch.operands[1])) != 0) return (bits & bit(branch.operands[1])) != 0;
  } else if (condition->subject.kind == Source::Kind::Constant &&
             condition->other.kind == Source::Kind::Constant) {
    return compare(branch.op, condition->subject.id, condition->other.id);
  } else if (condition->subject == condition->other &&
             (branch.op == Op::IfSame || branch.op == Op::IfEqualInt)) {
    return true;
  }
  const auto found =
      std::ranges::find_if(facts_, [&](const Fact& each) { return each.is_about_same(*condition); });
  return found != facts_.end() ? std::optional(found->first != 0) : std::nullopt;
}

std::pair<uint64_t, uint64_t> Facts::range_of(const Instruction& choice) const {
  if (choice.op == Op::Switch) {
    const std::optional<uint64_t> value = value_of(choice.operands[0]);
    return {value.value_or(0), value.value_or(UINT32_MAX)};
  }
  const Fact* fact = find(Fact::Kind::Range, in_slot(choice.operands[0], 2));
  return fact != nullptr ? std::pair(fact->first, fact->second)
                         : std::pair<uint64_t, uint64_t>(0, UINT16_MAX);
}

std::optional<uint32_t> Facts::known_target(const Function& function, const Instruction& last) const {
  if (last.op == Op::Jump) return last.operands[0];
  if (is_switch(last.op)) {
    const auto targets = targets_of(function, last, range_of(last));
    return targets.size() == 1 ? std::optional(targets.begin()->first) : std::nullopt;
  }
  if (!is_two_way_branch(last.op)) return std::nullopt;
  const size_t yes = vm::signature_of(last.op).size() - 2;
  // A branch with equal targets can go, unless it also changes something, as IfTimerDue does.
  using enum Effects;
  const bool only_tests =
      has_only(effects_of(last.op), Branches | ReadsSlot | ReadsActions | ReadsMail | Traces);
  const bool is_needless = last.operands[yes] == last.operands[yes + 1] && only_tests;
  const std::optional<bool> outcome = is_needless ? true : outcome_of(last);
  return outcome ? std::optional(last.operands[*outcome ? yes : yes + 1]) : std::nullopt;
}

// ---- Transfer functions

void Facts::learn(const Instruction& branch, bool outcome) {
  std::optional<Fact> condition = condition_of(branch);
  if (!condition) return;
  // Only flags are tested twice in the same register.
  if (condition->subject.kind == Source::Kind::Register && branch.op == Op::IfBit) {
    const auto [known, bits] = bits_of(branch.operands[0]);
    const uint64_t tested = bit(branch.operands[1]);
    add({Fact::Kind::Bits, condition->subject, {}, {}, known | tested, outcome ? bits | tested : bits});
  } else if (condition->subject.kind != Source::Kind::Register &&
             condition->other.kind != Source::Kind::Register) {
    condition->first = outcome ? 1 : 0;
    add(*condition);
  }
}

std::vector<std::pair<uint32_t, Facts>> Facts::successors(const Function& function,
                                                          const Instruction& last) const {
  Facts after = *this;
  after.forget_effects(function, last);
  // A load is nearly always used in its own block.
  std::erase_if(after.facts_, [](const Fact& each) { return each.kind == Fact::Kind::Loaded; });
  std::vector<std::pair<uint32_t, Facts>> edges;
  if (is_switch(last.op)) {
    for (const auto& [target, range] : targets_of(function, last, range_of(last))) {
      Facts& facts = edges.emplace_back(target, after).second;
      if (last.op == Op::SwitchTag)
        facts.add({Fact::Kind::Range, in_slot(last.operands[0], 2), {}, {}, range.first, range.second});
    }
  } else if (const auto target = known_target(function, last)) {
    edges.emplace_back(*target, after);
  } else if (condition_of(last)) {
    for (const bool outcome : {true, false}) {
      Facts facts = last.op == Op::IfTimerDue ? after : *this;
      facts.learn(last, outcome);
      std::erase_if(facts.facts_, [](const Fact& each) { return each.kind == Fact::Kind::Loaded; });
      edges.emplace_back(last.operands[vm::signature_of(last.op).size() - (outcome ? 2 : 1)],
                         std::move(facts));
    }
  } else {
    for_each_operand(function, last, [&](char letter, uint32_t each) {
      if (vm::is_target(letter)) edges.emplace_back(each, after);
    });
  }
  return edges;
}

void Facts::forget_effects(const Function& function, const Instruction& instruction) {
  const auto is_slot = [](const Source& source) { return source.kind == Source::Kind::Slot; };
  const Effects effects = effects_of(instruction.op, instruction.operands[0]);
  if (has_any(effects, Effects::CallsGame)) {
    forget([&](const Source& source) {
      return source.kind == Source::Kind::Input ||
             (is_slot(source) && (is_call(instruction.op) || vm::is_field(uint32_t(source.id >> 32))));
    });
  }
  const bool only_reads = !has_any(effects, Effects::WritesSlot);
  const bool has_address = vm::uses_address(instruction.op) || instruction.op == Op::CallService;
  if (has_address && !only_reads && !instruction.is_temporary) {
    // No value has a scalar of two bytes, so the address is not that of a tag.
    forget([&](const Source& source) { return is_slot(source) && uint32_t(source.id) != 2; });
  }
  for_each_operand(function, instruction, [&](char letter, uint32_t value) {
    if (vm::writes_register(letter))
      forget([&](const Source& source) { return source == in_register(value); });
    if (!vm::is_slot(letter) || only_reads) return;
    forget([&](const Source& source) {
      const auto slot = uint32_t(source.id >> 32);
      return is_slot(source) && vm::is_field(slot) == vm::is_field(value) &&
             vm::slot_offset(slot) < vm::slot_offset(value) + (letter - '0') &&
             vm::slot_offset(value) < vm::slot_offset(slot) + uint32_t(source.id);
    });
  });
}

std::optional<Instruction> Facts::store(const Function& function, const Instruction& instruction) {
  const bool is_tag = instruction.op == Op::SetTag;
  const uint32_t size = vm::signature_of(instruction.op)[is_tag ? 0 : 1] - '0';
  const Source slot = in_slot(instruction.operands[is_tag ? 0 : 1], size);
  std::optional<uint64_t> value = is_tag ? instruction.operands[1] : value_of(instruction.operands[0]);
  if (value) *value &= kAllBits >> (64 - 8 * size);
  const Fact* old = find(Fact::Kind::Range, slot);
  if (value && old != nullptr && old->first == *value && old->second == *value) return std::nullopt;
  forget_effects(function, instruction);
  if (value) add({Fact::Kind::Range, slot, {}, {}, *value, *value});
  return instruction;
}

std::optional<Instruction> Facts::step(const Function& function, const Instruction& instruction) {
  const Op op = instruction.op;
  const auto& operands = instruction.operands;
  if (is_store(op)) return store(function, instruction);

  Source loaded;
  std::optional<uint64_t> value;
  std::pair<uint64_t, uint64_t> bits;
  if (is_load(op)) {
    loaded = in_slot(operands[1], vm::signature_of(op)[1] - '0');
    if (const Fact* range = find(Fact::Kind::Range, loaded);
        range != nullptr && range->first == range->second)
      value = range->first;
  } else if (op == Op::Input) {
    loaded = {Source::Kind::Input, uint64_t{operands[1]} << 32 | operands[2]};
  } else if (op == Op::SetBit) {
    bits = bits_of(operands[1]);
    bits = {bits.first | bit(operands[2]), bits.second | bit(operands[2])};
  } else if (is_pure_unless_it_faults(op) && instruction.hint != Hint::NamesFunction) {
    const std::string_view signature = vm::signature_of(op);
    const auto input = [&](size_t index) {
      return index < signature.size() && vm::reads_register(signature[index]) ? value_of(operands[index]) : 0;
    };
    if (const auto first = input(1), second = input(2); first && second)
      value = evaluate(instruction, *first, *second);
  }

  forget_effects(function, instruction);
  if (value) bits = {kAllBits, *value};
  if (bits.first != 0 && !(*constants_)[operands[0]])
    add({Fact::Kind::Bits, in_register(operands[0]), {}, {}, bits.first, bits.second});
  if (!value && loaded.kind != Source::Kind::Nothing)
    add({Fact::Kind::Loaded, in_register(operands[0]), loaded});
  if (!value) return instruction;
  Instruction constant = load_constant(function, operands[0], *value);
  constant.hint = instruction.hint;
  return constant;
}

}  // namespace bhv::ir
