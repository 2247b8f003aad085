// The wording of syntax errors.
#pragma once

#include <span>

#include "compiler/front/source/diagnostics.h"
#include "compiler/front/syntax/recognizer.h"

namespace bhv::syntax {

struct SyntaxError {
  std::span<const Token> item;  // what was read of the item, up to `found`
  Token found;
  Token following;
  Expectation expected;
  Expectation expected_at_item;
  std::vector<std::string> keywords_at_item;
  std::span<const Token> unclosed;
};

void report_syntax_error(const SyntaxError& error, Diagnostics& diagnostics);

}  // namespace bhv::syntax
