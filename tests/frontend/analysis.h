// Runs the front end on text, with imports served from memory.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "compiler/front/sema/analyze.h"
#include "tests/support/text.h"

namespace bhv::test {

using Files = std::map<std::string, std::string>;

class Analysis {
 public:
  explicit Analysis(std::string text, Files files = {}, sema::AnalyzeOptions options = {},
                    const std::string& path = "main.bhv");

  // The code of each error, joined by spaces.
  std::string codes() const;
  // Every diagnostic in full.
  std::string report() const;

  SourceSet sources;
  Diagnostics diagnostics;
  std::unique_ptr<sema::Program> program;
};

inline std::string codes_of(std::string text, Files files = {}) {
  return Analysis(std::move(text), std::move(files)).codes();
}
inline std::string report_of(std::string text) { return Analysis(std::move(text)).report(); }

}  // namespace bhv::test
