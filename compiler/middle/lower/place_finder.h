// A patch or a change of the level may change the list of a `for` activity during a round.
#pragma once

#include "compiler/middle/lower/code.h"

namespace bhv::lower {

// Sets the loop's index to where the round's item has gone, or else to just before the items that came after
// it.
void find_place_in_list(Code& code, const Node& loop);

}  // namespace bhv::lower
