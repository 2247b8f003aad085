// Indentation, spaces and the columns of comments, once it is settled where lines end.
#pragma once

#include <string>

#include "tools/format/pieces.h"

namespace bhv::format {

inline constexpr size_t kLineWidth = 120;
inline constexpr size_t kIndentation = 2;
inline constexpr size_t kContinuation = 4;

struct Line {
  size_t first = 0;  // its pieces
  size_t end = 0;
  size_t indentation = 0;
  bool is_in_braces = true;  // or outside all brackets
  std::string text;          // without a `//` comment that follows other pieces
  std::vector<size_t> ends;  // the column after each piece in the text
};

std::vector<Line> lines_of(const Pieces& pieces);

std::string text_of(const Pieces& pieces, const std::vector<Line>& lines);

// For a `{`, and the `else` of an `if`.
bool goes_with_line_before(const Pieces& pieces, size_t index);

}  // namespace bhv::format
