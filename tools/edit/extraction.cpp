// "Extract as behavior": activities or states move into a new behavior, and a call takes their place.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/front/source/spelling.h"
#include "compiler/front/syntax/tokens.h"
#include "tools/edit/gestures.h"
#include "tools/edit/placement.h"

namespace bhv::edit {
namespace {

struct Signature {
  std::string declaration;  // "Name(a: int)"
  std::string call;         // "Name(a)"
};

// The locals that the text uses become parameters.
Signature signature_for(const std::string& name, const std::string& text, const std::vector<Local>& locals) {
  const std::vector<syntax::Token> tokens = syntax::tokenize(text, 0).tokens;
  std::string parameters;
  std::string arguments;
  for (const Local& local : locals) {
    if (std::ranges::count(tokens, local.name, &syntax::Token::text) == 0) continue;
    if (local.is_mutable)
      throw Refusal(fmt::format(
          "this uses {}, which can change, and a parameter could not; make it a variable of the agent first",
          quote(local.name)));
    parameters += fmt::format("{}{}: {}", parameters.empty() ? "" : ", ", local.name, local.type);
    arguments += (arguments.empty() ? "" : ", ") + local.name;
  }
  return {fmt::format("{}({})", name, parameters), fmt::format("{}({})", name, arguments)};
}

std::string extract_activities(Draft& draft, const std::vector<Path>& paths, const std::string& name,
                               const std::vector<Local>& locals) {
  const Node& first = *paths[0].back();
  const Node& last = *paths.back().back();
  const Node& parent = *paths[0].end()[-2];
  if (paths.back().end()[-2] != &parent || &last - &first + 1 != ptrdiff_t(paths.size()))
    throw Refusal("select activities that follow each other");
  if (std::ranges::any_of(paths, [](const Path& each) { return !each.back()->name.empty(); }))
    throw Refusal("later parts may need what a `let` names, so it cannot be extracted");
  const std::string_view text = draft.text();
  std::string body = item_of(text, Node{.span = {first.span.begin, last.span.end}}, false).text;
  if (paths.size() > 1)
    body = fmt::format("{} {{\n  {}\n}}", parent.sort == Sort::Activity ? parent.label : "sequence",
                       indented(body, "  "));
  const Signature signature = signature_for(name, body, locals);
  draft.add({{first.span.begin, last.span.end}, signature.call});
  return fmt::format("behavior {} = {}", signature.declaration, body);
}

// The states need one way in, and at most one state to go on to, which becomes `succeed`.
std::string extract_states(Draft& draft, const std::vector<Path>& paths, const std::string& name,
                           const std::vector<Local>& locals) {
  const Node& behavior = *paths[0][0];
  std::set<std::string> inside;
  for (const Path& each : paths) inside.insert(each.back()->name);
  std::set<std::string> entries;
  std::set<std::string> exits;
  if (inside.contains(behavior.child_of_kind("state")->name))
    entries.insert(behavior.child_of_kind("state")->name);
  for (const Node& owner : behavior.children) {
    const bool is_inside = owner.sort == Sort::State && inside.contains(owner.name);
    owner.for_each([&](const Node& rule) {
      if (rule.kind == "rule" && inside.contains(rule.refers) != is_inside)
        (is_inside ? exits : entries).insert(rule.refers);
    });
    // An activity that ends without a rule for that ends the behavior.
    const auto takes_success = [](const Node& rule) {
      return rule.label == "on success" || rule.label == "on success, failure";
    };
    const Node* doing = owner.child_of_kind("do");
    if (is_inside && doing != nullptr && doing->children[0].label != "loop" &&
        std::ranges::none_of(owner.children, takes_success))
      exits.insert("succeed");
  }
  exits.erase("fail");
  if (entries.size() > 1)
    throw Refusal(fmt::format("rules lead to both {} and {}, and a behavior has one way in",
                              quote(*entries.begin()), quote(*entries.rbegin())));
  if (exits.size() > 1)
    throw Refusal(
        fmt::format("these states go on to both {} and {}, and a behavior can succeed in only one way",
                    quote(*exits.begin()), quote(*exits.rbegin())));
  const std::string entry = entries.empty() ? paths[0].back()->name : *entries.begin();

  std::string states;
  for (const Path& each : paths) {
    const Node& state = *each.back();
    if (state.name == entry && state.child_of_kind("parameter") != nullptr)
      throw Refusal("the state by which they are entered cannot have parameters");
    Document own("", "behavior B() {\n  " + indented(item_of(draft.text(), state).text, "  ") + "\n}");
    std::vector<Edit> edits;
    draft.project().outline(own, own.entries()[0]).for_each([&](const Node& rule) {
      if (rule.kind != "rule" || !exits.contains(rule.refers) || rule.refers == "succeed") return;
      if (rule.field("target")->outer != rule.field("target")->span)
        throw Refusal("a rule that leaves these states cannot have arguments");
      edits.push_back({rule.field("target")->span, "succeed"});
    });
    own.apply(edits);
    const std::string lines =
        own.text().substr(own.text().find('\n'), own.text().size() - own.text().find('\n') - 2);
    states.insert(state.name == entry ? 0 : states.size(), lines);
  }
  const Signature signature = signature_for(name, states, locals);
  const std::string way_on =
      exits.empty() || exits.contains("succeed") ? "" : "\n  on success -> " + *exits.begin();
  for (const Path& each : paths) {
    if (each.back()->name != entry) {
      remove(draft, each, true);
    } else {
      replace(
          draft, *each.back(),
          {Sort::State, "state", fmt::format("state {} {{\n  do {}{}\n}}", entry, signature.call, way_on)});
    }
  }
  return fmt::format("behavior {} {{{}\n}}", signature.declaration, states);
}

}  // namespace

void extract(Draft& draft, const std::vector<Path>& paths, const std::string& name,
             const std::vector<Local>& locals) {
  check_name(name);
  if (free_name(draft, {}, name) != name) throw Refusal(fmt::format("the name {} is taken", quote(name)));
  const Sort sort = paths[0].back()->sort;
  const auto is_alike = [&](const Path& each) { return each.back()->sort == sort && each[0] == paths[0][0]; };
  if ((sort != Sort::Activity && sort != Sort::State) || !std::ranges::all_of(paths, is_alike))
    throw Refusal("select some activities, or some states");
  const std::string text = sort == Sort::State ? extract_states(draft, paths, name, locals)
                                               : extract_activities(draft, paths, name, locals);
  place(draft, {paths[0][0]}, Where::After, {Sort::Declaration, "behavior", text});
}

}  // namespace bhv::edit
