// Wakes the quiet agents whose conditions have changed. It evaluates the kind's terms for up to 64 agents at
// a time, from the game's inputs, and does not touch the agents themselves. Each thread has one scanner.
#pragma once

#include "runtime/host/environment.h"
#include "runtime/tick/lane_kernels.h"

namespace bhv::runtime {

class Scanner {
 public:
  explicit Scanner(const Environment& environment) : environment_(environment) {}

  // Must come before each tick of the kind. Returns false if memory ran out.
  bool prepare(uint32_t kind, const LaneKernels& kernels);

  // `lanes` are quiet agents of the word. Gives those that it has woken.
  uint64_t scan(uint32_t word, uint64_t lanes);

  // Since the last call.
  SleepLedger take_ledger() { return std::exchange(ledger_, {}); }

 private:
  using Lanes = std::array<uint32_t, kLanes>;
  struct Operand {
    const uint8_t* lanes;
    uint64_t scan;  // it is up to date until this scan
  };

  void find_rows();
  const uint8_t* operand(uint32_t term) {
    return operands_[term].scan >= scans_ ? operands_[term].lanes : evaluate(term);
  }
  const uint8_t* evaluate(uint32_t index);
  const uint8_t* read_input(const vm::Term& term, Lanes& room);
  uint64_t test(uint32_t index);

  const Environment& environment_;
  const LaneKernels* kernels_ = nullptr;
  uint32_t kind_ = 0;
  vm::Table<vm::Term> terms_;
  vm::Table<uint32_t> conditions_;
  Sleepers* sleepers_ = nullptr;
  vm::Vector<Lanes> results_;  // these two are by term
  vm::Vector<Operand> operands_;
  uint64_t scans_ = 0;
  SleepLedger ledger_;

  // About the present scan.
  uint32_t word_ = 0;
  uint64_t lanes_ = 0;
  uint32_t first_ = 0;
  uint32_t end_ = 0;
  bool lacks_input_ = false;
};

}  // namespace bhv::runtime
