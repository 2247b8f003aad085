// The outcome of compiling, in the form that C reads.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "bhv/compiler.h"
#include "compiler/front/source/diagnostics.h"

struct bhv_compilation {
  std::vector<uint8_t> bytecode;
  std::vector<std::string> files;
  std::vector<bhv_diagnostic> diagnostics;
  std::string text;

  void add(const bhv::Diagnostic& diagnostic, const bhv::SourceSet& sources);
  void add_file_error(const std::string& path, const char* code, const std::string& message);

 private:
  const char* keep(std::string_view piece) { return texts_.emplace_back(piece).c_str(); }
  bhv_source_range convert(bhv::SourceRange range, const bhv::SourceSet& sources);

  // What the diagnostics point to. A deque never moves its items.
  std::deque<std::string> texts_;
  std::deque<std::vector<bhv_note>> notes_;
};
