// The rule about a behavior's first state, which is entered before any rule is checked.
#include <algorithm>
#include <set>

#include "compiler/front/model/walker.h"
#include "tools/lint/context.h"
#include "tools/lint/flow.h"

namespace bhv::lint {
namespace {

using namespace sema;

// The first statement that always gives the game a command or sends a message, or null. Code under an `if`
// does not count, because its condition may be the one that the rule tests.
const Stmt* find_act(const Block& block, bool is_function_body) {
  for (const Stmt& statement : block) {
    if (std::holds_alternative<stmt::Send>(statement.node)) return &statement;
    const auto* evaluate = std::get_if<stmt::Evaluate>(&statement.node);
    if (const auto* call = evaluate != nullptr ? std::get_if<expr::Call>(&evaluate->call->node) : nullptr) {
      const Function& function = *call->function;
      if (function.is_extern
              ? function.result->kind == TypeKind::Void
              : !is_function_body && function.next == nullptr && find_act(function.body, true) != nullptr)
        return &statement;
    }
    const bool may_return = evaluate == nullptr && !std::holds_alternative<stmt::Declare>(statement.node) &&
                            !std::holds_alternative<stmt::Assign>(statement.node);
    if (is_function_body && may_return) break;
  }
  return nullptr;
}

// The variables and board fields that some code assigns, and whether it calls a function that may assign
// more.
class WriteFinder : public Walker {
 public:
  std::set<const void*> data;
  bool calls_function = false;

  void statement(const Stmt& statement) override {
    if (const Expr* place = place_written_by(statement)) {
      if (const auto* named = std::get_if<expr::VariableRef>(&place->node)) data.insert(named->variable);
      if (const auto* field = std::get_if<expr::Field>(&place->node)) data.insert(field->field);
    }
    Walker::statement(statement);
  }

  void expression(const Expr& expression) override {
    const auto* call = std::get_if<expr::Call>(&expression.node);
    calls_function |= call != nullptr && !call->function->is_extern;
    Walker::expression(expression);
  }
};

// Finds out who decides a condition at the moment when the behavior starts.
class ReadFinder : public Walker {
 public:
  ReadFinder(const Variant& variant, const WriteFinder& entering) : variant_(variant), entering_(entering) {}

  bool reads_own_start = false;     // a value that the behavior has just set
  bool reads_program_data = false;  // a value that other code may always set in the right way

  void expression(const Expr& expression) override {
    if (const auto* local = std::get_if<expr::LocalRef>(&expression.node)) {
      const bool is_parameter = std::ranges::count(variant_.parameters, local->local) > 0;
      (is_parameter ? reads_program_data : reads_own_start) = true;
    } else if (const auto* named = std::get_if<expr::VariableRef>(&expression.node)) {
      if (named->variable->storage != Storage::Input) reads(named->variable);
    } else if (const auto* field = std::get_if<expr::Field>(&expression.node)) {
      reads(field->field);
    } else if (const auto* call = std::get_if<expr::Call>(&expression.node)) {
      // The function may read anything.
      reads_program_data |= !call->function->is_extern;
      reads_own_start |= !call->function->is_extern && (entering_.calls_function || !entering_.data.empty());
    } else if (const auto* builtin = std::get_if<expr::BuiltinCall>(&expression.node)) {
      reads_program_data |= builtin->builtin >= Builtin::Now;
    } else if (std::holds_alternative<expr::SelfIs>(expression.node) ||
               std::holds_alternative<expr::Pending>(expression.node) ||
               std::holds_alternative<expr::SelfIn>(expression.node) ||
               std::holds_alternative<expr::Remaining>(expression.node)) {
      reads_program_data = true;
    }
    Walker::expression(expression);
  }

 private:
  void reads(const void* data) {
    const bool may_be_written = entering_.calls_function || entering_.data.contains(data);
    (may_be_written ? reads_own_start : reads_program_data) = true;
  }

  const Variant& variant_;
  const WriteFinder& entering_;
};

}  // namespace

void check_first_state(Context& context, Flow& flow) {
  const Variant& variant = flow.variant;
  const State& first = variant.states[0];
  const Stmt* act = find_act(first.enter, false);
  if (act == nullptr) return;
  // If a rule leads to the first state, the rules choose between cases, and the state is only one of them.
  const bool is_a_case = std::ranges::any_of(
      variant.rules, [](const Rule& rule) { return is_plain_move(rule) && rule.target == 0; });
  // Otherwise a state without `do` is there to be passed through.
  if (!is_a_case && !first.activity) return;

  WriteFinder writes;
  writes.block(variant.enter);
  writes.block(first.locals);
  writes.block(first.enter);
  for (const RuleCheck& each : flow.rules) {
    const Rule& rule = *each.rule;
    if (!is_plain_move(rule)) continue;
    ReadFinder finder(variant, writes);
    if (rule.condition) finder.expression(*rule.condition);
    const bool is_open = !finder.reads_own_start && (is_a_case || !finder.reads_program_data);
    // A rule that may always hold at the start hides the later ones.
    if (rule.target == 0 && !is_open) return;
    if (rule.target == 0 || !is_open || !flow.conditions.logic.is_possible(each.fires)) continue;
    context
        .warn(Code::SkippedFirstState, act->range,
              "this runs whenever {} starts, even if a rule leaves {} at once", quote(variant.behavior->name),
              quote(first.name))
        .note(rule.head, "the first state is entered before this rule is checked")
        .with_help(fmt::format("begin with a state that does nothing: `state Start {}`",
                               is_a_case ? "{}" : "{ else -> " + first.name + " }"));
    return;
  }
}

}  // namespace bhv::lint
