#include "compiler/front/sema/call_checker.h"

#include <algorithm>

#include "compiler/front/sema/activity_checker.h"
#include "compiler/front/sema/expression_checker.h"
#include "compiler/front/sema/test_checker.h"

namespace bhv::sema {
namespace {

using Kind = ast::Expr::Kind;

std::string count_of(size_t least, size_t most) {
  if (most == 0) return "no arguments";
  if (least != most) return fmt::format("{} to {} arguments", least, most);
  return fmt::format("{} argument{}", most, most == 1 ? "" : "s");
}

}  // namespace

ExprPtr CallChecker::call(const ast::Expr& syntax) {
  const ast::Word& callee = syntax.word;
  const Local* local = scopes().find(callee.text);
  const Symbol* symbol = names_.find_unhidden(callee);
  const BuiltinInfo* info = find_builtin(callee.text);
  names_.mention(callee, symbol, local);
  if (symbol != nullptr && symbol->is(DeclarationKind::Function) && !symbol->is_unusable)
    return function_call(syntax, symbol->as<Function>());
  if (local == nullptr && symbol == nullptr) {
    if (info != nullptr || callee.text == "pending" || callee.text == "starts")
      names_.mention_builtin(callee);
    if (info != nullptr) return builtin_call(syntax, *info);
    if (callee.text == "pending") return pending(syntax);
    if (callee.text == "starts") return tests_.starts(syntax);
  }

  if ((symbol != nullptr && symbol->is_unusable) || (local != nullptr && is_error(local->type)))
    return invalid(syntax.range);
  if (activities_.is_activity(syntax)) {
    error(Code::ActivityAsStatement, syntax.range,
          "{} is an activity, and cannot be called from a statement or an expression", quote(callee.text))
        .note("activities take time, and statements take none")
        .with_help("run it with `do`, as a task, or as a part of a `sequence`");
    return invalid(syntax.range);
  }
  if (local == nullptr && symbol == nullptr) {
    names_.report_unknown(callee, Wanted::Function);
  } else {
    Diagnostic& diagnostic =
        error(Code::TypeMismatch, callee.range, "{} is {}, not a function", quote(callee.text),
              local != nullptr ? "a local" : describe(*symbol->declaration));
    diagnostic.note(local != nullptr ? local->range : symbol->declaration->range,
                    info != nullptr ? "this hides the built-in" : "it is declared here");
    if (symbol != nullptr && symbol->is(DeclarationKind::Message))
      diagnostic.with_help(fmt::format("write `send {}(...) to receiver`", callee.text));
  }
  check_alone(syntax.operands);
  return invalid(syntax.range);
}

ExprPtr CallChecker::function_call(const ast::Expr& syntax, const Function& function) {
  if (!placement_.allow_run_time(syntax.range)) return invalid(syntax.range);
  if (function.is_extern) {
    placement_.allow_agent_use(syntax.word.range);
  } else if (enclosing().runner == Runner::Test) {
    call_graph().add_test_call(function, syntax.word.range);
  }
  if (enclosing().stubbed != nullptr)
    call_graph().add_stub_call(*enclosing().test, *enclosing().stubbed, function, syntax.word.range);
  placement_.note_call(function, syntax.word.range);
  return make(syntax.range, function.result,
              expr::Call{&function, arguments(syntax.word, syntax.operands, function.parameters, function)});
}

// ---- Built-ins

ExprPtr CallChecker::builtin_call(const ast::Expr& syntax, const BuiltinInfo& info) {
  if (info.parameter_count == BuiltinInfo::kNoParentheses) {
    error(Code::TypeMismatch, syntax.range, "{} is a value, not a function", quote(info.name))
        .with_fix(fmt::format("write `{}`", info.name), syntax.range, syntax.word.text);
    return invalid(syntax.range);
  }
  if (info.needs != BuiltinInfo::Needs::Nothing && !placement_.allow_run_time(syntax.range))
    return invalid(syntax.range);
  if (info.needs == BuiltinInfo::Needs::Agent) placement_.allow_agent_use(syntax.word.range);
  const bool takes_any = info.parameter_count == BuiltinInfo::kAnyCount;
  const auto count = size_t(info.parameter_count);
  if (!takes_any && !check_count(syntax.word, syntax.operands, count, count)) return invalid(syntax.range);
  if (info.result == BuiltinInfo::kVaries) return numeric_call(syntax, info.builtin);

  Arguments given;
  for (const ast::Expr& operand : syntax.operands) {
    const TypeKind wanted = takes_any ? BuiltinInfo::kVaries : info.parameters[given.size()];
    given.push_back(wanted == BuiltinInfo::kVaries ? overloaded_argument(operand, info.builtin)
                                                   : expressions_.value(operand, wanted));
  }
  const bool converts = info.builtin == Builtin::ToFloat || info.builtin == Builtin::ToInt;
  if (converts && given[0]->type->kind == info.result) {
    // Multiplying by one keeps every value, and keeps `int(x)` from being assigned.
    ExprPtr one = make(syntax.range, type(TypeKind::Int), expr::Value{{int32_t{1}}});
    return make(syntax.range, type(info.result),
                expr::Binary{BinaryOp::Multiply, std::move(given[0]),
                             type_rules_.convert(std::move(one), type(info.result))});
  }
  return make(syntax.range, type(info.result), expr::BuiltinCall{info.builtin, std::move(given)});
}

// `min`, `max`, `clamp` and `abs`, whose arguments and result have one type.
ExprPtr CallChecker::numeric_call(const ast::Expr& syntax, Builtin builtin) {
  Arguments given;
  const Type* common = type(TypeKind::Int);
  bool is_sound = true;
  for (const ast::Expr& operand : syntax.operands) {
    const Expr& argument = *given.emplace_back(expressions_.value(operand));
    if (argument.type->kind == TypeKind::Duration ||
        (argument.type->kind == TypeKind::Float && is_number(common))) {
      common = argument.type;
    } else if (!is_number(argument.type)) {
      type_rules_.mismatch(argument, "a number or a duration");
      is_sound = false;
    }
  }
  if (!is_sound) return invalid(syntax.range);
  for (ExprPtr& argument : given) {
    argument = type_rules_.convert(std::move(argument), common);
    is_sound &= !is_error(argument->type);
  }
  return is_sound ? make(syntax.range, common, expr::BuiltinCall{builtin, std::move(given)})
                  : invalid(syntax.range);
}

ExprPtr CallChecker::overloaded_argument(const ast::Expr& syntax, Builtin builtin) {
  if (builtin == Builtin::Nearest) return expressions_.value(syntax, types().list(type(TypeKind::Node)));
  // `position_of` also takes an entity, so a value that hides a node keeps its meaning.
  const bool expects_node = builtin == Builtin::PositionOf && names_.doubt_about(syntax) == Doubt::Full;
  ExprPtr given = expressions_.expression(syntax, expects_node ? type(TypeKind::Node) : nullptr);
  if (builtin == Builtin::Len && given->type->kind == TypeKind::Map) return given;
  given = type_rules_.require_value(std::move(given));
  const auto one_of = [&](std::initializer_list<TypeKind> kinds, std::string_view wanted) {
    if (given->type->kind == TypeKind::None && is_handle(type(*kinds.begin())))
      return type_rules_.convert(std::move(given), type(*kinds.begin()));
    return std::ranges::count(kinds, given->type->kind) > 0 ? type_rules_.settle(std::move(given))
                                                            : type_rules_.mismatch(*given, wanted);
  };
  switch (builtin) {
    case Builtin::ToFloat:
    case Builtin::ToInt:
      if (given->type->kind == TypeKind::Duration)
        return type_rules_.convert(std::move(given), type(TypeKind::Float));
      return one_of({TypeKind::Int, TypeKind::Float}, "a number");
    case Builtin::Alive:
      return one_of({TypeKind::Entity, TypeKind::Group, TypeKind::Board}, "an entity, a group or a board");
    case Builtin::PositionOf: return one_of({TypeKind::Entity, TypeKind::Node}, "an entity or a node");
    case Builtin::Destroy: return one_of({TypeKind::Group, TypeKind::Board}, "a group or a board");
    case Builtin::Len:
      given = one_of({TypeKind::Group, TypeKind::List}, "a list, a group or a map");
      return given->type->kind != TypeKind::Group || placement_.allow_run_time(syntax.range)
                 ? std::move(given)
                 : invalid(syntax.range);
    default: return type_rules_.settle(std::move(given));
  }
}

ExprPtr CallChecker::pending(const ast::Expr& syntax) {
  if (!placement_.allow_agent_use(syntax.word.range) || !check_count(syntax.word, syntax.operands, 1, 1))
    return invalid(syntax.range);
  const ast::Word* named = name_argument(syntax.operands[0], "a message");
  const Symbol* message = named != nullptr ? names_.resolve(*named, DeclarationKind::Message) : nullptr;
  return message != nullptr ? make(syntax.range, type(TypeKind::Int), expr::Pending{&message->as<Message>()})
                            : invalid(syntax.range);
}

// ---- Arguments

bool CallChecker::check_count(const ast::Word& callee, std::span<const ast::Expr> given, size_t least,
                              size_t most, const Declaration* declaration) {
  if (given.size() >= least && given.size() <= most) return true;
  Diagnostic& diagnostic = error(Code::ArgumentCount, callee.range, "{} takes {}, not {}", quote(callee.text),
                                 count_of(least, most), given.size());
  if (declaration != nullptr) diagnostic.note(declaration->range, "it is declared here");
  const auto has_decimal_comma = [](const ast::Expr& a, const ast::Expr& b) {
    return a.kind == Kind::Int && (b.kind == Kind::Int || b.kind == Kind::Duration) &&
           a.range.end + 1 == b.range.begin;
  };
  if (given.size() > most && std::ranges::adjacent_find(given, has_decimal_comma) != given.end()) {
    diagnostic.with_help("a number has a decimal point, not a decimal comma");
  }
  check_alone(given);
  return false;
}

bool CallChecker::check_count(const ast::Word& callee, std::span<const ast::Expr> given,
                              std::span<const Parameter> expected, const Declaration* declaration) {
  size_t least = expected.size();
  while (least > 0 && expected[least - 1].default_value) --least;
  const auto left_out = expected.subspan(std::min(given.size(), expected.size()));
  if (given.size() < least && left_out.front().default_value) {
    const Local& required = *expected[least - 1].local;
    error(Code::ArgumentCount, callee.range, "{} takes {}, not {}", quote(callee.text),
          count_of(least, expected.size()), given.size())
        .note(required.range, fmt::format("{} has no default, so no argument before it can be left out",
                                          quote(required.name)));
    check_alone(given);
    return false;
  }
  return check_count(callee, given, least, expected.size(), declaration);
}

Arguments CallChecker::arguments(const ast::Word& callee, std::span<const ast::Expr> given,
                                 std::span<const Parameter> expected, const Declaration& declaration) {
  Arguments result;
  if (!check_count(callee, given, expected, &declaration)) return result;
  for (size_t i = 0; i < expected.size(); ++i) {
    result.push_back(i < given.size() ? expressions_.value(given[i], expected[i].local->type)
                                      : expressions_.default_argument(expected[i], callee.range));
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
    if (!activities_.is_activity(bare)) {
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
