#include "compiler/front/model/walker.h"

#include <memory>
#include <utility>
#include <variant>

#include "compiler/front/model/visit.h"

namespace bhv::sema {
namespace {

// Passes the children of a node to a Walker. There is one overload for each kind of node, and none that
// takes any type, so a new kind of node does not compile until it is listed here.
class Children {
 public:
  explicit Children(Walker& walker) : walker_(walker) {}

  template <class... Parts>
  void visit(const Parts&... parts) const {
    (visit_one(parts), ...);
  }

  // ---- Expressions

  void operator()(const OneOf<expr::Invalid, expr::Value, expr::LocalRef, expr::VariableRef, expr::LevelNodes,
                              expr::SelfIs, expr::SelfIn, expr::Remaining, expr::PartCount,
                              expr::Pending> auto& /*leaf*/) const {}
  void operator()(const expr::Unary& node) const { visit(node.operand); }
  void operator()(const expr::Binary& node) const { visit(node.left, node.right); }
  void operator()(const expr::Conditional& node) const {
    visit(node.condition, node.then_value, node.else_value);
  }
  void operator()(const expr::Call& node) const { visit(node.arguments); }
  void operator()(const expr::BuiltinCall& node) const { visit(node.arguments); }
  void operator()(const expr::Construct& node) const { visit(node.fields); }
  void operator()(const expr::MakeList& node) const { visit(node.elements); }
  void operator()(const expr::ConvertList& node) const { visit(node.list); }
  void operator()(const expr::Match& node) const { visit(node.subject, node.arms); }
  void operator()(const expr::RecordField& node) const { visit(node.record); }
  void operator()(const expr::ListElement& node) const { visit(node.list, node.index); }
  void operator()(const expr::Field& node) const { visit(node.board); }
  void operator()(const expr::MapEntry& node) const { visit(node.map, node.key); }
  void operator()(const OneOf<expr::IsKind, expr::AgentIs, expr::AgentInput> auto& node) const {
    visit(node.agent);
  }
  void operator()(const expr::Spawn& node) const { visit(node.arguments, node.where); }
  void operator()(const expr::AgentVariable& node) const { visit(node.agent); }
  void operator()(const expr::InBehavior& node) const { visit(node.agent); }
  void operator()(const expr::Doing& node) const { visit(node.agent); }
  void operator()(const expr::Starts& node) const { visit(node.agent); }

  // ---- Statements

  void operator()(const OneOf<stmt::Break, stmt::Continue, stmt::Discard, stmt::ClearCooldown, stmt::Become,
                              stmt::Use, stmt::Seed> auto& /*leaf*/) const {}
  void operator()(const stmt::Declare& node) const { visit(node.value); }
  void operator()(const stmt::Assign& node) const { visit(node.target, node.value); }
  void operator()(const stmt::Evaluate& node) const { visit(node.call); }
  void operator()(const stmt::If& node) const { visit(node.condition, node.then_block, node.else_block); }
  void operator()(const stmt::Match& node) const { visit(node.subject, node.arms); }
  void operator()(const stmt::ForRange& node) const { visit(node.from, node.to, node.body); }
  void operator()(const stmt::ForEach& node) const { visit(node.source, node.body); }
  void operator()(const stmt::Return& node) const { visit(node.value); }
  void operator()(const stmt::Send& node) const { visit(node.arguments, node.receiver); }
  void operator()(const stmt::Remove& node) const { visit(node.entry); }
  void operator()(const stmt::Insert& node) const { visit(node.list, node.index, node.value); }
  void operator()(const stmt::Clear& node) const { visit(node.list); }
  void operator()(const stmt::Step& node) const { visit(node.length); }
  void operator()(const stmt::ChangeLife& node) const { visit(node.agent); }
  void operator()(const stmt::With& node) const { visit(node.agent, node.body); }
  void operator()(const stmt::Place& node) const { visit(node.agent, node.where); }
  void operator()(const stmt::Tick& node) const { visit(node.count); }
  void operator()(const stmt::TickUntil& node) const { visit(node.condition, node.limit); }
  void operator()(const stmt::Expect& node) const { visit(node.condition); }
  void operator()(const stmt::ExpectFault& node) const { visit(node.agent); }
  void operator()(const stmt::StubAction& node) const { visit(node.takes, node.body, node.value); }
  void operator()(const stmt::StubFunction& node) const { visit(node.answer, node.body); }

  // ---- Activities

  void operator()(const OneOf<activity::Invalid, activity::ManageTasks> auto& /*leaf*/) const {}
  void operator()(const activity::Call& node) const { visit(node.callee, node.arguments); }
  void operator()(const activity::Tasks& node) const { visit(node.list); }
  void operator()(const activity::Wait& node) const { visit(node.duration); }
  void operator()(const activity::Until& node) const { visit(node.condition); }
  void operator()(const activity::Check& node) const { visit(node.condition); }
  void operator()(const activity::Run& node) const { visit(node.body); }
  void operator()(const activity::Combine& node) const { visit(node.parts); }
  void operator()(const activity::Loop& node) const { visit(node.body); }
  void operator()(const activity::Atomic& node) const { visit(node.body); }
  void operator()(const activity::Timed& node) const { visit(node.body, node.duration); }
  void operator()(const activity::Cooldown& node) const { visit(node.body, node.duration); }
  void operator()(const activity::If& node) const { visit(node.condition, node.then_part, node.else_part); }
  void operator()(const activity::Match& node) const { visit(node.subject, node.arms); }
  void operator()(const activity::For& node) const { visit(node.source, node.to, node.body); }
  void operator()(const activity::While& node) const { visit(node.body, node.condition); }
  void operator()(const activity::Try& node) const { visit(node.body, node.handler); }
  void operator()(const activity::Pick& node) const { visit(node.index); }
  void operator()(const activity::Spread& node) const { visit(node.body); }
  void operator()(const activity::Let& node) const { visit(node.body, node.value); }

 private:
  void visit_one(const Expr& child) const { walker_.expression(child); }
  void visit_one(const Stmt& child) const { walker_.statement(child); }
  void visit_one(const Activity& child) const { walker_.activity(child); }
  void visit_one(const Variant& child) const { walker_.variant(child); }
  void visit_one(const State& child) const { walker_.state(child); }
  void visit_one(const Rule& child) const { walker_.rule(child); }
  void visit_one(const AgentKind::Handler& child) const { walker_.handler(child); }
  void visit_one(const Every& child) const { walker_.every(child); }
  void visit_one(const Task& child) const { walker_.task(child); }
  void visit_one(const Personality::Entry& child) const { walker_.personality_entry(child); }
  void visit_one(const Script::Entry& child) const { walker_.script_entry(child); }
  void visit_one(const Declaration* callee) const {
    if (callee != nullptr) walker_.starts(*callee);
  }
  // What an activity parameter starts is visited where the argument is written.
  void visit_one(const Local* /*parameter*/) const {}

  template <class Child>
  void visit_one(const std::unique_ptr<Child>& child) const {
    if (child) visit_one(*child);
  }
  template <class Child>
  void visit_one(const std::vector<Child>& children) const {
    for (const Child& child : children) visit_one(child);
  }
  template <class Body>
  void visit_one(const Arm<Body>& arm) const {
    visit_one(arm.body);
  }
  template <class... Choices>
  void visit_one(const std::variant<Choices...>& child) const {
    std::visit([this](const auto& chosen) { this->visit_one(chosen); }, child);
  }

  Walker& walker_;
};

class ChildActivityFinder : public Walker {
 public:
  std::vector<const Activity*> children_of(const Activity& parent) {
    Walker::activity(parent);
    return std::move(found_);
  }

  void activity(const Activity& child) override { found_.push_back(&child); }
  void starts(const Declaration& callee) override {
    if (is_inline_list(callee)) declaration(callee);
  }
  // Statements and expressions contain no activities.
  void statement(const Stmt& /*statement*/) override {}
  void expression(const Expr& /*expression*/) override {}

 private:
  std::vector<const Activity*> found_;
};

}  // namespace

void Walker::declaration(const Declaration& declaration) {
  const Children children(*this);
  switch (declaration.kind) {
    case DeclarationKind::Function: children.visit(static_cast<const Function&>(declaration).body); break;
    case DeclarationKind::Behavior: children.visit(static_cast<const Behavior&>(declaration).variants); break;
    case DeclarationKind::TaskList: {
      const auto& list = static_cast<const TaskList&>(declaration);
      children.visit(list.procedural, list.tasks);
      break;
    }
    case DeclarationKind::Personality:
      children.visit(static_cast<const Personality&>(declaration).entries);
      break;
    case DeclarationKind::Script: {
      const auto& script = static_cast<const Script&>(declaration);
      children.visit(script.entries, script.all);
      break;
    }
    case DeclarationKind::Agent: agent(static_cast<const AgentKind&>(declaration)); break;
    // These contain no code.
    case DeclarationKind::Constant:
    case DeclarationKind::Variable:
    case DeclarationKind::Enum:
    case DeclarationKind::Struct:
    case DeclarationKind::ExternType:
    case DeclarationKind::Action:
    case DeclarationKind::Message:
    case DeclarationKind::Group:
    case DeclarationKind::Cooldown:
    case DeclarationKind::Board:
    case DeclarationKind::Descriptor:
    case DeclarationKind::Trait:
    case DeclarationKind::Network: break;
  }
}

void Walker::block(const Block& block) { Children(*this).visit(block); }
void Walker::expression(const Expr& expression) { std::visit(Children(*this), expression.node); }
void Walker::statement(const Stmt& statement) { std::visit(Children(*this), statement.node); }
void Walker::activity(const Activity& activity) { std::visit(Children(*this), activity.node); }

void Walker::variant(const Variant& variant) {
  Children(*this).visit(variant.locals, variant.enter, variant.exit, variant.rules, variant.states);
}

void Walker::state(const State& state) {
  Children(*this).visit(state.locals, state.enter, state.exit, state.activity, state.rules, state.every);
}

void Walker::rule(const Rule& rule) {
  Children(*this).visit(rule.delay, rule.condition, rule.arguments, rule.handler, rule.body);
}

void Walker::agent(const AgentKind& kind) {
  Children(*this).visit(kind.at_spawn, kind.handlers, kind.every, kind.on_patched, kind.activity);
}

void Walker::handler(const AgentKind::Handler& handler) {
  Children(*this).visit(handler.condition, handler.body);
}
void Walker::every(const Every& every) { Children(*this).visit(every.body); }
void Walker::task(const Task& task) { Children(*this).visit(task.weight, task.activity); }
void Walker::personality_entry(const Personality::Entry& entry) { Children(*this).visit(entry.list); }
void Walker::script_entry(const Script::Entry& entry) { Children(*this).visit(entry.list); }

std::vector<const Activity*> child_activities(const Activity& activity) {
  return ChildActivityFinder().children_of(activity);
}

}  // namespace bhv::sema
