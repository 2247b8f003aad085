// Builds types, expressions and activities.
#include <algorithm>
#include <optional>

#include "compiler/front/syntax/literals.h"
#include "compiler/front/syntax/tree_builder.h"

namespace bhv::syntax {
namespace {

using Kind = ast::Expr::Kind;

// From the loosest binding to the tightest.
size_t level_of(std::string_view bit_operator) {
  return std::min<size_t>(std::string_view("|^&").find(bit_operator[0]), 3);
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
  result.capacity = boxed(context->capacity);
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
  if (!context->operands.empty()) return chain(context);
  auto* conditional = context->ifExpression();
  return conditional != nullptr ? expr(conditional) : expr(context->placedSpawn());
}
ast::Expr TreeBuilder::expr(Parser::ConjunctionContext* context) { return chain(context); }
ast::Expr TreeBuilder::expr(Parser::SumContext* context) { return chain(context); }
ast::Expr TreeBuilder::expr(Parser::ProductContext* context) { return chain(context); }

ast::Expr TreeBuilder::expr(Parser::IfExpressionContext* context) {
  const Nesting nesting(*this, context->ifs.size(), context);
  std::optional<ast::Expr> rest;
  if (context->branches.size() > context->ifs.size()) rest = expr(context->branches.back());
  for (size_t i = context->ifs.size(); i-- > 0;) {
    ast::Expr link = compound(Kind::If, range(context->ifs[i], context->stop), word(context->ifs[i]),
                              expr(context->conditions[i]), expr(context->branches[i]));
    if (rest) link.operands.push_back(std::move(*rest));
    rest = std::move(link);
  }
  return std::move(*rest);
}

ast::Expr TreeBuilder::expr(Parser::PlacedSpawnContext* context) {
  const Nesting nesting(*this, 1, context);
  auto* where = context->sum();
  return {.kind = Kind::Spawn,
          .range = range(context),
          .word = word(context->kind),
          .operands = arguments(context->arguments()),
          .placement = box(ast::Placement{where != nullptr ? box(expr(where)) : nullptr,
                                          word(context->network), selection(context->selection())})};
}

ast::Pattern TreeBuilder::pattern(Parser::PatternContext* context) const {
  ast::Pattern result{.range = range(context)};
  for (auto* each : context->cases) result.cases.push_back(qualified_name(each));
  if (auto* bindings = context->bindings()) result.bindings = words(bindings->names);
  return result;
}

ast::Expr TreeBuilder::expr(Parser::MatchExpressionContext* context) {
  const Nesting nesting(*this, 1, context);
  ast::Expr result = compound(Kind::Match, range(context), word(context->start), expr(context->expression()));
  for (auto* arm : context->arms) {
    result.patterns.push_back(pattern(arm->pattern()));
    result.operands.push_back(arm->braces() != nullptr ? expr(arm->braces()) : expr(arm->activity()));
  }
  return result;
}

ast::Word TreeBuilder::bit_operator(Parser::BitOperatorContext* context) const {
  if (context->start == context->stop) return word(context->start);
  const SourceRange both = range(context);
  if (both.end - both.begin > 2) diagnostics_.error(Code::Syntax, both, "`>>` is written without a space");
  return {">>", both};
}

ast::Expr TreeBuilder::expr(Parser::BitsContext* context) {
  const Nesting nesting(*this, context->operators.size(), context);
  size_t next = 0;
  return bits(context, next, 0);
}

// Takes the operand `next`, and then each operator that binds at least as tightly as `loosest`.
ast::Expr TreeBuilder::bits(Parser::BitsContext* context, size_t& next, size_t loosest) {
  ast::Expr left = expr(context->operands[next]);
  while (next < context->operators.size()) {
    const size_t level = level_of(token(context->operators[next]->start).text);
    if (level < loosest) break;
    ast::Word written = bit_operator(context->operators[next++]);
    ast::Expr right = bits(context, next, level + 1);
    const SourceRange whole{left.range.file, left.range.begin, right.range.end};
    left = compound(Kind::Binary, whole, std::move(written), std::move(left), std::move(right));
  }
  return left;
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
  const Nesting nesting(*this, context->signs.size(), context);
  return prefixed(Kind::Unary, context->signs,
                  context->operand != nullptr ? expr(context->operand) : expr(context->matchExpression()));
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
  if (context->owner != nullptr) {
    const SourceRange name = range(context->start, context->member->stop);
    return {.kind = Kind::CaseCall,
            .range = range(context),
            .operands = arguments(context->arguments()),
            .name = box(ast::QualifiedName{word(context->owner), word(context->member), name})};
  }
  const Token& first = token(context->token);
  if (first.kind == TokenKind::Number) return read_number(first.text, first.range, diagnostics_);
  if (first.kind == TokenKind::String) return string(context->token);
  if (first.kind == TokenKind::Keyword) {
    return {.kind = first.is("new") ? Kind::New : Kind::Spawn,
            .range = range(context),
            .word = word(context->name(0)),
            .operands = arguments(context->arguments())};
  }
  if (first.is("none")) return {.kind = Kind::None, .range = first.range};
  if (first.kind == TokenKind::Reserved)
    return compound(first.is("self") ? Kind::Self : Kind::Bool, first.range, word(context->token));
  const Nesting nesting(*this, 1, context);
  if (first.is("(")) return compound(Kind::Parentheses, range(context), {}, expr(context->activity()));
  ast::Expr list{.kind = Kind::List, .range = range(context)};
  list.operands.reserve(context->elements.size());
  for (auto* element : context->elements) list.operands.push_back(expr(element->value));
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
  for (auto* item : context->items) {
    result.push_back(expr(item->value));
    if (item->label != nullptr) result.back().label = box(word(item->label));
  }
  return result;
}

// ---- Activities

ast::Expr TreeBuilder::expr(Parser::ActivityContext* context) {
  auto* usual = context->limitedActivity();
  return usual != nullptr ? expr(usual) : expr(context->tryActivity());
}

ast::Expr TreeBuilder::expr(Parser::TryActivityContext* context) {
  const Nesting nesting(*this, context->prefixes.size() + 1, context);
  ast::Expr result =
      compound(Kind::Try, range(context->keyword, context->stop), word(context->CATCH_WORD()->getSymbol()));
  for (auto* part : context->parts)
    result.operands.push_back(part->braces() != nullptr ? expr(part->braces())
                                                        : expr(part->limitedActivity()));
  return prefixed(Kind::Prefixed, context->prefixes, std::move(result));
}

ast::Expr TreeBuilder::prefixed_part(Parser::LimitedActivityContext* context) {
  if (auto* with_block = context->blockActivity()) return expr(with_block);
  if (auto* conditional = context->ifExpression()) return expr(conditional);
  if (auto* match = context->matchExpression()) return expr(match);
  return expr(context->reference());
}

ast::Expr TreeBuilder::expr(Parser::LimitedActivityContext* context) {
  const Nesting nesting(*this, context->prefixes.size() + context->limits.size(), context);
  ast::Expr result = context->value != nullptr
                         ? expr(context->value)
                         : prefixed(Kind::Prefixed, context->prefixes, prefixed_part(context));
  for (auto* limit : context->limits) {
    result = compound(Kind::Limited, range(context->start, limit->stop), word(limit->start),
                      std::move(result), expr(limit->expression()));
    if (auto* name = limit->name()) result.name = box(ast::QualifiedName{word(name), {}, range(name)});
  }
  return result;
}

ast::Expr TreeBuilder::expr(Parser::PartContext* context) {
  auto* name = context->declaredName();
  if (name == nullptr) return expr(context->activity());
  const Nesting nesting(*this, 1, context);
  ast::Expr result = compound(Kind::Let, range(context), declared(name), expr(context->activity()));
  if (auto* stated = context->typeName()) result.type = box(type(stated));
  return result;
}

std::vector<ast::Expr> TreeBuilder::parts(Parser::BracesContext* context) {
  std::vector<ast::Expr> result;
  result.reserve(context->parts.size());
  for (auto* part : context->parts) result.push_back(expr(part));
  return result;
}

ast::Expr TreeBuilder::expr(Parser::BracesContext* context) {
  if (context->parts.size() == 1) return expr(context->parts[0]);
  const Nesting nesting(*this, 1, context);
  return {.kind = Kind::Braces, .range = range(context), .operands = parts(context)};
}

ast::Expr TreeBuilder::expr(Parser::BlockActivityContext* context) {
  ast::Expr result{.kind = Kind::Combine, .range = range(context), .word = word(context->keyword)};
  if (result.word.text == "run") {
    result.kind = Kind::Run;
    result.block = box(block(context->block()));
  } else if (result.word.text == "tasks") {
    result.kind = Kind::Tasks;
    result.tasks = box(task_list(context->taskList()));
  } else if (result.word.text == "for") {
    const Nesting nesting(*this, 1, context);
    result = compound(Kind::For, result.range, word(context->name()), expr(context->first));
    if (context->second != nullptr) result.operands.push_back(expr(context->second));
    result.operands.push_back(expr(context->braces()));
  } else if (auto* variable = context->name()) {
    const Nesting nesting(*this, 1, context);
    result = compound(Kind::Spread, result.range, result.word, expr(context->first), expr(context->braces()));
    result.name = box(ast::QualifiedName{word(variable), {}, range(variable)});
  } else {
    const Nesting nesting(*this, 1, context);
    result.operands = parts(context->braces());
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

}  // namespace bhv::syntax
