// The nodes of states, rules and the other items of behaviors and agents.
#include <algorithm>

#include "tools/outline/outliner.h"

namespace bhv::outline {
namespace {

using Input = Field::Input;
using Kind = ast::Member::Kind;
using Trigger = ast::Rule::Trigger;

std::vector<Parameter> parameters_of_state(const Outliner& outliner, const std::string& name) {
  std::vector<Parameter> parameters;
  const auto* behavior = std::get_if<ast::Behavior>(&outliner.declaration().node);
  for (size_t index = 0; behavior != nullptr && index < behavior->members.size(); ++index) {
    const ast::Member& member = behavior->members[index];
    if (member.parameters.empty() || member.name.text != name) continue;
    for (const ast::Parameter& each : member.parameters)
      parameters.push_back({each.name.text, outliner.text(each.type.range)});
  }
  return parameters;
}

// Returns the end of what stands before a `when`.
uint32_t add_trigger(const Outliner& outliner, Node& node, const ast::Rule& rule) {
  if (rule.trigger == Trigger::After)
    return outliner.add_value(node, "delay", "After", *rule.delay, "duration").span.end;
  const Span first = outliner.span(rule.event.range);
  const Span event{first.begin,
                   rule.second_event.is_written() ? outliner.span(rule.second_event.range).end : first.end};
  Outliner::add_field(node, "event", "On", Input::Choice, event, node.kind == "rule" ? "event" : "message");
  const Span brackets = outliner.brackets_after(event.end, '(');
  Field& names =
      outliner.add_optional(node, "bindings", "Names for its fields", Input::Text, {}, event.end, "(", ")");
  if (!brackets.is_empty()) {
    names.span = {brackets.begin + 1, brackets.end - 1};
    names.outer = brackets;
  }
  return brackets.end;
}

void make_rule(const Outliner& outliner, Node& node, const ast::Rule& rule, const std::string& owner) {
  const Span head = outliner.span(rule.head);
  node.kind = rule.handler ? "interrupt" : rule.target.is_written() ? "rule" : "handler";
  node.sort = Sort::Rule;
  node.label = excerpt(outliner.text(head));
  node.refers = rule.target.text;
  const uint32_t once = rule.urgent.is_written()
                            ? outliner.token_after(outliner.span(rule.urgent.range).end).begin
                            : head.begin;
  uint32_t start =
      rule.once.is_written() ? outliner.token_after(outliner.span(rule.once.range).end).begin : once;
  if (rule.handler) start = outliner.token_after(outliner.token_after(start).end).begin;

  // Choosing another trigger replaces all of the head.
  if (node.kind != "handler")
    Outliner::add_field(node, "trigger", "Fires", Input::Choice, {start, head.end}).options =
        rule.handler ? std::vector<std::string>{"when", "on"}
                     : std::vector<std::string>{"when", "after", "on", "else"};
  if (rule.trigger == Trigger::When) {
    outliner.add_value(node, "condition", "When", *rule.condition, "bool");
  } else if (rule.trigger != Trigger::Else) {
    const uint32_t end = add_trigger(outliner, node, rule);
    outliner.make_condition(
        outliner.add_optional(node, "condition", "Only when", Input::Condition,
                              rule.condition ? outliner.span(rule.condition->range) : Span(), end, " when "),
        rule.condition.get());
  }
  if (rule.target.is_written()) {
    const Span target = outliner.span(rule.target.range);
    Outliner::add_field(node, "target", "Go to", Input::Choice, target, "state");
    outliner.add_arguments(node, parameters_of_state(outliner, rule.target.text), rule.arguments, target.end);
  }
  if (owner == "behavior" || owner == "state") {
    outliner.add_flag(node, "urgent", "Urgent: also inside atomic", rule.urgent.is_written(), head.begin);
    outliner.add_flag(node, "once", "Only once", rule.once.is_written(), once);
  }
  if (rule.handler) {
    Outliner::add(node, activity_node(outliner, *rule.handler));
  } else if (rule.body) {
    add_block(outliner, node, *rule.body);
  } else {
    Outliner::add_list(node, {Sort::Statement}, {node.span.end, node.span.end});
  }
}

Node member_node(const Outliner& outliner, const ast::Member& member, const std::string& owner) {
  if (member.kind == Kind::Statement) return statement_node(outliner, *member.statement);
  Node node = outliner.node(member.keyword.text, Sort::Member, member.range);
  const Span keyword = outliner.span(member.keyword.range);
  const Span next = outliner.token_after(keyword.end);
  switch (member.kind) {
    case Kind::Statement: break;
    case Kind::Rule: make_rule(outliner, node, *member.rule, owner); break;
    case Kind::Mailbox: outliner.add_value(node, "value", "Queued messages", *member.value, "int"); break;
    case Kind::Every:
      Outliner::add_field(node, "period", "Every", Input::Value,
                          member.value ? outliner.span(member.value->range) : next, "duration");
      [[fallthrough]];
    case Kind::Enter:
    case Kind::Exit:
      node.label = excerpt(outliner.text(Span{keyword.begin, outliner.span(member.body.range).begin}));
      add_block(outliner, node, member.body);
      break;
    case Kind::Do:
      node.label = member.is_once ? "do once" : "do";
      if (owner != "state")
        outliner.add_flag(node, "once", "Does not start again", member.is_once, next.begin);
      Outliner::add(node, activity_node(outliner, *member.value));
      break;
    case Kind::State:
      node.sort = Sort::State;
      node.label = member.name.text;
      add_members(outliner, node, member.members,
                  outliner.add_parameters(node, member.parameters, outliner.add_name(node, member.name)));
      break;
  }
  return node;
}

}  // namespace

void add_members(const Outliner& outliner, Node& node, const std::vector<ast::Member>& members,
                 uint32_t offset) {
  std::vector<Sort> sorts{Sort::Rule, Sort::Member};
  if (node.kind != "state") sorts.push_back(node.kind == "behavior" ? Sort::State : Sort::Statement);
  const int list = Outliner::add_list(node, std::move(sorts), outliner.brackets_after(offset, '{'));
  for (const ast::Member& each : members) {
    Node child = member_node(outliner, each, node.kind);
    // The locals of a behavior or a state are the only statements that it can have.
    if (!node.lists.back().takes(child.sort)) child.sort = Sort::Member;
    Outliner::add(node, std::move(child), list);
  }
}

}  // namespace bhv::outline
