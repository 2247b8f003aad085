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
  using Lanes = std::array<uint32_t, kLanes>;
  struct Operand {
    const uint8_t* lanes;
    uint64_t scan;  // they are up to date until this scan
    // If the input's 4 bytes need no check. Then a scan can often read them where they are.
    const vm::InputBinding* plain_input;
  };

  void find_rows();
  const uint8_t* operand(uint32_t index) {
    const Operand& known = operands_[index];
    if (known.scan >= scans_) return known.lanes;
    if (known.plain_input == nullptr || known.plain_input->stride != sizeof(uint32_t) ||
        rows_.order != Expectations::Order::Consecutive)
      return evaluate(index);
    return known.plain_input->base + terms_[index].b + sizeof(uint32_t) * rows_.first;
  }
  const uint8_t* evaluate(uint32_t index);
  void read_input(const vm::Term& term, Lanes& room);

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
  Expectations::Rows rows_{};
};

}  // namespace bhv::runtime
