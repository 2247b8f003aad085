#include "tools/graph/references.h"

#include <unordered_set>

namespace bhv::graph {
namespace {

class Finder {
 public:
  template <class... Things>
  References run(const Things&... things) {
    walk_all(things...);
    // A chain of calls may be too long for recursion.
    while (!functions_.empty()) {
      const sema::Function* function = functions_.back();
      functions_.pop_back();
      walk(function->body);
    }
    return std::move(found_);
  }

 private:
  void note(const sema::Declaration* declaration) {
    if (declaration != nullptr && seen_.insert(declaration).second) found_.push_back(declaration);
  }

  template <class... Things>
  void walk_all(const Things&... things) {
    (walk(things), ...);
  }
  template <class Thing>
  void walk(const std::vector<Thing>& things) {
    for (const Thing& thing : things) walk(thing);
  }
  template <class Thing>
  void walk(const std::unique_ptr<Thing>& thing) {
    if (thing) walk(*thing);
  }
  template <class... Things>
  void walk(const std::variant<Things...>& thing) {
    std::visit([this](const auto& chosen) { this->walk(chosen); }, thing);
  }

  // ---- Expressions

  void walk(const sema::Expr& expr) { walk(expr.node); }
  void walk(const sema::expr::Unary& unary) { walk(unary.operand); }
  void walk(const sema::expr::Binary& binary) { walk_all(binary.left, binary.right); }
  void walk(const sema::expr::Conditional& choice) {
    walk_all(choice.condition, choice.then_value, choice.else_value);
  }
  void walk(const sema::expr::BuiltinCall& call) { walk(call.arguments); }
  void walk(const sema::expr::Component& component) { walk(component.vector); }
  void walk(const sema::expr::ListElement& element) { walk_all(element.list, element.index); }
  void walk(const sema::expr::Field& field) { walk(field.board); }
  void walk(const sema::expr::MapEntry& entry) { walk_all(entry.map, entry.key); }
  void walk(const sema::expr::Call& call) {
    if (seen_.insert(call.function).second) functions_.push_back(call.function);
    walk(call.arguments);
  }

  // ---- Statements

  void walk(const sema::Stmt& statement) { walk(statement.node); }
  void walk(const sema::stmt::Declare& declare) { walk(declare.value); }
  void walk(const sema::stmt::Assign& assign) { walk_all(assign.target, assign.value); }
  void walk(const sema::stmt::Evaluate& evaluate) { walk(evaluate.call); }
  void walk(const sema::stmt::If& choice) {
    walk_all(choice.condition, choice.then_block, choice.else_block);
  }
  void walk(const sema::stmt::ForRange& loop) { walk_all(loop.from, loop.to, loop.body); }
  void walk(const sema::stmt::ForEach& loop) { walk_all(loop.source, loop.body); }
  void walk(const sema::stmt::Return& result) { walk(result.value); }
  void walk(const sema::stmt::Send& send) { walk_all(send.arguments, send.receiver); }
  void walk(const sema::stmt::Remove& remove) { walk(remove.entry); }
  void walk(const sema::stmt::Use& use) { note(use.choice); }

  // ---- Activities

  void walk(const sema::Activity& activity) { walk(activity.node); }
  void walk(const sema::Action* action) { note(action); }
  void walk(const sema::Behavior* behavior) { note(behavior); }
  void walk(const sema::activity::Call& call) { walk_all(call.callee, call.arguments); }
  void walk(const sema::activity::Tasks& tasks) { walk(tasks.list); }
  void walk(const sema::activity::Wait& wait) { walk(wait.duration); }
  void walk(const sema::activity::Until& until) { walk(until.condition); }
  void walk(const sema::activity::Check& check) { walk(check.condition); }
  void walk(const sema::activity::Run& run) { walk(run.body); }
  void walk(const sema::activity::Combine& combine) { walk(combine.parts); }
  void walk(const sema::activity::Loop& loop) { walk(loop.body); }
  void walk(const sema::activity::Atomic& atomic) { walk(atomic.body); }
  void walk(const sema::activity::Timed& timed) { walk_all(timed.body, timed.duration); }
  void walk(const sema::activity::Cooldown& cooldown) { walk_all(cooldown.body, cooldown.duration); }

  // ---- Parts of declarations

  void walk(const sema::TaskList* list) {
    if (list == nullptr || !list->name.empty()) return note(list);
    walk_all(list->procedural, list->tasks);
  }
  void walk(const sema::Task& task) { walk_all(task.weight, task.activity); }
  void walk(const sema::Rule& rule) { walk_all(rule.delay, rule.condition, rule.handler, rule.body); }
  void walk(const sema::State& state) { walk_all(state.enter, state.activity, state.rules, state.exit); }
  void walk(const sema::Personality::Entry& entry) { walk(entry.list); }
  void walk(const sema::Script::Entry& entry) { walk(entry.list); }
  void walk(const sema::AgentKind::Handler& handler) { walk_all(handler.condition, handler.body); }
  void walk(const sema::AgentKind::Every& every) { walk(every.body); }

  // All else has no code inside it, or stands only in tests.
  template <class Leaf>
  void walk(const Leaf& /*leaf*/) {}

  References found_;
  std::unordered_set<const sema::Declaration*> seen_;
  std::vector<const sema::Function*> functions_;
};

}  // namespace

References references_of(const sema::Variant& variant) {
  return Finder().run(variant.locals, variant.enter, variant.rules, variant.states, variant.exit);
}

References references_of(const sema::Program& program, const sema::Declaration& declaration) {
  const uint32_t index = declaration.index;
  switch (declaration.kind) {
    case sema::DeclarationKind::Agent: {
      const sema::AgentKind& kind = program.agents[index];
      return Finder().run(kind.at_spawn, kind.activity, kind.handlers, kind.every);
    }
    case sema::DeclarationKind::Personality: return Finder().run(program.personalities[index].entries);
    case sema::DeclarationKind::Script:
      return Finder().run(program.scripts[index].entries, program.scripts[index].all);
    default: return Finder().run(program.task_lists[index].procedural, program.task_lists[index].tasks);
  }
}

}  // namespace bhv::graph
