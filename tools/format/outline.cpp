#include "tools/format/outline.h"

namespace bhv::format {
namespace {

using Kind = Part::Kind;

SourceRange between(SourceRange before, SourceRange after) { return {before.file, before.end, after.begin}; }

class Outliner {
 public:
  std::vector<Part> run(const ast::File& file) {
    for (const ast::Declaration& declaration : file.declarations) {
      add(Kind::Declaration, declaration.range, declaration.node.index());
      if (std::holds_alternative<ast::Personality>(declaration.node) ||
          std::holds_alternative<ast::Script>(declaration.node))
        add(Kind::Table, declaration.range);
      walk(declaration.node);
    }
    return std::move(parts_);
  }

 private:
  template <class Detail = uint8_t>
  void add(Kind kind, SourceRange range, Detail detail = {}) {
    parts_.push_back({kind, range, uint8_t(detail)});
  }

  template <class... Nodes>
  void walk_all(const Nodes&... nodes) {
    (walk(nodes), ...);
  }
  template <class Node>
  void walk(const std::vector<Node>& nodes) {
    for (const Node& node : nodes) walk(node);
  }
  template <class Node>
  void walk(const std::unique_ptr<Node>& node) {
    if (node) walk(*node);
  }
  template <class Node>
  void walk(const std::optional<Node>& node) {
    if (node) walk(*node);
  }
  template <class... Nodes>
  void walk(const std::variant<Nodes...>& node) {
    std::visit([this](const auto& chosen) { this->walk(chosen); }, node);
  }

  // ---- Code

  void walk(const ast::Word& word) {
    if (word.is_written()) add(Kind::Other, word.range);
  }
  void walk(const ast::QualifiedName& name) { add(Kind::Other, name.range); }

  void walk(const ast::Type& type) {
    using enum ast::Type::Kind;
    add(type.kind == Map ? Kind::MapType : (type.kind == List ? Kind::Grouping : Kind::Other), type.range);
    if (type.capacity) add(Kind::Whole, {type.range.file, type.range.begin + 1, type.range.end - 1});
    walk_all(type.arguments, type.capacity);
  }

  void walk(const ast::Pattern& pattern) {
    add(Kind::Whole, pattern.range);
    walk_all(pattern.cases, pattern.bindings);
  }

  void walk(const ast::Placement& placement) {
    const std::vector<ast::QualifiedName>& values = placement.selection;
    if (values.size() > 1) add(Kind::Whole, between(values.front().range, values.back().range));
    walk_all(placement.where, placement.network, values);
  }

  void walk(const ast::Expr& expr) {
    using enum ast::Expr::Kind;
    add(Kind::Expression, expr.range, expr.kind);
    if (expr.kind == Parentheses || expr.kind == List) add(Kind::Grouping, expr.range);
    if (expr.kind == Unary && expr.word.text != "not") add(Kind::Sign, expr.range);
    if (expr.kind == Binary) add(Kind::Operator, between(expr.operands[0].range, expr.operands[1].range));
    if (expr.kind == Is || expr.kind == Doing)
      add(Kind::Operator, between(expr.operands[0].range, expr.name->range));
    if (expr.kind == Try) add(Kind::Catch, expr.word.range);
    if (expr.kind == Call && (expr.word.text == "loop" || expr.word.text == "atomic"))
      add(Kind::PrefixCall, expr.range);
    walk_all(expr.label, expr.operands, expr.name, expr.block, expr.tasks, expr.patterns, expr.placement,
             expr.type);
  }

  void walk(const ast::Block& block) {
    add(Kind::Other, block.range);
    walk(block.statements);
  }

  void walk(const ast::Stmt& statement) {
    add(Kind::Statement, statement.range, statement.kind);
    walk_all(statement.value, statement.type, statement.first, statement.second, statement.arguments,
             statement.body, statement.else_body, statement.patterns, statement.arms);
  }

  void walk(const ast::Task& task) {
    add(Kind::Other, task.range, task.is_interruptible);
    const SourceRange percent = task.percent.range;
    if (task.percent.is_written()) add(Kind::Percent, {percent.file, percent.end, percent.end});
    walk_all(task.weight, task.activity);
  }

  void walk(const ast::TaskList& list) { walk_all(list.statements, list.tasks); }

  void walk(const ast::Rule& rule) {
    add(Kind::Other, rule.head, rule.trigger);
    if (rule.second_event.is_written()) add(Kind::Whole, between(rule.event.range, rule.second_event.range));
    walk_all(rule.delay, rule.condition, rule.target, rule.arguments, rule.handler, rule.body);
  }

  void walk(const ast::Member& member) {
    add(Kind::Member, member.range, member.kind);
    walk_all(member.parameters, member.value, member.body.statements, member.statement, member.rule,
             member.members);
  }

  // ---- Declarations

  void walk(const ast::Unparsed& /*nothing inside*/) {}
  void walk(const ast::ExternType& /*nothing inside*/) {}
  void walk(const ast::Group& /*nothing inside*/) {}
  void walk(const ast::Cooldown& /*nothing inside*/) {}
  void walk(const ast::Parameter& parameter) { walk_all(parameter.name, parameter.type, parameter.value); }
  void walk(const ast::Outcome& outcome) { walk_all(outcome.result, outcome.reason); }
  void walk(const ast::Import& import) { walk(import.path); }
  void walk(const ast::Precedence& precedence) { walk(precedence.descriptors); }
  void walk(const ast::Test& test) { walk(test.body); }
  void walk(const ast::Data& data) { walk_all(data.type, data.value); }
  void walk(const ast::Struct& record) { walk(record.fields); }
  void walk(const ast::Enum::Member& member) { walk_all(member.name, member.fields); }
  void walk(const ast::Enum& enumeration) { walk(enumeration.members); }
  void walk(const ast::Function& function) {
    walk_all(function.parameters, function.selection, function.result, function.body);
  }
  void walk(const ast::Action& action) { walk_all(action.parameters, action.outcome, action.time_limit); }
  void walk(const ast::Message& message) { walk(message.fields); }
  void walk(const ast::Board& board) { walk(board.fields); }
  void walk(const ast::Descriptor::Value& value) { walk_all(value.name, value.values); }
  void walk(const ast::Descriptor& descriptor) { walk(descriptor.values); }
  void walk(const ast::Tasks& tasks) { walk(tasks.list); }
  void walk(const ast::Trait& trait) { walk(trait.members); }
  void walk(const ast::Agent& agent) {
    walk_all(agent.parameters, agent.traits, agent.selection, agent.members);
  }

  void walk(const ast::Network& network) {
    for (const ast::Network::Node& node : network.nodes) {
      add(node.coordinates.empty() ? Kind::Other : Kind::NodeName, node.name.range);
      walk(node.coordinates);
    }
    walk(network.tags);
    for (const ast::Network::Link& link : network.links)
      add(Kind::Operator, between(link.from.range, link.to.range));
  }

  void walk(const ast::Behavior& behavior) {
    walk_all(behavior.parameters, behavior.selection, behavior.outcome, behavior.activity, behavior.members);
  }

  void walk(const ast::Personality& personality) {
    for (const ast::Personality::Axis& axis : personality.axes) walk_all(axis.name, axis.from, axis.to);
    for (const ast::Personality::Entry& entry : personality.entries) {
      add(Kind::Other, entry.head);
      walk(entry.list);
    }
  }

  void walk(const ast::Script& script) {
    for (const ast::Script::Entry& entry : script.entries) {
      add(Kind::Other, entry.head);
      walk(entry.list);
    }
  }

  std::vector<Part> parts_;
};

}  // namespace

std::vector<Part> outline_of(const ast::File& file) { return Outliner().run(file); }

}  // namespace bhv::format
