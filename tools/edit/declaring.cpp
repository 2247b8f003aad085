// Gestures that make a declaration from what is there: for a name that is used but missing, and for a
// variant.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/front/source/spelling.h"
#include "compiler/front/syntax/tokens.h"
#include "tools/edit/gestures.h"
#include "tools/edit/placement.h"

namespace bhv::edit {
namespace {

// A guess from the first token. The form can change it.
std::string type_of(const Draft& draft, const std::string& value, const std::vector<Local>& locals) {
  const syntax::Token first = syntax::tokenize(value, 0).tokens[0];
  if (first.kind == syntax::TokenKind::String) return "string";
  if (first.is("true") || first.is("false") || first.is("not")) return "bool";
  if (first.is("self")) return "entity";
  if (first.kind == syntax::TokenKind::Number)
    return first.text.ends_with('s') || first.text.ends_with("min") ? "duration" : "float";
  if (const auto local = std::ranges::find(locals, first.text, &Local::name); local != locals.end())
    return local->type;
  if (const outline::Head* head = draft.find(first.text)) {
    if (head->kind == "network") return "node";
    return !head->type.empty()                                                  ? head->type
           : head->kind == "enum" || head->kind == "struct" || first.is("vec3") ? head->name
                                                                                : "float";
  }
  for (const auto& [path, file] : draft.project().files()) {
    for (const outline::Entry& each : file.document.entries()) {
      const bool has_it = std::ranges::count(each.head->members, first.text) != 0;
      if (has_it && (each.head->kind == "network" || each.head->kind == "enum"))
        return each.head->kind == "enum" ? each.head->name : "node";
    }
  }
  return "float";
}

// The parameters that the node's arguments, or its names for a message's fields, call for.
std::string parameters_for(const Draft& draft, const Node& node, const std::vector<Local>& locals) {
  std::vector<std::string> all;
  for (const outline::Field& field : node.fields) {
    const std::string text(field.span.in(draft.text()));
    if (field.key.starts_with("argument "))
      all.push_back(fmt::format("value{}: {}", all.size() + 1, type_of(draft, text, locals)));
    if (field.key != "bindings") continue;
    for (const syntax::Token& token : syntax::tokenize(text, 0).tokens) {
      if (token.can_be_name()) all.push_back(fmt::format("{}: float", token.text));
    }
  }
  std::string text;
  for (const std::string& each : all) text += (text.empty() ? "" : ", ") + each;
  return text;
}

bool is_used_as_flag(const Node& node, const std::string& name) {
  return std::ranges::any_of(node.fields, [&](const outline::Field& field) {
    return std::ranges::any_of(field.terms, [&](const outline::Field::Term& term) {
      return term.relation.empty() && (term.left == name || term.left == "not " + name);
    });
  });
}

}  // namespace

std::vector<std::string> ways_to_declare(const Draft& draft, const Node& node, Span name) {
  static const std::map<std::string, std::vector<std::string>> kWays = {{"activity", {"action", "behavior"}},
                                                                        {"state", {"state"}},
                                                                        {"message", {"message"}},
                                                                        {"event", {"message"}},
                                                                        {"network", {"network"}},
                                                                        {"personality", {"personality"}},
                                                                        {"parent script", {"parent script"}},
                                                                        {"target script", {"target script"}},
                                                                        {"variable", {"var", "drive"}},
                                                                        {"number", {"input", "drive"}},
                                                                        {"type", {"enum", "struct"}},
                                                                        {"trait", {"trait"}},
                                                                        {"cooldown", {"cooldown"}},
                                                                        {"function", {"extern fn", "fn"}},
                                                                        {"descriptor value", {"descriptor"}}};
  const auto field = std::ranges::find_if(node.fields, [&](const outline::Field& each) {
    return each.span.contains(name) && each.key != "trigger";
  });
  if (field == node.fields.end()) return {};
  const auto ways = kWays.find(field->wants);
  const bool is_choice = field->input == outline::Field::Input::Choice;
  if (field->wants != "state" &&
      draft.project().find(draft.document().path(), name.in(draft.text())).head != nullptr)
    return {"import"};
  if (is_choice) return ways != kWays.end() ? ways->second : std::vector<std::string>();
  if (draft.text().substr(name.end).starts_with('(')) return {"extern fn"};
  return {"input", "var"};
}

void declare(Draft& draft, const Gesture& gesture, const std::vector<Local>& locals) {
  const Path path = draft.sound_path_to(gesture.nodes[0]);
  const std::string name = gesture.value("name");
  const std::string kind = gesture.value("as");
  if (kind == "import") return import_for(draft, name);
  const Path owner = kind == "state" ? Path{path[0]} : Path();
  Item item = make_item(draft, owner, kind, {{"name", name}});
  const Node& user = *path.back();
  const outline::Field* callee = user.field("callee");
  const bool is_callee = callee != nullptr && callee->span.in(draft.text()) == name;
  if (is_callee || kind == "message" || kind == "state") {
    const std::string parameters = parameters_for(draft, user, locals);
    const size_t end = item.text.find(" " + name) + 1 + name.size();
    if (!parameters.empty()) item.text.replace(end, item.text[end] == '(' ? 2 : 0, "(" + parameters + ")");
  } else if (kind == "extern fn") {
    item.text += " -> bool";
  } else if ((kind == "input" || kind == "var") && is_used_as_flag(user, name)) {
    item.text = fmt::format("{} {}: bool = false", kind, name);
  }
  place(draft, owner, Where::Into, item);
  // The user goes on where the name was used.
  draft.select_nothing();
}

void specialize(Draft& draft, const Gesture& gesture) {
  const Path path = draft.sound_path_to(gesture.nodes[0]);
  const Node& inherited = *path[0];
  const outline::Field* variant = inherited.field("variant");
  const std::string values = gesture.value("for");
  if (variant == nullptr || inherited.kind == "agent" || values.empty())
    throw Refusal("only a behavior or a function can have variants");
  if (draft.document().find(fmt::format("{} {} as {}", inherited.kind, inherited.name, values)) != nullptr)
    throw Refusal(fmt::format("{} has a variant for {} already", quote(inherited.name), values));
  const auto text = [&](uint32_t begin, uint32_t end) { return Span{begin, end}.in(draft.text()); };
  import_for(draft, values.substr(0, values.find('.')));
  // Old names belong to the default alone.
  place(draft, {&inherited}, Where::After,
        {Sort::Declaration, inherited.kind,
         fmt::format("{}{} as {}{}", text(inherited.span.begin, inherited.anchor.end),
                     text(inherited.field("was")->outer.end, variant->outer.begin), values,
                     text(variant->outer.end, inherited.span.end))});
}

}  // namespace bhv::edit
