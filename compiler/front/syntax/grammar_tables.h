// The tables that ANTLR generates from the grammar. Only files of this folder may include this.
#pragma once

#include <BhvParser.h>

#include <cstddef>
#include <string>

namespace bhv::syntax {

inline const grammar::BhvParser& grammar_tables() {
  static const grammar::BhvParser parser(nullptr);
  return parser;
}

// The text of a token type. It is empty for a type without a fixed text, such as a name.
inline std::string spelling_of(size_t type) {
  if (type == grammar::BhvParser::NL || type == antlr4::Token::EOF) return "\n";
  const std::string literal(grammar_tables().getVocabulary().getLiteralName(type));
  return literal.empty() ? "" : literal.substr(1, literal.size() - 2);
}

}  // namespace bhv::syntax
