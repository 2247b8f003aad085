// The programs that one test runs under: its own, and one more for each `patch` that it reaches.
#pragma once

#include <deque>

#include "tools/cli/loader.h"
#include "tools/cli/test_failure.h"

namespace bhv::cli {

class TestPrograms {
 public:
  TestPrograms(Loader& loader, const LoadedProgram& program, const testing::Executable& executable,
               const vm::Test& test, bool with_traces)
      : loader_(loader), program_(program), executable_(executable), test_(test), with_traces_(with_traces) {}

  // For RunOptions::load_patch. Each program is compiled once.
  testing::NextProgram after(size_t patches);
  ExplainedFailure explain(const testing::Failure& failure) const;

 private:
  struct Patched {
    LoadedProgram program;
    std::unique_ptr<testing::Executable> executable;
  };

  Loader& loader_;
  const LoadedProgram& program_;
  const testing::Executable& executable_;
  const vm::Test& test_;
  bool with_traces_;
  std::deque<Patched> patched_;
};

}  // namespace bhv::cli
