#include "compiler/front/sema/behavior_checker.h"

#include <algorithm>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/sema/activity_checker.h"
#include "compiler/front/sema/call_checker.h"
#include "compiler/front/sema/expression_checker.h"
#include "compiler/front/sema/limits.h"
#include "compiler/front/sema/statement_checker.h"
#include "compiler/front/sema/type_checker.h"
#include "compiler/front/sema/variants.h"

namespace bhv::sema {
namespace {

using MemberKind = ast::Member::Kind;

bool names_outcome(const ast::Rule& syntax) {
  return syntax.trigger == ast::Rule::Trigger::On && !syntax.bindings &&
         (syntax.event.text == "success" || syntax.event.text == "failure");
}

Trigger trigger_of(const ast::Rule& syntax) {
  switch (syntax.trigger) {
    case ast::Rule::Trigger::When: return Trigger::When;
    case ast::Rule::Trigger::Else: return Trigger::Else;
    case ast::Rule::Trigger::After: return Trigger::After;
    case ast::Rule::Trigger::On: break;
  }
  if (!names_outcome(syntax) || !syntax.target.is_written()) return Trigger::Message;
  return syntax.event.text == "success" ? Trigger::Success : Trigger::Failure;
}

// Empty unless the word looks like one of the two.
std::string outcome_like(const std::string& word) {
  if (word.starts_with("suc") || word == "done") return "success";
  return word.starts_with("fail") ? "failure" : "";
}

}  // namespace

void BehaviorChecker::check_precedence(const ast::Declaration& syntax) {
  if (const auto* unparsed = std::get_if<ast::Unparsed>(&syntax.node))
    is_precedence_known_ &= !unparsed->keyword.empty() && unparsed->keyword != "precedence";
  const auto* precedence = std::get_if<ast::Precedence>(&syntax.node);
  if (precedence == nullptr) return;
  if (precedence_range_) {
    error(Code::Duplicate, syntax.range, "a program has only one `precedence`")
        .note(*precedence_range_, "the first is here");
    is_precedence_known_ = false;
    return;
  }
  precedence_range_ = syntax.range;
  Seen seen;
  for (const ast::Word& descriptor : precedence->descriptors) {
    const Symbol* symbol = names_.resolve(descriptor, DeclarationKind::Descriptor);
    is_precedence_known_ &= symbol != nullptr;
    if (symbol != nullptr && names_.is_first(seen, descriptor, "`precedence`"))
      precedence_.push_back(&symbol->as<Descriptor>());
  }
}

// ---- Variants

void BehaviorChecker::check_behavior(Symbol& symbol) {
  auto& behavior = symbol.as<Behavior>();
  std::vector<const ast::Declaration*> declarations{symbol.syntax};
  declarations.insert(declarations.end(), symbol.others.begin(), symbol.others.end());
  bool are_all_known = !symbol.is_incomplete && is_precedence_known_ && !symbols().is_incomplete();
  if (declarations.size() > kMaxVariants) {
    error(Code::TooLarge, declarations[kMaxVariants]->name.range,
          "a behavior can have at most {} variants, its default included", kMaxVariants);
    are_all_known = false;
  }
  for (const ast::Declaration* syntax : declarations) {
    const auto& written = std::get<ast::Behavior>(syntax->node);
    const bool is_default = syntax == symbol.syntax;
    const std::vector<Parameter> own =
        is_default ? behavior.parameters
                   : written_types_.parameters(written.parameters, TypeUse::BehaviorParameter);
    if (!is_default) check_variant_signature(*syntax, own, behavior);
    const auto when = names_.selection(written.selection);
    Variant variant{.behavior = &behavior,
                    .range = syntax->name.range,
                    .when = when.value_or(std::vector<DescriptorValue>())};
    for (const Parameter& parameter : own) variant.parameters.push_back(parameter.local);
    check_variant(variant, *syntax);
    for (const ast::Member& member : written.members) {
      if (member.kind != MemberKind::State) continue;
      symbol.members.emplace(member.name.text, 0);
      symbol.member_ranges.emplace(member.name.text, member.name.range);
    }
    are_all_known &= when.has_value();
    if (when) behavior.variants.push_back(std::move(variant));
  }
  if (behavior.variants.size() < 2) return;
  remove_duplicate_variants(behavior.variants, diagnostics());
  if (are_all_known) report_ambiguous_variants(behavior.variants, precedence_, diagnostics());
  sort_variants(behavior.variants, precedence_);
}

void BehaviorChecker::check_instance(Behavior& instance, const Symbol& symbol) {
  for (const Variant& original : instance.instance_of->variants) {
    Variant& variant = instance.variants.emplace_back(
        Variant{.behavior = &instance, .range = original.range, .when = original.when});
    for (size_t index = 0; index < original.parameters.size(); ++index) {
      Local& parameter = program().locals.emplace_back(*original.parameters[index]);
      parameter.type = instance.parameters[index].local->type;
      variant.parameters.push_back(&parameter);
    }
    check_variant(variant, symbol.syntax_at(original.range));
  }
}

void BehaviorChecker::check_variant_signature(const ast::Declaration& syntax, std::span<const Parameter> own,
                                              const Behavior& behavior) {
  const std::vector<ast::Parameter>& written = std::get<ast::Behavior>(syntax.node).parameters;
  if (own.size() != behavior.parameters.size()) {
    error(Code::VariantSignature, syntax.name.range,
          "a variant has as many parameters as its default: {}, not {}", behavior.parameters.size(),
          own.size())
        .note(behavior.range, "the default is here");
    return;
  }
  for (size_t i = 0; i < own.size(); ++i) {
    const Parameter& base = behavior.parameters[i];
    const Type* wanted = base.local->type;
    if (is_error(wanted) || is_error(own[i].local->type)) continue;
    if (own[i].local->type != wanted) {
      error(Code::VariantSignature, written[i].type.range,
            "a variant has the parameter types of its default: {}, not {}", quoted(wanted),
            quoted(own[i].local->type))
          .note(base.local->range, "the default's parameter is here");
    } else if (own[i].default_value &&
               !(base.default_value && are_identical(*own[i].default_value, *base.default_value, *wanted))) {
      error(Code::VariantSignature, written[i].value->range,
            "a variant takes the default arguments of its default, and cannot have others")
          .note(base.local->range, "the default's parameter is here");
    }
  }
}

void BehaviorChecker::check_variant(Variant& variant, const ast::Declaration& syntax) {
  const auto& written = std::get<ast::Behavior>(syntax.node);
  const Scope outer(scopes());
  enclosing().caller = variant.behavior;
  for (const Local* parameter : variant.parameters) scopes().bind(parameter);
  const Damage damage = damage_of(syntax);
  if (written.activity) {
    variant.states.push_back(
        {.range = written.activity->range, .activity = activities_.activity(*written.activity)});
    return;
  }

  const Scope inner(scopes());
  StateNumbers states;
  Seen state_names;
  for (const ast::Member& member : written.members) {
    if (member.kind == MemberKind::Statement) statements_.add_statement(variant.locals, *member.statement);
    if (member.kind == MemberKind::State && names_.is_first(state_names, member.name, "this behavior"))
      states.emplace(member.name.text, StateNumber{uint32_t(states.size()), member.name.range});
  }
  Seen seen;
  bool has_stray_activity = false;
  for (const ast::Member& member : written.members) {
    switch (member.kind) {
      case MemberKind::Enter:
      case MemberKind::Exit:
        check_only(seen, member, "a behavior");
        (member.kind == MemberKind::Enter ? variant.enter : variant.exit) = statements_.block(member.body);
        break;
      case MemberKind::Rule: variant.rules.push_back(rule(member, states, false)); break;
      case MemberKind::State: variant.states.push_back(state(member, states)); break;
      case MemberKind::Do:
        error(Code::Misplaced, member.keyword.range, "`do` stands in a state, not directly in a behavior")
            .with_help(fmt::format("add a state, or write `behavior {}(...) = activity`", syntax.name.text));
        has_stray_activity = true;
        break;
      default: break;
    }
  }
  if (states.empty() && !has_stray_activity)
    error(Code::Empty, variant.range, "a behavior needs at least one state");
}

// ---- States and rules

State BehaviorChecker::state(const ast::Member& syntax, const StateNumbers& states) {
  State result{.name = syntax.name.text, .range = syntax.name.range};
  const Scope scope(scopes());
  Seen seen;
  for (const ast::Member& member : syntax.members) {
    switch (member.kind) {
      case MemberKind::Enter:
      case MemberKind::Exit:
        check_only(seen, member, "a state");
        (member.kind == MemberKind::Enter ? result.enter : result.exit) = statements_.block(member.body);
        break;
      case MemberKind::Do:
        check_only(seen, member, "a state");
        if (member.is_once)
          error(Code::Misplaced, member.keyword.range, "`do once` stands only in an agent")
              .with_help("a state runs its activity once anyway");
        result.activity = activities_.activity(*member.value);
        break;
      case MemberKind::Rule: result.rules.push_back(rule(member, states, true)); break;
      case MemberKind::State:
        error(Code::Misplaced, member.keyword.range, "a state cannot have states")
            .with_help("make them a behavior, and run that with `do`");
        break;
      default:
        error(Code::Misplaced, member.keyword.range, "a state cannot have variables")
            .with_help("declare it in the behavior, and set it in the state's `enter`");
        statements_.local(*member.statement);
    }
  }
  return result;
}

void BehaviorChecker::check_only(Seen& seen, const ast::Member& member, std::string_view owner) {
  const auto [first, is_new] = seen.try_emplace(member.keyword.text, member.keyword.range);
  if (!is_new)
    error(Code::Duplicate, member.keyword.range, "{} has only one `{}`", owner, member.keyword.text)
        .note(first->second, "the first is here");
}

Rule BehaviorChecker::rule(const ast::Member& member, const StateNumbers& states, bool is_in_state) {
  const ast::Rule& syntax = *member.rule;
  Rule result{.range = member.range,
              .head = syntax.head,
              .is_urgent = syntax.urgent.is_written(),
              .trigger = trigger_of(syntax)};
  result.is_once = syntax.once.is_written() || (result.trigger == Trigger::After && !is_in_state);
  if (syntax.target.is_written()) {
    set_target(result, syntax.target, states);
  } else {
    result.effect = syntax.handler ? Effect::Interrupt : Effect::Consume;
  }
  check_rule_place(syntax, result, is_in_state);

  const Scope scope(scopes());
  if (result.trigger == Trigger::Message) bind_message(result.pattern, syntax);
  if (syntax.delay) result.delay = expressions_.value(*syntax.delay, TypeKind::Duration);
  if (syntax.condition) result.condition = expressions_.value(*syntax.condition, TypeKind::Bool);
  if (syntax.handler) result.handler = activities_.activity(*syntax.handler);
  if (syntax.body) result.body = statements_.block(*syntax.body);
  return result;
}

void BehaviorChecker::check_rule_place(const ast::Rule& syntax, const Rule& checked, bool is_in_state) {
  const bool is_outcome = checked.trigger == Trigger::Success || checked.trigger == Trigger::Failure;
  const ast::Word& modifier = syntax.urgent.is_written() ? syntax.urgent : syntax.once;
  if (!is_in_state && is_outcome) {
    error(Code::Misplaced, syntax.head, "`on {}` stands only in a state", syntax.event.text);
  } else if (!is_in_state && checked.effect == Effect::Interrupt) {
    error(Code::Misplaced, syntax.head, "`interrupt` stands only in a state")
        .with_help("to interrupt a whole behavior, put the rule in the state that runs it");
  } else if (is_outcome && modifier.is_written()) {
    error(Code::Misplaced, modifier.range, "`on {}` cannot be `{}`", syntax.event.text, modifier.text);
  } else if (checked.effect == Effect::Consume && syntax.once.is_written()) {
    error(Code::Misplaced, syntax.once.range, "an `on` block takes every such message, and cannot be `once`");
  }
}

void BehaviorChecker::set_target(Rule& checked, const ast::Word& target, const StateNumbers& states) {
  const bool ends_behavior = target.text == "succeed" || target.text == "fail";
  if (const auto found = states.find(target.text); found != states.end()) {
    checked.target = found->second.number;
    names_.mention(target, found->second.range);
    if (ends_behavior) {
      error(Code::AmbiguousName, target.range, "{} could end the behavior, or go to its state of that name",
            quote(target.text))
          .with_help("give the state another name");
    }
  } else if (ends_behavior) {
    names_.mention_builtin(target);
    checked.effect = target.text == "succeed" ? Effect::Succeed : Effect::Fail;
  } else if (!is_lost(target)) {
    Diagnostic& diagnostic = error(Code::UnknownName, target.range, "unknown state {}", quote(target.text));
    if (target.text == "success" || target.text == "failure") {
      const std::string meant = target.text == "success" ? "succeed" : "fail";
      diagnostic.with_fix(fmt::format("write `{}`", meant), target.range, meant);
    }
    names_.suggest(diagnostic, target, [&](NearestWord& nearest) {
      for (const auto& [known, number] : states) nearest.consider(known);
      nearest.consider("succeed");
      nearest.consider("fail");
    });
  }
}

// Declares the names of the fields in the current scope.
void BehaviorChecker::bind_message(MessagePattern& pattern, const ast::Rule& syntax) {
  if (names_outcome(syntax) && symbols().find(syntax.event.text, syntax.head.file) == nullptr) {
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

// ---- Agents

// A message of that name hides the meaning.
bool BehaviorChecker::names_patch(const ast::Rule& syntax) const {
  const Symbol* symbol =
      syntax.event.text == "patched" ? symbols().find("patched", syntax.head.file) : nullptr;
  return syntax.event.text == "patched" && (symbol == nullptr || !symbol->is(DeclarationKind::Message));
}

void BehaviorChecker::check_on_patched(AgentKind& kind, const ast::Member& member, Seen& seen) {
  const ast::Rule& syntax = *member.rule;
  names_.mention_builtin(syntax.event);
  if (const auto [first, is_new] = seen.try_emplace(syntax.event.text, syntax.head); !is_new)
    error(Code::Duplicate, syntax.head, "an agent has only one `on patched`")
        .note(first->second, "the first is here");
  if (syntax.bindings || syntax.condition)
    error(Code::Misplaced, syntax.head, "`on patched` has no fields and no `when`");
  kind.on_patched = statements_.block(*syntax.body);
}

void BehaviorChecker::check_agent(AgentKind& kind, const ast::Agent& syntax) {
  kind.descriptors = names_.selection(syntax.selection).value_or(std::vector<DescriptorValue>());
  for (const ast::Member& member : syntax.members) {
    if (member.kind == MemberKind::Statement) statements_.add_statement(kind.at_spawn, *member.statement);
  }
  Seen seen;
  for (const ast::Member& member : syntax.members) {
    const Scope scope(scopes());
    if (member.kind == MemberKind::Rule && names_patch(*member.rule)) {
      check_on_patched(kind, member, seen);
    } else if (member.kind == MemberKind::Rule) {
      AgentKind::Handler& handler = kind.handlers.emplace_back(AgentKind::Handler{.range = member.range});
      bind_message(handler.pattern, *member.rule);
      if (member.rule->condition)
        handler.condition = expressions_.value(*member.rule->condition, TypeKind::Bool);
      handler.body = statements_.block(*member.rule->body);
    } else if (member.kind == MemberKind::Every) {
      AgentKind::Every& every = kind.every.emplace_back(
          AgentKind::Every{.range = member.range, .body = statements_.block(member.body)});
      const std::optional<Constant> period =
          member.value ? expressions_.constant(*member.value, type(TypeKind::Duration)) : std::nullopt;
      if (!period) continue;
      every.period = value_of<Duration>(*period);
      if (every.period->micros <= 0)
        error(Code::InvalidValue, member.value->range, "`every` needs a time above zero")
            .with_help("for each tick, write `every tick`");
    } else if (member.kind == MemberKind::Mailbox) {
      check_only(seen, member, "an agent");
      const int32_t size = value_of<int32_t>(
          expressions_.constant(*member.value, type(TypeKind::Int)).value_or(Constant{int32_t{1}}));
      if (size < 1 || size > kMaxMailbox)
        error(Code::InvalidValue, member.value->range, "a mailbox holds from 1 to {} messages", kMaxMailbox);
      kind.mailbox = uint32_t(size);
    } else if (member.kind == MemberKind::Do) {
      check_only(seen, member, "an agent");
      kind.activity = activities_.activity(*member.value);
      kind.runs_once = member.is_once;
    }
  }
  if (!kind.activity && !syntax.members.empty())
    kind.activity = std::make_unique<Activity>(Activity{kind.range, activity::ManageTasks{}});
}

}  // namespace bhv::sema
