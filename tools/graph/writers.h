// Pictures as the text that layout programs read.
#pragma once

#include "tools/graph/picture.h"

namespace bhv::graph {

// In a page a picture has no title, and its rows are links, whose ids in the SVG start with "a_".
enum class Setting { Alone, InPage };

// For Graphviz's `dot`. Nodes, edges and groups keep their ids, also in the SVG that it makes.
std::string to_dot(const Picture& picture, Setting setting = Setting::Alone);

// A flowchart, or for a table a block diagram. It has no positions and no ids.
std::string to_mermaid(const Picture& picture);

}  // namespace bhv::graph
