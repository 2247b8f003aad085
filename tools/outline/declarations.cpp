// The nodes of declarations.
#include <algorithm>
#include <map>

#include "compiler/front/model/naming.h"
#include "tools/outline/outliner.h"

namespace bhv::outline {
namespace {

using Input = Field::Input;

class DeclarationOutliner {
 public:
  DeclarationOutliner(const Outliner& outliner, Node& node) : outliner_(outliner), node_(node) {
    const ast::Declaration& declaration = outliner.declaration();
    if (declaration.name.is_written() && node.kind != "broken")
      end_ = outliner.add_name(node, declaration.name);
  }

  void operator()(const ast::Unparsed&) {}
  void operator()(const ast::ExternType&) {}
  void operator()(const ast::Group&) {}
  void operator()(const ast::Cooldown&) {}
  void operator()(const ast::Struct& syntax) { outliner_.add_parameters(node_, syntax.fields, end_, '{'); }
  void operator()(const ast::Board& syntax) { outliner_.add_parameters(node_, syntax.fields, end_, '{'); }
  void operator()(const ast::Descriptor& syntax) { add_values(node_, syntax.values, end_); }
  void operator()(const ast::Tasks& syntax) { add_tasks(outliner_, node_, syntax.list); }
  void operator()(const ast::Trait& syntax) { add_members(outliner_, node_, syntax.members, end_); }

  void operator()(const ast::Import& syntax) {
    Outliner::add_field(node_, "path", "File", Input::Choice, span(syntax.path.range), "import");
  }

  void operator()(const ast::Precedence& syntax) {
    Outliner::add_field(node_, "order", "Descriptors", Input::Text, span_of(syntax.descriptors));
  }

  void operator()(const ast::Test& syntax) {
    // A title that is no valid string has no range.
    if (syntax.title.range.end != 0)
      Outliner::add_field(node_, "title", "Title", Input::Text, span(syntax.title.range));
    add_block(outliner_, node_, syntax.body);
  }

  void operator()(const ast::Data& syntax) {
    add_type("type", "Type", syntax.type, ": ");
    add_optional("value", "Value", Input::Value, syntax.value ? span(syntax.value->range) : Span(), " = ",
                 syntax.type ? outliner_.text(syntax.type->range) : "");
  }

  void operator()(const ast::Enum& syntax) {
    const int list = Outliner::add_list(node_, {Sort::Case}, outliner_.brackets_after(end_, '{'), '{', true);
    for (const ast::Enum::Member& each : syntax.members) {
      Node member = outliner_.node("member", Sort::Case, each.name.range);
      member.span.end = outliner_.add_parameters(member, each.fields, outliner_.add_name(member, each.name));
      Outliner::add(node_, std::move(member), list);
    }
  }

  void operator()(const ast::Function& syntax) {
    end_ = outliner_.add_parameters(node_, syntax.parameters, end_);
    if (syntax.body) add_selection(syntax.selection, "Variant for");
    add_type("result", "Result", syntax.result, " -> ");
    if (syntax.body) add_block(outliner_, node_, *syntax.body);
  }

  void operator()(const ast::Action& syntax) {
    end_ = outliner_.add_parameters(node_, syntax.parameters, end_);
    add_outcome(syntax.outcome);
    add_optional("limit", "Time limit as a task", Input::Value,
                 syntax.time_limit ? span(syntax.time_limit->range) : Span(), " for ", "duration");
  }

  void operator()(const ast::Message& syntax) {
    const Span first = outliner_.token_after(node_.span.begin);
    outliner_.add_flag(
        node_, "queued", "Waits in the mailbox", syntax.is_queued,
        outliner_.declaration().is_private ? outliner_.token_after(first.end).begin : first.begin);
    outliner_.add_parameters(node_, syntax.fields, end_);
  }

  void operator()(const ast::Behavior& syntax) {
    end_ = outliner_.add_parameters(node_, syntax.parameters, end_);
    add_selection(syntax.selection, "Variant for");
    add_outcome(syntax.outcome);
    if (!syntax.activity) return add_members(outliner_, node_, syntax.members, after_comma(end_));
    Outliner::add(node_, activity_node(outliner_, *syntax.activity));
  }

  void operator()(const ast::Agent& syntax) {
    end_ = outliner_.add_parameters(node_, syntax.parameters, end_);
    add_optional("traits", "Traits", Input::Choice, span_of(syntax.traits), " with ", "trait");
    add_selection(syntax.selection, "Begins as");
    add_members(outliner_, node_, syntax.members, after_comma(end_));
  }

  void operator()(const ast::Network& syntax) {
    const int list = Outliner::add_list(node_, {Sort::NetworkItem}, outliner_.brackets_after(end_, '{'));
    if (syntax.is_extern) node_.facts = {"extern"};
    for (const ast::Network::Node& each : syntax.nodes)
      Outliner::add(node_, place_node("node", each.name, each.coordinates), list);
    for (const ast::Word& each : syntax.tags) Outliner::add(node_, place_node("tag", each, {}), list);
    for (const ast::Network::Link& link : syntax.links) {
      const bool goes_on = !node_.children.empty() && node_.children.back().kind == "link" &&
                           node_.children.back().span.end == span(link.from.range).end;
      if (!goes_on) Outliner::add(node_, outliner_.node("link", Sort::NetworkItem, link.from.range), list);
      Node& chain = node_.children.back();
      chain.span.end = span(link.to.range).end;
      chain.facts.insert(chain.facts.end(), {link.from.text, link.is_one_way ? "->" : "--", link.to.text});
    }
    for (Node& each : node_.children) each.label = excerpt(outliner_.text(each.span));
  }

  void operator()(const ast::Personality& syntax) {
    for (size_t index = 0; index < syntax.axes.size(); ++index) {
      const ast::Personality::Axis& axis = syntax.axes[index];
      const std::string number = std::to_string(index);
      Outliner::add_field(node_, "axis " + number, index == 0 ? "Rows" : "Columns", Input::Choice,
                          span(axis.name.range), "number");
      outliner_.add_optional(
          node_, "band " + number, "Medium from..to", Input::Text,
          axis.from ? Span{span(axis.from->range).begin, span(axis.to->range).end} : Span(),
          span(axis.name.range).end, " medium ");
    }
    const int list = Outliner::add_list(
        node_, {Sort::Entry}, outliner_.brackets_after(outliner_.brackets_after(end_, '(').end, '{'));
    for (const ast::Personality::Entry& each : syntax.entries)
      Outliner::add(node_, entry_node(each.head, each.list, "Cells"), list);
    for (size_t cell = 0; cell < 9 && syntax.axes.size() == 2; ++cell) {
      const auto fits = [&](const ast::Personality::Level& level) {
        return level.band.text ==
               sema::kLevelNames[level.axis.text == syntax.axes[0].name.text ? cell / 3 : cell % 3];
      };
      const auto found = std::ranges::find_if(
          syntax.entries, [&](const auto& each) { return std::ranges::all_of(each.levels, fits); });
      node_.facts.push_back(std::to_string(found - syntax.entries.begin()));
    }
  }

  void operator()(const ast::Script& syntax) {
    node_.refers = syntax.network.text;
    const Span network = span(syntax.network.range);
    Outliner::add_field(node_, "network", "Network", Input::Choice, network, "network");
    const int list = Outliner::add_list(node_, {Sort::Entry}, outliner_.brackets_after(network.end, '{'));
    for (const ast::Script::Entry& each : syntax.entries) {
      Node entry = entry_node(each.head, each.list, "Nodes");
      for (const ast::QualifiedName& name : each.nodes)
        entry.facts.push_back(name.second.is_written() ? name.second.text : name.first.text);
      Outliner::add(node_, std::move(entry), list);
    }
  }

 private:
  Span span(SourceRange range) const { return outliner_.span(range); }

  template <class Item>
  Span span_of(const std::vector<Item>& items) const {
    return items.empty() ? Span() : Span{span(items.front().range).begin, span(items.back().range).end};
  }

  uint32_t after_comma(uint32_t offset) const {
    const Span next = outliner_.token_after(offset);
    return outliner_.text(next) == "," ? next.end : offset;
  }

  // These add the next part of the declaration's head.
  void add_optional(const char* key, const char* label, Input input, Span present, const char* before,
                    std::string wants) {
    Field& field = outliner_.add_optional(node_, key, label, input, present, end_, before);
    field.wants = std::move(wants);
    end_ = field.outer.end;
  }
  void add_type(const char* key, const char* label, const std::optional<ast::Type>& type,
                const char* before) {
    add_optional(key, label, Input::Choice, type ? span(type->range) : Span(), before, "type");
  }
  void add_selection(const std::vector<ast::QualifiedName>& selection, const char* label) {
    add_optional("variant", label, Input::Choice, span_of(selection), " as ", "descriptor value");
  }
  void add_outcome(const ast::Outcome& outcome) {
    add_type("result", "Result", outcome.result, " -> ");
    add_type("reason", "Reason for failing", outcome.reason, " fails ");
  }

  // Returns the end of the braces.
  uint32_t add_values(Node& parent, const std::vector<ast::Descriptor::Value>& values,
                      uint32_t offset) const {
    const Span braces = outliner_.brackets_after(offset, '{');
    const int list = Outliner::add_list(parent, {Sort::Value}, braces, '{', true);
    for (const ast::Descriptor::Value& each : values) {
      Node value = outliner_.node("value", Sort::Value, each.name.range);
      value.span.end = add_values(value, each.values, outliner_.add_name(value, each.name));
      Outliner::add(parent, std::move(value), list);
    }
    return braces.end;
  }

  Node place_node(const char* kind, const ast::Word& name, const std::vector<ast::Expr>& coordinates) const {
    Node node = outliner_.node(kind, Sort::NetworkItem, name.range);
    node.span.begin = outliner_.token_before(node.span.begin).begin;
    node.span.end = outliner_.add_name(node, name);
    if (coordinates.empty()) return node;
    node.span.end = outliner_.brackets_after(outliner_.token_after(node.span.end).end, '(').end;
    outliner_.add_value(node, "x", "x", coordinates[0], "float");
    const uint32_t end = outliner_.add_value(node, "y", "y", coordinates[1], "float").span.end;
    outliner_
        .add_optional(node, "z", "z", Input::Value,
                      coordinates.size() > 2 ? span(coordinates[2].range) : Span(), end, ", ")
        .wants = "float";
    return node;
  }

  Node entry_node(SourceRange head, const ast::EntryList& list, const char* label) const {
    const auto* tasks = std::get_if<ast::TaskList>(&list);
    Node node = outliner_.node("entry", Sort::Entry, head);
    Outliner::add_field(node, "head", label, Input::Text, node.span);
    node.span.end = span(tasks != nullptr ? tasks->range : std::get<ast::Task>(list).range).end;
    if (tasks != nullptr) {
      add_tasks(outliner_, node, *tasks);
    } else {
      Outliner::add(node, task_node(outliner_, std::get<ast::Task>(list)));
    }
    return node;
  }

  const Outliner& outliner_;
  Node& node_;
  uint32_t end_ = 0;  // of the part of the head that has been read
};

// An id has a name where there is one, so that most edits leave it as it is.
void give_ids(Node& node) {
  std::ranges::stable_sort(node.children, {}, [](const Node& each) { return each.span.begin; });
  std::map<std::string, int> counts;
  for (Node& child : node.children) {
    const bool is_named =
        !child.name.empty() && child.sort != Sort::Statement && child.sort != Sort::Activity;
    std::string part = child.sort == Sort::Activity ? "activity"
                       : child.sort == Sort::Rule   ? "rule"
                                                    : child.kind;
    if (is_named) part += " " + child.name;
    if (const int count = ++counts[part]; count > 1 || !is_named) part += " " + std::to_string(count);
    child.id = node.id + "/" + part;
    give_ids(child);
  }
}

}  // namespace

Node outline_of(const Document& document, const Entry& entry, const FindHead& find_head) {
  const Outliner outliner(document, entry, find_head);
  const ast::Declaration& declaration = outliner.declaration();
  const Head& head = *entry.head;
  Node node{
      .id = head.id, .kind = head.kind, .sort = Sort::Declaration, .span = entry.span, .anchor = entry.span};
  node.label = head.name.empty() ? head.kind : head.name;
  std::visit(DeclarationOutliner(outliner, node), declaration.node);
  if (!node.name.empty())
    outliner.add_flag(node, "private", "Only for this file", declaration.is_private, node.span.begin);
  give_ids(node);
  return node;
}

}  // namespace bhv::outline
