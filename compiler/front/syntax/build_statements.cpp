// Builds blocks and statements.
#include <algorithm>
#include <array>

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
  if (auto* match = context->matchStatement()) return match_statement(match);
  if (auto* spawn = context->placedSpawn()) return {.range = range(context), .first = box(expr(spawn))};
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

ast::Stmt TreeBuilder::match_statement(Parser::MatchStatementContext* context) {
  const Nesting nesting(*this, 1, context);
  ast::Stmt result{.kind = StmtKind::Match,
                   .range = range(context),
                   .keyword = word(context->start),
                   .first = boxed(context->expression())};
  for (auto* arm : context->arms) {
    result.patterns.push_back(pattern(arm->pattern()));
    if (auto* single = arm->statement()) {
      result.arms.emplace_back(ast::Block{.range = range(single)}).statements.push_back(statement(single));
    } else {
      result.arms.push_back(block(arm->block()));
    }
  }
  return result;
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
