#include "tools/format/quoting.h"

#include "compiler/front/source/utf8.h"
#include "compiler/front/syntax/layout.h"

namespace bhv::format {

std::string one_line(std::string_view source, size_t longest) {
  std::string line;
  const syntax::Tokens lexed = syntax::tokenize(source, 0);
  const syntax::Token* previous = nullptr;
  bool follows_line_end = false;
  std::string open;  // the brackets around the token
  for (const syntax::Token& token : lexed.tokens) {
    if (token.kind == syntax::TokenKind::End || line.size() > longest) break;
    if (token.kind == syntax::TokenKind::LineEnd) {
      follows_line_end = true;
      continue;
    }
    if (previous != nullptr && previous->range.end != token.range.begin) {
      const bool ends_item = follows_line_end && open.ends_with('{') && !previous->is("{") &&
                             !previous->is(";") && !token.is("}") && !syntax::continues(*previous, token);
      const bool is_inside_bracket = previous->is("(") || previous->is("[") || token.is(")") || token.is("]");
      line += ends_item ? "; " : (is_inside_bracket ? "" : " ");
    }
    if (token.opens()) open += token.symbol();
    if (token.closes() && !open.empty()) open.pop_back();
    line += token.text;
    previous = &token;
    follows_line_end = false;
  }
  if (line.size() <= longest) return line;
  return line.substr(0, character_boundary(line, longest)) + "...";
}

}  // namespace bhv::format
