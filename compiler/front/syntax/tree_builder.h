// From ANTLR's parse tree to the syntax tree.
#pragma once

#include <BhvParser.h>

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "compiler/front/syntax/parse_section.h"

namespace bhv::syntax {

using Parser = grammar::BhvParser;

template <typename Node>
std::unique_ptr<Node> box(Node node) {
  return std::make_unique<Node>(std::move(node));
}

template <typename... Operands>
ast::Expr compound(ast::Expr::Kind kind, SourceRange range, ast::Word word, Operands... operands) {
  ast::Expr result{.kind = kind, .range = range, .word = std::move(word)};
  result.operands.reserve(sizeof...(operands));
  (result.operands.push_back(std::move(operands)), ...);
  return result;
}

// Takes only trees without errors. Throws TooDeep.
class TreeBuilder {
 public:
  TreeBuilder(std::span<const Token> tokens, Diagnostics& diagnostics)
      : tokens_(tokens), diagnostics_(diagnostics) {}

  ast::Declaration declaration(Parser::DeclarationContext* context);

 private:
  // Counts `levels` toward the nesting limit while it lives. A chain counts one for each link.
  class Nesting {
   public:
    Nesting(TreeBuilder& builder, size_t levels, const antlr4::ParserRuleContext* context)
        : depth_(builder.depth_), levels_(levels) {
      if (depth_ + levels > ast::kMaxDepth) throw TooDeep{builder.token(context->start).range};
      depth_ += levels;
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { depth_ -= levels_; }

   private:
    size_t& depth_;
    size_t levels_;
  };

  const Token& token(const antlr4::Token* parsed) const { return tokens_[parsed->getTokenIndex()]; }
  SourceRange range(const antlr4::Token* first, const antlr4::Token* last) const {
    return {token(first).range.file, token(first).range.begin, token(last).range.end};
  }
  SourceRange range(const antlr4::ParserRuleContext* context) const {
    return range(context->start, context->stop);
  }
  ast::Word word(const antlr4::Token* parsed) const {
    return parsed != nullptr ? ast::Word{std::string(token(parsed).text), token(parsed).range} : ast::Word{};
  }
  ast::Word word(const Parser::NameContext* name) const {
    return name != nullptr ? word(name->start) : ast::Word{};
  }

  // build_code.cpp
  std::vector<ast::Word> words(const std::vector<Parser::NameContext*>& names) const;
  ast::QualifiedName qualified_name(Parser::QualifiedNameContext* context) const;
  ast::Type type(Parser::TypeNameContext* context);
  ast::Expr string(const antlr4::Token* literal);
  ast::ExprPtr boxed(Parser::ExpressionContext* context);
  template <typename Context>
  ast::Expr chain(Context* context);
  ast::Expr expr(Parser::ExpressionContext* context);
  ast::Expr expr(Parser::IfExpressionContext* context);
  ast::Expr expr(Parser::PlacedSpawnContext* context);
  ast::Expr expr(Parser::MatchExpressionContext* context);
  ast::Expr expr(Parser::ConjunctionContext* context);
  ast::Expr expr(Parser::ComparisonContext* context);
  ast::Expr expr(Parser::BitsContext* context);
  ast::Expr bits(Parser::BitsContext* context, size_t& next, size_t loosest);
  ast::Word bit_operator(Parser::BitOperatorContext* context) const;
  ast::Expr expr(Parser::SumContext* context);
  ast::Expr expr(Parser::ProductContext* context);
  ast::Expr expr(Parser::UnaryContext* context);
  ast::Expr expr(Parser::PostfixContext* context);
  ast::Expr expr(Parser::PrimaryContext* context);
  ast::Expr expr(Parser::ReferenceContext* context);
  ast::Expr expr(Parser::ActivityContext* context);
  ast::Expr expr(Parser::TryActivityContext* context);
  ast::Expr expr(Parser::LimitedActivityContext* context);
  ast::Expr expr(Parser::BracesContext* context);
  ast::Expr expr(Parser::PartContext* context);
  ast::Expr prefixed_part(Parser::LimitedActivityContext* context);
  std::vector<ast::Expr> parts(Parser::BracesContext* context);
  ast::Expr expr(Parser::BlockActivityContext* context);
  ast::Expr prefixed(ast::Expr::Kind kind, const std::vector<antlr4::Token*>& prefixes,
                     ast::Expr operand) const;
  std::vector<ast::Expr> arguments(Parser::ArgumentsContext* context);
  ast::TaskList task_list(Parser::TaskListContext* context);
  ast::Task task(Parser::TaskContext* context);
  ast::Pattern pattern(Parser::PatternContext* context) const;

  // build_statements.cpp
  ast::Block block(Parser::BlockContext* context);
  ast::Stmt statement(Parser::StatementContext* context);
  ast::Stmt keyword_statement(Parser::StatementContext* context);
  ast::Stmt local(Parser::LocalDeclarationContext* context);
  ast::Stmt if_statement(Parser::IfStatementContext* context);
  ast::Stmt match_statement(Parser::MatchStatementContext* context);
  ast::Stmt stub(Parser::StubStatementContext* context);

  // build_declarations.cpp
  ast::Word declared(Parser::DeclaredNameContext* context);
  std::vector<ast::Rename> take_renames();
  std::vector<ast::Parameter> parameters(const std::vector<Parser::ParameterContext*>& contexts);
  std::vector<ast::QualifiedName> selection(Parser::SelectionContext* context) const;
  std::vector<ast::Descriptor::Value> descriptor_values(Parser::DescriptorValuesContext* context);
  ast::EntryList entry_list(Parser::EntryListContext* context);
  std::vector<ast::Member> members(Parser::BehaviorBodyContext* context);
  std::vector<ast::Member> members(Parser::AgentBodyContext* context);
  ast::Member member(Parser::BehaviorMemberContext* context);
  ast::Member member(Parser::AgentMemberContext* context);
  ast::Member every(Parser::EveryContext* context);
  ast::Rule rule(Parser::BehaviorRuleContext* context);
  ast::Rule message_rule(Parser::MessageTriggerContext* context);
  ast::Outcome outcome(Parser::OutcomeContext* context);
  ast::Import import(Parser::ImportDeclarationContext* context);
  ast::Data data(Parser::DataDeclarationContext* context);
  ast::Function function(Parser::ParametersContext* inputs, Parser::TypeNameContext* result,
                         Parser::BlockContext* body);
  ast::Network network(Parser::NetworkDeclarationContext* context);
  ast::Behavior behavior(Parser::BehaviorDeclarationContext* context);
  ast::Personality personality(Parser::PersonalityDeclarationContext* context);
  ast::Script script(Parser::ScriptDeclarationContext* context);
  ast::Agent agent(Parser::AgentDeclarationContext* context);

  std::span<const Token> tokens_;
  Diagnostics& diagnostics_;
  size_t depth_ = 0;
  bool is_in_test_ = false;
  std::vector<Parser::DeclaredNameContext*> declared_names_;  // of the current declaration
};

}  // namespace bhv::syntax
