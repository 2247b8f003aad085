// Where lines end.
#pragma once

#include "tools/format/lines.h"

namespace bhv::format {

// Keeps the author's line ends, apart from those that the style rules out or calls for.
void settle_breaks(Pieces& pieces);

// Breaks each line that is too long at its outermost places. Gives whether it broke any; the pieces must then
// be settled again, and the new lines may still be too long.
bool wrap_long_lines(Pieces& pieces, const std::vector<Line>& lines);

}  // namespace bhv::format
