#include "compiler/front/sema/state_checker.h"

#include "compiler/front/sema/activity_checker.h"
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
        variant.rules.push_back(rules_.rule(member, targets, false));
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
  for (const ast::Member& member : syntax.members) {
    switch (member.kind) {
      case MemberKind::Enter:
      case MemberKind::Exit:
        rules_.check_only(seen, member, "a state");
        (member.kind == MemberKind::Enter ? state.enter : state.exit) = statements_.block(member.body);
        break;
      case MemberKind::Do:
        rules_.check_only(seen, member, "a state");
        if (member.is_once) {
          error(Code::Misplaced, member.keyword.range, "`do once` stands only in an agent")
              .with_help("a state runs its activity once anyway");
        }
        state.activity = activities_.activity(*member.value);
        break;
      case MemberKind::Rule: state.rules.push_back(rules_.rule(member, targets, true)); break;
      case MemberKind::Every: state.every.push_back(rules_.every(member)); break;
      case MemberKind::State:
        error(Code::Misplaced, member.keyword.range, "a state cannot have states")
            .with_help("make them a behavior, and run that with `do`");
        break;
      case MemberKind::Statement:
      case MemberKind::Mailbox: break;
    }
  }
}

}  // namespace bhv::sema
