#include "compiler/middle/lower/keys.h"

#include <algorithm>

#include "compiler/front/model/naming.h"
#include "compiler/front/model/walker.h"
#include "compiler/front/source/utf8.h"
#include "vm/bytecode/format.h"

namespace bhv::lower {
namespace {

namespace act = sema::activity;

constexpr const char* kUnnamedList = "tasks";

// The length of the space, separator or comment at the start, if there is one.
size_t gap_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find_first_of("\r\n"), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  return uint8_t(text[0]) <= ' ' || text[0] == ',' || text[0] == ';' ? 1 : 0;
}

size_t string_length(std::string_view text) {
  size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

}  // namespace

uint32_t key_of_text(std::string_view text) {
  return vm::checksum({reinterpret_cast<const uint8_t*>(text.data()), text.size()});
}

Keys::Keys(const sema::Program& program, const SourceSet& sources) : sources_(sources) {
  name_all(program.personalities);
  name_all(program.scripts);
  name_all(program.task_lists);
  name_entries(program);
  for (const sema::Behavior& behavior : program.behaviors) {
    for (const sema::Variant& variant : behavior.variants) {
      const std::string owner = sema::display_name(variant);
      for (const sema::State& state : variant.states) {
        find_cooldowns(state.activity.get(), owner);
        for (const sema::Rule& rule : state.rules) find_cooldowns(rule.handler.get(), owner);
      }
    }
  }
  for (const sema::AgentKind& kind : program.agents) find_cooldowns(kind.activity.get(), kind.name);
  for (const sema::TaskList& list : program.task_lists) {
    if (!list.name.empty() || name_of(list) != kUnnamedList) {
      for (const sema::Task& task : list.tasks) find_cooldowns(task.activity.get(), name_of(list));
    }
  }
}

// A gap stays, as one space, only between two words.
std::string Keys::words_of(SourceRange range) const {
  std::string words;
  bool is_after_gap = false;
  for (std::string_view rest = sources_.text(range); !rest.empty();) {
    const size_t gap = gap_length(rest);
    const size_t length = gap > 0 ? gap : (rest[0] == '"' ? string_length(rest) : 1);
    if (gap == 0) {
      if (is_after_gap && !words.empty() && is_word_byte(words.back()) && is_word_byte(rest[0])) words += ' ';
      words += rest.substr(0, length);
    }
    is_after_gap = gap > 0;
    rest.remove_prefix(length);
  }
  return words;
}

uint32_t Keys::of(SourceRange range) const { return key_of_text(words_of(range)); }

uint32_t Keys::of(const sema::Activity& activity) const {
  // It need not be written out.
  return std::holds_alternative<act::ManageTasks>(activity.node) ? 0 : of(activity.range);
}

uint32_t Keys::of(const sema::Declaration& declaration) const {
  return declaration.is_private ? key_of_text(sources_.file(declaration.range.file).portable_name) : 0;
}

template <class Declaration>
void Keys::name_all(const std::deque<Declaration>& declarations) {
  std::unordered_map<std::string_view, uint32_t> counts;
  for (const Declaration& each : declarations) ++counts[each.name];
  for (const Declaration& each : declarations) {
    std::string& name = names_[&each] = each.name.empty() ? kUnnamedList : each.name;
    if (each.is_private && !each.name.empty() && counts[each.name] > 1)
      name += " in " + sources_.file(each.range.file).portable_name;
  }
}

void Keys::name_entries(const sema::Program& program) {
  const auto name_entry = [&](const sema::Declaration& owner, const sema::TaskList* list,
                              const std::string& head) {
    if (list != nullptr && list->name.empty()) names_[list] = name_of(owner) + ": " + head;
  };
  for (const sema::Personality& personality : program.personalities) {
    for (const sema::Personality::Entry& entry : personality.entries)
      name_entry(personality, entry.list, words_of(entry.head));
  }
  for (const sema::Script& script : program.scripts) {
    for (const sema::Script::Entry& entry : script.entries) {
      const auto first =
          std::min_element(entry.nodes.begin(), entry.nodes.end(),
                           [](const sema::Node* a, const sema::Node* b) { return a->name < b->name; });
      if (first != entry.nodes.end()) name_entry(script, entry.list, (*first)->name);
    }
    name_entry(script, script.all, "all");
  }
}

// A cooldown is known by what it guards, so that tuning its length keeps it.
void Keys::find_cooldowns(const sema::Activity* activity, const std::string& owner) {
  if (activity == nullptr) return;
  if (const auto* cooldown = std::get_if<act::Cooldown>(&activity->node))
    cooldowns_[activity] = {owner, cooldown_keys_[owner](of(cooldown->body->range))};
  for (const sema::Activity* child : sema::child_activities(*activity)) find_cooldowns(child, owner);
}

}  // namespace bhv::lower
