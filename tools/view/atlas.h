// Every picture of a program, ready for the page.
#pragma once

#include <functional>

#include "tools/graph/draw.h"

namespace bhv::view {

// From the DOT of several graphs to their SVG documents, one after the other. It gives nothing if it cannot.
using LayOut = std::function<std::optional<std::string>(const std::string& dot_text)>;

struct Sheet {
  graph::Picture picture;
  const sema::Declaration* declaration = nullptr;  // null for the call hierarchy
  const sema::Variant* variant = nullptr;          // each of a behavior's has a sheet
  std::vector<std::string> callees;                // the ids of their declarations

  // Empty for a table, and for what could not be laid out. In it, the n-th that `for_each_element` visits
  // has the id "en".
  std::string svg;
};

std::vector<Sheet> draw_atlas(graph::Subject subject, const LayOut& lay_out);

// The rows of a node or a cell come right after it.
template <class Picture, class Visit>
void for_each_element(Picture& picture, Visit visit) {
  const auto visit_with_rows = [&](auto& holders) {
    for (auto& holder : holders) {
      visit(holder);
      for (auto& row : holder.rows) visit(row);
    }
  };
  visit_with_rows(picture.nodes);
  for (auto& cells : picture.table) visit_with_rows(cells);
  for (auto& edge : picture.edges) visit(edge);
}

}  // namespace bhv::view
