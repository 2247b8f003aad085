// From a file's bytes to its syntax tree.
#pragma once

#include <string>

#include "compiler/front/source/diagnostics.h"
#include "compiler/front/source/limits.h"
#include "compiler/front/syntax/ast.h"

namespace bhv::syntax {

// Adds the file to `sources`, as its last. After errors the tree holds all that could be read.
ast::File parse(std::string path, std::string portable_name, std::string bytes, SourceSet& sources,
                Diagnostics& diagnostics, size_t most_tokens = kMaxTokens);

}  // namespace bhv::syntax
