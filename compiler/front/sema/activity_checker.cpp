#include "compiler/front/sema/activity_checker.h"

#include <algorithm>
#include <span>

#include "compiler/front/sema/builtins.h"
#include "compiler/front/sema/call_checker.h"
#include "compiler/front/sema/expression_checker.h"
#include "compiler/front/sema/instantiator.h"
#include "compiler/front/sema/match_checker.h"
#include "compiler/front/sema/outcomes.h"
#include "compiler/front/sema/statement_checker.h"
#include "compiler/front/sema/task_checker.h"
#include "compiler/front/sema/type_checker.h"
#include "compiler/front/sema/variant_checker.h"

namespace bhv::sema {
namespace {

using Kind = ast::Expr::Kind;

template <typename Node>
ActivityPtr make_activity(SourceRange range, Node node) {
  return std::make_unique<Activity>(Activity{range, std::move(node)});
}

ActivityPtr no_activity(SourceRange range) { return make_activity(range, activity::Invalid{}); }

ActivityPtr prefixed(const ast::Expr& syntax, ActivityPtr body) {
  if (syntax.word.text == "loop") return make_activity(syntax.range, activity::Loop{std::move(body)});
  return make_activity(syntax.range, activity::Atomic{std::move(body)});
}

Combinator combinator_for(std::string_view keyword) {
  if (keyword == "priority") return Combinator::Priority;
  if (keyword == "sequence") return Combinator::Sequence;
  if (keyword == "fallback") return Combinator::Fallback;
  return keyword == "all" ? Combinator::All : Combinator::Race;
}

bool names_activity(const Symbol* symbol) {
  return symbol != nullptr && (symbol->is(DeclarationKind::Action) || symbol->is(DeclarationKind::Behavior) ||
                               symbol->is(DeclarationKind::TaskList));
}

// The parser reads `loop (A)` as a call too.
bool is_builtin_call(const ast::Expr& syntax) {
  return syntax.kind == Kind::Call && (is_builtin_activity(syntax.word.text) || syntax.word.text == "loop" ||
                                       syntax.word.text == "atomic");
}

// Of an action or a behavior.
const std::vector<Parameter>& parameters_of(const Symbol& symbol) {
  return symbol.is(DeclarationKind::Action) ? symbol.as<Action>().parameters
                                            : symbol.as<Behavior>().parameters;
}

Callee callee_for(const Symbol& symbol) {
  if (symbol.is(DeclarationKind::Action)) return &symbol.as<Action>();
  return &symbol.as<Behavior>();
}

}  // namespace

ActivityPtr ActivityChecker::activity(const ast::Expr& syntax) {
  return with_outcome(of_any_form(without_parentheses(syntax)));
}

ActivityPtr ActivityChecker::with_outcome(ActivityPtr checked) const {
  checked->outcome = outcome_of(*checked, type(TypeKind::Error));
  return checked;
}

const Type* ActivityChecker::handed_back(const Activity& checked, bool is_result, const ast::Word& name) {
  if (const Type* found = is_result ? checked.outcome.result : checked.outcome.reason) return found;
  Diagnostic& diagnostic = error(Code::TypeMismatch, name.range, "there is no {} for {}",
                                 is_result ? "result" : "reason", quote(name.text));
  if (std::holds_alternative<activity::Call>(checked.node)) {
    diagnostic.note(checked.range,
                    is_result ? "this is not declared with `-> T`" : "this is not declared with `fails T`");
  } else {
    diagnostic.note(checked.range,
                    is_result
                        ? "this can succeed without a result, or with results of several types"
                        : "the parts that can make this fail have no reason, or reasons of several types");
  }
  return type(TypeKind::Error);
}

ActivityPtr ActivityChecker::of_any_form(const ast::Expr& syntax) {
  const SourceRange range = syntax.range;
  switch (syntax.kind) {
    case Kind::Invalid: return no_activity(range);
    case Kind::Name:
    case Kind::Call: return named_activity(syntax, false);
    case Kind::Run: return make_activity(range, activity::Run{statements_.block(*syntax.block)});
    case Kind::Tasks: {
      TaskList& checked = tasks_.new_task_list(syntax.word.range);
      tasks_.check_task_list(checked, *syntax.tasks);
      return make_activity(range, activity::Tasks{&checked});
    }
    case Kind::Combine:
    case Kind::Braces: return combination(syntax);
    case Kind::Prefixed: return prefixed(syntax, activity(syntax.operands[0]));
    case Kind::Limited: return limited(syntax);
    case Kind::If:
      return make_activity(
          range,
          activity::If{expressions_.value(syntax.operands[0], TypeKind::Bool), activity(syntax.operands[1]),
                       syntax.operands.size() > 2 ? activity(syntax.operands[2]) : nullptr});
    case Kind::Match: return make_activity(range, matches_.activity(syntax));
    case Kind::Let:
      error(Code::Misplaced, range,
            "among activities, `let` stands only in a `sequence`, before the parts that use it");
      names_.declare_local(syntax.word, type(TypeKind::Error));
      return no_activity(range);
    case Kind::For: return for_each(syntax);
    case Kind::Try:
      return make_activity(range, activity::Try{activity(syntax.operands[0]), activity(syntax.operands[1])});
    case Kind::Spread: return spread(syntax);
    case Kind::Index:
      if (const Local* parts = names_.activity_list(syntax.operands[0]))
        return make_activity(range,
                             activity::Pick{parts, expressions_.value(syntax.operands[1], TypeKind::Int)});
      break;
    default: break;
  }
  error(Code::TypeMismatch, range, "expected an activity, found a value")
      .with_help("a condition becomes an activity in `check(...)` or `until(...)`");
  return no_activity(range);
}

ActivityPtr ActivityChecker::combination(const ast::Expr& syntax) {
  const bool is_branch = syntax.kind == Kind::Braces;
  if (syntax.operands.empty() && is_branch) return make_activity(syntax.range, activity::Run{});
  if (syntax.operands.empty())
    error(Code::Empty, syntax.range, "`{}` needs at least one part", syntax.word.text);
  activity::Combine combine{is_branch ? Combinator::Sequence : combinator_for(syntax.word.text), {}};
  const Scope scope(scopes());
  for (const ast::Expr& part : syntax.operands) {
    const bool declares = part.kind == Kind::Let && combine.combinator == Combinator::Sequence;
    combine.parts.push_back(declares ? with_outcome(let(part)) : activity(part));
  }
  return make_activity(syntax.range, std::move(combine));
}

ActivityPtr ActivityChecker::let(const ast::Expr& syntax) {
  const Type* stated = syntax.type ? written_types_.resolve(*syntax.type) : nullptr;
  const ast::Expr& given = without_parentheses(syntax.operands[0]);
  const bool is_member = names_.find_value(given.word, stated).member.has_value() &&
                         (given.kind == Kind::Name || given.kind == Kind::Call);
  activity::Let result{};
  if (!is_member && (is_activity(given) || (given.kind == Kind::Call && variants_.is_base(given.word)))) {
    result.body = activity(given);
    const Type* found = handed_back(*result.body, true, syntax.word);
    if (stated != nullptr && stated != found && !is_error(stated))
      type_rules_.mismatch(Expr{given.range, found, {}}, quoted(stated));
    if (stated == nullptr) stated = found;
  } else {
    result.value = expressions_.value_expecting(given, stated);
    if (stated == nullptr) stated = type_rules_.inferred_type(syntax.word, result.value.get());
    result.value = type_rules_.convert(std::move(result.value), stated);
  }
  result.local = names_.declare_local(syntax.word, stated);
  return make_activity(syntax.range, std::move(result));
}

ActivityPtr ActivityChecker::limited(const ast::Expr& syntax) {
  ActivityPtr body = activity(syntax.operands[0]);
  const std::string& word = syntax.word.text;
  if (word == "cooldown") return cooldown(syntax, std::move(body));
  if (word == "while")
    return make_activity(syntax.range, activity::While{std::move(body), expressions_.value(syntax.operands[1],
                                                                                           TypeKind::Bool)});
  return make_activity(syntax.range,
                       activity::Timed{word == "for" ? TimeLimit::For : TimeLimit::Within, std::move(body),
                                       expressions_.value(syntax.operands[1], TypeKind::Duration)});
}

ActivityPtr ActivityChecker::cooldown(const ast::Expr& syntax, ActivityPtr body) {
  const ast::Word* name = syntax.name ? &syntax.name->first : nullptr;
  const ast::Expr* duration = &syntax.operands[1];
  // The parser reads the end of `A cooldown Volley (d)` as a call.
  const bool starts_with_name =
      name == nullptr && (duration->kind == Kind::Call || duration->kind == Kind::Name);
  const Symbol* first = starts_with_name ? names_.find_unhidden(duration->word) : nullptr;
  if (first != nullptr && first->is(DeclarationKind::Cooldown)) {
    name = &duration->word;
    if (duration->operands.size() != 1) {
      error(Code::TypeMismatch, duration->range, "expected one duration after the name of the cooldown")
          .with_help(fmt::format("write it as in `cooldown {} 3s`", name->text));
      return body;
    }
    duration = &duration->operands.front();
  }
  const Symbol* shared = name != nullptr ? names_.resolve(*name, DeclarationKind::Cooldown) : nullptr;
  return make_activity(syntax.range,
                       activity::Cooldown{std::move(body), expressions_.value(*duration, TypeKind::Duration),
                                          shared != nullptr ? &shared->as<NamedCooldown>() : nullptr});
}

ActivityPtr ActivityChecker::for_each(const ast::Expr& syntax) {
  auto [source, end, element] =
      statements_.iteration(syntax.operands[0], syntax.operands.size() > 2 ? &syntax.operands[1] : nullptr);
  const auto* builtin = std::get_if<expr::BuiltinCall>(&source->node);
  if (source->type->kind == TypeKind::Map || (builtin != nullptr && builtin->builtin == Builtin::Targets)) {
    error(Code::TypeMismatch, source->range,
          "as an activity, `for` runs over a range, a list, an enum or a group")
        .with_help("copy the items into a `[T; N]` first");
  }
  const Scope scope(scopes());
  const Local* variable = names_.declare_local(syntax.word, element);
  return make_activity(syntax.range, activity::For{variable, std::move(source), std::move(end),
                                                   activity(syntax.operands.back())});
}

ActivityPtr ActivityChecker::spread(const ast::Expr& syntax) {
  const Local* parts = names_.activity_list(syntax.operands[0]);
  if (parts == nullptr)
    type_rules_.mismatch(*expressions_.value(syntax.operands[0]), "a parameter of type `[activity]`");
  const Scope scope(scopes());
  const Local* part =
      names_.declare_local(syntax.name->first, type(parts != nullptr ? TypeKind::Activity : TypeKind::Error));
  return make_activity(syntax.range, activity::Spread{combinator_for(syntax.word.text), part, parts,
                                                      activity(syntax.operands[1])});
}

ActivityPtr ActivityChecker::named_activity(const ast::Expr& syntax, bool is_argument) {
  const ast::Word& word = syntax.word;
  const Local* local = scopes().find(word.text);
  const Symbol* symbol = names_.find_unhidden(word);
  const bool is_parameter = local != nullptr && local->type->kind == TypeKind::Activity;
  if (is_parameter || !is_builtin_call(syntax)) names_.mention(word, symbol, local);
  if (is_parameter) {
    const std::vector<const Type*>& expected = local->type->parameters;
    if (!calls_.check_count(word, syntax.operands, expected.size())) return no_activity(syntax.range);
    activity::Call call{local, {}};
    for (size_t i = 0; i < expected.size(); ++i)
      call.arguments.push_back(activity_argument({&syntax.operands[i]}, expected[i], false));
    return make_activity(syntax.range, std::move(call));
  }
  if ((symbol != nullptr && symbol->is_unusable) || (local != nullptr && is_error(local->type)))
    return no_activity(syntax.range);
  if (is_builtin_call(syntax)) return builtin_activity(syntax);
  if (syntax.kind == Kind::Call && variants_.is_base(word)) {
    if (const std::optional<uint32_t> choice = variants_.base_choice(word, DeclarationKind::Behavior))
      return activity_call(syntax, *enclosing().defined, *choice);
    calls_.check_alone(syntax.operands);
    return no_activity(syntax.range);
  }

  if (symbol != nullptr && symbol->is(DeclarationKind::TaskList)) {
    if (syntax.kind == Kind::Call) {
      error(Code::TypeMismatch, syntax.range, "a task list is named without parentheses")
          .with_fix(fmt::format("write `{}`", word.text), syntax.range, word.text);
    }
    placement_.note_call(*symbol->declaration, word.range);
    return make_activity(syntax.range, activity::Tasks{&symbol->as<TaskList>()});
  }
  if (syntax.kind == Kind::Name &&
      (names_activity(symbol) ? !is_argument : local == nullptr && is_builtin_activity(word.text))) {
    const bool has_parameters =
        names_activity(symbol) ? !parameters_of(*symbol).empty() : word.text != "manage_tasks";
    Diagnostic& diagnostic =
        error(Code::TypeMismatch, word.range, "{} is started with parentheses", quote(word.text));
    diagnostic.with_help(fmt::format("write `{}({})`", word.text, has_parameters ? "..." : ""));
    if (!has_parameters) diagnostic.replacement = {word.range, word.text + "()"};
    return no_activity(syntax.range);
  }
  if (names_activity(symbol)) return activity_call(syntax, *symbol);

  if (local == nullptr && symbol == nullptr && find_builtin(word.text) == nullptr &&
      !is_builtin_statement(word.text)) {
    names_.report_unknown(word, Wanted::Activity);
  } else {
    std::string_view what = local != nullptr ? "a value" : "a built-in";
    if (local != nullptr && is_activity_list(local->type)) what = "a list of activities";
    if (symbol != nullptr) what = describe(*symbol->declaration);
    Diagnostic& diagnostic =
        error(Code::TypeMismatch, word.range, "{} is {}, not an activity", quote(word.text), what);
    if (syntax.kind == Kind::Call && local == nullptr)
      diagnostic.with_help("put statements in `run { ... }`, and a condition in `check(...)`");
  }
  calls_.check_alone(syntax.operands);
  return no_activity(syntax.range);
}

ActivityPtr ActivityChecker::builtin_activity(const ast::Expr& syntax) {
  const std::string& word = syntax.word.text;
  names_.mention_builtin(syntax.word);
  const bool is_sound = is_builtin_activity(word) ? calls_.builtin_arguments(syntax).has_value()
                                                  : calls_.check_count(syntax.word, syntax.operands, 1);
  if (!is_sound) return no_activity(syntax.range);
  if (syntax.operands.empty()) {
    placement_.note_call(call_graph().manage_tasks(), syntax.word.range);
    return make_activity(syntax.range, activity::ManageTasks{});
  }
  const ast::Expr& operand = syntax.operands[0];
  if (word == "wait")
    return make_activity(syntax.range, activity::Wait{expressions_.value(operand, TypeKind::Duration)});
  if (word == "until")
    return make_activity(syntax.range, activity::Until{expressions_.value(operand, TypeKind::Bool)});
  if (word == "check")
    return make_activity(syntax.range, activity::Check{expressions_.value(operand, TypeKind::Bool)});
  return prefixed(syntax, activity(operand));
}

ActivityPtr ActivityChecker::activity_call(const ast::Expr& syntax, const Symbol& symbol,
                                           uint32_t first_variant) {
  const std::vector<Parameter>& expected = parameters_of(symbol);
  // `base` always leads to a later variant, so it is no recursion.
  if (first_variant == 0) placement_.note_call(*symbol.declaration, syntax.word.range);
  const std::optional<WrittenArguments> written =
      calls_.match_arguments(syntax.word, syntax.operands, expected, symbol.declaration->range);
  if (!written) return no_activity(syntax.range);
  const bool is_behavior = symbol.is(DeclarationKind::Behavior);
  activity::Call call{callee_for(symbol), {}, first_variant};
  Instantiator::Types given_types;
  for (size_t i = 0; i < expected.size(); ++i) {
    const Type* wanted = expected[i].local->type;
    call.arguments.push_back((*written)[i].syntax != nullptr
                                 ? activity_argument((*written)[i], wanted, is_behavior)
                                 : expressions_.default_argument(expected[i], syntax.word.range));
    const auto* value = std::get_if<ExprPtr>(&call.arguments.back());
    given_types.push_back(value != nullptr ? (*value)->type : wanted);
  }
  if (is_behavior) call.callee = &instances_.behavior(symbol, given_types, syntax.range);
  return make_activity(syntax.range, std::move(call));
}

CallArgument ActivityChecker::activity_argument(const WrittenArgument& written, const Type* wanted,
                                                bool may_instantiate) {
  const ast::Expr& bare = without_parentheses(*written.syntax);
  if (is_error(wanted)) {
    calls_.check_alone({&bare, 1});
    return invalid(bare.range);
  }
  if (wanted->kind == TypeKind::Activity) {
    if (!wanted->parameters.empty()) return callee_argument(bare, wanted);
    return passed_activity(bare);
  }
  if (is_activity_list(wanted)) return list_argument(bare);
  if (bare.kind != Kind::Call || !is_activity(bare) || names_.find_case(bare.word, wanted).symbol != nullptr)
    return calls_.argument({&bare, written.rank}, wanted, may_instantiate);
  error(Code::TypeMismatch, bare.range, "expected {}, found an activity", quoted(wanted));
  return invalid(bare.range);
}

ActivityPtr ActivityChecker::passed_activity(const ast::Expr& syntax) {
  const ast::Expr& bare = without_parentheses(syntax);
  return bare.kind == Kind::Name ? with_outcome(named_activity(bare, true)) : activity(bare);
}

CallArgument ActivityChecker::list_argument(const ast::Expr& syntax) {
  if (const Local* passed_on = names_.activity_list(syntax)) return Callee(passed_on);
  if (syntax.kind != Kind::List) {
    error(Code::TypeMismatch, syntax.range, "expected a list of activities, such as `[dig(), rest()]`");
    return invalid(syntax.range);
  }
  if (syntax.operands.empty()) error(Code::Empty, syntax.range, "a list of activities needs at least one");
  std::vector<ActivityPtr> parts;
  parts.reserve(syntax.operands.size());
  for (const ast::Expr& part : syntax.operands) parts.push_back(passed_activity(part));
  return parts;
}

CallArgument ActivityChecker::callee_argument(const ast::Expr& syntax, const Type* wanted) {
  const ast::Word* word =
      calls_.name_argument(syntax, fmt::format("an action or a behavior that is an {}", quoted(wanted)));
  if (word == nullptr) return invalid(syntax.range);
  const Symbol* symbol = names_.find_unhidden(*word);
  names_.mention(*word, symbol, scopes().find(word->text));
  const auto fitting = [&](const Type* found, Callee callee) -> CallArgument {
    if (found == wanted) return callee;
    return type_rules_.mismatch(Expr{word->range, found, {}}, quoted(wanted));
  };
  if (const Local* local = scopes().find(word->text)) return fitting(local->type, local);
  if (symbol == nullptr && is_builtin_activity(word->text)) {
    error(Code::TypeMismatch, word->range, "only an action or a behavior can be passed by name")
        .with_help(fmt::format("wrap `{}` in a behavior", word->text));
  } else if (symbol == nullptr) {
    names_.report_unknown(*word, Wanted::Activity);
  } else if (symbol->is_unusable) {
    return invalid(syntax.range);
  } else if (symbol->is(DeclarationKind::Action) || symbol->is(DeclarationKind::Behavior)) {
    placement_.note_call(*symbol->declaration, word->range);
    std::vector<const Type*> parameter_types;
    for (const Parameter& parameter : parameters_of(*symbol))
      parameter_types.push_back(parameter.local->type);
    return fitting(types().activity(std::move(parameter_types)), callee_for(*symbol));
  } else {
    names_.report_wrong_kind(*word, *symbol, "an action or a behavior");
  }
  return invalid(syntax.range);
}

// Whether this can be meant only as an activity.
bool ActivityChecker::is_activity(const ast::Expr& syntax) const {
  switch (syntax.kind) {
    case Kind::Run:
    case Kind::Tasks:
    case Kind::Combine:
    case Kind::Prefixed:
    case Kind::For:
    case Kind::Spread:
    case Kind::Try:
    case Kind::Limited: return true;
    case Kind::Index: return names_.activity_list(syntax.operands[0]) != nullptr;
    case Kind::If:
    case Kind::Match:
      return std::ranges::any_of(std::span(syntax.operands).subspan(1), [&](const ast::Expr& branch) {
        const ast::Expr& bare = without_parentheses(branch);
        return bare.kind == Kind::Braces || (is_activity(bare) && !symbols().is_member_name(bare.word.text));
      });
    case Kind::Name:
    case Kind::Call: {
      if (const Local* local = scopes().find(syntax.word.text))
        return local->type->kind == TypeKind::Activity;
      const Symbol* symbol = names_.find_unhidden(syntax.word);
      return symbol != nullptr ? names_activity(symbol) && !symbol->is_unusable : is_builtin_call(syntax);
    }
    default: return false;
  }
}

}  // namespace bhv::sema
