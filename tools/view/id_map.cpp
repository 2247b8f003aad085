#include "tools/view/id_map.h"

#include <algorithm>
#include <tuple>

#include "compiler/front/model/naming.h"

namespace bhv::view {
namespace {

using recorder::LineKind;
using sema::ElementId;
using vm::TraceKind;

// The elements of the source that have trace points, by the place of those points.
class PlaceIndex {
 public:
  struct Candidate {
    ElementId element;
    ElementId entered_state;  // if its point enters one
  };

  // A file, a line, a column, and whether the point is of the kind List.
  using Key = std::tuple<uint32_t, uint32_t, uint32_t, bool>;

  explicit PlaceIndex(graph::Subject source) : sources_(source.sources) {
    for (const sema::Behavior& behavior : source.program.behaviors) {
      for (const sema::Variant& each : behavior.variants) add_variant(each);
    }
    for (const sema::TaskList& list : source.program.task_lists) {
      for (const sema::Task& task : list.tasks) add(task.range, false, task.id);
    }
    for (const sema::Personality& personality : source.program.personalities) {
      for (const auto& row : personality.cell_ids) {
        for (const ElementId cell : row) add(source.program.elements[cell].range, true, cell);
      }
    }
    for (const bool is_target : {false, true}) {
      for (const sema::Script& script : source.program.scripts) {
        if (script.is_target_script != is_target) continue;
        for (const sema::Script::Entry& entry : script.entries) add(entry.head, true, entry.id);
        if (script.all != nullptr) add(script.all->range, true, script.id);
      }
    }
  }

  // Cells share the place of their entry, and scripts that of a named `all` list. `position` counts the
  // elements at one place in the order of their trace points.
  const Candidate* find(const Key& key, size_t position) const {
    const auto found = candidates_.find(key);
    return found != candidates_.end() && position < found->second.size() ? &found->second[position] : nullptr;
  }

 private:
  void add(SourceRange range, bool gives_list, ElementId element,
           ElementId entered_state = sema::kNoElement) {
    const LineColumn start = sources_.start(range);
    candidates_[{range.file, start.line, start.column, gives_list}].push_back({element, entered_state});
  }

  void add_variant(const sema::Variant& variant) {
    const auto add_rules = [&](const std::vector<sema::Rule>& rules) {
      for (const sema::Rule& rule : rules)
        add(rule.range, false, rule.id,
            rule.effect == sema::Effect::GoTo ? variant.states[rule.target].id : sema::kNoElement);
    };
    add(variant.range, false, variant.id);
    add_rules(variant.rules);
    for (const sema::State& state : variant.states) {
      if (!state.name.empty()) add(state.range, false, state.id, state.id);
      add_rules(state.rules);
    }
  }

  const SourceSet& sources_;
  std::map<Key, std::vector<Candidate>> candidates_;
};

void map_points(const std::vector<RecordedPoint>& points, graph::Subject source, IdMap& map) {
  const PlaceIndex index(source);
  std::map<PlaceIndex::Key, std::map<ElementId, size_t>> positions;
  for (const RecordedPoint& point : points) {
    // No picture is lit for these.
    if (point.kind == TraceKind::Check || point.kind == TraceKind::Value || point.kind == TraceKind::Source)
      continue;
    const bool gives_list = point.kind == TraceKind::List;
    const PlaceIndex::Key key{point.location.file, point.location.line, point.location.column, gives_list};
    size_t position = 0;
    if (gives_list) position = positions[key].try_emplace(point.element, positions[key].size()).first->second;
    const PlaceIndex::Candidate* found = index.find(key, position);
    if (found == nullptr) continue;
    map[point.element] = found->element;
    if (point.entered_state != 0) map[point.entered_state] = found->entered_state;
  }
}

// A stripped program has no trace points, so the names are all that there is.
void map_scopes(const std::map<ElementId, RecordedScope>& scopes, const sema::Program& program, IdMap& map) {
  std::multimap<std::pair<std::string, std::string>, const sema::Variant*> variants;
  for (const sema::Behavior& behavior : program.behaviors) {
    for (const sema::Variant& each : behavior.variants)
      variants.insert({{behavior.name, sema::display_name(each.when)}, &each});
  }
  std::map<std::string_view, ElementId> lists;
  for (const sema::TaskList& list : program.task_lists) lists.emplace(list.name, list.id);

  const auto find_variant = [&](const RecordedScope& scope) -> const sema::Variant* {
    // Private behaviors may share a name.
    const auto [first, end] = variants.equal_range({scope.name, scope.variant});
    const auto same = std::find_if(
        first, end, [&](const auto& each) { return each.second->behavior->index == scope.number; });
    return first == end ? nullptr : (same != end ? same : first)->second;
  };
  for (const auto& [id, scope] : scopes) {
    if (scope.kind == LineKind::List) {
      if (const auto list = lists.find(scope.name); list != lists.end()) map[id] = list->second;
    } else if (scope.kind == LineKind::Behavior) {
      const sema::Variant* variant = find_variant(scope);
      map[id] = variant != nullptr ? variant->id : sema::kNoElement;
    } else {
      map[id] = sema::kNoElement;
      const auto parent = scopes.find(scope.parent);
      const sema::Variant* variant = parent != scopes.end() ? find_variant(parent->second) : nullptr;
      if (variant == nullptr) continue;
      const auto state = std::ranges::find(variant->states, scope.name, &sema::State::name);
      if (state != variant->states.end()) map[id] = state->id;
    }
  }
}

}  // namespace

std::optional<IdMap> map_ids(const RecordedProgram& recorded, graph::Subject source) {
  IdMap map;
  map_points(recorded.points, source, map);
  map_scopes(recorded.scopes, source.program, map);
  const auto is_unchanged = [](const auto& each) { return each.first == each.second; };
  if (recorded.has_checker_ids && std::ranges::all_of(map, is_unchanged)) return std::nullopt;
  return map;
}

}  // namespace bhv::view
