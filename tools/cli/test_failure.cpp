#include "tools/cli/test_failure.h"

#include <fmt/core.h>

#include "tools/cli/terminal.h"

namespace bhv::cli {

std::string printable_lines(std::string_view line) {
  std::string text;
  for (size_t end = 0; (end = line.find_first_of("\t\n")) != std::string_view::npos;
       line.remove_prefix(end + 1)) {
    text += printable(line.substr(0, end)) + line[end];
  }
  return text + printable(line) + "\n";
}

ExplainedFailure explain(const testing::Failure& failure, const LoadedProgram& program,
                         const testing::Executable& executable) {
  const std::string place = executable.describe(failure.location);
  std::string details;
  if (program.sources && !place.empty()) {
    const SourceFile& file = program.sources->file(failure.location.file);
    std::string_view line = std::string_view(file.text).substr(file.line_starts[failure.location.line - 1]);
    line = line.substr(0, line.find_first_of("\r\n"));
    details = printable_lines(fmt::format("{:5} | {}", failure.location.line, line));
  }
  for (const std::string& note : failure.notes) details += fmt::format("  note: {}\n", printable(note));
  return {place.empty() ? program.path : place, failure.message, details};
}

void report(const ExplainedFailure& failure) {
  complain(failure.place, failure.message);
  print_error(failure.details);
}

}  // namespace bhv::cli
