// How both writers show each kind of element.
#pragma once

#include "tools/graph/picture.h"

namespace bhv::graph {

inline constexpr const char* kInk = "#1f2933";
inline constexpr const char* kFaintInk = "#66717e";

inline constexpr size_t kRowLength = 46;  // in characters, after which text is wrapped
inline constexpr size_t kLabelLength = 28;

struct NodeStyle {
  const char* name;
  const char* line;
  const char* fill;
  bool is_dashed = false;
};

struct EdgeStyle {
  const char* color;
  double width = 1;
  bool is_dashed = false;
};

NodeStyle style_of(Node::Kind kind);
EdgeStyle style_of(Edge::Kind kind);
const char* fill_of(const Cell& cell);

// What stands before a row to show its depth.
std::string guides_for(size_t depth);

// Broken at spaces, with what a page cannot show replaced by its number.
std::vector<std::string> wrapped(std::string_view text, size_t length);

}  // namespace bhv::graph
