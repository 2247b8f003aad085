// The meaning of the language, written once: from the checked model to the IR.
#pragma once

#include "compiler/front/model/program.h"
#include "compiler/middle/ir/ir.h"

namespace bhv::lower {

struct Options {
  bool with_tests = false;
  bool with_trace_points = true;
};

// The program must have no errors. Throws ir::TooLarge.
void lower(const sema::Program& program, const SourceSet& sources, const Options& options,
           ir::Program& output);

}  // namespace bhv::lower
