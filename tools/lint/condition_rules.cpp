// The rule about conditions whose answer is known beforehand.
#include "compiler/front/model/walker.h"
#include "tools/lint/conditions.h"
#include "tools/lint/context.h"

namespace bhv::lint {
namespace {

using namespace sema;

const expr::Binary* as_junction(const Expr& condition) {
  const auto* binary = std::get_if<expr::Binary>(&condition.node);
  return binary != nullptr && (binary->op == BinaryOp::And || binary->op == BinaryOp::Or) ? binary : nullptr;
}

class ConditionChecker : public Walker {
 public:
  explicit ConditionChecker(Context& context) : context_(context), conditions_(context.survey) {}

  void expression(const Expr& expression) override {
    if (const auto* choice = std::get_if<expr::Conditional>(&expression.node)) check(*choice->condition);
    Walker::expression(expression);
  }

  void statement(const Stmt& statement) override {
    if (const auto* branch = std::get_if<stmt::If>(&statement.node)) {
      if (!check(*branch->condition)) check_chain(*branch);
    } else if (const auto* result = std::get_if<stmt::Return>(&statement.node)) {
      if (result->value && result->value->type->kind == TypeKind::Bool) check_unless_literal(*result->value);
    }
    Walker::statement(statement);
  }

  void activity(const Activity& activity) override {
    if (const auto* until = std::get_if<activity::Until>(&activity.node))
      check_unless_literal(*until->condition);
    if (const auto* test = std::get_if<activity::Check>(&activity.node))
      check_unless_literal(*test->condition);
    if (const auto* choice = std::get_if<activity::If>(&activity.node)) check(*choice->condition);
    if (const auto* guarded = std::get_if<activity::While>(&activity.node)) check(*guarded->condition);
    Walker::activity(activity);
  }

  void rule(const Rule& rule) override {
    if (rule.condition) check(*rule.condition);
    Walker::rule(rule);
  }

  void handler(const AgentKind::Handler& handler) override {
    if (handler.condition) check(*handler.condition);
    Walker::handler(handler);
  }

 private:
  // `check(false)` is how to fail, and `until(false)` how to wait for good.
  void check_unless_literal(const Expr& condition) {
    if (!std::holds_alternative<expr::Value>(condition.node)) check(condition);
  }

  // Gives whether the whole is constant. A part that is merely needless, as `fear >= 0` is, passes.
  bool check(const Expr& condition, bool is_part = false) {
    Logic& logic = conditions_.logic;
    Moment moment;
    const Formula holds = conditions_.holds(condition, moment);
    const expr::Binary* junction = as_junction(condition);
    const bool is_never = logic.is_impossible(holds);
    if (is_never || ((!is_part || junction != nullptr) && logic.is_impossible(logic.negation(holds)))) {
      Finding& finding = context_.warn(Code::ConstantCondition, condition.range, "{} is {} true",
                                       context_.quoted(condition.range), is_never ? "never" : "always");
      if (junction != nullptr && (junction->op == BinaryOp::And) == is_never)
        finding.with_help(is_never ? "did you mean `or`?" : "did you mean `and`?");
      explain_range(condition, finding);
      return true;
    }
    if (junction != nullptr) {
      check(*junction->left, true);
      check(*junction->right, true);
    }
    return false;
  }

  static void explain_range(const Expr& condition, Finding& finding) {
    const auto* binary = std::get_if<expr::Binary>(&condition.node);
    if (binary == nullptr) return;
    for (const Expr* side : {binary->left.get(), binary->right.get()}) {
      const auto* named = std::get_if<expr::VariableRef>(&side->node);
      if (named != nullptr && named->variable->storage == Storage::Drive)
        finding.note(
            fmt::format("{} is a drive, which stays between 0 and 100", quote(named->variable->name)));
    }
  }

  // Looks at each `else if` under the conditions above it.
  void check_chain(const stmt::If& first) {
    if (first.else_block.empty() || chained_.contains(&first)) return;
    Logic& logic = conditions_.logic;
    Moment moment;
    Formula is_reached = Formula::True;
    for (const stmt::If* branch = &first; branch != nullptr;) {
      chained_.insert(branch);
      const Formula holds = conditions_.holds(*branch->condition, moment);
      if (logic.is_impossible(logic.both(is_reached, holds)) && logic.is_possible(holds) &&
          logic.is_possible(logic.negation(holds))) {
        context_
            .warn(Code::ConstantCondition, branch->condition->range, "{} is never true here",
                  context_.quoted(branch->condition->range))
            .note(first.condition->range, "whenever it holds, an earlier branch of this `if` is taken");
      }
      is_reached = logic.both(is_reached, logic.negation(holds));
      branch = branch->else_block.empty() ? nullptr : std::get_if<stmt::If>(&branch->else_block[0].node);
    }
  }

  Context& context_;
  Conditions conditions_;
  std::set<const stmt::If*> chained_;
};

}  // namespace

void check_conditions(Context& context) {
  for (const Declaration* declaration : context.survey.order())
    ConditionChecker(context).declaration(*declaration);
}

}  // namespace bhv::lint
