// The part of the CallChecker that matches arguments with parameters.
#include <algorithm>
#include <string>
#include <utility>

#include "compiler/front/sema/activity_checker.h"
#include "compiler/front/sema/call_checker.h"
#include "compiler/front/sema/expression_checker.h"

namespace bhv::sema {
namespace {

using Kind = ast::Expr::Kind;

std::string count_of(size_t least, size_t most) {
  if (most == 0) return "no arguments";
  if (least != most) return fmt::format("{} to {} arguments", least, most);
  return fmt::format("{} argument{}", most, most == 1 ? "" : "s");
}

bool has_label(const ast::Expr& argument) { return bool(argument.label); }

}  // namespace

Diagnostic& CallChecker::report_count(const ast::Word& callee, std::span<const ast::Expr> given, size_t least,
                                      size_t most) {
  Diagnostic& diagnostic = error(Code::ArgumentCount, callee.range, "{} takes {}, not {}", quote(callee.text),
                                 count_of(least, most), given.size());
  const auto has_decimal_comma = [](const ast::Expr& a, const ast::Expr& b) {
    return a.kind == Kind::Int && (b.kind == Kind::Int || b.kind == Kind::Duration) &&
           a.range.end + 1 == b.range.begin;
  };
  if (given.size() > most && std::ranges::adjacent_find(given, has_decimal_comma) != given.end())
    diagnostic.with_help("a number has a decimal point, not a decimal comma");
  return diagnostic;
}

bool CallChecker::check_count(const ast::Word& callee, std::span<const ast::Expr> given, size_t count) {
  if (const auto named = std::ranges::find_if(given, has_label); named != given.end()) {
    error(Code::UnknownName, named->label->range, "the parameters of {} have no names", quote(callee.text));
  } else if (given.size() != count) {
    report_count(callee, given, count, count);
  } else {
    return true;
  }
  check_alone(given);
  return false;
}

std::optional<WrittenArguments> CallChecker::match_arguments(const ast::Word& callee,
                                                             std::span<const ast::Expr> given,
                                                             std::span<const Parameter> expected,
                                                             SourceRange declared) {
  std::vector<Formal> formals;
  formals.reserve(expected.size());
  for (const Parameter& each : expected)
    formals.push_back({each.local->name, each.local->range, each.default_value.has_value()});
  return match(callee, given, formals, declared);
}

std::optional<WrittenArguments> CallChecker::builtin_arguments(const ast::Expr& call) {
  std::vector<Formal> formals;
  for (const std::string_view name : builtin_parameters(call.word.text)) formals.push_back({name});
  if (!formals.empty() && formals[0].name.ends_with("...")) {
    if (!check_count(call.word, call.operands, call.operands.size())) return std::nullopt;
    formals.resize(call.operands.size());
  }
  return match(call.word, call.operands, formals, std::nullopt);
}

std::optional<WrittenArguments> CallChecker::match(const ast::Word& callee, std::span<const ast::Expr> given,
                                                   std::span<const Formal> formals,
                                                   std::optional<SourceRange> declared) {
  const auto positional = size_t(std::ranges::find_if(given, has_label) - given.begin());
  size_t least = formals.size();
  while (least > 0 && formals[least - 1].has_default) --least;
  if (given.size() > formals.size() || (positional == given.size() && given.size() < least)) {
    Diagnostic& diagnostic = report_count(callee, given, least, formals.size());
    if (given.size() < least && formals[given.size()].has_default) {
      const Formal& required = formals[least - 1];
      diagnostic
          .note(*required.range, fmt::format("{} has no default, so no argument before it can be left out",
                                             quote(required.name)))
          .with_help(fmt::format("give it by its name: `{}: ...`", required.name));
    } else if (declared) {
      diagnostic.note(*declared, "it is declared here");
    }
    check_alone(given);
    return std::nullopt;
  }

  WrittenArguments result(formals.size());
  bool is_sound = true;
  for (size_t index = 0; index < given.size(); ++index) {
    if (index < positional) {
      result[index].syntax = &given[index];
    } else {
      is_sound &= match_label(callee, {&given[index], uint32_t(index + 1)}, formals, result);
    }
  }
  std::vector<std::string> missing;
  for (size_t index = 0; is_sound && index < formals.size(); ++index) {
    if (result[index].syntax == nullptr && !formals[index].has_default)
      missing.push_back(quote(formals[index].name));
  }
  if (is_sound && missing.empty()) return result;
  if (!missing.empty()) {
    Diagnostic& diagnostic =
        error(Code::ArgumentCount, callee.range, "{} needs {} for {}", quote(callee.text),
              missing.size() == 1 ? "an argument" : "arguments", join_words(missing, "and"));
    if (declared) diagnostic.note(*declared, "it is declared here");
  }
  check_alone(given);
  return std::nullopt;
}

// For an argument that has a name, or that follows one with a name.
bool CallChecker::match_label(const ast::Word& callee, WrittenArgument argument,
                              std::span<const Formal> formals, WrittenArguments& result) {
  const ast::Expr& given = *argument.syntax;
  if (!given.label) {
    error(Code::Misplaced, given.range, "after a named argument, every argument needs its name");
    return false;
  }
  const ast::Word& label = *given.label;
  const auto formal = std::ranges::find(formals, label.text, &Formal::name);
  if (formal == formals.end()) {
    names_.suggest(error(Code::UnknownName, label.range, "{} has no parameter {}", quote(callee.text),
                         quote(label.text)),
                   label, [&](NearestWord& nearest) {
                     for (const Formal& each : formals) nearest.consider(each.name);
                   });
    return false;
  }
  if (formal->range) names_.mention(label, formal->range);
  WrittenArgument& slot = result[size_t(formal - formals.begin())];
  if (slot.syntax != nullptr) {
    error(Code::Duplicate, label.range, "this call gives {} twice", quote(label.text))
        .note(slot.syntax->range, "the first is here");
    return false;
  }
  slot = argument;
  return true;
}

ExprPtr CallChecker::argument(const WrittenArgument& written, const Type* wanted, bool may_instantiate) {
  ExprPtr checked = expressions_.value_expecting(*written.syntax, wanted);
  if (!may_instantiate || !stands_for(checked->type, wanted))
    checked = type_rules_.convert(std::move(checked), wanted);
  checked->rank = written.rank;
  return checked;
}

Arguments CallChecker::arguments(const ast::Word& callee, std::span<const ast::Expr> given,
                                 std::span<const Parameter> expected, SourceRange declared,
                                 bool may_instantiate) {
  Arguments result;
  for (const WrittenArgument& each :
       match_arguments(callee, given, expected, declared).value_or(WrittenArguments())) {
    const Parameter& parameter = expected[result.size()];
    result.push_back(each.syntax != nullptr ? argument(each, parameter.local->type, may_instantiate)
                                            : expressions_.default_argument(parameter, callee.range));
  }
  return result;
}

// Finds the errors inside arguments that have no parameter to be held against.
void CallChecker::check_alone(std::span<const ast::Expr> given) {
  for (const ast::Expr& argument : given) {
    const ast::Expr& bare = without_parentheses(argument);
    if (bare.kind == Kind::Name) {
      const Symbol* symbol = names_.find_unhidden(bare.word);
      names_.mention(bare.word, symbol, scopes().find(bare.word.text));
      if (symbol != nullptr) continue;
    }
    if (names_.activity_list(bare) != nullptr) continue;
    if (bare.kind == Kind::List) {
      check_alone(bare.operands);
    } else if (!activities_.is_activity(bare) || symbols().is_member_name(bare.word.text)) {
      expressions_.expression(bare, type(TypeKind::Error));
    } else if (bare.kind != Kind::Name && !enclosing().needs_constant) {
      activities_.activity(bare);
    }
  }
}

const ast::Word* CallChecker::name_argument(const ast::Expr& syntax, std::string_view what) {
  if (syntax.kind == Kind::Name) return &syntax.word;
  error(Code::TypeMismatch, syntax.range, "expected the name of {}", what);
  return nullptr;
}

// Declares names for the first of `fields`, which is null after an error.
std::vector<const Local*> CallChecker::bindings(const ast::Word& owner, std::span<const ast::Word> names,
                                                const std::vector<Parameter>* fields) {
  if (fields != nullptr && names.size() > fields->size()) {
    error(Code::ArgumentCount, names[fields->size()].range, "{} has {} to name, not {}", quote(owner.text),
          count_of(fields->size(), fields->size()), names.size());
  }
  std::vector<const Local*> locals;
  for (const ast::Word& bound : names) {
    const Type* field_type = fields != nullptr && locals.size() < fields->size()
                                 ? (*fields)[locals.size()].local->type
                                 : type(TypeKind::Error);
    locals.push_back(bound.text == "_" ? nullptr : names_.declare_local(bound, field_type));
  }
  return locals;
}

}  // namespace bhv::sema
