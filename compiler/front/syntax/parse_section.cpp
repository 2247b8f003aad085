#include "compiler/front/syntax/parse_section.h"

#include "compiler/front/syntax/tree_builder.h"

namespace bhv::syntax {
namespace {

using antlr4::atn::PredictionMode;

std::vector<std::unique_ptr<antlr4::Token>> to_antlr(std::span<const Token> tokens) {
  std::vector<std::unique_ptr<antlr4::Token>> converted;
  converted.reserve(tokens.size());
  for (const Token& token : tokens) {
    // The builder finds text and place by a token's index. ANTLR reads the text only for messages that are
    // dropped.
    converted.push_back(std::make_unique<antlr4::CommonToken>(
        token.kind == TokenKind::End ? size_t(antlr4::Token::EOF) : token.type, " "));
  }
  return converted;
}

// Gives up at the first error, without ANTLR's own search for what was expected.
class GiveUp : public antlr4::BailErrorStrategy {
 public:
  void reportError(antlr4::Parser* /*parser*/, const antlr4::RecognitionException& /*error*/) override {
    throw NotGrammatical{};
  }
  antlr4::Token* recoverInline(antlr4::Parser* /*parser*/) override { throw NotGrammatical{}; }
};

ParsedSection parse_with(PredictionMode mode, std::span<const Token> tokens, Diagnostics& diagnostics) {
  antlr4::ListTokenSource source(to_antlr(tokens));
  antlr4::CommonTokenStream stream(&source);
  Parser parser(&stream);
  parser.removeErrorListeners();
  parser.setErrorHandler(std::make_shared<GiveUp>());
  parser.getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(mode);
  try {
    TreeBuilder builder(tokens, diagnostics);
    std::vector<ast::Declaration> declarations;
    for (auto* item : parser.file()->items) declarations.push_back(builder.declaration(item));
    return declarations;
  } catch (const NotGrammatical& failure) {
    return failure;
  } catch (const TooDeep& failure) {
    return failure;
  }
}

}  // namespace

ParsedSection parse_section(std::span<const Token> tokens, Diagnostics& diagnostics) {
  // SLL is several times faster, and never accepts what LL would refuse.
  ParsedSection result = parse_with(PredictionMode::SLL, tokens, diagnostics);
  if (!std::holds_alternative<NotGrammatical>(result)) return result;
  return parse_with(PredictionMode::LL, tokens, diagnostics);
}

}  // namespace bhv::syntax
