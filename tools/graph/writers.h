// Pictures as the text that layout programs read.
#pragma once

#include "tools/graph/picture.h"

namespace bhv::graph {

// For Graphviz's `dot`. Nodes, edges and groups keep their ids, also in the SVG that it makes.
std::string to_dot(const Picture& picture);

// A flowchart, or for a table a block diagram. It has no positions and no ids.
std::string to_mermaid(const Picture& picture);

}  // namespace bhv::graph
