// What the code of one declaration starts, passes on or uses.
#pragma once

#include "compiler/front/model/program.h"

namespace bhv::graph {

// Actions, behaviors, named lists, personalities and scripts, each once. A `use` counts from within functions
// too.
using References = std::vector<const sema::Declaration*>;

References references_of(const sema::Variant& variant);

// Of an agent, a named list, a personality or a script.
References references_of(const sema::Declaration& declaration);

}  // namespace bhv::graph
