#include "tools/dap/source_map.h"

#include "compiler/front/model/walker.h"
#include "compiler/front/source/files.h"
#include "link/breakpoints.h"

namespace bhv::dap {
namespace {

class CallFinder : public sema::Walker {
 public:
  void activity(const sema::Activity& node) override {
    const auto* call = std::get_if<sema::activity::Call>(&node.node);
    if (const auto* action = call != nullptr ? std::get_if<const sema::Action*>(&call->callee) : nullptr)
      calls.emplace_back(node.range, (*action)->name);
    Walker::activity(node);
  }

  std::vector<std::pair<SourceRange, std::string>> calls;
};

}  // namespace

SourceMap::SourceMap(Source source, const view::RecordedProgram& recorded)
    : source_(std::move(source)), is_edited_(view::is_edited(recorded, *source_.sources)) {
  const sema::Program& model = *source_.model;
  for (uint32_t file = 0; file < source_.sources->size(); ++file) {
    const std::string& path = source_.sources->file(file).path;
    paths_.push_back(path.ends_with(".bhv") ? identity_of(path) : path);
  }
  const std::optional<view::IdMap> map = view::map_ids(recorded, {model, *source_.sources});
  for (sema::ElementId id = 1; !map && id < model.elements.size(); ++id) ids_[id] = id;
  if (map) ids_ = *map;
  for (const view::RecordedPoint& point : recorded.points) {
    if (link::is_stop(point.kind)) stopping_elements_.push_back(point.element);
  }
  std::ranges::sort(stopping_elements_);
  stopping_elements_.erase(std::ranges::unique(stopping_elements_).begin(), stopping_elements_.end());
  CallFinder finder;
  const auto search = [&](const auto& declarations) {
    for (const auto& each : declarations) finder.declaration(each);
  };
  search(model.behaviors);
  search(model.task_lists);
  search(model.agents);
  calls_ = std::move(finder.calls);
}

Place SourceMap::place_at(SourceRange range) const {
  const auto [line, column] = source_.sources->start(range);
  return {paths_[range.file], line, column};
}

std::optional<Place> SourceMap::place_of(vm::ElementId element) const {
  const auto found = ids_.find(element);
  if (found == ids_.end() || found->second == sema::kNoElement) return std::nullopt;
  return place_at(source_.model->elements[found->second].range);
}

std::optional<Place> SourceMap::place_of(const vm::Location& location) const {
  if (is_edited_ || location.line == 0 || location.file >= paths_.size()) return std::nullopt;
  return Place{paths_[location.file], location.line, location.column};
}

std::optional<Place> SourceMap::place_of_action(std::string_view name) const {
  const auto found =
      std::ranges::find(calls_, name, [](const auto& each) -> std::string_view { return each.second; });
  return found != calls_.end() ? std::optional(place_at(found->first)) : std::nullopt;
}

SourceMap::Stops SourceMap::stops_at(const std::string& path, uint32_t line) const {
  const std::string identity = identity_of(path);
  const auto is_there = [&](const std::optional<Place>& place) {
    return place && place->line == line && place->path == identity;
  };
  Stops stops;
  for (const vm::ElementId element : stopping_elements_) {
    if (is_there(place_of(element))) stops.elements.push_back(element);
  }
  // The start of an action does not tell which call it came from, so anything more exact comes first.
  for (const auto& [range, action] : calls_) {
    if (stops.elements.empty() && is_there(place_at(range))) stops.actions.push_back(action);
  }
  return stops;
}

}  // namespace bhv::dap
