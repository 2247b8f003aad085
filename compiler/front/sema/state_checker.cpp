#include "compiler/front/sema/state_checker.h"

#include <algorithm>

#include "compiler/front/sema/activity_checker.h"
#include "compiler/front/sema/outcomes.h"
#include "compiler/front/sema/statement_checker.h"
#include "compiler/front/sema/type_checker.h"

namespace bhv::sema {

using MemberKind = ast::Member::Kind;

// A rule may lead to a later state, so all get their parameters before any code is checked.
RuleChecker::Targets StateChecker::declare_states(Variant& variant, const std::vector<ast::Member>& members) {
  RuleChecker::Targets targets{variant, {}};
  Seen names;
  for (const ast::Member& member : members) {
    if (member.kind != MemberKind::State) continue;
    if (names_.is_first(names, member.name, "this behavior"))
      targets.states.emplace(member.name.text, uint32_t(variant.states.size()));
    variant.states.push_back({.name = member.name.text,
                              .range = member.name.range,
                              .parameters = written_types_.parameters(member.parameters)});
  }
  if (variant.states.empty()) return targets;
  for (const Parameter& parameter : variant.states[0].parameters) {
    if (parameter.default_value) continue;
    error(Code::ArgumentCount, parameter.local->range, "the behavior begins in {}, so {} needs a default",
          quote(variant.states[0].name), quote(parameter.local->name))
        .with_help(fmt::format("or begin with `state Start {{ else -> {}(...) }}`", variant.states[0].name));
  }
  return targets;
}

void StateChecker::check_body(Variant& variant, const ast::Declaration& syntax) {
  const auto& written = std::get<ast::Behavior>(syntax.node);
  const Scope scope(scopes());
  if (written.activity) {
    State& only = variant.states.emplace_back(State{.range = written.activity->range});
    enclosing().uses_time = &only.uses_time;
    only.activity = activities_.activity(*written.activity);
    check_result(only, *variant.behavior);
    return;
  }

  const RuleChecker::Targets targets = declare_states(variant, written.members);
  for (const ast::Member& member : written.members) {
    if (member.kind == MemberKind::Statement) statements_.add_statement(variant.locals, *member.statement);
  }
  Seen seen;
  bool has_stray_activity = false;
  bool rules_use_time = false;
  auto next_state = variant.states.begin();
  for (const ast::Member& member : written.members) {
    const Scope inner(scopes());
    switch (member.kind) {
      case MemberKind::Enter:
      case MemberKind::Exit:
        rules_.check_only(seen, member, "a behavior");
        (member.kind == MemberKind::Enter ? variant.enter : variant.exit) = statements_.block(member.body);
        break;
      case MemberKind::Rule:
        enclosing().uses_time = &rules_use_time;
        variant.rules.push_back(rules_.rule(member, targets, nullptr));
        break;
      case MemberKind::State: check_state(*next_state++, member, targets); break;
      case MemberKind::Do:
        error(Code::Misplaced, member.keyword.range, "`do` stands in a state, not directly in a behavior")
            .with_help(fmt::format("add a state, or write `behavior {}(...) = activity`", syntax.name.text));
        has_stray_activity = true;
        break;
      case MemberKind::Every:
        error(Code::Misplaced, member.keyword.range,
              "`every` stands in a state or an agent, not directly in a behavior");
        break;
      case MemberKind::Statement:
      case MemberKind::Mailbox: break;
    }
  }
  for (State& state : variant.states) state.uses_time |= rules_use_time;
  if (variant.states.empty() && !has_stray_activity)
    error(Code::Empty, variant.range, "a behavior needs at least one state");
}

void StateChecker::check_state(State& state, const ast::Member& syntax, const RuleChecker::Targets& targets) {
  enclosing().uses_time = &state.uses_time;
  for (const Parameter& parameter : state.parameters) scopes().bind(parameter.local);
  for (const ast::Member& member : syntax.members) {
    if (member.kind == MemberKind::Statement) statements_.add_statement(state.locals, *member.statement);
  }
  Seen seen;
  // The rules need to know what the activity hands back.
  for (const ast::Member& member : syntax.members) {
    if (member.kind != MemberKind::Do) continue;
    rules_.check_only(seen, member, "a state");
    if (member.is_once) {
      error(Code::Misplaced, member.keyword.range, "`do once` stands only in an agent")
          .with_help("a state runs its activity once anyway");
    }
    state.activity = activities_.activity(*member.value);
  }
  for (const ast::Member& member : syntax.members) {
    switch (member.kind) {
      case MemberKind::Enter:
      case MemberKind::Exit:
        rules_.check_only(seen, member, "a state");
        (member.kind == MemberKind::Enter ? state.enter : state.exit) = statements_.block(member.body);
        break;
      case MemberKind::Rule: state.rules.push_back(rules_.rule(member, targets, &state)); break;
      case MemberKind::Every: state.every.push_back(rules_.every(member)); break;
      case MemberKind::State:
        error(Code::Misplaced, member.keyword.range, "a state cannot have states")
            .with_help("make them a behavior, and run that with `do`");
        break;
      case MemberKind::Do:
      case MemberKind::Statement:
      case MemberKind::Mailbox: break;
    }
  }
  check_result(state, *targets.variant.behavior);
}

// A success that no rule takes ends the behavior, and must then have its result.
void StateChecker::check_result(const State& state, const Behavior& behavior) {
  const Type* wanted = behavior.outcome.result;
  if (wanted == nullptr || is_error(wanted) || !state.activity || !may_succeed(*state.activity)) return;
  const Type* found = state.activity->outcome.result;
  const auto takes_success = [](const Rule& rule) {
    return rule.is_for(Trigger::Success) && !rule.condition;
  };
  if (found == wanted || (found != nullptr && is_error(found)) ||
      std::ranges::any_of(state.rules, takes_success))
    return;
  Diagnostic& diagnostic = error(Code::MissingReturn, state.activity->range, "{} can succeed here without {}",
                                 quote(behavior.name), quoted(wanted));
  if (found != nullptr) diagnostic.note(fmt::format("the result of this activity is {}", quoted(found)));
  diagnostic.with_help(state.name.empty() ? "run it in a state with `on success -> succeed(...)`"
                                          : "add `on success -> succeed(...)`, or lead to another state");
}

}  // namespace bhv::sema
