// The checked model behind a program that was loaded from source.
#pragma once

#include "compiler/cli/loader.h"
#include "compiler/sema/analyze.h"

namespace bhv::cli {

// Its ranges are places in `program.sources`.
inline std::unique_ptr<sema::Program> model_of(const LoadedProgram& program, const Arguments& arguments) {
  sema::AnalyzeOptions options{.import_paths = arguments.import_paths};
  for (uint32_t index = 1; index < program.sources->size(); ++index) {
    const SourceFile& file = program.sources->file(index);
    if (file.path.starts_with("std.")) options.standard_library[file.path.substr(4)] = file.text;
  }
  SourceSet sources;
  Diagnostics diagnostics;
  auto model = sema::analyze(program.path, program.sources->file(0).text, options, sources, diagnostics);
  if (diagnostics.has_errors()) throw std::runtime_error(program.path + " changed while it was read");
  return model;
}

}  // namespace bhv::cli
