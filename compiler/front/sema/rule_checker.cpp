#include "compiler/front/sema/rule_checker.h"

#include <optional>
#include <string>
#include <utility>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/sema/activity_checker.h"
#include "compiler/front/sema/call_checker.h"
#include "compiler/front/sema/expression_checker.h"
#include "compiler/front/sema/statement_checker.h"

namespace bhv::sema {
namespace {

bool is_outcome(const ast::Word& event) { return event.text == "success" || event.text == "failure"; }

// Empty unless the word looks like one of the two.
std::string outcome_like(const std::string& word) {
  if (word.starts_with("suc") || word == "done") return "success";
  return word.starts_with("fail") ? "failure" : "";
}

}  // namespace

// With parentheses, a message of that name hides the meaning.
bool RuleChecker::names_outcome(const ast::Rule& syntax) const {
  const Symbol* message = syntax.bindings && is_outcome(syntax.event)
                              ? symbols().find(syntax.event.text, syntax.head.file)
                              : nullptr;
  if (message != nullptr && message->is(DeclarationKind::Message)) return false;
  return syntax.trigger == ast::Rule::Trigger::On && is_outcome(syntax.event) &&
         (!syntax.second_event.is_written() ||
          (is_outcome(syntax.second_event) && syntax.second_event.text != syntax.event.text));
}

Trigger RuleChecker::trigger_of(const ast::Rule& syntax) const {
  switch (syntax.trigger) {
    case ast::Rule::Trigger::When: return Trigger::When;
    case ast::Rule::Trigger::Else: return Trigger::Else;
    case ast::Rule::Trigger::After: return Trigger::After;
    case ast::Rule::Trigger::On: break;
  }
  if (!names_outcome(syntax) || !syntax.target.is_written()) return Trigger::Message;
  if (syntax.second_event.is_written()) return Trigger::End;
  return syntax.event.text == "success" ? Trigger::Success : Trigger::Failure;
}

void RuleChecker::check_only(Seen& seen, const ast::Member& member, std::string_view owner) {
  const auto [first, is_new] = seen.try_emplace(member.keyword.text, member.keyword.range);
  if (!is_new)
    error(Code::Duplicate, member.keyword.range, "{} has only one `{}`", owner, member.keyword.text)
        .note(first->second, "the first is here");
}

Rule RuleChecker::rule(const ast::Member& member, const Targets& targets, const State* state) {
  const ast::Rule& syntax = *member.rule;
  const bool is_in_state = state != nullptr;
  Rule result{.range = member.range,
              .head = syntax.head,
              .is_urgent = syntax.urgent.is_written(),
              .trigger = trigger_of(syntax)};
  result.is_once = syntax.once.is_written() || (result.trigger == Trigger::After && !is_in_state);
  if (!syntax.target.is_written()) result.effect = syntax.handler ? Effect::Interrupt : Effect::Consume;
  check_rule_place(syntax, result, is_in_state);

  const Scope scope(scopes());
  if (result.trigger == Trigger::Message) bind_message(result.pattern, syntax);
  if (result.is_for_outcome() && syntax.bindings) result.outcome = bind_outcome(syntax, state);
  if (syntax.delay) {
    const Scope delay(scopes());
    // A behavior's delay is evaluated before its first state is entered.
    if (!is_in_state) enclosing().uses_time = nullptr;
    result.delay = expressions_.value(*syntax.delay, TypeKind::Duration);
  }
  if (syntax.condition) result.condition = expressions_.value(*syntax.condition, TypeKind::Bool);
  if (syntax.target.is_written()) set_target(result, syntax, targets);
  if (syntax.handler) result.handler = activities_.activity(*syntax.handler);
  if (syntax.body) result.body = statements_.block(*syntax.body);
  return result;
}

const Local* RuleChecker::bind_outcome(const ast::Rule& syntax, const State* state) {
  const std::vector<ast::Word>& names = *syntax.bindings;
  if (names.size() > 1)
    error(Code::ArgumentCount, names[1].range, "`on {}` has one value to name, not {}", syntax.event.text,
          names.size());
  const Local* bound = nullptr;
  for (const ast::Word& name : names) {
    const bool is_known = names.size() == 1 && state != nullptr && state->activity;
    if (state != nullptr && !state->activity && enclosing().damage == nullptr)
      error(Code::TypeMismatch, name.range, "there is no value for {}, since the state has no `do`",
            quote(name.text));
    const Type* found = is_known
                            ? activities_.handed_back(*state->activity, syntax.event.text == "success", name)
                            : type(TypeKind::Error);
    if (name.text != "_") bound = names_.declare_local(name, found);
  }
  return bound;
}

// For `succeed` and `fail`.
Arguments RuleChecker::ending_arguments(const ast::Rule& syntax, const Behavior& behavior) {
  const ast::Word& target = syntax.target;
  const bool succeeds = target.text == "succeed";
  const Type* wanted = succeeds ? behavior.outcome.result : behavior.outcome.reason;
  Arguments result;
  if (wanted == nullptr && !syntax.arguments.empty()) {
    error(Code::ArgumentCount, target.range, "{} has no {}", quote(behavior.name),
          succeeds ? "result" : "reason for failing")
        .with_help(fmt::format("give it one with `{} T` after its parameters", succeeds ? "->" : "fails"));
    calls_.check_alone(syntax.arguments);
  } else if (wanted != nullptr && syntax.arguments.empty() && !succeeds) {
    result.push_back(make(target.range, wanted, expr::Value{}));
  } else if (wanted != nullptr && calls_.check_count(target, syntax.arguments, 1)) {
    result.push_back(expressions_.value(syntax.arguments[0], wanted));
  }
  return result;
}

void RuleChecker::check_rule_place(const ast::Rule& syntax, const Rule& checked, bool is_in_state) {
  const bool is_for_outcome = checked.is_for_outcome();
  const ast::Word& modifier = syntax.urgent.is_written() ? syntax.urgent : syntax.once;
  if (!is_in_state && is_for_outcome) {
    error(Code::Misplaced, syntax.head, "`on {}` stands only in a state", syntax.event.text);
  } else if (is_for_outcome && modifier.is_written()) {
    error(Code::Misplaced, modifier.range, "`on {}` cannot be `{}`", syntax.event.text, modifier.text);
  } else if (checked.effect == Effect::Consume && syntax.once.is_written()) {
    error(Code::Misplaced, syntax.once.range, "an `on` block takes every such message, and cannot be `once`");
  }
}

void RuleChecker::set_target(Rule& checked, const ast::Rule& syntax, const Targets& targets) {
  const ast::Word& target = syntax.target;
  const bool ends_behavior = target.text == "succeed" || target.text == "fail";
  if (const auto found = targets.states.find(target.text); found != targets.states.end()) {
    checked.target = found->second;
    const State& state = targets.variant.states[checked.target];
    names_.mention(target, state.range);
    checked.arguments = calls_.arguments(target, syntax.arguments, state.parameters, state.range);
    if (ends_behavior) {
      error(Code::AmbiguousName, target.range, "{} could end the behavior, or go to its state of that name",
            quote(target.text))
          .with_help("give the state another name");
    }
  } else if (ends_behavior) {
    names_.mention_builtin(target);
    checked.effect = target.text == "succeed" ? Effect::Succeed : Effect::Fail;
    checked.arguments = ending_arguments(syntax, *targets.variant.behavior);
  } else if (!is_lost(target)) {
    Diagnostic& diagnostic = error(Code::UnknownName, target.range, "unknown state {}", quote(target.text));
    if (target.text == "success" || target.text == "failure") {
      const std::string meant = target.text == "success" ? "succeed" : "fail";
      diagnostic.with_fix(fmt::format("write `{}`", meant), target.range, meant);
    }
    names_.suggest(diagnostic, target, [&](NearestWord& nearest) {
      for (const auto& [known, number] : targets.states) nearest.consider(known);
      nearest.consider("succeed");
      nearest.consider("fail");
    });
  }
}

void RuleChecker::bind_message(MessagePattern& pattern, const ast::Rule& syntax) {
  if (syntax.second_event.is_written() && !names_outcome(syntax)) {
    error(Code::Misplaced, syntax.head, "only `on success, failure` names two events")
        .with_help("write one rule for each message");
  } else if (names_outcome(syntax) && (syntax.second_event.is_written() ||
                                       symbols().find(syntax.event.text, syntax.head.file) == nullptr)) {
    error(Code::Misplaced, syntax.head, "`on {}` stands only in a state, and needs a target",
          syntax.event.text)
        .with_help(fmt::format("write `on {} -> State`", syntax.event.text));
  } else if (names_patch(syntax)) {
    error(Code::Misplaced, syntax.head, "`on patched` stands only in an agent");
  } else if (const std::string lower = ascii_lowercase(syntax.event.text);
             (lower == "success" || lower == "failure") && lower != syntax.event.text &&
             symbols().find(syntax.event.text, syntax.head.file) == nullptr) {
    if (Diagnostic* unknown = names_.report_unknown(syntax.event, "message"))
      unknown->with_fix(fmt::format("keywords are written in lower case: `{}`", lower), syntax.event.range,
                        lower);
  } else if (const std::string outcome = outcome_like(std::string(syntax.event.text));
             !outcome.empty() && symbols().find(syntax.event.text, syntax.head.file) == nullptr) {
    if (Diagnostic* unknown = names_.report_unknown(syntax.event, "message"))
      unknown->with_help(fmt::format("for the end of the state's activity, write `on {}`", outcome));
  } else if (const Symbol* message = names_.resolve(syntax.event, DeclarationKind::Message)) {
    pattern.message = &message->as<Message>();
  }
  if (syntax.bindings)
    pattern.fields = calls_.bindings(syntax.event, *syntax.bindings,
                                     pattern.message != nullptr ? &pattern.message->fields : nullptr);
  enclosing().pattern = &pattern;
}

// A message of that name hides the meaning.
bool RuleChecker::names_patch(const ast::Rule& syntax) const {
  const Symbol* symbol =
      syntax.event.text == "patched" ? symbols().find("patched", syntax.head.file) : nullptr;
  return syntax.event.text == "patched" && (symbol == nullptr || !symbol->is(DeclarationKind::Message));
}

Every RuleChecker::every(const ast::Member& member) {
  Every result{.range = member.range, .body = statements_.block(member.body)};
  const std::optional<Constant> period =
      member.value ? expressions_.constant(*member.value, type(TypeKind::Duration)) : std::nullopt;
  if (!period) return result;
  result.period = value_of<Duration>(*period);
  if (result.period->micros <= 0) {
    error(Code::InvalidValue, member.value->range, "`every` needs a time above zero")
        .with_help("for each tick, write `every tick`");
  }
  return result;
}

}  // namespace bhv::sema
