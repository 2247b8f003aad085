#include "tools/testing/coverage.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "tools/format/quoting.h"

namespace bhv::testing {

using vm::TraceKind;

class Coverage::Collector {
 public:
  Collector(Coverage& coverage, const sema::Program& program, const SourceSet& sources) : sources_(sources) {
    for (uint32_t index = 0; index < sources.size(); ++index)
      files_.push_back(&coverage.file_of(sources, index));
    find_owners(program);
    for (const sema::Behavior& behavior : program.behaviors) {
      for (const sema::Variant& each : behavior.variants) variant(each);
    }
    for (const sema::TaskList& list : program.task_lists) {
      for (const sema::Task& task : list.tasks) {
        uint64_t& hits = item(Covered::Task, task.range,
                              fmt::format("task `{}` of {}", quoted(task.range), owner_of(task.range).name));
        listen(TraceKind::Task, task.range, hits);
      }
    }
    for (const sema::Personality& each : program.personalities) personality(each);
    for (const sema::Script& each : program.scripts) script(each);
  }

  uint64_t* count_for(const vm::TracePoint& point) const {
    // The points that explain a transition or a choice of variant stand beside ones without text.
    const bool is_explanation =
        (point.kind == TraceKind::State || point.kind == TraceKind::Variant) && !point.text.empty();
    if (is_explanation) return nullptr;
    const auto [first, last] =
        listeners_.equal_range({point.kind, point.location.file, point.location.line, point.location.column});
    const auto found =
        std::find_if(first, last, [&](const auto& each) { return point.text.ends_with(each.second.ending); });
    return found != last ? found->second.hits : nullptr;
  }

 private:
  struct Owner {
    std::string name;
    uint32_t line = 0;
  };

  // Several items may be traced at one place, and are then told apart by how the point's text ends.
  struct Listener {
    std::string ending;
    uint64_t* hits;
  };

  void find_owners(const sema::Program& program) {
    const auto add = [&](SourceRange range, std::string name) {
      owners_[{range.file, range.begin}] = {std::move(name), sources_.start(range).line};
    };
    for (const sema::Behavior& behavior : program.behaviors) {
      for (const sema::Variant& each : behavior.variants) add(each.range, format::name_of(each));
    }
    for (const sema::TaskList& list : program.task_lists) {
      if (!list.name.empty()) add(list.range, "tasks " + list.name);
    }
    for (const sema::Personality& each : program.personalities) add(each.range, "personality " + each.name);
    for (const sema::Script& each : program.scripts) add(each.range, format::name_of(each));
    for (const sema::AgentKind& each : program.agents) add(each.range, "agent " + each.name);
  }

  // Declarations do not nest, so it is the last that starts no later.
  const Owner& owner_of(SourceRange range) const {
    return std::prev(owners_.upper_bound({range.file, range.begin}))->second;
  }

  std::string quoted(SourceRange range) const { return format::one_line(sources_.text(range), 60); }

  uint64_t& item(Covered kind, SourceRange range, std::string description, uint32_t number = 0) {
    const Owner& owner = owner_of(range);
    const CoverageItem fresh{kind, sources_.start(range), std::move(description), owner.name, owner.line};
    return files_[range.file]->items.try_emplace({range.begin, kind, number}, fresh).first->second.hits;
  }

  void listen(TraceKind kind, SourceRange range, uint64_t& hits, std::string ending = "") {
    const LineColumn place = sources_.start(range);
    listeners_.emplace(std::tuple(kind, range.file, place.line, place.column),
                       Listener{std::move(ending), &hits});
  }

  void variant(const sema::Variant& variant) {
    const std::string name = format::name_of(variant);
    const bool is_one_of_several = !variant.when.empty() || variant.behavior->variants.size() > 1;
    listen(TraceKind::Variant, variant.range,
           item(Covered::Variant, variant.range, (is_one_of_several ? "variant " : "behavior ") + name));
    rules(variant.rules, name);
    for (const sema::State& state : variant.states) {
      if (state.name.empty()) continue;
      const std::string full_name = fmt::format("{} of {}", state.name, name);
      listen(TraceKind::State, state.range, item(Covered::State, state.range, "state " + full_name));
      rules(state.rules, "state " + full_name);
    }
  }

  void rules(const std::vector<sema::Rule>& rules, const std::string& holder) {
    for (const sema::Rule& rule : rules) {
      listen(TraceKind::State, rule.range,
             item(Covered::Rule, rule.range, fmt::format("rule `{}` in {}", quoted(rule.head), holder)));
    }
  }

  void personality(const sema::Personality& personality) {
    for (uint32_t cell = 0; cell < 9; ++cell) {
      const SourceRange head = personality.entries[personality.cells[cell / 3][cell % 3]].head;
      const std::string name = "cell " + format::cell_name(personality, cell / 3, cell % 3);
      listen(TraceKind::List, head,
             item(Covered::Cell, head, fmt::format("{} of personality {}", name, personality.name), cell),
             name);
    }
  }

  void script(const sema::Script& script) {
    const std::string name = format::name_of(script);
    for (const sema::Script::Entry& entry : script.entries) {
      if (entry.list == nullptr) continue;
      listen(TraceKind::List, entry.head,
             item(Covered::Entry, entry.head, fmt::format("entry `{}` of {}", quoted(entry.head), name)));
    }
    if (script.all == nullptr) return;
    // A named list is traced where it is declared, whichever script names it.
    const SourceRange place = script.all->name.empty() ? script.all->range : script.range;
    listen(TraceKind::List, script.all->range, item(Covered::Entry, place, "entry `all` of " + name),
           name + " at");
  }

  const SourceSet& sources_;
  std::vector<File*> files_;
  std::map<std::pair<uint32_t, uint32_t>, Owner> owners_;
  std::multimap<std::tuple<TraceKind, uint32_t, uint32_t, uint32_t>, Listener> listeners_;
};

Coverage::File& Coverage::file_of(const SourceSet& sources, uint32_t index) {
  const SourceFile& source = sources.file(index);
  const bool is_library = index != 0 && source.path.starts_with("std.") && !source.path.ends_with(".bhv");
  std::error_code error;
  const std::filesystem::path resolved = std::filesystem::canonical(source.path, error);
  const auto [entry, is_new] = files_.try_emplace(is_library || error ? source.path : resolved.string());
  if (is_new) entry->second = {source.path, source.text, is_library};
  return entry->second;
}

std::vector<uint64_t*> Coverage::add(const sema::Program& program, const SourceSet& sources,
                                     std::span<const vm::TracePoint> points) {
  const Collector collector(*this, program, sources);
  std::vector<uint64_t*> counts;
  counts.reserve(points.size());
  for (const vm::TracePoint& point : points) counts.push_back(collector.count_for(point));
  return counts;
}

std::vector<CoveredFile> Coverage::files() const {
  std::map<std::string_view, const File*> modules;
  for (const auto& [identity, file] : files_) {
    if (file.is_library) modules[file.text] = &file;
  }
  std::vector<CoveredFile> result;
  for (const auto& [identity, file] : files_) {
    if (file.is_library || file.items.empty()) continue;
    const auto module = modules.find(file.text);
    CoveredFile& covered = result.emplace_back(CoveredFile{file.path});
    for (const auto& [key, item] : file.items) {
      covered.items.push_back(item);
      if (module != modules.end() && module->second->items.contains(key))
        covered.items.back().hits += module->second->items.at(key).hits;
    }
  }
  std::ranges::sort(result, {}, &CoveredFile::path);
  return result;
}

}  // namespace bhv::testing
