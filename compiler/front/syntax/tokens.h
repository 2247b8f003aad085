// Tokens, free of ANTLR.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "compiler/front/source/limits.h"
#include "compiler/front/source/source.h"

namespace bhv::syntax {

enum class TokenKind : uint8_t {
  Name,
  Keyword,  // one that can also be a name
  Reserved,
  Number,
  String,
  Symbol,
  LineEnd,
  End,
  UnclosedString,
  UnclosedComment,
  Stray,
};

struct Token {
  std::string_view text;
  SourceRange range;
  uint16_t type = 0;  // its number in the grammar
  TokenKind kind = TokenKind::End;
  uint32_t indentation = 0;  // the bytes before it in its line

  bool is(std::string_view spelling) const { return text == spelling; }
  bool can_be_name() const { return kind == TokenKind::Name || kind == TokenKind::Keyword; }
  bool ends_item() const { return kind == TokenKind::LineEnd || symbol() == ';'; }
  // The character of a symbol that has just one, and otherwise zero.
  char symbol() const { return kind == TokenKind::Symbol && text.size() == 1 ? text[0] : '\0'; }
  bool opens() const { return symbol() == '(' || symbol() == '[' || symbol() == '{'; }
  bool closes() const { return symbol() == ')' || symbol() == ']' || symbol() == '}'; }
};

struct Tokens {
  std::vector<Token> tokens;  // with one LineEnd for each run of line ends, and End last
  std::vector<SourceRange> comments;

  size_t count() const { return tokens.size() - 1 + comments.size(); }
};

// It stops once it has more than `most`.
Tokens tokenize(std::string_view text, uint32_t file, size_t most = kMaxTokens);

// A `}` that stands in for a missing one.
Token closing_brace(SourceRange range);

}  // namespace bhv::syntax
