#include "tools/lint/walker.h"

namespace bhv::lint {

using namespace sema;

void Walker::declaration(const Declaration& declaration) {
  const auto entries_of = [this](const auto& owner) {
    for (const auto& entry : owner.entries) {
      if (entry.list != nullptr) starts(*entry.list);
    }
  };
  switch (declaration.kind) {
    case DeclarationKind::Function: block(static_cast<const Function&>(declaration).body); break;
    case DeclarationKind::Behavior:
      for (const Variant& each : static_cast<const Behavior&>(declaration).variants) variant(each);
      break;
    case DeclarationKind::TaskList:
      block(static_cast<const TaskList&>(declaration).procedural);
      for (const Task& each : static_cast<const TaskList&>(declaration).tasks) task(each);
      break;
    case DeclarationKind::Personality: entries_of(static_cast<const Personality&>(declaration)); break;
    case DeclarationKind::Script:
      entries_of(static_cast<const Script&>(declaration));
      if (const TaskList* all = static_cast<const Script&>(declaration).all) starts(*all);
      break;
    case DeclarationKind::Agent: agent(static_cast<const AgentKind&>(declaration)); break;
    default: break;
  }
}

void Walker::agent(const AgentKind& kind) {
  block(kind.at_spawn);
  for (const AgentKind::Handler& each : kind.handlers) handler(each);
  for (const AgentKind::Every& every : kind.every) block(every.body);
  if (kind.activity) activity(*kind.activity);
}

void Walker::block(const Block& block) {
  for (const Stmt& each : block) statement(each);
}

void Walker::optional(const ExprPtr& expression) {
  if (expression) this->expression(*expression);
}

void Walker::expression(const Expr& expression) {
  const auto* node = &expression.node;
  const auto all = [this](const auto&... parts) { (optional(parts), ...); };
  if (const auto* unary = std::get_if<expr::Unary>(node)) {
    all(unary->operand);
  } else if (const auto* binary = std::get_if<expr::Binary>(node)) {
    all(binary->left, binary->right);
  } else if (const auto* choice = std::get_if<expr::Conditional>(node)) {
    all(choice->condition, choice->then_value, choice->else_value);
  } else if (const auto* call = std::get_if<expr::Call>(node)) {
    for (const ExprPtr& argument : call->arguments) all(argument);
  } else if (const auto* builtin = std::get_if<expr::BuiltinCall>(node)) {
    for (const ExprPtr& argument : builtin->arguments) all(argument);
  } else if (const auto* component = std::get_if<expr::Component>(node)) {
    all(component->vector);
  } else if (const auto* element = std::get_if<expr::ListElement>(node)) {
    all(element->list, element->index);
  } else if (const auto* field = std::get_if<expr::Field>(node)) {
    all(field->board);
  } else if (const auto* entry = std::get_if<expr::MapEntry>(node)) {
    all(entry->map, entry->key);
  }
}

void Walker::statement(const Stmt& statement) {
  const auto* node = &statement.node;
  const auto all = [this](const auto&... parts) { (optional(parts), ...); };
  if (const auto* declare = std::get_if<stmt::Declare>(node)) {
    all(declare->value);
  } else if (const auto* assign = std::get_if<stmt::Assign>(node)) {
    all(assign->target, assign->value);
  } else if (const auto* evaluate = std::get_if<stmt::Evaluate>(node)) {
    all(evaluate->call);
  } else if (const auto* branch = std::get_if<stmt::If>(node)) {
    all(branch->condition);
    block(branch->then_block);
    block(branch->else_block);
  } else if (const auto* range = std::get_if<stmt::ForRange>(node)) {
    all(range->from, range->to);
    block(range->body);
  } else if (const auto* each = std::get_if<stmt::ForEach>(node)) {
    all(each->source);
    block(each->body);
  } else if (const auto* leave = std::get_if<stmt::Return>(node)) {
    all(leave->value);
  } else if (const auto* send = std::get_if<stmt::Send>(node)) {
    for (const ExprPtr& argument : send->arguments) all(argument);
    all(send->receiver);
  } else if (const auto* remove = std::get_if<stmt::Remove>(node)) {
    all(remove->entry);
  }
}

void Walker::call(const activity::Call& call) {
  const auto start = [this](const Callee& callee) {
    if (const auto* behavior = std::get_if<const Behavior*>(&callee)) starts(**behavior);
  };
  start(call.callee);
  for (const CallArgument& argument : call.arguments) {
    if (const auto* value = std::get_if<ExprPtr>(&argument)) optional(*value);
    if (const auto* passed = std::get_if<ActivityPtr>(&argument)) activity(**passed);
    if (const auto* named = std::get_if<Callee>(&argument)) start(*named);
  }
}

void Walker::activity(const Activity& activity) {
  std::visit(
      [this]<typename Node>(const Node& node) {
        if constexpr (std::is_same_v<Node, activity::Call>) call(node);
        if constexpr (requires { node.list; }) starts(*node.list);
        if constexpr (requires { node.duration; }) optional(node.duration);
        if constexpr (requires { node.condition; }) optional(node.condition);
        if constexpr (std::is_same_v<Node, activity::Run>) block(node.body);
        if constexpr (requires { *node.body; }) this->activity(*node.body);
        if constexpr (requires { node.parts; }) {
          for (const ActivityPtr& part : node.parts) this->activity(*part);
        }
      },
      activity.node);
}

void Walker::variant(const Variant& variant) {
  for (const Block* each : {&variant.locals, &variant.enter, &variant.exit}) block(*each);
  for (const Rule& each : variant.rules) rule(each);
  for (const State& each : variant.states) state(each);
}

void Walker::state(const State& state) {
  block(state.enter);
  block(state.exit);
  if (state.activity) activity(*state.activity);
  for (const Rule& each : state.rules) rule(each);
}

void Walker::rule(const Rule& rule) {
  optional(rule.delay);
  optional(rule.condition);
  if (rule.handler) activity(*rule.handler);
  block(rule.body);
}

void Walker::handler(const AgentKind::Handler& handler) {
  optional(handler.condition);
  block(handler.body);
}

void Walker::task(const Task& task) {
  optional(task.weight);
  activity(*task.activity);
}

const Expr* written_by(const Stmt& statement) {
  const Expr* place = nullptr;
  if (const auto* assign = std::get_if<stmt::Assign>(&statement.node)) place = assign->target.get();
  if (const auto* remove = std::get_if<stmt::Remove>(&statement.node)) place = remove->entry.get();
  if (place == nullptr) return nullptr;
  if (const auto* component = std::get_if<expr::Component>(&place->node)) place = component->vector.get();
  if (const auto* entry = std::get_if<expr::MapEntry>(&place->node)) place = entry->map.get();
  return place;
}

}  // namespace bhv::lint
