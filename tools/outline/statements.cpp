// The nodes of statements. Those that only tests use have no fields, and are changed as code.
#include "tools/outline/outliner.h"

namespace bhv::outline {
namespace {

using Input = Field::Input;
using Kind = ast::Stmt::Kind;

void make_local(const Outliner& outliner, Node& node, const ast::Stmt& local) {
  uint32_t end = outliner.add_name(node, local.name);
  Field& type = outliner.add_optional(node, "type", "Type", Input::Choice,
                                      local.type ? outliner.span(local.type->range) : Span(), end, ": ");
  type.wants = "type";
  end = type.outer.end;
  outliner
      .add_optional(node, "value", "Value", Input::Value,
                    local.first ? outliner.span(local.first->range) : Span(), end, " = ")
      .wants = local.type ? outliner.text(local.type->range) : "";
}

void make_assignment(const Outliner& outliner, Node& node, const ast::Stmt& assignment) {
  const Head* target = outliner.find_head(outliner.text(assignment.first->range));
  Outliner::add_field(node, "target", "Variable", Input::Choice, outliner.span(assignment.first->range),
                      "variable");
  Outliner::add_options(node, "Change", outliner.span(assignment.word.range), {"=", "+=", "-=", "*=", "/="});
  outliner.add_value(node, "value", "Value", *assignment.second,
                     target != nullptr && target->type != "bool" ? target->type : "");
}

void make_send(const Outliner& outliner, Node& node, const ast::Stmt& send) {
  const Head* message = outliner.find_head(send.name.text);
  const Span name = outliner.span(send.name.range);
  Outliner::add_field(node, "message", "Message", Input::Choice, name, "message");
  outliner.add_arguments(node, message != nullptr ? message->parameters : std::vector<Parameter>(),
                         send.arguments, name.end);
  outliner.add_value(node, "receiver", "To", *send.first, "entity|group");
}

void make_call(const Outliner& outliner, Node& node, const ast::Expr& call) {
  const Head* callee = outliner.find_head(call.word.text);
  const Span name = outliner.span(call.word.range);
  Outliner::add_field(node, "callee", "Function", Input::Choice, name, "function");
  outliner.add_arguments(node, callee != nullptr ? callee->parameters : std::vector<Parameter>(),
                         call.operands, name.end);
}

void make_if(const Outliner& outliner, Node& node, const ast::Stmt& statement) {
  outliner.add_value(node, "condition", "If", *statement.first, "bool");
  if (!statement.else_body) return;
  const ast::Block& rest = *statement.else_body;
  Node otherwise = outliner.node("else", Sort::Other, rest.range);
  otherwise.label = "else";
  otherwise.span.begin = outliner.span(statement.body->range).end;
  if (outliner.text(outliner.token_after(outliner.span(rest.range).begin)) == "{") {
    add_block(outliner, otherwise, rest);
  } else {
    Outliner::add(otherwise, statement_node(outliner, rest.statements[0]));
  }
  Outliner::add(node, std::move(otherwise));
}

}  // namespace

Node statement_node(const Outliner& outliner, const ast::Stmt& statement) {
  Node node =
      outliner.node(statement.kind == Kind::If ? "if" : "statement", Sort::Statement, statement.range);
  switch (statement.kind) {
    case Kind::Let:
    case Kind::Var: make_local(outliner, node, statement); break;
    case Kind::Assign: make_assignment(outliner, node, statement); break;
    case Kind::Send: make_send(outliner, node, statement); break;
    case Kind::If: make_if(outliner, node, statement); break;
    case Kind::For: outliner.add_value(node, "value", "In", *statement.first, ""); break;
    case Kind::Expect: outliner.add_value(node, "condition", "Expect", *statement.first, "bool"); break;
    case Kind::Evaluate:
      if (statement.first->kind == ast::Expr::Kind::Call) make_call(outliner, node, *statement.first);
      break;
    case Kind::Return:
      if (statement.first) outliner.add_value(node, "value", "Result", *statement.first, "");
      break;
    case Kind::Become:
      Outliner::add_field(node, "value", "Become", Input::Choice, outliner.span(statement.value->range),
                          "descriptor value");
      break;
    case Kind::Use:
      node.refers = statement.name.text;
      Outliner::add_field(node, "used", "Use", Input::Choice, outliner.span(statement.name.range),
                          statement.word.text + (statement.word.text == "personality" ? "" : " script"));
      break;
    default: break;
  }
  if (statement.body) {
    node.label = excerpt(outliner.text(Span{node.span.begin, outliner.span(statement.body->range).begin}));
    add_block(outliner, node, *statement.body);
  }
  return node;
}

void add_block(const Outliner& outliner, Node& node, const ast::Block& block) {
  const int list = Outliner::add_list(node, {Sort::Statement}, outliner.span(block.range));
  for (const ast::Stmt& each : block.statements) Outliner::add(node, statement_node(outliner, each), list);
}

}  // namespace bhv::outline
