// A game that can play any program. It aborts unless every run of an action gets exactly one end and all
// memory comes back.
#pragma once

#include <array>
#include <functional>
#include <set>
#include <string>

#include "bhv/bhv.h"
#include "tests/fuzz/targets.h"
#include "vm/bytecode/limits.h"

namespace bhv::fuzz {

// Aborts, and says what was expected.
void check(bool holds, std::string_view expectation);

// Repairs the size and the checksum of bytecode or a save, so that a mutation gets past them.
Bytes sealed(Input file);

// The bhv_write for a Bytes.
int append(void* bytes, const void* more, size_t size);

class Host {
 public:
  static constexpr uint32_t kRows = 8;

  // `flags` are for the bindings.
  explicit Host(const bhv_program* program, uint32_t flags = 0);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host();

  // Binds what it can of the world's program.
  void bind_all();
  // Spawns a few agents of each kind, and gives them places, targets and messages.
  void populate();
  // Changes the inputs before each tick, and asks what the agents do after it.
  void play(int ticks);
  std::vector<bhv_agent> agents() const;
  uint64_t hash() const;
  Bytes save() const;
  bhv_result load(Input save);
  bhv_result reload(const bhv_program* program);

  bhv_world* world = nullptr;
  std::string journal;  // of the calls, logs, drops and faults
  // Is called in every callback, with the world that it may use. What it gives replaces an action's answer.
  std::function<bhv_answer(bhv_world* world, bhv_answer answer)> meddle;
  std::set<std::pair<bhv_agent, uint32_t>> runs;  // that have started and not ended
  bool counts_runs = true;                        // not possible once runs have come out of a save
  uint64_t failing_allocation = 0;                // counts down, and fails the one that finds 1

 private:
  bhv_answer note(bhv_world* reached, bhv_agent agent, std::string_view event,
                  bhv_answer answer = BHV_SUCCESS);
  bhv_answer act(const bhv_call& call);
  void end_run(const bhv_call& call);
  bhv_value next_value();

  uint32_t flags_;
  uint64_t dice_ = 0;
  size_t bytes_in_use_ = 0;
  // The rows overlap, and behind the last one there is room for the largest value.
  static constexpr size_t kInputCells = size_t{kRows} * 4;
  std::array<bhv_value, kInputCells + vm::kMaxValueSize / sizeof(bhv_value)> inputs_{};
};

}  // namespace bhv::fuzz
