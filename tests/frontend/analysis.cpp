#include "tests/frontend/analysis.h"

namespace bhv::test {

Analysis::Analysis(std::string text, Files files, sema::AnalyzeOptions options, const std::string& path) {
  options.read = [&files](const std::string& wanted) {
    const auto found = files.find(wanted);
    return found != files.end() ? ReadResult{found->second}
                                : ReadResult{.error = "no such file", .is_missing = true};
  };
  program = sema::analyze(path, std::move(text), options, sources, diagnostics);
}

std::string Analysis::codes() const {
  std::string joined;
  for (const Diagnostic& it : diagnostics.all())
    joined.append(joined.empty() ? "" : " ").append(code_name(it.code));
  return joined;
}

std::string Analysis::report() const {
  std::string joined;
  for (const Diagnostic& it : diagnostics.all()) joined += render(it, sources, false);
  return joined;
}

}  // namespace bhv::test
