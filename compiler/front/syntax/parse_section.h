// Runs the generated parser.
#pragma once

#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "compiler/front/source/diagnostics.h"
#include "compiler/front/syntax/ast.h"
#include "compiler/front/syntax/tokens.h"

namespace bhv::syntax {

struct NotGrammatical {};
struct TooDeep {
  SourceRange range;
};
using ParsedSection = std::variant<std::vector<ast::Declaration>, NotGrammatical, TooDeep>;

// `tokens` has End last. Only wrong literals are reported here.
ParsedSection parse_section(std::span<const Token> tokens, Diagnostics& diagnostics);

}  // namespace bhv::syntax
