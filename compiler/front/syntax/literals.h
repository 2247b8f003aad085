// The values of literals.
#pragma once

#include <string_view>

#include "compiler/front/source/diagnostics.h"
#include "compiler/front/syntax/ast.h"

namespace bhv::syntax {

// An Int, Float or Duration; or, after reporting why, an Invalid. Whether an Int fits 32 bits depends on a
// sign before it, and is left to the checker.
ast::Expr read_number(std::string_view text, SourceRange range, Diagnostics& diagnostics);

// `text` has its quotes.
ast::Expr read_string(std::string_view text, SourceRange range, Diagnostics& diagnostics);

}  // namespace bhv::syntax
