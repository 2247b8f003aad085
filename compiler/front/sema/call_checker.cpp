#include "compiler/front/sema/call_checker.h"

#include <algorithm>

#include "compiler/front/sema/activity_checker.h"
#include "compiler/front/sema/expression_checker.h"
#include "compiler/front/sema/instantiator.h"
#include "compiler/front/sema/test_checker.h"
#include "compiler/front/sema/variant_checker.h"

namespace bhv::sema {

ExprPtr CallChecker::call(const ast::Expr& syntax, const Type* expected) {
  const ast::Word& callee = syntax.word;
  // The error that hid the expected type may be the only mistake.
  const bool may_be_case = expected != nullptr && is_error(expected) && symbols().is_member_name(callee.text);
  if (const Lookup found = names_.find_case(callee, expected); found.symbol != nullptr) {
    names_.mention_member(callee, *found.symbol);
    if (found.rival == nullptr) return construction(syntax, callee, *found.symbol, *found.member);
    if (!may_be_case) names_.report_rivals(callee, found);
    check_alone(syntax.operands);
    return invalid(syntax.range);
  }
  const Local* local = scopes().find(callee.text);
  const Symbol* symbol = names_.find_unhidden(callee);
  const BuiltinInfo* info = find_builtin(callee.text);
  names_.mention(callee, symbol, local);
  if (symbol != nullptr && symbol->is(DeclarationKind::Function) && !symbol->is_unusable)
    return function_call(syntax, *symbol);
  if (symbol != nullptr && symbol->is(DeclarationKind::Struct))
    return construction(syntax, callee, *symbol, 0);
  if (symbol != nullptr && symbol->is(DeclarationKind::ExternType) && !symbol->is_unusable)
    return tests_.extern_value(syntax, *symbol->declaration);
  if (local == nullptr && symbol == nullptr) {
    if (info != nullptr || callee.text == "pending" || callee.text == "remaining" ||
        callee.text == "starts" || callee.text == "finish")
      names_.mention_builtin(callee);
    if (info != nullptr) return builtin_call(syntax, *info);
    if (variants_.is_base(callee)) return base_call(syntax);
    if (callee.text == "pending") return pending(syntax);
    if (callee.text == "remaining") return remaining(syntax);
    if (callee.text == "starts") return tests_.starts(syntax);
    if (callee.text == "finish") return tests_.finish(syntax);
    if (is_builtin_statement(callee.text)) {
      error(Code::TypeMismatch, syntax.range, "{} changes a list, and gives no value", quote(callee.text));
      return invalid(syntax.range);
    }
  }

  if (may_be_case || (symbol != nullptr && symbol->is_unusable) ||
      (local != nullptr && is_error(local->type)))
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

ExprPtr CallChecker::case_call(const ast::Expr& syntax) {
  const ast::Word& left = syntax.name->first;
  const ast::Word& member = syntax.name->second;
  const Symbol* owner = names_.find_unhidden(left);
  const Local* local = scopes().find(left.text);
  if (local != nullptr || (owner != nullptr && !owner->is_unusable && !owner->is(DeclarationKind::Enum))) {
    names_.mention(left, owner, local);
    error(Code::TypeMismatch, syntax.name->range, "only a member of an enum is called after a dot")
        .with_help(fmt::format("there are no methods; a function is called as `{}({}, ...)`", member.text,
                               left.text));
  } else if (names_.resolve(left, DeclarationKind::Enum) != nullptr) {
    if (const std::optional<uint32_t> index = names_.resolve_member(*owner, member))
      return construction(syntax, member, *owner, *index);
  }
  check_alone(syntax.operands);
  return invalid(syntax.range);
}

ExprPtr CallChecker::construction(const ast::Expr& syntax, const ast::Word& name, const Symbol& owner,
                                  uint32_t case_index) {
  if (owner.is_unusable) return invalid(syntax.range);
  const Type* result = types().declared(*owner.declaration);
  if (result->kind == TypeKind::Enum ||
      (result->kind == TypeKind::Union && result->cases[case_index].fields.empty())) {
    error(Code::ArgumentCount, syntax.range, "{} has no fields, and is written without parentheses",
          quote(name.text))
        .with_fix("remove them", {name.range.file, name.range.end, syntax.range.end}, "");
    return invalid(syntax.range);
  }
  const bool is_struct = result->kind == TypeKind::Struct;
  Arguments fields = arguments(
      name, syntax.operands, is_struct ? owner.as<Struct>().fields : owner.as<Enum>().fields[case_index],
      is_struct ? owner.declaration->range : owner.member_ranges.find(name.text)->second);
  return fields.empty() ? invalid(syntax.range)
                        : make(syntax.range, result, expr::Construct{case_index, std::move(fields)});
}

ExprPtr CallChecker::function_call(const ast::Expr& syntax, const Symbol& symbol) {
  const auto& function = symbol.as<Function>();
  if (!placement_.allow_run_time(syntax.range)) return invalid(syntax.range);
  if (function.is_extern) {
    placement_.allow_agent_use(syntax.word.range);
  } else if (enclosing().runner == Runner::Test) {
    call_graph().add_test_call(function, syntax.word.range);
  }
  if (enclosing().stubbed != nullptr)
    call_graph().add_stub_call(*enclosing().test, *enclosing().stubbed, function, syntax.word.range);
  placement_.note_call(function, syntax.word.range);
  return call_of_choice(syntax, symbol, 0);
}

ExprPtr CallChecker::base_call(const ast::Expr& syntax) {
  const std::optional<uint32_t> choice = variants_.base_choice(syntax.word, DeclarationKind::Function);
  if (choice && placement_.allow_run_time(syntax.range))
    return call_of_choice(syntax, *enclosing().defined, *choice);
  check_alone(syntax.operands);
  return invalid(syntax.range);
}

ExprPtr CallChecker::call_of_choice(const ast::Expr& syntax, const Symbol& symbol, uint32_t choice) {
  const auto& function = symbol.as<Function>();
  Arguments given =
      arguments(syntax.word, syntax.operands, function.parameters, function.range, !function.is_extern);
  Instantiator::Types given_types;
  for (const ExprPtr& each : given) given_types.push_back(each->type);
  const Function& callee = instances_.function(symbol, choice, given_types, syntax.range);
  return make(syntax.range, function.result, expr::Call{&callee, std::move(given)});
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
  if (info.needs == BuiltinInfo::Needs::Test &&
      !placement_.allow_in_tests(syntax.word.range, quote(info.name), true))
    return invalid(syntax.range);
  if (info.needs == BuiltinInfo::Needs::Agent) placement_.allow_agent_use(syntax.word.range);
  const bool takes_any = info.parameter_count == BuiltinInfo::kAnyCount;
  const std::optional<WrittenArguments> written = builtin_arguments(syntax);
  if (!written) return invalid(syntax.range);
  if (const Local* parts =
          info.builtin == Builtin::Len ? names_.activity_list(syntax.operands[0]) : nullptr) {
    return placement_.allow_run_time(syntax.range)
               ? make(syntax.range, type(TypeKind::Int), expr::PartCount{parts})
               : invalid(syntax.range);
  }
  if (info.result == BuiltinInfo::kVaries) return numeric_call(syntax, *written, info.builtin);

  Arguments given;
  for (const WrittenArgument& each : *written) {
    const TypeKind wanted = takes_any ? BuiltinInfo::kVaries : info.parameters[given.size()];
    given.push_back(wanted == BuiltinInfo::kVaries ? overloaded_argument(*each.syntax, info.builtin)
                                                   : expressions_.value(*each.syntax, wanted));
    given.back()->rank = each.rank;
  }
  if (info.builtin == Builtin::AddNode) tests_.check_added_node(*given[0], *given[1]);
  Builtin builtin = info.builtin;
  if (builtin == Builtin::ToInt && is_enum(given[0]->type)) builtin = Builtin::Ordinal;
  if (builtin == Builtin::Capacity && given[0]->type->kind == TypeKind::List) builtin = Builtin::Len;
  const bool converts = info.builtin == Builtin::ToFloat || info.builtin == Builtin::ToInt;
  if (converts && given[0]->type->kind == info.result) {
    // Multiplying by one keeps every value, and keeps `int(x)` from being assigned.
    ExprPtr one = make(syntax.range, type(TypeKind::Int), expr::Value{{int32_t{1}}});
    return make(syntax.range, type(info.result),
                expr::Binary{BinaryOp::Multiply, std::move(given[0]),
                             type_rules_.convert(std::move(one), type(info.result))});
  }
  return make(syntax.range, type(info.result), expr::BuiltinCall{builtin, std::move(given)});
}

// `min`, `max`, `clamp` and `abs`, whose arguments and result have one type.
ExprPtr CallChecker::numeric_call(const ast::Expr& syntax, const WrittenArguments& written, Builtin builtin) {
  Arguments given;
  const Type* common = type(TypeKind::Int);
  bool is_sound = true;
  for (const WrittenArgument& each : written) {
    const Expr& argument = *given.emplace_back(expressions_.value(*each.syntax));
    if (argument.type->kind == TypeKind::Duration ||
        (argument.type->kind == TypeKind::Float && is_number(common))) {
      common = argument.type;
    } else if (!is_number(argument.type)) {
      type_rules_.mismatch(argument, "a number or a duration");
      is_sound = false;
    }
  }
  if (!is_sound) return invalid(syntax.range);
  for (size_t index = 0; index < given.size(); ++index) {
    ExprPtr& argument = given[index];
    argument = type_rules_.convert(std::move(argument), common);
    argument->rank = written[index].rank;
    is_sound &= !is_error(argument->type);
  }
  return is_sound ? make(syntax.range, common, expr::BuiltinCall{builtin, std::move(given)})
                  : invalid(syntax.range);
}

ExprPtr CallChecker::overloaded_argument(const ast::Expr& syntax, Builtin builtin) {
  if (builtin == Builtin::Nearest) return argument({&syntax}, types().list(type(TypeKind::Node)), true);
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
      if (builtin == Builtin::ToInt && is_enum(given->type)) return given;
      if (given->type->kind == TypeKind::Duration)
        return type_rules_.convert(std::move(given), type(TypeKind::Float));
      return one_of({TypeKind::Int, TypeKind::Float}, "a number");
    case Builtin::Alive:
      return one_of({TypeKind::Entity, TypeKind::Group, TypeKind::Board}, "an entity, a group or a board");
    case Builtin::PositionOf: return one_of({TypeKind::Entity, TypeKind::Node}, "an entity or a node");
    case Builtin::Destroy: return one_of({TypeKind::Group, TypeKind::Board}, "a group or a board");
    case Builtin::Capacity:
      return is_list(given->type) ? type_rules_.settle(std::move(given))
                                  : type_rules_.mismatch(*given, "a list");
    case Builtin::Len:
      given = one_of({TypeKind::Group, TypeKind::List, TypeKind::BoundedList}, "a list, a group or a map");
      return given->type->kind != TypeKind::Group || placement_.allow_run_time(syntax.range)
                 ? std::move(given)
                 : invalid(syntax.range);
    default: return type_rules_.settle(std::move(given));
  }
}

// For a built-in that asks the agent about one declaration. Null after an error.
const Symbol* CallChecker::named_by_argument(const ast::Expr& syntax, DeclarationKind kind) {
  if (!placement_.allow_agent_use(syntax.word.range) || !check_count(syntax.word, syntax.operands, 1))
    return nullptr;
  const ast::Word* named = name_argument(syntax.operands[0], describe(kind));
  return named != nullptr ? names_.resolve(*named, kind) : nullptr;
}

ExprPtr CallChecker::remaining(const ast::Expr& syntax) {
  const Symbol* cooldown = named_by_argument(syntax, DeclarationKind::Cooldown);
  return cooldown != nullptr
             ? make(syntax.range, type(TypeKind::Duration), expr::Remaining{&cooldown->as<NamedCooldown>()})
             : invalid(syntax.range);
}

ExprPtr CallChecker::pending(const ast::Expr& syntax) {
  const Symbol* message = named_by_argument(syntax, DeclarationKind::Message);
  return message != nullptr ? make(syntax.range, type(TypeKind::Int), expr::Pending{&message->as<Message>()})
                            : invalid(syntax.range);
}

}  // namespace bhv::sema
