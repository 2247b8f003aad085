#include "compiler/front/sema/statement_checker.h"

#include "compiler/front/sema/activity_checker.h"
#include "compiler/front/sema/call_checker.h"
#include "compiler/front/sema/drive_changes.h"
#include "compiler/front/sema/expression_checker.h"
#include "compiler/front/sema/list_checker.h"
#include "compiler/front/sema/match_checker.h"
#include "compiler/front/sema/test_checker.h"
#include "compiler/front/sema/type_checker.h"

namespace bhv::sema {

using Kind = ast::Stmt::Kind;

Block StatementChecker::block(const ast::Block& syntax) {
  const Scope scope(scopes());
  Block result;
  result.reserve(syntax.statements.size());
  for (const ast::Stmt& it : syntax.statements) add_statement(result, it);
  return result;
}

void StatementChecker::add_statement(Block& block, const ast::Stmt& syntax) {
  if (std::optional<Stmt> checked = statement(syntax)) block.push_back(std::move(*checked));
}

// After an error there may be none.
std::optional<Stmt> StatementChecker::statement(const ast::Stmt& syntax) {
  const SourceRange range = syntax.range;
  switch (syntax.kind) {
    case Kind::Let:
    case Kind::Var: return Stmt{range, local(syntax)};
    case Kind::Assign: {
      stmt::Assign checked = assignment(syntax);
      accumulate_drive_change(checked);
      return Stmt{range, std::move(checked)};
    }
    case Kind::Evaluate:
      if (lists_.is_change(without_parentheses(*syntax.first)))
        return lists_.change(without_parentheses(*syntax.first));
      return Stmt{range, evaluation(*syntax.first)};
    case Kind::If:
      return Stmt{range, stmt::If{expressions_.value(*syntax.first, TypeKind::Bool), block(*syntax.body),
                                  syntax.else_body ? block(*syntax.else_body) : Block()}};
    case Kind::Match: return Stmt{range, matches_.statement(syntax)};
    case Kind::For: return for_loop(syntax);
    case Kind::Break:
    case Kind::Continue:
      if (!enclosing().is_in_loop) {
        Diagnostic& diagnostic =
            error(Code::Misplaced, range, "`{}` stands only inside a `for` loop", syntax.keyword.text);
        if (enclosing().runner == Runner::AgentInTest)
          diagnostic.note("it cannot leave a stub or a `with` block");
      }
      return syntax.kind == Kind::Break ? Stmt{range, stmt::Break{}} : Stmt{range, stmt::Continue{}};
    case Kind::Return: return Stmt{range, return_statement(syntax)};
    case Kind::Send: return send(syntax);
    case Kind::Discard: {
      placement_.allow_agent_use(syntax.keyword.range);
      const Symbol* message = names_.resolve(syntax.name, DeclarationKind::Message);
      if (message == nullptr) return std::nullopt;
      return Stmt{range, stmt::Discard{&message->as<Message>()}};
    }
    case Kind::Remove: return Stmt{range, lists_.removal(*syntax.first)};
    case Kind::Become: {
      placement_.allow_agent_use(syntax.keyword.range);
      const std::optional<DescriptorValue> chosen = names_.descriptor_value(*syntax.value);
      if (!chosen) return std::nullopt;
      return Stmt{range, stmt::Become{*chosen}};
    }
    case Kind::Use: return use(syntax);
    case Kind::Seed:
    case Kind::Step:
    case Kind::Stop:
    case Kind::Restart:
    case Kind::Despawn:
    case Kind::With:
    case Kind::Place:
    case Kind::Tick:
    case Kind::TickUntil:
    case Kind::Expect:
    case Kind::ExpectFault:
    case Kind::Patch:
    case Kind::Stub: break;
  }
  return tests_.test_statement(syntax);
}

stmt::Declare StatementChecker::local(const ast::Stmt& syntax) {
  const Type* stated = syntax.type ? written_types_.resolve(*syntax.type) : nullptr;
  ExprPtr initial = syntax.first ? expressions_.value_expecting(*syntax.first, stated) : nullptr;
  const Type* local_type = stated != nullptr ? stated : type_rules_.inferred_type(syntax.name, initial.get());
  initial = initial ? type_rules_.convert(std::move(initial), local_type)
                    : make(syntax.name.range, local_type,
                           expr::Value{expressions_.initial_value(local_type, syntax.name.range)});
  return {names_.declare_local(syntax.name, local_type, syntax.kind == Kind::Var), std::move(initial)};
}

stmt::Evaluate StatementChecker::evaluation(const ast::Expr& syntax) {
  const ast::Expr& bare = without_parentheses(syntax);
  if (bare.kind != ast::Expr::Kind::Call && activities_.is_activity(bare)) {
    error(Code::ActivityAsStatement, bare.range, "{} is an activity, not a statement", quoted(bare.range))
        .with_help("run it with `do`, as a task, or as a part of a `sequence`");
    return {invalid(bare.range)};
  }
  ExprPtr checked = expressions_.expression(bare);
  const bool is_used = has_effect(bare) && !std::holds_alternative<expr::Construct>(checked->node);
  if (!is_used && !is_error(checked->type)) {
    Diagnostic& diagnostic = error(Code::UnusedValue, bare.range, "this value is not used");
    if (enclosing().function != nullptr && enclosing().function->result->kind != TypeKind::Void) {
      diagnostic.with_fix("to make it the function's result, write `return` before it",
                          {syntax.range.file, syntax.range.begin, syntax.range.begin}, "return ");
    } else {
      diagnostic.with_help("a statement is an assignment, a call, or starts with a keyword");
    }
  }
  return {std::move(checked)};
}

StatementChecker::Iteration StatementChecker::iteration(const ast::Expr& from, const ast::Expr* to) {
  const ast::Expr& first = without_parentheses(from);
  ExprPtr source;
  ExprPtr end;
  const Type* element = type(TypeKind::Entity);
  if (to != nullptr) {
    element = type(TypeKind::Int);
    source = expressions_.value(first, element);
    end = expressions_.value(*to, element);
  } else if (first.kind == ast::Expr::Kind::Name && first.word.text == "targets" &&
             scopes().find("targets") == nullptr && names_.find_value(first.word).symbol == nullptr) {
    placement_.allow_agent_use(first.range);
    names_.mention_builtin(first.word);
    source = make(first.range, types().list(element), expr::BuiltinCall{Builtin::Targets, {}});
  } else {
    source = expressions_.enum_members(first);
    if (!source) source = expressions_.expression(first);
    source = source->type->kind == TypeKind::None
                 ? type_rules_.convert(std::move(source), type(TypeKind::Group))
                 : type_rules_.settle(std::move(source));
    if (is_list(source->type)) {
      element = source->type->element;
    } else if (source->type->kind == TypeKind::Map) {
      element = source->type->key;
    } else if (source->type->kind != TypeKind::Group) {
      source = type_rules_.mismatch(*type_rules_.require_value(std::move(source)),
                                    "a range such as `0..n`, a list, an enum, a group or a map");
      element = source->type;
    }
  }
  return {std::move(source), std::move(end), element};
}

Stmt StatementChecker::for_loop(const ast::Stmt& syntax) {
  auto [source, end, element] = iteration(*syntax.first, syntax.second.get());
  const Scope scope(scopes());
  enclosing().is_in_loop = true;
  const Local* variable = names_.declare_local(syntax.name, element);
  if (end)
    return {syntax.range, stmt::ForRange{variable, std::move(source), std::move(end), block(*syntax.body)}};
  return {syntax.range, stmt::ForEach{variable, std::move(source), block(*syntax.body)}};
}

stmt::Return StatementChecker::return_statement(const ast::Stmt& syntax) {
  const Function* function = enclosing().function;
  const Type* expected = function != nullptr ? function->result : nullptr;
  ExprPtr result = syntax.first ? expressions_.value_expecting(*syntax.first, expected) : nullptr;
  if (function == nullptr) {
    error(Code::Misplaced, syntax.keyword.range, "`return` stands only in a function");
  } else if (function->result->kind == TypeKind::Void) {
    if (result && !is_error(result->type)) {
      error(Code::TypeMismatch, result->range, "{} has no result to return", quote(function->name))
          .with_help(fmt::format("give it one with `-> {}` after its parameters",
                                 type_name(*types().settled(result->type))));
    }
  } else if (result) {
    result = type_rules_.convert(std::move(result), function->result);
  } else if (!is_error(function->result)) {
    error(Code::TypeMismatch, syntax.range, "{} must return {}", quote(function->name),
          quoted(function->result));
  }
  return {std::move(result)};
}

std::optional<Stmt> StatementChecker::send(const ast::Stmt& syntax) {
  ExprPtr receiver = expressions_.value(*syntax.first);
  const TypeKind kind = receiver->type->kind;
  const bool can_receive = kind == TypeKind::Entity || kind == TypeKind::Group || kind == TypeKind::None;
  receiver = can_receive ? type_rules_.settle(std::move(receiver))
                         : type_rules_.mismatch(*receiver, "an entity or a group");
  const Symbol* symbol = names_.resolve(syntax.name, DeclarationKind::Message);
  if (symbol == nullptr) {
    calls_.check_alone(syntax.arguments);
    return std::nullopt;
  }
  const auto& message = symbol->as<Message>();
  return Stmt{
      syntax.range,
      stmt::Send{&message, calls_.arguments(syntax.name, syntax.arguments, message.fields, message.range),
                 std::move(receiver)}};
}

std::optional<Stmt> StatementChecker::use(const ast::Stmt& syntax) {
  placement_.allow_agent_use(syntax.keyword.range);
  UseSlot slot = UseSlot::Personality;
  if (syntax.word.text == "parent") slot = UseSlot::ParentScript;
  if (syntax.word.text == "target") slot = UseSlot::TargetScript;
  if (syntax.name.text == "none") return Stmt{syntax.range, stmt::Use{slot, nullptr}};

  const Symbol* symbol = names_.resolve(
      syntax.name, slot == UseSlot::Personality ? DeclarationKind::Personality : DeclarationKind::Script);
  if (symbol == nullptr) return std::nullopt;
  if (slot != UseSlot::Personality &&
      symbol->as<Script>().is_target_script != (slot == UseSlot::TargetScript)) {
    const std::string other = slot == UseSlot::TargetScript ? "parent" : "target";
    error(Code::TypeMismatch, syntax.name.range, "{} is a {} script, not a {} script", quote(symbol->name()),
          other, syntax.word.text)
        .with_fix(fmt::format("write `use {} script {}`", other, symbol->name()), syntax.word.range, other);
  }
  return Stmt{syntax.range, stmt::Use{slot, symbol->declaration}};
}

stmt::Assign StatementChecker::assignment(const ast::Stmt& syntax) {
  stmt::Assign result{.target = expressions_.value(*syntax.first)};
  const Type* target_type = result.target->type;
  result.value = expressions_.value_expecting(*syntax.second, target_type);
  if (!placement_.is_writable(*result.target)) return result;
  if (syntax.word.text == "=") {
    result.value = type_rules_.convert(std::move(result.value), target_type);
    return result;
  }
  result.op = operator_for(std::string_view(syntax.word.text).substr(0, syntax.word.text.size() - 1));
  // The target itself must not be converted.
  ExprPtr operand = make(result.target->range, target_type, expr::Invalid{});
  const Type* outcome = type_rules_.operate(syntax.word, *result.op, operand, result.value);
  if (outcome != target_type && !is_error(outcome)) {
    type_rules_.suggest_conversion(
        error(Code::TypeMismatch, result.value->range, "this makes {}, but {} is {}", quoted(outcome),
              quoted(result.target->range), quoted(target_type)),
        *result.value, target_type->kind == TypeKind::Int ? TypeKind::Int : TypeKind::Error);
  }
  return result;
}

}  // namespace bhv::sema
