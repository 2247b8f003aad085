#include "tools/view/places.h"

#include <tuple>
#include <unordered_map>

namespace bhv::view {
namespace {

using outline::Sort;
using sema::ElementKind;

// Several nodes can have one range, as a task and its activity do, so the sort is part of the key.
using Key = std::tuple<uint32_t, Sort, uint32_t, uint32_t>;

std::optional<Sort> sort_of(ElementKind kind) {
  switch (kind) {
    case ElementKind::Variant:
    case ElementKind::TaskList:
    case ElementKind::Script:
    case ElementKind::Agent: return Sort::Declaration;
    case ElementKind::State: return Sort::State;
    case ElementKind::Rule:
    case ElementKind::Handler:
    case ElementKind::Interrupt: return Sort::Rule;
    case ElementKind::Entry:
    case ElementKind::Cell: return Sort::Entry;
    case ElementKind::Task: return Sort::Task;
    case ElementKind::Activity: return Sort::Activity;
    default: return std::nullopt;
  }
}

}  // namespace

OutlinedProgram::OutlinedProgram(const SourceSet& sources) {
  std::unordered_map<std::string_view, const outline::Head*> heads;
  documents.reserve(sources.size());
  for (uint32_t file = 0; file < sources.size(); ++file) {
    for (const outline::Entry& entry :
         documents.emplace_back(sources.file(file).portable_name, sources.file(file).text).entries()) {
      if (entry.head->variant.empty() && entry.head->kind != "test")
        heads.emplace(entry.head->name, entry.head.get());
    }
  }
  const outline::FindHead find_head = [&](std::string_view name) {
    return heads.contains(name) ? heads.at(name) : nullptr;
  };
  for (const outline::Document& document : documents) {
    nodes.emplace_back();
    for (const outline::Entry& entry : document.entries())
      nodes.back().push_back(outline_of(document, entry, find_head));
  }
}

std::vector<std::string> checksums_of(const RecordedProgram& recorded) {
  std::vector<std::string> checksums;
  for (const RecordedPoint& point : recorded.points) {
    if (point.kind == vm::TraceKind::Source) checksums.push_back(point.text);
  }
  return checksums;
}

bool is_edited(const RecordedProgram& recorded, const SourceSet& sources) {
  const std::vector<std::string> checksums = checksums_of(recorded);
  for (uint32_t file = 0; file < checksums.size(); ++file) {
    if (checksums.size() != sources.size() || checksums[file] != checksum_of(sources.file(file).text))
      return true;
  }
  return false;
}

Places places_of(const RecordedProgram& recorded, graph::Subject source, const OutlinedProgram& outlined) {
  Places places{is_edited(recorded, source.sources) ? Places::Source::Edited : Places::Source::Same};
  std::map<Key, const std::string*> ids;
  for (uint32_t file = 0; file < outlined.nodes.size(); ++file) {
    places.paths.push_back(outlined.documents[file].path());
    for (const outline::Node& declaration : outlined.nodes[file]) {
      declaration.for_each([&](const outline::Node& node) {
        for (const outline::Span span : {node.anchor, node.span})
          ids.emplace(Key{file, node.sort, span.begin, span.end}, &node.id);
      });
    }
  }
  const std::vector<sema::Element>& elements = source.program.elements;
  const auto add = [&](vm::ElementId recorded_id, sema::ElementId id) {
    const auto& [kind, range, parent] = elements[id];
    const std::optional<Sort> sort = sort_of(kind);
    const auto found = sort ? ids.find({range.file, *sort, range.begin, range.end}) : ids.end();
    if (found == ids.end()) return;
    // The cells of a personality have ids that follow each other.
    int cell = -1;
    for (sema::ElementId each = id; elements[each].kind == ElementKind::Cell; --each) ++cell;
    places.by_id[recorded_id] = {range.file, *found->second, cell};
  };
  const bool has_same_ids = places.source == Places::Source::Same && !checksums_of(recorded).empty();
  if (const std::optional<IdMap> map = has_same_ids ? std::nullopt : map_ids(recorded, source)) {
    for (const auto& [recorded_id, id] : *map) add(recorded_id, id);
  } else {
    for (sema::ElementId id = 0; id < elements.size(); ++id) add(id, id);
  }
  return places;
}

}  // namespace bhv::view
