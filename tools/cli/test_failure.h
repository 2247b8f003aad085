// What `bhv run` and `bhv test` say about a test that failed.
#pragma once

#include "tools/cli/loader.h"

namespace bhv::cli {

struct ExplainedFailure {
  std::string place;
  std::string message;
  std::string details;  // whole lines: the source, and the notes
};

ExplainedFailure explain(const testing::Failure& failure, const LoadedProgram& program,
                         const testing::Executable& executable);
void report(const ExplainedFailure& failure);

// As `printable`, but it keeps the tabs and line ends that `log` may print, and ends the line.
std::string printable_lines(std::string_view line);

}  // namespace bhv::cli
