// The front end's entry point: from a file's bytes to the checked model.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compiler/front/model/program.h"
#include "compiler/front/source/diagnostics.h"
#include "compiler/front/source/files.h"
#include "compiler/front/source/source.h"

namespace bhv::sema {

class ParseCache;
struct Outline;

// A test of another program, which has reached a `patch` and goes on under this one.
struct ContinuedTest {
  const SourceFile* file = nullptr;  // in which it is written
  const Test* before = nullptr;      // the part that has run
  size_t patches = 0;                // how many it has passed
};

struct AnalyzeOptions {
  std::vector<std::string> import_paths;
  // Reads imported files. An editor supplies its unsaved buffers here.
  std::function<ReadResult(const std::string& path)> read = read_file;
  // Replaces the built-in library, unless it is empty: texts by name, `patrol` for `import std.patrol`.
  std::map<std::string, std::string> standard_library;
  // Spares a tool that checks many programs from parsing their common imports again.
  ParseCache* cache = nullptr;
  // Usually only an imported file is met again. An editor checks a whole program again when an import
  // changes.
  bool caches_root = false;
  const ContinuedTest* continued_test = nullptr;
};

// Checks the file and all that it imports. `sources` must be empty, and the file becomes its file 0.
// The result is never null, but after an error it has holes and must not be lowered.
std::unique_ptr<Program> analyze(const std::string& path, std::string bytes, const AnalyzeOptions& options,
                                 SourceSet& sources, Diagnostics& diagnostics, Outline* outline = nullptr);

}  // namespace bhv::sema
