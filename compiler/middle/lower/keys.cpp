#include "compiler/middle/lower/keys.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/front/model/naming.h"
#include "compiler/front/model/walker.h"
#include "compiler/front/source/utf8.h"
#include "compiler/middle/lower/plan.h"
#include "compiler/middle/lower/source_words.h"
#include "vm/bytecode/format.h"
#include "vm/bytecode/module.h"

namespace bhv::lower {
namespace {

namespace act = sema::activity;

constexpr const char* kUnnamedList = "tasks";

std::string callee_name(const sema::Callee& callee) {
  return std::visit([](const auto* named) { return named->name; }, callee);
}

}  // namespace

uint32_t key_of_text(std::string_view text) {
  return vm::checksum({reinterpret_cast<const uint8_t*>(text.data()), text.size()});
}

Keys::Keys(const sema::Program& program, const SourceSet& sources) : sources_(sources) {
  name_all(program.personalities);
  name_all(program.scripts);
  name_all(program.task_lists);
  name_all(program.instances.task_lists);
  name_entries(program);
  for (const sema::Behavior& behavior : program.behaviors) find_sites(behavior);
  for (const sema::Behavior& instance : program.instances.behaviors) find_sites(instance);
  for (const sema::AgentKind& kind : program.agents) find_sites(kind.activity.get(), {kind.name});
  for (const sema::TaskList& list : program.task_lists) {
    if (!list.name.empty() || name_of(list) != kUnnamedList) {
      for (const sema::Task& task : list.tasks) find_sites(task.activity.get(), {name_of(list)});
    }
  }
}

// A gap stays, as one space, only between two words.
std::string Keys::words_of(SourceRange range) const {
  std::string words;
  for (const SourceWord& word : source_words(sources_.text(range))) {
    if (!words.empty() && is_word_byte(words.back()) && is_word_byte(word.text[0])) words += ' ';
    words += word.text;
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
      std::set<std::string> heads;
      for (const sema::Node* node : entry.nodes) heads.insert(node->name);
      for (const uint32_t tag : entry.tags) heads.insert(script.network->tags[tag].name);
      if (!heads.empty()) name_entry(script, entry.list, *heads.begin());
    }
    name_entry(script, script.all, "all");
  }
}

void Keys::find_sites(const sema::Behavior& behavior) {
  for (const sema::Variant& variant : behavior.variants) {
    const Owner owner{sema::display_name(variant), takes_activities(behavior),
                      behavior.instance_of != nullptr};
    for (const sema::State& state : variant.states) {
      find_sites(state.activity.get(), owner);
      for (const sema::Rule& rule : state.rules) find_sites(rule.handler.get(), owner);
    }
    for (const sema::Rule& rule : variant.rules) find_sites(rule.handler.get(), owner);
  }
}

// A cooldown is known by what it guards, and a call by the activities that it passes. So tuning a cooldown's
// length keeps the timer, also where the length is an argument.
void Keys::find_sites(const sema::Activity* activity, const Owner& owner) {
  if (activity == nullptr) return;
  // An instance shares the timers of its original.
  const auto distinct = [&](DistinctKeys& keys, uint32_t key) {
    return owner.is_instance ? site_keys_.at(activity->id) : site_keys_[activity->id] = keys(key);
  };
  const auto* cooldown = std::get_if<act::Cooldown>(&activity->node);
  if (cooldown != nullptr && cooldown->shared == nullptr)
    cooldowns_[activity] = {owner, distinct(cooldown_keys_[owner.name], of(cooldown->body->range))};
  if (const auto* call = std::get_if<act::Call>(&activity->node)) {
    if (const std::string passed = passed_activities(*call); !passed.empty())
      calls_[call] = {
          owner, distinct(call_keys_[owner.name], key_of_text(callee_name(call->callee) + passed)), activity};
  }
  for (const sema::Activity* child : sema::child_activities(*activity)) find_sites(child, owner);
}

std::string Keys::passed_activities(const act::Call& call) const {
  std::string text;
  for (const sema::CallArgument& argument : call.arguments) {
    if (const auto* written = std::get_if<sema::ActivityPtr>(&argument))
      text += " " + words_of((*written)->range);
    if (const auto* list = std::get_if<std::vector<sema::ActivityPtr>>(&argument)) {
      for (const sema::ActivityPtr& part : *list) text += " " + words_of(part->range);
    }
    if (const auto* named = std::get_if<sema::Callee>(&argument)) text += " " + callee_name(*named);
  }
  return text;
}

Keys::Cooldown Keys::cooldown(const Node& node) const {
  if (const sema::NamedCooldown* named = node.source<act::Cooldown>().shared) return cooldown(*named);
  const Site& own = cooldowns_.at(node.activity);
  std::vector<const sema::Activity*> sources{node.source<act::Cooldown>().body.get()};
  if (!own.owner.takes_activities) return {own.owner.name, own.key, sources};

  // FNV-1a over the calls, from the innermost one out to the first that stands in ordinary code.
  uint64_t use = 0xCBF29CE484222325;
  const Environment* environment = node.environment;
  for (const Site* site = &own; site->owner.takes_activities; environment = environment->caller) {
    while (environment->call == nullptr) environment = environment->outer;
    site = &calls_.at(environment->call);
    sources.push_back(site->activity);
    for (const uint32_t part : {key_of_text(site->owner.name), site->key}) use = (use ^ part) * 0x100000001B3;
  }
  return {fmt::format("{}{}{:016x}", own.owner.name, vm::kUseSeparator, use), own.key, sources};
}

}  // namespace bhv::lower
