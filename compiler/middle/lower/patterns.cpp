#include "compiler/middle/lower/patterns.h"

#include <fmt/format.h>

#include "compiler/front/model/walker.h"
#include "compiler/middle/lower/keys.h"
#include "compiler/middle/lower/source_words.h"

namespace bhv::lower {

namespace act = sema::activity;
using Level = vm::Pattern::Level;

// The text of each level. A name stands in it as its position in `names`.
struct Patterns::Draft {
  std::array<std::string, Level::kLevels> texts;
  std::vector<std::string_view> names;
  std::unordered_map<std::string_view, size_t> positions;
  size_t outline_names = 0;

  std::string placeholder(std::string_view name) {
    const auto [entry, is_new] = positions.try_emplace(name, names.size());
    if (is_new) names.push_back(name);
    return fmt::format("${} ", entry->second);
  }

  // The outline comes before any other text.
  void add_outline_name(std::string_view name) {
    const std::string text = placeholder(name);
    for (std::string& each : texts) each += text;
    outline_names = names.size();
  }
};

void Patterns::add_outline(Draft& draft, const sema::Activity& activity) const {
  const auto add_callee = [&](const sema::Callee& callee) {
    std::visit([&](const auto* named) { draft.add_outline_name(named->name); }, callee);
  };
  const std::vector<const sema::Activity*> parts = sema::child_activities(activity);
  if (const auto* call = std::get_if<act::Call>(&activity.node)) {
    add_callee(call->callee);
    for (const sema::CallArgument& argument : call->arguments) {
      if (const auto* callee = std::get_if<sema::Callee>(&argument)) add_callee(*callee);
    }
  } else if (std::holds_alternative<act::ManageTasks>(activity.node)) {
    draft.add_outline_name("manage_tasks");
  } else if (const auto words = source_words(sources_.text(activity.range).substr(0, 256));
             parts.empty() && !words.empty()) {
    // `wait`, `run` and the like count as names, so that one of them is never taken for an action.
    draft.add_outline_name(words[0].text);
  }
  draft.texts[Level::Outline] += '(';
  for (const sema::Activity* part : parts) add_outline(draft, *part);
  draft.texts[Level::Outline] += ')';
}

void Patterns::add_text(Draft& draft, SourceRange range) const {
  using Kind = SourceWord::Kind;
  for (const SourceWord& word : source_words(sources_.text(range))) {
    const std::string text =
        word.kind == Kind::Name ? draft.placeholder(word.text) : fmt::format("{} ", word.text);
    // A number may gain or lose its sign or its point.
    const bool is_numeric = word.kind == Kind::Number || word.text == "-" || word.text == ".";
    draft.texts[Level::Exact] += text;
    if (!is_numeric) draft.texts[Level::WithoutNumbers] += text;
    if (!is_numeric && word.kind != Kind::String) draft.texts[Level::WithoutLiterals] += text;
  }
}

uint32_t Patterns::add(const Draft& draft) {
  Entry entry;
  auto& [hashes, names, outline_names] = entry;
  for (size_t level = 0; level < hashes.size(); ++level)
    hashes[level] = draft.texts[level].empty() ? 0 : key_of_text(draft.texts[level]);
  for (const std::string_view name : draft.names)
    names.push_back(
        name_numbers_.try_emplace(key_of_text(name), uint32_t(name_numbers_.size())).first->second);
  outline_names = uint32_t(draft.outline_names);
  return numbers_.try_emplace(std::move(entry), uint32_t(numbers_.size() + 1)).first->second;
}

uint32_t Patterns::of(const sema::Activity& activity) {
  uint32_t& known = activities_[&activity];
  if (known == 0) known = of(std::array{&activity});
  return known;
}

uint32_t Patterns::of(std::span<const sema::Activity* const> activities) {
  Draft draft;
  for (const sema::Activity* each : activities) add_outline(draft, *each);
  for (const sema::Activity* each : activities) {
    // It need not be written out.
    if (!std::holds_alternative<act::ManageTasks>(each->node)) add_text(draft, each->range);
  }
  return add(draft);
}

// The outline of a rule is what it listens for and where it leads.
uint32_t Patterns::of(const sema::Rule& rule, const sema::Variant& owner) {
  Draft draft;
  if (rule.pattern.message != nullptr) draft.add_outline_name(rule.pattern.message->name);
  if (rule.handler) {
    add_outline(draft, *rule.handler);
    add_text(draft, rule.handler->range);
  } else if (rule.effect == sema::Effect::GoTo) {
    draft.add_outline_name(owner.states[rule.target].name);
  } else {
    draft.add_outline_name(rule.effect == sema::Effect::Succeed ? "succeed" : "fail");
  }
  add_text(draft, rule.head);
  return add(draft);
}

// Two blocks have the same outline if they have the same period.
uint32_t Patterns::of(const sema::Every& every) {
  Draft draft;
  draft.texts[Level::Outline] = std::to_string(every.period.value_or(sema::Duration()).micros);
  add_text(draft, every.range);
  return add(draft);
}

uint32_t Patterns::formula(std::span<const SourceRange> texts, const std::string& values) {
  if (texts.empty()) return 0;
  Draft draft;
  for (const SourceRange range : texts) add_text(draft, range);
  draft.texts = {draft.texts[Level::Exact] + values};
  return add(draft);
}

void Patterns::store(ir::Program& output) const {
  std::vector<vm::Pattern> patterns(numbers_.size() + 1);
  for (const auto& [entry, number] : numbers_)
    patterns[number] = {std::get<0>(entry), output.storage.table(std::get<1>(entry)), std::get<2>(entry)};
  std::vector<uint32_t> hashes(name_numbers_.size());
  for (const auto& [hash, number] : name_numbers_) hashes[number] = hash;
  output.module.patterns = output.storage.table(patterns);
  output.module.name_hashes = output.storage.table(hashes);
}

}  // namespace bhv::lower
