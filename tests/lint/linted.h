// Lints a text as the root of a program.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "compiler/front/sema/analyze.h"
#include "tools/lint/lint.h"

namespace bhv::test {

struct Linted {
  using Lines = std::vector<std::pair<uint32_t, std::string>>;

  explicit Linted(std::string text, const sema::AnalyzeOptions& options = {},
                  const std::string& path = "main.bhv") {
    Diagnostics errors;
    sema::Outline outline;
    program = sema::analyze(path, std::move(text), options, sources, errors, &outline);
    for (const Diagnostic& error : errors.all()) findings.push_back({error});
    if (findings.empty()) findings = lint::lint(*program, outline, sources);
    for (const lint::Finding& each : findings) {
      lines.emplace_back(sources.start(each.range).line, code_name(each.code));
      report += render(each, sources, false);
    }
    std::ranges::sort(lines);
  }

  SourceSet sources;
  std::unique_ptr<sema::Program> program;
  std::vector<lint::Finding> findings;  // or errors
  Lines lines;
  std::string report;
};

}  // namespace bhv::test
