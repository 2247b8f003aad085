#include "tools/view/atlas.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "tools/graph/describe.h"
#include "tools/graph/references.h"
#include "tools/graph/writers.h"

namespace bhv::view {
namespace {

using sema::DeclarationKind;

// Beyond these, Graphviz can take minutes.
constexpr size_t kLargestFlow = 600;
constexpr size_t kLargestMap = 5000;

bool is_worth_laying_out(const graph::Picture& picture) {
  const size_t size = picture.nodes.size() + picture.edges.size();
  return !picture.nodes.empty() &&
         size <= (picture.flow == graph::Picture::Flow::Map ? kLargestMap : kLargestFlow);
}

// Numbers go through Graphviz unchanged, whatever the names in the program are.
std::string dot_with_numbered_ids(graph::Picture picture) {
  std::unordered_map<std::string, std::string> ids;
  size_t count = 0;
  for_each_element(picture, [&](graph::Element& element) {
    const std::string id = "e" + std::to_string(count++);
    ids.emplace(std::exchange(element.id, id), id);
  });
  for (graph::Edge& edge : picture.edges) {
    edge.from = ids.at(edge.from);
    edge.to = ids.at(edge.to);
  }
  picture.id = "graph";
  return graph::to_dot(picture, graph::Setting::InPage);
}

// Starting Graphviz takes longer than most pictures do, so it gets them all at once.
void add_layouts(std::vector<Sheet>& sheets, const LayOut& lay_out) {
  constexpr std::string_view kEnd = "</svg>";
  std::string dot_text;
  for (const Sheet& sheet : sheets) {
    if (is_worth_laying_out(sheet.picture)) dot_text += dot_with_numbered_ids(sheet.picture);
  }
  const std::string documents = dot_text.empty() ? "" : lay_out(dot_text).value_or("");
  size_t next = 0;
  for (Sheet& sheet : sheets) {
    if (!is_worth_laying_out(sheet.picture)) continue;
    const size_t start = documents.find("<svg", next);
    next = documents.find(kEnd, start);
    if (next == std::string::npos) return;
    sheet.svg = documents.substr(start, next + kEnd.size() - start);
  }
}

std::vector<std::string> ids_of(graph::Subject subject, const graph::References& references) {
  std::vector<std::string> ids;
  for (const sema::Declaration* each : references) {
    if (each->kind != DeclarationKind::Action) ids.push_back(graph::id_of(subject, *each));
  }
  return ids;
}

// Its tasks say more than its calls.
graph::Picture draw_list(graph::Subject subject, const sema::TaskList& list) {
  graph::Picture picture{graph::id_of(subject, list), "tasks " + list.name};
  std::vector<graph::Row> rows = graph::rows_of(subject, list, picture.id);
  rows.erase(rows.begin());
  picture.nodes.push_back(
      {{picture.id + "/node", sema::kNoElement, list.range}, graph::Node::Kind::Tasks, list.name, rows});
  return picture;
}

}  // namespace

std::vector<Sheet> draw_atlas(graph::Subject subject, const LayOut& lay_out) {
  const sema::Program& program = subject.program;
  std::vector<Sheet> sheets{{graph::draw_calls(subject, nullptr)}};
  for (const sema::Declaration* each : graph::drawable(program)) {
    if (each->kind == DeclarationKind::Behavior) {
      for (const sema::Variant* variant : graph::variants_as_written(program.behaviors[each->index])) {
        sheets.push_back({graph::draw_variant(subject, *variant), each, variant,
                          ids_of(subject, graph::references_of(*variant))});
      }
      continue;
    }
    sheets.push_back({each->kind == DeclarationKind::TaskList
                          ? draw_list(subject, program.task_lists[each->index])
                          : graph::draw(subject, *each),
                      each});
    if (graph::can_call(*each)) sheets.back().callees = ids_of(subject, graph::references_of(*each));
  }
  add_layouts(sheets, lay_out);
  return sheets;
}

}  // namespace bhv::view
