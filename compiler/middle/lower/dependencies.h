// Finds what a piece of code depends on and what it changes, with all the functions that it calls.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "compiler/front/model/program.h"

namespace bhv::lower {

struct Dependencies {
  // Whether it is computed only from constants and from locals that cannot change, so that it gives the same
  // value at any time.
  bool is_timeless = true;
  bool calls_functions = false;
  std::vector<const sema::Local*> locals;  // those that cannot change
  std::vector<SourceRange> texts;          // its own, and then the bodies of the functions
  std::string values;                      // of its constants, also the named ones and omitted arguments
  std::string own_values;                  // without those in the functions
  // Variables, locals, cooldowns and fields of boards. Groups, targets and the game count as one thing each.
  std::set<const void*> changes;
};

Dependencies dependencies_of(const sema::Expr& expression);
// A call of `log` counts as nothing.
Dependencies dependencies_of(const sema::Stmt& statement);

}  // namespace bhv::lower
