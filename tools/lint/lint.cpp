#include "tools/lint/lint.h"

#include <algorithm>
#include <tuple>

#include "tools/lint/context.h"

namespace bhv::lint {

Context::Context(const sema::Program& program, const sema::Outline& outline, const SourceSet& sources,
                 const Options& options)
    : program(program),
      outline(outline),
      sources(sources),
      survey(program),
      endings(survey),
      options_(options),
      has_agent_(sources.size()) {
  for (const sema::AgentKind& kind : program.agents) {
    if (kind.is_private) continue;
    has_agent_[kind.range.file] = true;
    is_library_ = false;
  }
}

Finding& Context::add(Code code, SourceRange range, std::string message) {
  return findings.emplace_back(Finding{{Severity::Warning, code, range, std::move(message)}});
}

bool Context::are_all_uses_known(const sema::Declaration& declaration) const {
  if (declaration.is_private) return true;
  const uint32_t file = declaration.range.file;
  return !is_library_ && (file == 0 || (options_.are_importers_known && options_.are_importers_known(file)));
}

bool Context::may_game_use(const sema::Declaration& declaration, std::string_view member) const {
  if (!options_.game_uses) return !declaration.is_private;
  return std::ranges::any_of(*options_.game_uses, [&](std::string_view listed) {
    const size_t dot = listed.find('.');
    return listed.substr(0, dot) == declaration.name &&
           (dot == std::string_view::npos || member.empty() || listed.substr(dot + 1) == member);
  });
}

Replacement Context::removal(SourceRange range) const {
  const std::string_view text = sources.file(range.file).text;
  const auto is_blank = [&](uint32_t at) {
    return at < text.size() && (text[at] == ' ' || text[at] == '\t');
  };
  uint32_t begin = range.begin;
  uint32_t end = range.end;
  while (is_blank(end) || text.substr(end, 1) == ";") ++end;
  if (end < text.size() && text[end] != '\n') return {{range.file, begin, end}};
  while (begin > 0 && is_blank(begin - 1)) --begin;
  const bool is_whole_line = end < text.size() && (begin == 0 || text[begin - 1] == '\n');
  return {{range.file, begin, is_whole_line ? end + 1 : end}};
}

std::vector<Finding> lint(const sema::Program& program, const sema::Outline& outline,
                          const SourceSet& sources, const Options& options) {
  Context context(program, outline, sources, options);
  for (const auto check : {check_behaviors, check_tasks, check_conditions, check_places, check_sharing,
                           check_handles, check_unused, apply_suppressions})
    check(context);
  std::vector<Finding> findings = std::move(context.findings);
  std::erase_if(findings, [&](const Finding& each) { return outline.files[each.range.file].is_library; });
  const auto place = [](const Finding& each) {
    return std::tie(each.range.file, each.range.begin, each.code);
  };
  std::ranges::stable_sort(findings, {}, place);
  // The code of a trait stands in each kind that has it.
  const auto text = [&](const Finding& each) { return std::tuple_cat(place(each), std::tie(each.message)); };
  findings.erase(std::ranges::unique(findings, {}, text).begin(), findings.end());
  return findings;
}

}  // namespace bhv::lint
