// The nodes of activities and tasks.
#include "tools/outline/outliner.h"

namespace bhv::outline {
namespace {

using Input = Field::Input;
using Kind = ast::Expr::Kind;

void add_part(const Outliner& outliner, Node& node, const ast::Expr& part, bool is_tight = false) {
  Node child = activity_node(outliner, part);
  child.is_in_tight_place = is_tight && part.kind != Kind::Parentheses;
  Outliner::add(node, std::move(child));
}

void add_parts(const Outliner& outliner, Node& node, const ast::Expr& activity, uint32_t offset) {
  const int list =
      Outliner::add_list(node, {Sort::Activity}, outliner.brackets_after(offset, '{'), '{', true);
  for (const ast::Expr& part : activity.operands) {
    Node child = activity_node(outliner, part);
    // An item of a list comes and goes with its parentheses.
    child.span = outliner.span(part.range);
    Outliner::add(node, std::move(child), list);
  }
}

void make_call(const Outliner& outliner, Node& node, const ast::Expr& call) {
  node.kind = outliner.text(node.span) == kPlaceholder ? "placeholder" : "call";
  node.refers = call.word.text;
  const Span name = outliner.span(call.word.range);
  Outliner::add_field(node, "callee", "Activity", Input::Choice, name, "activity");
  const Head* callee = outliner.find_head(call.word.text);
  outliner.add_arguments(node, callee != nullptr ? callee->parameters : std::vector<Parameter>(),
                         call.operands, name.end);
  if (!node.children.empty()) node.label = call.word.text;
}

void make_prefix(const Outliner& outliner, Node& node, const ast::Expr& activity) {
  node.kind = "modifier";
  node.label = activity.word.text;
  Outliner::add_options(node, "Modifier", outliner.span(activity.word.range), {"loop", "atomic"});
  add_part(outliner, node, activity.operands[0], activity.kind == Kind::Prefixed);
}

void make_limit(const Outliner& outliner, Node& node, const ast::Expr& activity) {
  const Span word = outliner.span(activity.word.range);
  node.kind = "modifier";
  node.label = excerpt(outliner.text(Span{word.begin, node.span.end}));
  node.is_loose = true;
  if (activity.word.text == "while") {
    outliner.add_value(node, "condition", "While", activity.operands[1], "bool");
  } else {
    if (!activity.name) Outliner::add_options(node, "Modifier", word, {"for", "within", "cooldown"});
    outliner.add_value(node, "time", "Time", activity.operands[1], "duration");
  }
  if (activity.word.text == "cooldown") {
    outliner
        .add_optional(node, "shared", "Shared timer", Input::Choice,
                      activity.name ? outliner.span(activity.name->range) : Span(), word.end, " ")
        .wants = "cooldown";
  }
  add_part(outliner, node, activity.operands[0]);
}

// A branch gets a node for the word before it.
void add_branch(const Outliner& outliner, Node& node, std::string label, const ast::Expr& part,
                bool is_tight = false) {
  Node branch = outliner.node("branch", Sort::Other, part.range);
  branch.label = std::move(label);
  add_part(outliner, branch, part, is_tight);
  Outliner::add(node, std::move(branch));
}

void make_control(const Outliner& outliner, Node& node, const ast::Expr& activity) {
  const std::vector<ast::Expr>& operands = activity.operands;
  const auto label_through = [&](const ast::Expr& last) {
    node.label = excerpt(outliner.text(Span{node.span.begin, outliner.span(last.range).end}));
  };
  node.kind = "control";
  if (activity.kind == Kind::Try) {
    node.label = "try";
    node.is_loose = true;
    add_part(outliner, node, operands[0], operands[0].kind == Kind::Try);
    add_branch(outliner, node, "catch", operands[1]);
  } else if (activity.kind == Kind::Let) {
    node.label = "let " + activity.word.text + " =";
    outliner.add_name(node, activity.word);
    add_part(outliner, node, operands[0]);
  } else if (activity.kind == Kind::If) {
    label_through(operands[0]);
    outliner.add_value(node, "condition", "If", operands[0], "bool");
    add_branch(outliner, node, "then", operands[1]);
    if (operands.size() > 2) add_branch(outliner, node, "else", operands[2]);
  } else if (activity.kind == Kind::Match) {
    label_through(operands[0]);
    outliner.add_value(node, "value", "Value", operands[0], "");
    for (size_t index = 1; index < operands.size(); ++index) {
      const SourceRange pattern = activity.patterns[index - 1].range;
      add_branch(outliner, node, outliner.text(pattern) + ":", operands[index]);
      node.children.back().span.begin = outliner.span(pattern).begin;
      Outliner::add_field(node.children.back(), "pattern", "Members", Input::Text, outliner.span(pattern));
    }
  } else {
    label_through(operands.end()[-2]);
    outliner.add_value(node, "value", operands.size() > 2 ? "From" : "In", operands[0], "");
    if (operands.size() > 2) outliner.add_value(node, "end", "Up to", operands[1], "int");
    add_part(outliner, node, operands.back());
  }
}

}  // namespace

Node activity_node(const Outliner& outliner, const ast::Expr& activity) {
  if (activity.kind == Kind::Parentheses) return activity_node(outliner, activity.operands[0]);
  Node node = outliner.node("code", Sort::Activity, activity.range);
  const std::string& word = activity.word.text;
  switch (activity.kind) {
    case Kind::Call:
    case Kind::Name:
      if ((word == "loop" || word == "atomic") && activity.operands.size() == 1) {
        make_prefix(outliner, node, activity);
      } else {
        make_call(outliner, node, activity);
      }
      break;
    case Kind::Prefixed: make_prefix(outliner, node, activity); break;
    case Kind::Limited: make_limit(outliner, node, activity); break;
    case Kind::Combine:
      node.kind = "combination";
      node.label = word;
      Outliner::add_options(node, "Runs its parts as", outliner.span(activity.word.range),
                            {"sequence", "fallback", "priority", "all", "race"});
      add_parts(outliner, node, activity, outliner.span(activity.word.range).end);
      break;
    case Kind::Braces:
      node.kind = "combination";
      node.sort = Sort::Other;
      node.label = "in turn";
      add_parts(outliner, node, activity, node.span.begin);
      break;
    case Kind::Run:
      node.kind = node.label = "run";
      add_block(outliner, node, *activity.block);
      break;
    case Kind::Tasks:
      node.kind = node.label = "tasks";
      add_tasks(outliner, node, *activity.tasks);
      break;
    case Kind::If:
    case Kind::Match:
    case Kind::For:
    case Kind::Spread:
    case Kind::Let:
    case Kind::Try: make_control(outliner, node, activity); break;
    default: break;
  }
  return node;
}

Node task_node(const Outliner& outliner, const ast::Task& task) {
  Node node = outliner.node("task", Sort::Task, task.range);
  const uint32_t start = outliner.span(task.activity.range).begin;
  const uint32_t flag = task.is_interruptible ? outliner.token_before(start).begin : start;
  node.label = excerpt(outliner.text(Span{node.span.begin, start}));
  if (task.percent.is_written())
    Outliner::add_field(node, "share", "Share in %", Input::Text, outliner.span(task.percent.range));
  if (task.weight) outliner.add_value(node, "weight", "Weight", *task.weight, "float");
  outliner.add_flag(node, "interruptible", "Gives way when another list applies", task.is_interruptible,
                    flag);
  add_part(outliner, node, task.activity);
  return node;
}

void add_tasks(const Outliner& outliner, Node& node, const ast::TaskList& list) {
  const int index = Outliner::add_list(node, {Sort::Task, Sort::Statement}, outliner.span(list.range));
  for (const ast::Stmt& each : list.statements) Outliner::add(node, statement_node(outliner, each), index);
  for (const ast::Task& each : list.tasks) Outliner::add(node, task_node(outliner, each), index);
}

}  // namespace bhv::outline
