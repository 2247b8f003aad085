#include "tools/testing/runner.h"

#include <fmt/format.h>

#include <deque>

#include "tools/testing/stage.h"

namespace bhv::testing {

std::optional<Failure> run_test(const Executable& executable, const vm::Test& test,
                                const RunOptions& options) {
  // Coverage counts only the first program.
  RunOptions later = options;
  later.trace_counts = {};
  std::deque<Stage> stages;
  stages.emplace_back(executable, options);
  for (const vm::Test* part = &test; stages.back().run_body(part->function) && !part->patch.empty();) {
    Stage& previous = stages.back();
    const NextProgram next = options.load_patch ? options.load_patch(stages.size())
                                                : NextProgram{nullptr, "that needs the test's source"};
    if (next.executable == nullptr) {
      previous.fail(fmt::format("cannot go on under \"{}\": {}", part->patch, next.problem));
      break;
    }
    if (!stages.emplace_back(*next.executable, later, &previous).take_over(previous, *part))
      return previous.verdict(true);
    part = &next.executable->module().tests.back();
  }
  return stages.back().verdict(true);
}

std::optional<Failure> run_crowds(const Executable& executable, const std::vector<Crowd>& crowds,
                                  uint32_t ticks, const RunOptions& options) {
  Stage stage(executable, options);
  bool is_going = true;
  for (const Crowd& crowd : crowds) {
    for (uint32_t count = 0; is_going && count < crowd.count; ++count)
      is_going = stage.spawn({crowd.kind}) != 0;
  }
  if (is_going) stage.tick(int32_t(ticks));
  return stage.verdict(false);
}

}  // namespace bhv::testing
