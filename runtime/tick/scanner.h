// Wakes the quiet agents whose conditions have changed. It evaluates the kind's terms for up to 64 agents at
// a time, from the game's inputs, and does not touch the agents themselves. Each thread has one scanner.
#pragma once

#include "runtime/host/environment.h"
#include "runtime/tick/lane_kernels.h"

namespace bhv::runtime {

class Scanner {
 public:
  explicit Scanner(const Environment& environment) : environment_(environment) {}

  // Must come before each tick of the kind. Returns false if it cannot scan them.
  bool prepare(uint32_t kind, const LaneKernels& kernels);

  // `lanes` are quiet agents of the word. Gives those that it has woken.
  uint64_t scan(uint32_t word, uint64_t lanes);

  // Since the last call.
  SleepLedger take_ledger() { return std::exchange(ledger_, {}); }

 private:
  static constexpr uint32_t kTermWords = vm::kMaxTerms / 64;
  using TermSet = std::array<uint64_t, kTermWords>;

  struct Operand {
    const uint8_t* lanes;
    TermSet needs;  // what must be evaluated for it, in each scan
    // If the input's 4 bytes need no check. Then a scan can often read them where they are.
    const vm::InputBinding* plain_input;
  };
  struct Condition {
    vm::TermOp op;
    const Operand* left;
    const Operand* right;
    TermSet needs;
  };

  bool prepare_term(uint32_t index);
  uint32_t* room_of(uint32_t term) { return first_room_ + size_t{term} * kLanes; }
  void find_rows();
  void evaluate(uint32_t index);
  void read_input(const vm::Term& term, uint32_t* room);

  const Environment& environment_;
  const LaneKernels* kernels_ = nullptr;
  uint32_t kind_ = 0;
  vm::Table<vm::Term> terms_;
  Sleepers* sleepers_ = nullptr;
  vm::Vector<Operand> operands_;  // by term
  vm::Vector<Condition> conditions_;
  vm::Vector<uint32_t> rooms_;
  uint32_t* first_room_ = nullptr;  // at the start of a cache line
  SleepLedger ledger_;

  // About the present scan.
  uint32_t word_ = 0;
  uint64_t lanes_ = 0;
  Expectations::Rows rows_{};
};

}  // namespace bhv::runtime
