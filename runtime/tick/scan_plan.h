// Turns a kind's terms into the steps of a scan, for the inputs as the game has bound them now.
#pragma once

#include <optional>

#include "runtime/host/bindings.h"
#include "runtime/tick/scan_steps.h"

namespace bhv::runtime {

class ScanPlan {
 public:
  // Returns false if memory ran out, or if the kind's agents cannot be scanned.
  bool prepare(const vm::Allocator& allocator, const Bindings& bindings, uint32_t kind,
               bool can_gather_three);
  // Writes the steps, also again after the game has bound an input. `captures` are those of the first word.
  void write(const Bindings& bindings, const uint32_t* captures);

  // If the rows of a word follow each other, a column of numbers is read where it lies.
  std::span<const ScanStep> steps(bool are_rows_consecutive) const {
    const vm::Vector<ScanStep>& steps = steps_[are_rows_consecutive ? 1 : 0];
    return {steps.begin(), steps.end()};
  }

 private:
  struct Operand {
    uint64_t conditions;  // that need it
    const uint8_t* lanes;
    ScanBase base;
  };

  using Differences = std::array<const vm::Term*, 3>;

  uint8_t* column_of(uint32_t term) const { return columns_ + size_t{term} * kLanes * sizeof(uint32_t); }
  const vm::Scalar& scalar_of(const vm::Term& input) const { return module_->types[input.c].scalars[0]; }
  bool is_plain(const vm::Term& input) const;
  std::optional<Differences> differences_under(const vm::Term& root) const;
  bool begins_three(uint32_t term) const;
  void write_steps(const Bindings& bindings, bool are_rows_consecutive);
  uint32_t write_input(const Bindings& bindings, uint32_t index, bool are_rows_consecutive);
  ScanStep step_for(ScanOp op, uint32_t a, uint32_t b) const;

  const vm::Module* module_ = nullptr;
  vm::Table<vm::Term> terms_;
  vm::Table<uint32_t> conditions_;
  bool can_gather_three_ = false;
  vm::Vector<Operand> operands_;  // by term, and then one of zeros
  vm::Vector<ScanStep> steps_[2];
  vm::Vector<uint32_t> memory_;
  uint8_t* columns_ = nullptr;  // in that memory, at the start of a cache line
};

}  // namespace bhv::runtime
