// Whether some source is what a recording was made from.
#pragma once

#include <span>

#include "tools/view/recording.h"

namespace bhv::view {

// The first place where the rules, states or tasks differ, as "file:line", if they do. `bytecode` is the
// source's, with its trace points. A stripped program has nothing to compare, and matches.
std::optional<std::string> first_difference(const RecordedProgram& recorded,
                                            std::span<const uint8_t> bytecode);

}  // namespace bhv::view
