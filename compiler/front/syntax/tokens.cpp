#include "compiler/front/syntax/tokens.h"

#include <BhvLexer.h>

#include <string>

#include "compiler/front/source/utf8.h"

namespace bhv::syntax {
namespace {

using Lexer = grammar::BhvLexer;

TokenKind kind_of(size_t type) {
  switch (type) {
    case Lexer::NAME: return TokenKind::Name;
    case Lexer::NUMBER: return TokenKind::Number;
    case Lexer::STRING: return TokenKind::String;
    case Lexer::NL: return TokenKind::LineEnd;
    case Lexer::UNCLOSED_STRING: return TokenKind::UnclosedString;
    case Lexer::UNCLOSED_COMMENT: return TokenKind::UnclosedComment;
    case Lexer::FOREIGN_OPERATOR:
    case Lexer::STRAY_CHARACTER: return TokenKind::Stray;
    default: break;
  }
  // The grammar lists the reserved words, then the other keywords, then NAME.
  if (type <= Lexer::VAR_WORD) return TokenKind::Reserved;
  return type < Lexer::NAME ? TokenKind::Keyword : TokenKind::Symbol;
}

// ANTLR counts code points.
class ByteOffsets {
 public:
  explicit ByteOffsets(std::string_view text) : text_(text) {}

  // Only moves forward.
  uint32_t of(size_t code_point) {
    for (; code_point_ < code_point; ++code_point_) {
      ++byte_;
      while (byte_ < text_.size() && is_continuation_byte(text_[byte_])) ++byte_;
    }
    return byte_;
  }

 private:
  std::string_view text_;
  size_t code_point_ = 0;
  uint32_t byte_ = 0;
};

}  // namespace

Tokens tokenize(std::string_view text, uint32_t file, size_t most) {
  antlr4::ANTLRInputStream input{std::string(text)};
  Lexer lexer(&input);
  lexer.removeErrorListeners();
  ByteOffsets offsets(text);
  Tokens result;
  std::vector<Token>& tokens = result.tokens;
  uint32_t line_start = 0;
  const auto add = [&](size_t type, uint32_t begin, uint32_t end) {
    const uint32_t indentation = begin - line_start;
    if (type == Lexer::NL) line_start = end;
    if (type == Lexer::NL && (tokens.empty() || tokens.back().kind == TokenKind::LineEnd)) return;
    tokens.push_back(
        {text.substr(begin, end - begin), {file, begin, end}, uint16_t(type), kind_of(type), indentation});
  };
  const auto next = [&] {
    // The lexer would skip these too, but takes as long over each run of them as over a token.
    while (input.LA(1) == ' ') input.consume();
    return lexer.nextToken();
  };
  for (auto token = next(); token->getType() != antlr4::Token::EOF; token = next()) {
    if (tokens.size() + result.comments.size() > most) break;
    const uint32_t begin = offsets.of(token->getStartIndex());
    const uint32_t end = offsets.of(token->getStopIndex() + 1);
    if (token->getChannel() == antlr4::Token::DEFAULT_CHANNEL) {
      add(token->getType(), begin, end);
      continue;
    }
    result.comments.push_back({file, begin, end});
    // A line end counts even inside a comment.
    if (const size_t at = text.substr(begin, end - begin).rfind('\n'); at != std::string_view::npos) {
      add(Lexer::NL, begin + uint32_t(at), begin + uint32_t(at) + 1);
    }
  }
  const auto size = uint32_t(text.size());
  tokens.push_back({.range = {file, size, size}});
  return result;
}

Token closing_brace(SourceRange range) { return {"}", range, Lexer::CLOSE_BRACE, TokenKind::Symbol}; }

}  // namespace bhv::syntax
