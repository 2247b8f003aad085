// A file as the formatter works on it: tokens and comments, and the line ends between them.
//
// The formatter only ever changes `breaks` and drops spare semicolons. All spaces and all indentation follow
// from what is left, so formatting twice gives the same text.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "tools/format/outline.h"

namespace bhv::format {

struct Piece {
  std::string_view text;
  uint32_t begin = 0;   // in the source
  uint32_t column = 0;  // of a comment: the width of what precedes it in its source line
  uint8_t breaks = 0;   // line ends before it: 0, 1, or 2 for an empty line

  bool is_comment = false;
  bool starts_declaration = false;
  bool is_operator = false;  // the item may go on in the line after it
  bool is_catch = false;     // the item goes on, if this starts a line
  bool is_spaced_bracket = false;
  bool is_tight_before = false;
  bool is_tight_after = false;
  bool parts_items = false;  // a `;`, or a `,` between the members of a list

  // Kept up to date by `match_brackets`. A bracket has the depth of what is around it.
  size_t depth = 0;
  size_t partner = 0;

  bool is(std::string_view spelling) const { return text == spelling; }
  bool opens() const { return is("(") || is("[") || is("{"); }
  bool closes() const { return is(")") || is("]") || is("}"); }
  bool is_line_comment() const { return text.starts_with("//"); }
};

using Pieces = std::vector<Piece>;

// The text must have no syntax error.
Pieces pieces_of(std::string_view text, std::span<const Part> outline);

void match_brackets(Pieces& pieces);

// The first token at or after `index`, or `pieces.size()`.
size_t next_token(const Pieces& pieces, size_t index);

// Whether a line ends between this piece and the next token.
bool is_followed_by_break(const Pieces& pieces, size_t index);

// In a terminal's cells.
size_t width_of(std::string_view text);

}  // namespace bhv::format
