#include "tools/edit/gestures.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "compiler/front/model/naming.h"
#include "compiler/front/source/spelling.h"
#include "tools/edit/placement.h"
#include "tools/edit/positions.h"

namespace bhv::edit {
namespace {

using outline::Field;
using Input = Field::Input;

std::string trimmed(std::string text) {
  text.erase(text.find_last_not_of(" \t\r\n") + 1);
  return text.erase(0, text.find_first_not_of(" \t\r\n"));
}

// In the order of the text, and without those inside another.
std::vector<Path> outermost(std::vector<Path> paths) {
  std::ranges::stable_sort(paths, {},
                           [](const Path& each) { return std::pair(each.back()->span.begin, each.size()); });
  const auto is_inside = [](const Path& outer, const Path& inner) {
    return std::ranges::count(inner, outer.back()) != 0;
  };
  std::vector<Path> kept;
  for (Path& each : paths) {
    if (kept.empty() || !is_inside(kept.back(), each)) kept.push_back(std::move(each));
  }
  return kept;
}

// Several become one item with a line for each.
Item items_of(std::string_view text, const std::vector<Path>& paths) {
  Item all = item_of(text, *paths[0].back());
  for (const Path& each : std::span(paths).subspan(1))
    all.text += (all.sort == Sort::Declaration ? "\n\n" : "\n") + item_of(text, *each.back()).text;
  return all;
}

class Performer {
 public:
  Performer(Project& project, const Gesture& gesture)
      : gesture_(gesture), draft_(project, gesture.file), positions_(project, gesture.file) {}

  Draft& draft() { return draft_; }
  Positions& positions() { return positions_; }

  void run(const std::vector<Local>& locals) {
    const std::string& verb = gesture_.verb;
    if (verb == "add") return add();
    if (verb == "paste") return paste();
    if (gesture_.nodes.empty()) throw Refusal("select something first");
    if (verb == "set") return set();
    if (verb == "move") return move();
    if (verb == "remove") return remove_all();
    if (verb == "wrap") return wrap();
    if (verb == "unwrap") return unwrap();
    if (verb == "code")
      return draft_.add({draft_.path_to(gesture_.nodes[0]).back()->span, trimmed(gesture_.value("text"))});
    if (verb == "rename") return rename_state();
    if (verb == "position") return positions_.set(draft_.path_to(gesture_.nodes[0])[0]->id, gesture_.values);
    if (verb == "unlink") return unlink(*first()[0], gesture_.value("from"), gesture_.value("to"));
    if (verb == "split") return split_cell();
    if (verb == "extract") return extract(draft_, paths(gesture_.nodes), gesture_.value("name"), locals);
    if (verb == "specialize") return specialize(draft_, gesture_);
    if (verb == "declare") return declare(draft_, gesture_, locals);
    throw Refusal(fmt::format("there is no gesture {}", quote(verb)));
  }

 private:
  Path first() { return gesture_.nodes.empty() ? Path() : draft_.sound_path_to(gesture_.nodes[0]); }

  std::vector<Path> paths(std::span<const std::string> ids) {
    std::vector<Path> all;
    for (const std::string& id : ids)
      all.push_back(id.find('/') == std::string::npos ? draft_.path_to(id) : draft_.sound_path_to(id));
    if (all.empty()) throw Refusal("select something first");
    return outermost(std::move(all));
  }

  Where where() const {
    const std::string word = gesture_.value("where");
    return word == "before" ? Where::Before : word == "after" ? Where::After : Where::Into;
  }

  // ---- Adding

  std::string target_of(const Path& path, const std::string& state) const {
    const auto found = std::ranges::find(path[0]->children, state, &Node::name);
    std::vector<outline::Parameter> parameters;
    for (size_t index = 0; found != path[0]->children.end() && index < found->children.size(); ++index) {
      const Node& each = found->children[index];
      if (each.sort == Sort::Parameter)
        parameters.push_back({each.name, std::string(each.field("type")->span.in(draft_.text())),
                              std::string(each.field("value")->span.in(draft_.text()))});
    }
    return parameters.empty() ? state : state + arguments_for(draft_, parameters);
  }

  void add() {
    const Path target = first();
    std::map<std::string, std::string> values = gesture_.values;
    const std::string what = gesture_.value("what");
    const std::string callee = gesture_.value(what == "call" ? "name" : "calls");
    import_for(draft_, callee);
    if (what == "entry" && !callee.empty()) values["activity"] = call_of(draft_, callee);
    if (values.contains("target") && !target.empty()) values["target"] = target_of(target, values["target"]);
    const Item item = make_item(draft_, target, what, values);
    if (what == "else" && !target.empty()) {
      if (target.back()->kind != "if" || target.back()->child_of_kind("else") != nullptr)
        throw Refusal("that cannot stand here");
      draft_.add({{target.back()->span.end, target.back()->span.end}, item.text});
      return draft_.select_in_last_edit(0);
    }
    if (item.sort == Sort::State && values.contains("at") && !target.empty())
      positions_.set(target[0]->id, {{item.text.substr(6, item.text.find(' ', 6) - 6), values["at"]}});
    place(draft_, target, where(), item);
  }

  void paste() {
    const Path target = first();
    Item item = read_item(gesture_.value("text"), target);
    if (item.sort == Sort::State || item.sort == Sort::Declaration)
      rename_copies(item, item.sort == Sort::State ? target : Path());
    place(draft_, target, where(), item);
  }

  // A copy of a state or a declaration cannot keep a name that is taken. Its rules lead to the other copies.
  void rename_copies(Item& item, const Path& scope) {
    const std::string opening = item.sort == Sort::State ? "behavior B() {\n" : "";
    Document copies("", opening + item.text + (opening.empty() ? "" : "\n}"));
    std::vector<Edit> edits;
    for (const outline::Entry& entry : copies.entries()) {
      const Node declaration = draft_.project().outline(copies, entry);
      for (const Node& each :
           opening.empty() ? std::span(&declaration, 1) : std::span(declaration.children)) {
        const bool is_variant = opening.empty() && !entry.head->variant.empty();
        if (each.name.empty() || is_variant || (each.sort != Sort::State && !opening.empty())) continue;
        const std::string name = free_name(draft_, scope, each.name);
        if (name == each.name) continue;
        edits.push_back({{each.anchor.begin, each.field("was")->outer.end}, name});
        if (!opening.empty()) retarget(declaration, each.name, name, edits);
      }
    }
    copies.apply(edits);
    item.text = copies.text().substr(opening.size(),
                                     copies.text().size() - opening.size() - (opening.empty() ? 0 : 2));
  }

  // ---- Changing

  std::string documentation(const Node& node, const std::string& text) const {
    std::string lines;
    for (uint32_t at = 0; at < text.size(); at = outline::line_end(text, at) + 1) {
      const std::string line = trimmed(std::string(Span{at, outline::line_end(text, at)}.in(text)));
      lines += fmt::format("{}///{}{}\n", outline::indentation_at(draft_.text(), node.span.begin),
                           line.empty() ? "" : " ", line);
    }
    return lines;
  }

  std::string trigger(const Path& path, const std::string& word) const {
    if (word == "on" && path.size() > 2 && path.back()->kind == "rule") return "on success";
    if (word != "on") return word == "when" ? "when false" : word == "after" ? "after 1s" : word;
    const std::string handler = make_item(draft_, path, "handler", {}).text;
    return handler.substr(0, handler.rfind(' '));
  }

  // A field whose new name needs other arguments.
  std::optional<Edit> set_with_arguments(const Path& path, const Field& field, const std::string& text) {
    const Node& node = *path.back();
    const bool is_name = text.find_first_of("( ,") == std::string::npos;
    if (field.key == "event") {
      const bool is_outcome = text.starts_with("success") || text.starts_with("failure");
      return Edit{{field.span.begin, node.field("bindings")->outer.end},
                  is_name && !is_outcome ? pattern_of(draft_, text) : text};
    }
    if (field.key == "target" && node.sort == Sort::Rule)
      return Edit{field.outer, is_name ? target_of(path, text) : text};
    if (field.key != "callee" && field.key != "message") return std::nullopt;
    return Edit{field.outer, !is_name || (field.key == "message" && draft_.find(text) == nullptr)
                                 ? text
                                 : call_of(draft_, text)};
  }

  void set_field(const Path& path, const Field& field, std::string text) {
    const bool is_present = !field.outer.is_empty();
    if (field.input == Input::Documentation)
      return draft_.add({field.span, documentation(*path.back(), text)});
    if (field.input == Input::Flag && !text.empty()) text = field.key;
    if (text == field.span.in(draft_.text()) &&
        !(field.key == "callee" && path.back()->kind == "placeholder"))
      return;
    if (text.empty() && !field.is_optional)
      throw Refusal(fmt::format("{} cannot be empty", quote(field.label)));
    if (text.empty()) return draft_.add({field.outer, ""});
    if (field.input == Input::Name) check_name(text);
    if (field.key == "trigger") text = trigger(path, text);
    if ((field.key == "title" || (field.key == "path" && !text.starts_with("std."))) &&
        !text.starts_with('"'))
      text = string_literal(text);
    if (field.input == Input::Choice && field.options.empty() && field.wants != "state")
      import_for(draft_, text.substr(0, text.find('.')));
    if (std::optional<Edit> edit = set_with_arguments(path, field, text)) return draft_.add(std::move(*edit));
    draft_.add({field.span, is_present ? text : field.before + text + field.after});
  }

  void set() {
    const Path path = first();
    for (const auto& [key, text] : gesture_.values) {
      const Field* field = path.back()->field(key);
      if (field == nullptr) throw Refusal(fmt::format("this has no {}", quote(key)));
      set_field(path, *field, trimmed(text));
    }
    // The value of a variable or a parameter follows a change of its type.
    const Field* value = path.back()->field("value");
    if (gesture_.values.size() == 1 && gesture_.values.contains("type") && value != nullptr &&
        value->span.in(draft_.text()) == "0") {
      const std::string type = trimmed(gesture_.value("type"));
      const std::string zero =
          type == "entity" || type == "node" ? "(none)" : arguments_for(draft_, {{"", type}});
      draft_.add({value->span, zero.substr(1, zero.size() - 2)});
    }
    // These are part of the id.
    if (path.size() == 1 && (gesture_.values.contains("variant") || gesture_.values.contains("title") ||
                             gesture_.values.contains("path"))) {
      draft_.add({{path[0]->span.begin, path[0]->span.begin}, ""});
      draft_.select_in_last_edit(0);
    }
  }

  static void retarget(const Node& behavior, const std::string& from, const std::string& to,
                       std::vector<Edit>& edits) {
    behavior.for_each([&](const Node& each) {
      if (each.kind == "rule" && each.refers == from) edits.push_back({each.field("target")->span, to});
    });
  }

  void rename_state() {
    const Path path = first();
    const Node& state = *path.back();
    const std::string name = gesture_.value("name");
    check_name(name);
    if (state.sort != Sort::State) throw Refusal("that is no state");
    if (name != state.name && path[0]->path_to(path[0]->id + "/state " + name).size() == 2)
      throw Refusal(fmt::format("there is a state {} already", quote(name)));
    std::vector<Edit> edits;
    retarget(*path[0], state.name, name, edits);
    for (Edit& each : edits) draft_.add(std::move(each));
    draft_.add({state.anchor, name});
    draft_.select_in_last_edit(0);
    positions_.rename(path[0]->id, state.name, name);
  }

  // ---- Moving and removing

  void move() {
    const Path target = draft_.sound_path_to(gesture_.nodes.back());
    const std::vector<Path> moved = paths(std::span(gesture_.nodes).first(gesture_.nodes.size() - 1));
    for (const Path& each : moved) {
      if (each.back()->sort != moved[0].back()->sort)
        throw Refusal("only things of one sort can be moved together");
      if (std::ranges::count(target, removed_with(each).back()) != 0)
        throw Refusal("that cannot be moved into itself");
      if (each.size() > 1 && each.end()[-2] == target.back() &&
          target.back()->children.size() == moved.size())
        return;
    }
    const Item item = items_of(draft_.text(), moved);
    place(draft_, target, where(),
          moved.size() > 1 && item.sort == Sort::Activity ? read_item(item.text, moved[0]) : item);
    for (const Path& each : moved) remove(draft_, removed_with(each), true);
  }

  // An empty `to` stands for any other node.
  void unlink(const Node& network, const std::string& from, const std::string& to) {
    for (const Node& chain : network.children) {
      std::vector<std::string> pieces{""};
      bool has_changed = false;
      for (size_t at = 0; chain.kind == "link" && at < chain.facts.size(); at += 3) {
        const auto joins = [&](const std::string& a, const std::string& b) {
          return a == from && (to.empty() || b == to);
        };
        if (joins(chain.facts[at], chain.facts[at + 2]) || joins(chain.facts[at + 2], chain.facts[at])) {
          has_changed = true;
          pieces.emplace_back();
        } else {
          pieces.back() += fmt::format("{} {} {}", pieces.back().empty() ? chain.facts[at] : "",
                                       chain.facts[at + 1], chain.facts[at + 2]);
        }
      }
      std::erase(pieces, "");
      if (has_changed && pieces.empty()) remove(draft_, {&network, &chain});
      if (!has_changed || pieces.empty()) continue;
      const std::string separator =
          "\n" + std::string(outline::indentation_at(draft_.text(), chain.span.begin));
      std::string text = pieces[0];
      for (const std::string& piece : std::span(pieces).subspan(1)) text += separator + piece;
      draft_.add({chain.span, text});
    }
  }

  // What refers to a state or a node goes with it.
  void remove_all() {
    std::vector<Path> all = paths(gesture_.nodes);
    if (std::ranges::count(all, "node", [](const Path& each) { return each.back()->kind; }) > 1)
      throw Refusal("remove one node at a time");
    for (const Path& path : std::vector(all)) {
      const Node& node = *path.back();
      if (node.kind == "node") unlink(*path[0], node.name, "");
      if (node.sort != Sort::State) continue;
      positions_.rename(path[0]->id, node.name, "");
      path[0]->for_each([&](const Node& each) {
        if (each.kind == "rule" && each.refers == node.name) all.push_back(path[0]->path_to(each.id));
      });
    }
    for (Path& each : all) each = removed_with(each);
    for (const Path& each : outermost(all)) remove(draft_, each);
  }

  // ---- Activities

  void wrap() {
    static const std::map<std::string, std::pair<std::string, std::string>> kWrappers = {
        {"loop", {"loop ", ""}},
        {"atomic", {"atomic ", ""}},
        {"for", {"", " for 5s"}},
        {"within", {"", " within 5s"}},
        {"cooldown", {"", " cooldown 5s"}},
        {"while", {"", " while true"}},
        {"if", {"if true { ", " }"}},
        {"try", {"try { ", " } catch wait(0s)"}},
        {"sequence", {"sequence { ", " }"}},
        {"fallback", {"fallback { ", " }"}},
        {"priority", {"priority { ", " }"}},
        {"all", {"all { ", " }"}},
        {"race", {"race { ", " }"}}};
    const auto wrapper = kWrappers.find(gesture_.value("in"));
    const std::vector<Path> all = paths(gesture_.nodes);
    const Node& first = *all[0].back();
    const Node& last = *all.back().back();
    if (wrapper == kWrappers.end() || first.sort != Sort::Activity ||
        all[0].end()[-2] != all.back().end()[-2] || &last - &first + 1 != ptrdiff_t(all.size()))
      throw Refusal("select one activity, or several that follow each other");
    auto [before, after] = wrapper->second;
    const bool is_loose = before.empty() || before.starts_with("try");
    const bool is_open_ended =
        Span{first.span.begin, last.span.end}.in(draft_.text()).find("catch") != std::string_view::npos;
    if (!before.ends_with("{ ") && (all.size() > 1 || (before.empty() ? is_open_ended : first.is_loose))) {
      before += all.size() > 1 ? "sequence { " : "(";
      after.insert(0, all.size() > 1 ? " }" : ")");
    }
    const bool is_enclosed = is_loose && first.is_in_tight_place;
    draft_.add({{first.span.begin, first.span.begin}, (is_enclosed ? "(" : "") + before});
    draft_.select_in_last_edit(is_enclosed ? 1 : 0);
    draft_.add({{last.span.end, last.span.end}, after + (is_enclosed ? ")" : "")});
  }

  void unwrap() {
    const Node& node = *first().back();
    if (node.sort != Sort::Activity || node.children.size() != 1 || node.children[0].sort != Sort::Activity)
      throw Refusal("only what has one activity inside can be unwrapped");
    replace(draft_, node, item_of(draft_.text(), node.children[0]));
  }

  // The first entry that fits a cell counts, so the new one goes just before the one that it copies.
  void split_cell() {
    const Node& personality = *first()[0];
    const std::string written = gesture_.value("cell");
    const size_t cell = written.size() == 1 ? size_t(written[0] - '0') : SIZE_MAX;
    if (personality.kind != "personality" || cell >= personality.facts.size())
      throw Refusal("there is no such cell");
    const size_t index = std::stoul(personality.facts[cell]);
    const Node* entry = index < personality.children.size() ? &personality.children[index] : nullptr;
    const auto axis = [&](const char* key) { return personality.field(key)->span.in(draft_.text()); };
    const Item list = entry != nullptr
                          ? item_of(draft_.text(), Node{.span = {entry->anchor.end, entry->span.end}})
                          : Item{.text = ": wait(0s)"};
    insert(draft_, personality, 0, entry,
           {Sort::Entry, "entry",
            fmt::format("{} {}, {} {}{}", axis("axis 0"), sema::kLevelNames[cell / 3], axis("axis 1"),
                        sema::kLevelNames[cell % 3], list.text)});
  }

  const Gesture& gesture_;
  Draft draft_;
  Positions positions_;
};

}  // namespace

std::string Gesture::value(const std::string& key) const {
  const auto found = values.find(key);
  return found != values.end() ? found->second : "";
}

std::string perform(Project& project, const Gesture& gesture, const std::vector<Local>& locals) {
  Performer performer(project, gesture);
  performer.run(locals);
  Draft::Result result = performer.draft().finish();
  std::vector<Document> documents;
  documents.push_back(std::move(result.document));
  documents.push_back(performer.positions().finish());
  const std::string label = gesture.verb == "set" || gesture.verb == "code" ? "change"
                            : gesture.verb == "position"                    ? "move"
                                                                            : gesture.verb;
  project.commit(label, std::move(documents));
  return result.selected;
}

std::string copy(const Project& project, const Gesture& gesture) {
  Draft draft(project, gesture.file);
  std::vector<Path> paths;
  paths.reserve(gesture.nodes.size());
  for (const std::string& id : gesture.nodes) paths.push_back(draft.path_to(id));
  return paths.empty() ? "" : items_of(draft.text(), outermost(std::move(paths))).text;
}

}  // namespace bhv::edit
