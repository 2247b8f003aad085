// What is known at one place in a function. It holds only the newest few facts, so the passes stay linear.
#pragma once

#include "compiler/middle/ir/passes.h"

namespace bhv::ir {

// By register: its value, if every write to it is the same constant.
using Constants = std::vector<std::optional<uint64_t>>;
Constants find_constants(const Function& function);

class Facts {
 public:
  explicit Facts(const Constants& constants) : constants_(&constants) {}

  // Updates the facts for an instruction that falls through. Gives the instruction to use in its place, which
  // may be simpler, or nothing if it can be removed.
  std::optional<Instruction> step(const Function& function, const Instruction& instruction);

  // These two take the last instruction of a block. The first gives its target if only one is possible. The
  // second gives each possible target, with the facts that hold on that edge.
  std::optional<uint32_t> known_target(const Function& function, const Instruction& last) const;
  std::vector<std::pair<uint32_t, Facts>> successors(const Function& function, const Instruction& last) const;

  // Keeps only the facts that also hold in `other`. Gives whether anything was lost.
  bool meet(const Facts& other);

 private:
  // Where a value comes from. A Slot's `id` is its operand and its size.
  struct Source {
    enum class Kind : uint8_t { Nothing, Register, Constant, Slot, Input };

    Kind kind = Kind::Nothing;
    uint64_t id = 0;

    bool operator==(const Source&) const = default;
  };

  struct Fact {
    enum class Kind : uint8_t {
      Bits,     // of the register `subject`: `first` says which are known, and `second` what they are
      Range,    // the slot `subject` is from `first` to `second`
      Loaded,   // the register `subject` holds what is in `other`
      Outcome,  // of `subject op other`: `first`
    };

    Kind kind;
    Source subject;
    Source other;
    vm::Op op{};
    uint64_t first = 0;
    uint64_t second = 0;

    bool is_about_same(const Fact& fact) const {
      return kind == fact.kind && subject == fact.subject && other == fact.other && op == fact.op;
    }
  };

  static Source in_register(uint32_t reg) { return {Source::Kind::Register, reg}; }
  static Source in_slot(uint32_t slot, uint32_t size) {
    return {Source::Kind::Slot, uint64_t{slot} << 32 | size};
  }

  const Fact* find(Fact::Kind kind, const Source& subject) const;
  void add(const Fact& fact);
  std::pair<uint64_t, uint64_t> bits_of(uint32_t reg) const;
  std::optional<uint64_t> value_of(uint32_t reg) const;
  Source source_of(uint32_t reg) const;
  std::optional<Fact> condition_of(const Instruction& branch) const;
  std::optional<bool> outcome_of(const Instruction& branch) const;
  std::pair<uint64_t, uint64_t> range_of(const Instruction& choice) const;
  void learn(const Instruction& branch, bool outcome);

  template <class Predicate>
  void forget(Predicate is_gone);
  void forget_effects(const Function& function, const Instruction& instruction);
  std::optional<Instruction> store(const Function& function, const Instruction& instruction);

  const Constants* constants_;
  std::vector<Fact> facts_;
};

// The result of an instruction that `is_pure`, or of a division. Nothing if it faults, or gives a NaN, whose
// bits differ between processors.
std::optional<uint64_t> evaluate(const Instruction& instruction, uint64_t first, uint64_t second);

// For an instruction that compares two registers.
bool compare(vm::Op op, uint64_t first, uint64_t second);

}  // namespace bhv::ir
