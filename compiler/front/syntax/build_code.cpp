// Builds expressions, activities and statements.
#include <algorithm>
#include <array>

#include "compiler/front/syntax/literals.h"
#include "compiler/front/syntax/tree_builder.h"

namespace bhv::syntax {
namespace {

using Kind = ast::Expr::Kind;
using StmtKind = ast::Stmt::Kind;

struct StatementKeyword {
  std::string_view text;
  StmtKind kind;
};
constexpr auto kStatementKeywords = std::to_array<StatementKeyword>({
    {"for", StmtKind::For},       {"break", StmtKind::Break},     {"continue", StmtKind::Continue},
    {"return", StmtKind::Return}, {"send", StmtKind::Send},       {"discard", StmtKind::Discard},
    {"become", StmtKind::Become}, {"use", StmtKind::Use},         {"with", StmtKind::With},
    {"place", StmtKind::Place},   {"tick", StmtKind::Tick},       {"expect", StmtKind::Expect},
    {"remove", StmtKind::Remove}, {"seed", StmtKind::Seed},       {"step", StmtKind::Step},
    {"stop", StmtKind::Stop},     {"restart", StmtKind::Restart}, {"despawn", StmtKind::Despawn},
    {"patch", StmtKind::Patch},
});

template <typename Node>
std::unique_ptr<Node> box(Node node) {
  return std::make_unique<Node>(std::move(node));
}

template <typename... Operands>
ast::Expr compound(Kind kind, SourceRange range, ast::Word word, Operands... operands) {
  ast::Expr result{.kind = kind, .range = range, .word = std::move(word)};
  result.operands.reserve(sizeof...(operands));
  (result.operands.push_back(std::move(operands)), ...);
  return result;
}

// Whether `keyword (x)` is better read as the call of a function that has the keyword's name.
bool reads_as_call(const ast::Stmt& statement, bool is_in_test) {
  if (!statement.first || statement.first->kind != Kind::Parentheses) return false;
  switch (statement.kind) {
    case StmtKind::Remove: return true;
    case StmtKind::Tick:
    case StmtKind::Expect:
    case StmtKind::Seed:
    case StmtKind::Step:
    case StmtKind::Stop:
    case StmtKind::Restart:
    case StmtKind::Despawn: return !is_in_test;
    default: return false;
  }
}

}  // namespace

std::vector<ast::Word> TreeBuilder::words(const std::vector<Parser::NameContext*>& names) const {
  std::vector<ast::Word> result;
  result.reserve(names.size());
  for (const auto* name : names) result.push_back(word(name));
  return result;
}

ast::QualifiedName TreeBuilder::qualified_name(Parser::QualifiedNameContext* context) const {
  return {word(context->parts[0]), context->parts.size() > 1 ? word(context->parts[1]) : ast::Word{},
          range(context)};
}

ast::Type TreeBuilder::type(Parser::TypeNameContext* context) {
  ast::Type result{.range = range(context)};
  if (context->form == nullptr) {
    result.name = word(context->start);
    return result;
  }
  const Nesting nesting(*this, 1, context);
  const Token& form = token(context->form);
  result.kind = form.is("map") ? ast::Type::Kind::Map : ast::Type::Kind::Activity;
  if (form.is("[")) result.kind = ast::Type::Kind::List;
  for (auto* inner : context->inner) result.arguments.push_back(type(inner));
  return result;
}

// ---- Expressions

ast::Expr TreeBuilder::string(const antlr4::Token* literal) {
  return read_string(token(literal).text, token(literal).range, diagnostics_);
}

ast::ExprPtr TreeBuilder::boxed(Parser::ExpressionContext* context) {
  return context != nullptr ? box(expr(context)) : nullptr;
}

template <typename Context>
ast::Expr TreeBuilder::chain(Context* context) {
  const Nesting nesting(*this, context->operators.size(), context);
  ast::Expr left = expr(context->operands[0]);
  for (size_t i = 0; i < context->operators.size(); ++i) {
    auto* right = context->operands[i + 1];
    left = compound(Kind::Binary, range(context->start, right->stop), word(context->operators[i]),
                    std::move(left), expr(right));
  }
  return left;
}

ast::Expr TreeBuilder::prefixed(Kind kind, const std::vector<antlr4::Token*>& prefixes,
                                ast::Expr operand) const {
  for (size_t i = prefixes.size(); i-- > 0;) {
    const SourceRange whole{operand.range.file, token(prefixes[i]).range.begin, operand.range.end};
    operand = compound(kind, whole, word(prefixes[i]), std::move(operand));
  }
  return operand;
}

ast::Expr TreeBuilder::expr(Parser::ExpressionContext* context) {
  return context->operands.empty() ? expr(context->ifExpression()) : chain(context);
}
ast::Expr TreeBuilder::expr(Parser::ConjunctionContext* context) { return chain(context); }
ast::Expr TreeBuilder::expr(Parser::SumContext* context) { return chain(context); }
ast::Expr TreeBuilder::expr(Parser::ProductContext* context) { return chain(context); }

ast::Expr TreeBuilder::expr(Parser::IfExpressionContext* context) {
  const Nesting nesting(*this, context->ifs.size(), context);
  ast::Expr result = expr(context->values.back()->expression());
  for (size_t i = context->ifs.size(); i-- > 0;) {
    result =
        compound(Kind::If, range(context->ifs[i], context->stop), word(context->ifs[i]),
                 expr(context->conditions[i]), expr(context->values[i]->expression()), std::move(result));
  }
  return result;
}

ast::Expr TreeBuilder::expr(Parser::ComparisonContext* context) {
  const Nesting nesting(*this, context->nots.size() + (context->op != nullptr ? 1 : 0), context);
  ast::Expr result = expr(context->left);
  if (context->op != nullptr) {
    const SourceRange whole = range(context->left->start, context->stop);
    if (context->right != nullptr) {
      result = compound(Kind::Binary, whole, word(context->op), std::move(result), expr(context->right));
    } else {
      result = compound(token(context->op).is("is") ? Kind::Is : Kind::Doing, whole, word(context->op),
                        std::move(result));
      result.name = box(qualified_name(context->qualifiedName()));
    }
  }
  if (context->nots.empty()) return result;
  return prefixed(Kind::Unary, context->nots, std::move(result));
}

ast::Expr TreeBuilder::expr(Parser::UnaryContext* context) {
  if (context->signs.empty()) return expr(context->operand);
  const Nesting nesting(*this, context->signs.size(), context);
  return prefixed(Kind::Unary, context->signs, expr(context->operand));
}

ast::Expr TreeBuilder::expr(Parser::PostfixContext* context) {
  const Nesting nesting(*this, context->suffixes.size(), context);
  ast::Expr result = expr(context->head);
  for (auto* suffix : context->suffixes) {
    const SourceRange whole = range(context->start, suffix->stop);
    if (token(suffix->start).is(".")) {
      result = compound(Kind::Member, whole, word(suffix->stop), std::move(result));
    } else {
      result = compound(Kind::Index, whole, {}, std::move(result), expr(suffix->expression()));
    }
  }
  return result;
}

ast::Expr TreeBuilder::expr(Parser::PrimaryContext* context) {
  if (context->named != nullptr) return expr(context->named);
  const Token& first = token(context->token);
  if (first.kind == TokenKind::Number) return read_number(first.text, first.range, diagnostics_);
  if (first.kind == TokenKind::String) return string(context->token);
  if (first.kind == TokenKind::Keyword)
    return compound(first.is("new") ? Kind::New : Kind::Spawn, range(context), word(context->stop));
  if (first.is("none")) return {.kind = Kind::None, .range = first.range};
  if (first.kind == TokenKind::Reserved)
    return compound(first.is("self") ? Kind::Self : Kind::Bool, first.range, word(context->token));
  const Nesting nesting(*this, 1, context);
  if (first.is("(")) return compound(Kind::Parentheses, range(context), {}, expr(context->argument()->value));
  ast::Expr list{.kind = Kind::List, .range = range(context)};
  list.operands.reserve(context->elements.size());
  for (auto* element : context->elements) list.operands.push_back(expr(element));
  return list;
}

ast::Expr TreeBuilder::expr(Parser::ReferenceContext* context) {
  return {.kind = context->call != nullptr ? Kind::Call : Kind::Name,
          .range = range(context),
          .word = word(context->word),
          .operands = arguments(context->call)};
}

std::vector<ast::Expr> TreeBuilder::arguments(Parser::ArgumentsContext* context) {
  std::vector<ast::Expr> result;
  if (context == nullptr) return result;
  const Nesting nesting(*this, 1, context);
  result.reserve(context->items.size());
  for (auto* item : context->items) result.push_back(expr(item->value));
  return result;
}

// ---- Activities

ast::Expr TreeBuilder::expr(Parser::ActivityContext* context) {
  const Nesting nesting(*this, context->prefixes.size() + context->limits.size(), context);
  ast::Expr result;
  if (context->value != nullptr) {
    result = expr(context->value);
  } else {
    auto* with_block = context->blockActivity();
    result = prefixed(Kind::Prefixed, context->prefixes,
                      with_block != nullptr ? expr(with_block) : expr(context->reference()));
  }
  for (size_t i = 0; i < context->limits.size(); ++i) {
    auto* duration = context->durations[i];
    result = compound(Kind::Limited, range(context->start, duration->stop), word(context->limits[i]),
                      std::move(result), expr(duration));
  }
  return result;
}

ast::Expr TreeBuilder::expr(Parser::BlockActivityContext* context) {
  ast::Expr result{.kind = Kind::Combine, .range = range(context), .word = word(context->keyword)};
  if (result.word.text == "run") {
    result.kind = Kind::Run;
    result.block = box(block(context->block()));
  } else if (result.word.text == "tasks") {
    result.kind = Kind::Tasks;
    result.tasks = box(task_list(context->taskList()));
  } else {
    const Nesting nesting(*this, 1, context);
    for (auto* part : context->parts) result.operands.push_back(expr(part));
  }
  return result;
}

ast::TaskList TreeBuilder::task_list(Parser::TaskListContext* context) {
  const Nesting nesting(*this, 1, context);
  ast::TaskList list{.range = range(context)};
  for (auto* item : context->items) {
    if (auto* procedural = item->statement()) {
      list.statements.push_back(statement(procedural));
      continue;
    }
    ast::Task& added = list.tasks.emplace_back(task(item->task()));
    added.range = range(item);
    added.percent = word(item->percent);
    added.weight = boxed(item->expression());
  }
  return list;
}

ast::Task TreeBuilder::task(Parser::TaskContext* context) {
  return {.range = range(context),
          .is_interruptible = context->isInterruptible != nullptr,
          .activity = expr(context->activity())};
}

// ---- Statements

ast::Block TreeBuilder::block(Parser::BlockContext* context) {
  const Nesting nesting(*this, 1, context);
  ast::Block result{.range = range(context)};
  result.statements.reserve(context->items.size());
  for (auto* item : context->items) result.statements.push_back(statement(item));
  return result;
}

ast::Stmt TreeBuilder::statement(Parser::StatementContext* context) {
  if (context->keyword != nullptr) return keyword_statement(context);
  if (auto* target = context->postfix()) {
    return {.kind = context->assign != nullptr ? StmtKind::Assign : StmtKind::Evaluate,
            .range = range(context),
            .word = word(context->assign),
            .first = box(expr(target)),
            .second = boxed(context->first)};
  }
  if (auto* declared = context->localDeclaration()) return local(declared);
  if (auto* conditional = context->ifStatement()) return if_statement(conditional);
  return stub(context->stubStatement());
}

ast::Stmt TreeBuilder::keyword_statement(Parser::StatementContext* context) {
  ast::Stmt result{
      .kind =
          std::ranges::find(kStatementKeywords, token(context->keyword).text, &StatementKeyword::text)->kind,
      .range = range(context),
      .keyword = word(context->keyword),
      .name = word(context->name()),
      .word = word(context->slot),
      .first = boxed(context->first),
      .second = boxed(context->second),
      .arguments = arguments(context->arguments())};
  if (auto* body = context->block()) result.body = box(block(body));
  if (result.kind == StmtKind::Become) result.value = box(qualified_name(context->qualifiedName()));
  if (result.kind == StmtKind::Use) result.name = word(context->stop);
  if (result.kind == StmtKind::Tick && result.second) result.kind = StmtKind::TickUntil;
  if (context->fault != nullptr) {
    result.kind = StmtKind::ExpectFault;
    result.second = box(string(context->fault));
  }
  if (context->path != nullptr) result.first = box(string(context->path));
  if (!reads_as_call(result, is_in_test_)) return result;
  return {
      .range = result.range,
      .first = box(compound(Kind::Call, result.range, result.keyword, std::move(result.first->operands[0])))};
}

ast::Stmt TreeBuilder::local(Parser::LocalDeclarationContext* context) {
  auto* stated = context->typeName();
  return {.kind = token(context->keyword).is("let") ? StmtKind::Let : StmtKind::Var,
          .range = range(context),
          .keyword = word(context->keyword),
          .name = declared(context->declaredName()),
          .type = stated != nullptr ? box(type(stated)) : nullptr,
          .first = boxed(context->expression())};
}

ast::Stmt TreeBuilder::if_statement(Parser::IfStatementContext* context) {
  const size_t count = context->ifs.size();
  const Nesting nesting(*this, count - 1, context);
  std::unique_ptr<ast::Block> rest =
      context->blocks.size() > count ? box(block(context->blocks.back())) : nullptr;
  for (size_t i = count; i-- > 0;) {
    ast::Stmt link{.kind = StmtKind::If,
                   .range = range(context->ifs[i], context->stop),
                   .keyword = word(context->ifs[i]),
                   .first = boxed(context->conditions[i]),
                   .body = box(block(context->blocks[i])),
                   .else_body = std::move(rest)};
    rest = box(ast::Block{.range = link.range});
    rest->statements.push_back(std::move(link));
  }
  return std::move(rest->statements[0]);
}

ast::Stmt TreeBuilder::stub(Parser::StubStatementContext* context) {
  ast::Stmt result{.kind = StmtKind::Stub,
                   .range = range(context),
                   .keyword = word(context->start),
                   .name = word(context->name()),
                   .word = word(context->end),
                   .first = boxed(context->takes),
                   .second = boxed(context->answer)};
  if (auto* bindings = context->bindings()) result.bindings = words(bindings->names);
  if (auto* body = context->block()) result.body = box(block(body));
  return result;
}

}  // namespace bhv::syntax
