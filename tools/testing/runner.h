// Runs a program's tests against the real runtime, playing the game's part.
#pragma once

#include <functional>
#include <optional>

#include "tools/testing/executable.h"

namespace bhv::testing {

// The kinds of line in a trace. Faults and dropped messages are always shown.
struct Shown {
  bool actions = false;  // and calls of commands
  bool log = false;
  bool states = false;
  bool variants = false;
  bool tasks = false;
  bool messages = false;  // that are unheard

  bool needs_traces() const { return states || variants || tasks || messages; }
};

// The program under which a test goes on after a `patch`. Its two tests set the stubs again, and run the
// rest.
struct NextProgram {
  const Executable* executable = nullptr;
  std::string problem;  // why there is none
};

struct RunOptions {
  Shown shown;
  std::optional<uint64_t> seed;                            // wins over a test's own
  std::function<void(const std::string& line)> print;      // may be empty
  std::function<bhv_result(bhv_world* world)> after_tick;  // so may this, whose failure fails the test
  std::function<void()> on_own_seed;                       // told of a test's `seed` statement
  std::function<bool(bhv_world* world)> on_world;          // before anything runs; false gives up

  std::function<NextProgram(size_t patches)> load_patch;  // for the test's first patch, its second, and so on

  // For each of the module's trace points, a count to raise or null; or empty.
  std::span<uint64_t* const> trace_counts;
};

struct Failure {
  std::string message;
  vm::Location location;
  std::vector<std::string> notes;
  size_t patches = 0;  // how many lead to the program that the location is in
};

// Gives why the test failed, if it did.
std::optional<Failure> run_test(const Executable& executable, const vm::Test& test,
                                const RunOptions& options);

struct Crowd {
  uint32_t kind;
  uint32_t count;
};

// Spawns agents and ticks them as a test without stubs would. A fault is a failure.
std::optional<Failure> run_crowds(const Executable& executable, const std::vector<Crowd>& crowds,
                                  uint32_t ticks, const RunOptions& options);

}  // namespace bhv::testing
