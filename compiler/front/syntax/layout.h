// What brackets and line ends say about a file before it is parsed.
//
// A file is cut into sections, nearly always of one declaration each, that are parsed alone. That keeps an
// error within its declaration, and ANTLR's large parse tree small.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "compiler/front/syntax/tokens.h"

namespace bhv::syntax {

struct Section {
  std::vector<Token> tokens;    // without the line ends that brackets hide, and with End last
  std::vector<Token> unclosed;  // the opening brackets that nothing closes, in order
  std::optional<SourceRange> too_deep;
};

// Takes the first section off `rest`, which keeps its End. There is none if only separators are left.
std::optional<Section> take_section(std::span<const Token>& rest);

// Whether a line end after `before` and ahead of `after` leaves the item unfinished.
bool continues(const Token& before, const Token& after);

}  // namespace bhv::syntax
