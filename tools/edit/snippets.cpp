#include "tools/edit/snippets.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/front/source/spelling.h"
#include "compiler/front/syntax/tokens.h"
#include "tools/edit/placement.h"

namespace bhv::edit {
namespace {

using enum Sort;

constexpr std::string_view kBlocks = "|agent|trait|fn|test|rule|handler|enter|exit|every|run|if|else|tasks|";

// clang-format off
constexpr Snippet kSnippets[] = {
    {"agent", "Agent", Declaration, "agent", "|file|", "agent $name {}", "Character"},
    {"behavior", "Behavior", Declaration, "behavior", "|file|", "behavior $name() {\n  state Start {}\n}", "Behavior"},
    {"action", "Action", Declaration, "action", "|file|", "action $name()", "act"},
    {"input", "Input", Declaration, "input", "|file|", "input $name: float = 0", "value"},
    {"message", "Message", Declaration, "message", "|file|", "message $name", "Message"},
    {"var", "Variable", Declaration, "var", "|file|", "var $name: int = 0", "count"},
    {"drive", "Drive", Declaration, "drive", "|file|", "drive $name = 0", "need"},
    {"task list", "Task list", Declaration, "tasks", "|file|", "tasks $name {}", "Chores"},
    {"personality", "Personality", Declaration, "personality", "|file|", "personality $name($number, $other_number) {\n  else: wait(0s)\n}", "Temper"},
    {"network", "Network", Declaration, "network", "|file|", "network $name {\n  node start at (0, 0)\n}", "Map"},
    {"parent script", "Parent script", Declaration, "parent script", "|file|", "parent script $name on $network {}", "Errand"},
    {"target script", "Target script", Declaration, "target script", "|file|", "target script $name on $network {}", "Response"},
    {"descriptor", "Descriptor", Declaration, "descriptor", "|file|", "descriptor $name {}", "Role"},
    {"board", "Board", Declaration, "board", "|file|", "board $name {}", "Notes"},
    {"group", "Group", Declaration, "group", "|file|", "group $name", "Team"},
    {"enum", "Enum", Declaration, "enum", "|file|", "enum $name {}", "Choice"},
    {"struct", "Struct", Declaration, "struct", "|file|", "struct $name {}", "Record"},
    {"const", "Constant", Declaration, "const", "|file|", "const $name = 0", "LIMIT"},
    {"fn", "Function", Declaration, "fn", "|file|", "fn $name() {}", "compute"},
    {"extern fn", "Function of the game", Declaration, "extern fn", "|file|", "extern fn $name()", "ask"},
    {"extern type", "Type of the game", Declaration, "extern type", "|file|", "extern type $name", "Thing"},
    {"cooldown", "Cooldown", Declaration, "cooldown", "|file|", "cooldown $name", "Rest"},
    {"trait", "Trait", Declaration, "trait", "|file|", "trait $name {}", "Trait"},
    {"precedence", "Precedence", Declaration, "precedence", "|file|", "precedence $descriptor"},
    {"import", "Import", Declaration, "import", "|file|", "import std.flow"},
    {"test", "Test", Declaration, "test", "|file|", "test \"$name\" {}", "test"},

    {"state", "State", State, "state", "|behavior|", "state $name {}", "State"},
    {"activity", "Activity", Activity, "call", "|state|agent|trait|combination|tasks|entry|", "wait(0s)"},
    {"rule", "Rule", Rule, "rule", "|state|behavior|", "$trigger -> $target"},
    {"interrupt", "Interrupt", Rule, "interrupt", "|state|behavior|", "interrupt when false do wait(0s)"},
    {"handler", "On a message", Rule, "handler", "|state|behavior|agent|trait|", "on $pattern {}"},
    {"enter", "On entering", Member, "enter", "|state|behavior|", "enter {}"},
    {"exit", "On leaving", Member, "exit", "|state|behavior|", "exit {}"},
    {"every", "Every so often", Member, "every", "|state|agent|trait|", "every 1s {}"},
    {"local", "Local", Member, "statement", "|state|behavior|", "var $name = 0", "count"},
    {"mailbox", "Mailbox size", Member, "mailbox", "|agent|trait|", "mailbox 16"},

    {"assignment", "Change a variable", Statement, "statement", kBlocks, "$variable = 0"},
    {"send", "Send a message", Statement, "statement", kBlocks, "send $sent to self"},
    {"if", "If", Statement, "if", kBlocks, "if true {}"},
    {"use personality", "Use a personality", Statement, "statement", kBlocks, "use personality $personality"},
    {"use parent script", "Use a parent script", Statement, "statement", kBlocks, "use parent script $parent_script"},
    {"use target script", "Use a target script", Statement, "statement", kBlocks, "use target script $target_script"},
    {"become", "Become", Statement, "statement", kBlocks, "become $descriptor"},
    {"function", "Call a function", Statement, "statement", kBlocks, "log(\"here\")"},
    {"let", "Local", Statement, "statement", kBlocks, "var $name = 0", "count"},
    {"else", "Else", Other, "else", "|if|", " else {}"},

    {"sequence", "One after another, until one fails", Activity, "combination", "|palette|", "sequence { wait(0s) }"},
    {"fallback", "One after another, until one succeeds", Activity, "combination", "|palette|", "fallback { wait(0s) }"},
    {"priority", "The first that can run, checked in every tick", Activity, "combination", "|palette|", "priority { wait(0s) }"},
    {"all", "Together, until all have succeeded", Activity, "combination", "|palette|", "all { wait(0s) }"},
    {"race", "Together, until one ends", Activity, "combination", "|palette|", "race { wait(0s) }"},
    {"wait", "Lets some time pass", Activity, "call", "|palette|", "wait(1s)"},
    {"until", "Waits for a condition", Activity, "call", "|palette|", "until(false)"},
    {"check", "Fails unless a condition holds", Activity, "call", "|palette|", "check(true)"},
    {"choose", "One of two, by a condition", Activity, "control", "|palette|", "if true { wait(0s) } else { wait(0s) }"},
    {"tasks", "One of several, by chance", Activity, "tasks", "|palette|", "tasks { 100% wait(0s) }"},
    {"run", "Statements that take no time", Activity, "run", "|palette|", "run {}"},
    {"manage_tasks", "Follows the scripts and the personality", Activity, "call", "|palette|", "manage_tasks()"},

    {"parameter", "Parameter", Parameter, "parameter", "|action|behavior|state|agent|fn|extern fn|", "$name: float", "amount"},
    {"field", "Field", Parameter, "parameter", "|message|struct|board|member|", "$name: float", "amount"},
    {"member", "Member", Case, "member", "|enum|", "$name", "Member"},
    {"value", "Value", Value, "value", "|descriptor|value|", "$name", "Value"},
    {"node", "Node", NetworkItem, "node", "|network|", "node $name at ($x, $y)", "place"},
    {"named node", "Node", NetworkItem, "node", "", "node $name", "place"},
    {"tag", "Tag", NetworkItem, "tag", "", "tag $name", "spot"},
    {"link", "Link", NetworkItem, "link", "", "$from $arrow $to"},
    {"entry", "Entry", Entry, "entry", "", "$head: $activity"},
};
// clang-format on

// The `index`-th of those kinds, from the file itself if it has so many.
std::string name_of_kind(const Draft& draft, std::initializer_list<std::string_view> kinds,
                         const char* otherwise, size_t index = 0) {
  std::vector<std::string> names;
  const auto add_from = [&](const Document& document) {
    for (const outline::Entry& each : document.entries()) {
      if (names.size() <= index && std::ranges::count(kinds, each.head->kind) != 0)
        names.push_back(each.head->name);
    }
  };
  add_from(draft.document());
  for (const auto& [path, file] : draft.project().files()) {
    if (names.size() <= index && !file.is_library && path != draft.document().path()) add_from(file.document);
  }
  return index < names.size() ? names[index] : otherwise;
}

std::string zero_value(const Draft& draft, const std::string& type, int depth = 0) {
  static const std::map<std::string, std::string> kValues = {{"bool", "false"},
                                                             {"int", "0"},
                                                             {"float", "0"},
                                                             {"duration", "1s"},
                                                             {"vec3", "vec3(0, 0, 0)"},
                                                             {"string", "\"\""},
                                                             {"entity", "target"},
                                                             {"node", "here"},
                                                             {"activity", "wait(0s)"},
                                                             {"[activity]", "[wait(0s)]"},
                                                             {"", "0"}};
  if (const auto found = kValues.find(type); found != kValues.end()) return found->second;
  if (type.starts_with('[')) return "[]";
  if (type.starts_with("activity")) return name_of_kind(draft, {"action"}, "act");
  const outline::Head* head = draft.find(type);
  if (head != nullptr && head->kind == "enum" && !head->members.empty()) return head->members[0];
  // A struct that contains itself is an error, and must not be followed for ever.
  if (head == nullptr || head->kind != "struct" || depth > 4)
    return head != nullptr && head->kind == "board" ? type : "none";
  std::string fields;
  for (const outline::Parameter& each : head->parameters)
    fields += (fields.empty() ? "" : ", ") + zero_value(draft, each.type, depth + 1);
  return type + "(" + fields + ")";
}

std::string usual_value(const Draft& draft, const Path& target, const Snippet& snippet,
                        const std::string& word) {
  if (word == "name") return free_name(draft, target, std::string(snippet.name));
  if (word == "number" || word == "other_number")
    return name_of_kind(draft, {"input", "drive", "var"}, word == "number" ? "health" : "anger",
                        word == "number" ? 0 : 1);
  if (word == "variable") return name_of_kind(draft, {"var", "drive"}, "count");
  if (word == "pattern") return pattern_of(draft, name_of_kind(draft, {"message"}, "Alarm"));
  if (word == "network") return name_of_kind(draft, {"network"}, "Map");
  if (word == "descriptor") return name_of_kind(draft, {"descriptor"}, "Role");
  if (word == "personality") return name_of_kind(draft, {"personality"}, "none");
  if (word.ends_with("_script"))
    return name_of_kind(draft, {word == "parent_script" ? "parent script" : "target script"}, "none");
  if (word == "sent") return call_of(draft, name_of_kind(draft, {"message"}, "Alarm"));
  if (word == "activity") return std::string(outline::kPlaceholder);
  if (word == "x" || word == "y") return "0";
  if (word == "arrow") return "--";
  if (word == "target") return "succeed";
  if (word != "trigger") throw Refusal(fmt::format("a {} needs its {}", snippet.what, word));
  // Most states first need a way on from an activity that ends.
  const Node* doing = target.size() == 2 ? target[1]->child_of_kind("do") : nullptr;
  const bool can_go_on = doing != nullptr && doing->children[0].label != "loop" &&
                         std::ranges::none_of(target[1]->children, [](const Node& each) {
                           return each.label.starts_with("on success");
                         });
  return can_go_on ? "on success" : "when false";
}

}  // namespace

std::span<const Snippet> snippets() { return kSnippets; }

void check_name(const std::string& name) {
  const syntax::Token first = syntax::tokenize(name, 0).tokens[0];
  if (!first.can_be_name() || !first.is(name))
    throw Refusal(fmt::format("{} cannot be a name. Use letters, digits and `_`, and begin with a letter.",
                              quote(name)));
}

std::string free_name(const Draft& draft, const Path& target, const std::string& name) {
  std::vector<std::string_view> taken;
  if (!target.empty()) target[0]->for_each([&](const Node& each) { taken.push_back(each.name); });
  // The standard library's names count only where they are imported.
  const auto is_declared = [&](const std::string& candidate) {
    const File* file = draft.project().find(draft.document().path(), candidate).file;
    return file != nullptr &&
           (!file->is_library || draft.project().imports(draft.document().path(), file->document.path()));
  };
  for (int number = 1;; ++number) {
    std::string candidate = number == 1 ? name : name + std::to_string(number);
    if (std::ranges::count(taken, candidate) == 0 && draft.document().find("test " + candidate) == nullptr &&
        (!target.empty() || !is_declared(candidate)))
      return candidate;
  }
}

std::string arguments_for(const Draft& draft, const std::vector<outline::Parameter>& parameters) {
  std::string text;
  bool has_skipped = false;
  for (const auto& [name, type, initial] : parameters) {
    has_skipped = has_skipped || !initial.empty();
    if (initial.empty())
      text += (text.empty() ? "" : ", ") + (has_skipped ? name + ": " : "") + zero_value(draft, type);
  }
  return "(" + text + ")";
}

std::string call_of(const Draft& draft, const std::string& name) {
  const outline::Head* head = draft.find(name);
  if (head == nullptr) return name + "()";
  const bool is_bare = head->kind == "tasks" || (head->kind == "message" && head->parameters.empty());
  return is_bare ? name : name + arguments_for(draft, head->parameters);
}

std::string pattern_of(const Draft& draft, const std::string& message) {
  const outline::Head* head = draft.find(message);
  std::string names;
  for (size_t index = 0; head != nullptr && index < head->parameters.size(); ++index)
    names += (index == 0 ? "(" : ", ") + head->parameters[index].name;
  return message + names + (names.empty() ? "" : ")");
}

void import_for(Draft& draft, std::string_view name) {
  const std::string& path = draft.document().path();
  const File* file = draft.project().find(path, name).file;
  if (file == nullptr || draft.project().imports(path, file->document.path())) return;
  const std::string& other = file->document.path();
  const std::string relative = std::filesystem::path(other)
                                   .lexically_relative(std::filesystem::path(path).parent_path())
                                   .generic_string();
  place(draft, {}, Where::Into,
        {Sort::Declaration, "import", "import " + (file->is_library ? other : string_literal(relative))});
}

Item make_item(const Draft& draft, const Path& target, std::string_view what,
               const std::map<std::string, std::string>& values) {
  const auto name = values.find("name");
  if (name != values.end() && what != "test") check_name(name->second);
  if (what == "call" && name != values.end()) return {Activity, "call", call_of(draft, name->second)};
  const Snippet* snippet = std::ranges::find(kSnippets, what, &Snippet::what);
  if (snippet == std::end(kSnippets)) throw Refusal(fmt::format("there is no {} to add", quote(what)));
  const Path scope = snippet->sort == Declaration ? Path() : target;
  if (name != values.end() && free_name(draft, scope, name->second) != name->second &&
      snippet->sort != Statement && snippet->sort != Parameter)
    throw Refusal(fmt::format("the name {} is taken", quote(name->second)));
  Item item{snippet->sort, std::string(snippet->kind)};
  for (std::string_view rest = snippet->text; !rest.empty();) {
    const size_t start = std::min(rest.find('$'), rest.size());
    item.text += rest.substr(0, start);
    if (start == rest.size()) break;
    const size_t end =
        std::min(rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", start + 1), rest.size());
    const std::string word(rest.substr(start + 1, end - start - 1));
    const auto given = values.find(word);
    const std::string value =
        given != values.end() ? given->second : usual_value(draft, scope, *snippet, word);
    item.text += what == "test" ? string_literal(value).substr(1, string_literal(value).size() - 2) : value;
    rest.remove_prefix(end);
  }
  return item;
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') literal += '\\';
    literal += uint8_t(letter) < ' ' ? ' ' : letter;
  }
  return literal + '"';
}

}  // namespace bhv::edit
