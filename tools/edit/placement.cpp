#include "tools/edit/placement.h"

#include <fmt/core.h>

#include <algorithm>

namespace bhv::edit {
namespace {

// A new item goes after those of its own kind, and of the kinds before it here.
constexpr std::string_view kDeclarationOrder[] = {
    "import",        "extern type", "enum",      "struct",  "const",    "input",    "var",
    "drive",         "action",      "extern fn", "message", "group",    "cooldown", "board",
    "descriptor",    "precedence",  "network",   "fn",      "behavior", "tasks",    "parent script",
    "target script", "personality", "trait",     "agent",   "test"};
constexpr std::string_view kStateOrder[] = {"statement", "enter", "exit", "every", "do", "rule", "state"};
constexpr std::string_view kAgentOrder[] = {"statement", "mailbox", "rule", "every", "do"};
constexpr std::string_view kOtherOrder[] = {"statement", "node", "tag"};

size_t rank(std::span<const std::string_view> order, std::string_view kind, Sort sort) {
  if (sort == Sort::Rule) kind = "rule";
  if (sort == Sort::Statement) kind = "statement";
  return size_t(std::ranges::find(order, kind) - order.begin());
}

const Node* usual_next(const Node& parent, int list, const Item& item) {
  std::span<const std::string_view> order = kOtherOrder;
  if (parent.kind == "state" || parent.kind == "behavior") order = kStateOrder;
  if (parent.kind == "agent" || parent.kind == "trait") order = kAgentOrder;
  const Node* next = nullptr;
  for (const Node& child : parent.children) {
    if (child.list != list) continue;
    const bool is_fallback = child.sort == Sort::Entry && (child.label == "else" || child.label == "all");
    const bool comes_later =
        is_fallback || rank(order, child.kind, child.sort) > rank(order, item.kind, item.sort);
    next = !comes_later ? nullptr : next != nullptr ? next : &child;
  }
  return next;
}

Item enclosed(const Item& item, Sort sort, std::string kind, const std::string& before,
              const std::string& after = "") {
  // The comments above it stay above.
  const bool has_comment_after =
      !after.empty() && item.text.substr(item.text.rfind('\n') + 1).find("//") != std::string::npos;
  return {sort, std::move(kind),
          item.text.substr(0, item.start) + before + item.text.substr(item.start) +
              (has_comment_after ? "\n" : "") + after,
          item.start + before.size()};
}

// What the item becomes in this list, if it can stand there.
std::optional<Item> adapted(const Node& parent, int index, const Item& item) {
  const outline::List& list = parent.lists[size_t(index)];
  const bool is_single =
      item.kind == "do" || item.kind == "enter" || item.kind == "exit" || item.kind == "mailbox";
  if (list.takes(item.sort))
    return is_single && parent.child_of_kind(item.kind) != nullptr ? std::nullopt : std::optional(item);
  if (item.sort == Sort::Activity && list.takes(Sort::Task)) {
    const auto count = std::ranges::count(parent.children, Sort::Task, &Node::sort);
    const bool has_weights = std::ranges::any_of(
        parent.children, [](const Node& each) { return each.field("weight") != nullptr; });
    return enclosed(
        item, Sort::Task, "task",
        has_weights ? "weight 1: " : fmt::format("{}% ", std::max<ptrdiff_t>(100 / (count + 1), 1)));
  }
  if (item.sort == Sort::Activity && list.takes(Sort::Member) && parent.kind != "behavior" &&
      parent.child_of_kind("do") == nullptr)
    return enclosed(item, Sort::Member, "do", "do ");
  if (item.sort == Sort::Statement && list.takes(Sort::Activity))
    return enclosed(item, Sort::Activity, "run", "run { ", " }");
  if (item.sort == Sort::Statement && list.takes(Sort::Member) && parent.child_of_kind("enter") == nullptr)
    return enclosed(item, Sort::Member, "enter", "enter { ", " }");
  return std::nullopt;
}

// Makes one list of the node and the item.
void join(Draft& draft, const Node& node, bool is_before, const Item& item, const std::string& opening,
          const std::string& separator) {
  const std::string line_end = item.text.find("//") != std::string::npos ? "\n" : "";
  const std::string text =
      indented(item.text, outline::indentation_at(draft.text(), node.span.begin)) + line_end;
  const std::string between = line_end.empty() || !is_before ? separator : separator.substr(2);
  draft.add({{node.span.begin, node.span.begin}, opening + (is_before ? text + between : "")});
  if (is_before) draft.select_in_last_edit(opening.size() + item.start);
  draft.add({{node.span.end, node.span.end}, (is_before ? "" : between + text) + " }"});
  if (!is_before) draft.select_in_last_edit(between.size() + item.start);
}

bool place_beside(Draft& draft, const Path& target, bool is_before, const Item& item) {
  const Node& node = *target.back();
  if (target.size() == 1) {
    const outline::Entry* entry = draft.document().find(node.id) + (is_before ? 0 : 1);
    const std::span<const outline::Entry> all = draft.document().entries();
    if (item.sort == Sort::Declaration)
      insert_declaration(draft, entry != all.data() + all.size() ? entry : nullptr, item);
    return item.sort == Sort::Declaration;
  }
  const Node& parent = *target.end()[-2];
  if (node.list != Node::kFixed) {
    const std::optional<Item> fitting = adapted(parent, node.list, item);
    const auto next = std::ranges::find_if(parent.children, [&](const Node& each) {
      return each.list == node.list && each.span.begin >= (is_before ? node.span.begin : node.span.end);
    });
    if (fitting) insert(draft, parent, node.list, next != parent.children.end() ? &*next : nullptr, *fitting);
    return fitting.has_value();
  }
  if (item.sort != Sort::Activity) return false;
  if (node.sort == Sort::Task) join(draft, node, is_before, item, "{ 50% ", "; 50% ");
  // In a task, the item becomes another task. Under a modifier that has a place in a list, it goes beside
  // that.
  const Path whole = removed_with(target);
  const bool is_listed = whole.back()->sort == Sort::Activity && whole.back()->list != Node::kFixed;
  if (node.sort != Sort::Activity || parent.kind == "task" || is_listed) return node.sort == Sort::Task;
  join(draft, node, is_before, item, "sequence { ", ", ");
  return true;
}

// The one that stands for the node when an item of this sort is dropped on it.
const Node* inner_target(const Node& node, const Item& item) {
  if (item.sort == Sort::Statement && node.child_of_kind("enter") != nullptr)
    return node.child_of_kind("enter");
  if (item.sort != Sort::Activity && item.sort != Sort::Statement) return nullptr;
  if (item.sort == Sort::Activity && node.child_of_kind("do") != nullptr) return node.child_of_kind("do");
  const auto fixed = std::ranges::find(node.children, Node::kFixed, &Node::list);
  return fixed != node.children.end() && node.kind != "call" && node.kind != "if" &&
                 item.sort == Sort::Activity
             ? &*fixed
             : nullptr;
}

bool place_into(Draft& draft, Path& target, const Item& item) {
  for (;;) {
    const Node& node = *target.back();
    if (node.kind == "placeholder" && item.sort == Sort::Activity) {
      replace(draft, node, item);
      return true;
    }
    for (int list = 0; list < int(node.lists.size()); ++list) {
      const std::optional<Item> fitting = adapted(node, list, item);
      if (fitting) insert(draft, node, list, usual_next(node, list, *fitting), *fitting);
      if (fitting) return true;
    }
    const Node* inner = inner_target(node, item);
    if (inner == nullptr) return false;
    target.push_back(inner);
  }
}

// A behavior in the short form gets its one state written out, so that it can have more.
bool expand(Draft& draft, const Node& behavior, const Item& item) {
  if (behavior.kind != "behavior" || behavior.lists.size() > 1 ||
      (item.sort != Sort::State && item.sort != Sort::Rule))
    return false;
  const Node& activity = behavior.children.back();
  const auto equals = uint32_t(draft.text().rfind('=', activity.span.begin));
  const std::string state = item.sort == Sort::State ? "\n  }\n  " : "\n    ";
  draft.add({{equals, equals + 1}, "{\n  state Main {\n    do"});
  draft.add({{behavior.span.end, behavior.span.end},
             state + indented(item.text, "  ") + (item.sort == Sort::State ? "\n}" : "\n  }\n}")});
  draft.select_in_last_edit(state.size() + item.start);
  return true;
}

struct Context {
  Sort sort;
  std::string_view opening;
};

// Each is closed by a brace, except the first.
constexpr Context kContexts[] = {
    {Sort::Declaration, ""},
    {Sort::Member, "behavior B() {\n"},
    {Sort::Activity, "behavior B() = sequence {\n"},
    {Sort::Statement, "fn f() {\n"},
    {Sort::Task, "tasks T {\n"},
    {Sort::NetworkItem, "network N {\n"},
    {Sort::Entry, "personality P(a, b) {\n"},
    {Sort::Entry, "parent script S on N {\n"},
    {Sort::Parameter, "struct S {\n"},
    {Sort::Value, "descriptor D {\n"},
    {Sort::Case, "enum E {\n"},
};

std::optional<Item> read_in(const Context& context, const std::string& text) {
  const Document document("", std::string(context.opening) + text + (context.opening.empty() ? "" : "\n}"));
  const bool is_declaration = context.sort == Sort::Declaration;
  if (!document.last_syntax_error().empty() || document.entries().empty() ||
      (!is_declaration && document.entries().size() > 1))
    return std::nullopt;
  const Node declaration =
      outline_of(document, document.entries()[0], [](std::string_view) { return nullptr; });
  const Node& list = context.sort == Sort::Activity ? declaration.children[0] : declaration;
  if (!is_declaration && list.children.empty()) return std::nullopt;
  const Node& first = is_declaration ? declaration : list.children[0];
  Item item{first.sort, first.kind, text, first.span.begin - context.opening.size(), first.is_loose};
  if (context.sort != Sort::Activity || list.children.size() == 1) return item;
  return Item{Sort::Activity, "combination", "sequence {\n  " + indented(text, "  ") + "\n}"};
}

}  // namespace

void place(Draft& draft, Path target, Where where, const Item& item) {
  if (item.sort == Sort::Declaration && (target.empty() || where == Where::Into)) {
    const outline::Entry* next = nullptr;
    for (const outline::Entry& each : draft.document().entries()) {
      const bool comes_later =
          rank(kDeclarationOrder, each.head->kind, item.sort) > rank(kDeclarationOrder, item.kind, item.sort);
      next = !comes_later ? nullptr : next != nullptr ? next : &each;
    }
    return insert_declaration(draft, next, item);
  }
  if (where == Where::Into && !target.empty() && place_into(draft, target, item)) return;
  for (Path outer = target; !outer.empty(); outer.pop_back()) {
    if (place_beside(draft, outer, where == Where::Before, item)) return;
  }
  // As for a statement that is dropped on a rule of a state.
  for (Path outer = target; !outer.empty(); outer.pop_back()) {
    Path inner = outer;
    if (place_into(draft, inner, item) ||
        (inner.size() > outer.size() && place_beside(draft, inner, false, item)))
      return;
  }
  if (!target.empty() && expand(draft, *target[0], item)) return;
  throw Refusal(target.empty() ? "select the place where it should go" : "that cannot stand here");
}

Item read_item(std::string text, const Path& target) {
  std::erase(text, '\r');
  text.erase(text.find_last_not_of(" \t\n") + 1);
  text.erase(0, text.find_first_not_of(" \t\n"));
  const auto fits = [&](Sort sort) {
    return !target.empty() && (target.back()->sort == sort ||
                               std::ranges::any_of(target.back()->lists, [&](const outline::List& each) {
                                 return each.sorts[0] == sort && sort != Sort::Parameter;
                               }));
  };
  for (const bool must_fit : {true, false}) {
    for (const Context& context : kContexts) {
      if (std::optional<Item> item = !must_fit || fits(context.sort) ? read_in(context, text) : std::nullopt)
        return *item;
    }
  }
  throw Refusal("that text is no part of a bhv program");
}

}  // namespace bhv::edit
