// Finding and parsing every file of a program.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "compiler/front/sema/analyze.h"
#include "compiler/front/syntax/ast.h"

namespace bhv::sema {

// One file. Its index is that in the SourceSet.
struct Module {
  std::shared_ptr<const ast::File> tree;
  std::string identity;
  std::vector<uint32_t> imports;
  std::vector<SourceRange> import_ranges;         // where each of them is written
  const ContinuedTest* continued_test = nullptr;  // if the module stands for that test alone
  bool is_library = false;
  bool is_incomplete = false;  // a failed import or a hidden end may have declared any name
};

std::deque<Module> load_modules(const std::string& path, std::string bytes, const AnalyzeOptions& options,
                                SourceSet& sources, Diagnostics& diagnostics);

}  // namespace bhv::sema
