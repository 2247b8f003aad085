// What each name in a program's text stands for. Editors need this, above all while the program has errors.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/front/sema/modules.h"

namespace bhv::sema {

// A use of a name. One that stands for several things, as a state of several variants does, has one for each.
struct Mention {
  SourceRange range;
  std::optional<SourceRange> declared;  // the name in its first declaration; empty for a built-in
};

struct Names {
  struct TopLevel {
    const ast::Declaration* syntax = nullptr;
    std::vector<const ast::Declaration*> others;  // repeats, or variants
    const Declaration* declaration = nullptr;     // null if a syntax error left only the name
    bool is_visible = false;                      // in file 0, and not hidden there
  };

  std::deque<Module> modules;
  std::unique_ptr<Program> program;
  std::vector<TopLevel> top_level;
  std::vector<Mention> mentions;  // in no order, and some more than once
};

// Like `analyze`, but also checks what a syntax error has left of a body. So after a syntax error, the
// diagnostics include some that only follow from it, and are not for showing.
Names find_names(const std::string& path, std::string bytes, const AnalyzeOptions& options,
                 SourceSet& sources, Diagnostics& diagnostics);

}  // namespace bhv::sema
