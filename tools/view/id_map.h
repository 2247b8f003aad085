// Relates the element ids in a recording to those of the source that it is shown with.
//
// They are equal if the source is unchanged. But a harmless edit, such as a new constant at the end of a
// file, shifts the ids. And a program of version 1 has only the ids that the reader made up.
#pragma once

#include <map>
#include <optional>

#include "tools/graph/draw.h"
#include "tools/view/recording.h"

namespace bhv::view {

// From recorded ids to those of the source. An id that is not in it has no element in the source.
using IdMap = std::map<vm::ElementId, sema::ElementId>;

// Finds a trace point's element by its place and kind, and a scope's by its name. Gives nothing if the
// recorded ids are already right.
std::optional<IdMap> map_ids(const RecordedProgram& recorded, graph::Subject source);

}  // namespace bhv::view
