// Linting many files together.
//
// A file that another of them imports is judged as a part of that program, not alone. A rule's finding counts
// only if every program with its file has it, so what one program uses is not unused. Each is given once.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/front/sema/analyze.h"
#include "tools/lint/lint.h"

namespace bhv::lint {

struct Input {
  std::string path;
  std::string bytes;
  sema::AnalyzeOptions analysis;
  std::optional<std::vector<std::string>> game_uses;
};

// An error or a rule's finding, with the files that its ranges are in.
struct Report {
  Finding finding;
  std::shared_ptr<const SourceSet> sources;
  std::string identity;  // of the finding's file

  const SourceFile& file() const { return sources->file(finding.range.file); }
};

// By path and position. A program with an error gets only its errors.
std::vector<Report> lint_together(const std::vector<Input>& inputs);

}  // namespace bhv::lint
