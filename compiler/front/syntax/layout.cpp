#include "compiler/front/syntax/layout.h"

#include <algorithm>
#include <array>

#include "compiler/front/syntax/ast.h"
#include "compiler/front/syntax/keywords.h"

namespace bhv::syntax {
namespace {

constexpr auto kContinuingTokens =
    std::to_array<std::string_view>({",",  "+",  "-", "*",  "/", "%",  "&",   "|",  "^",  "<<",
                                     "==", "!=", "<", "<=", ">", ">=", "and", "or", "in", "is"});

char opener_of(char closer) {
  if (closer == ')') return '(';
  return closer == ']' ? '[' : '{';
}

// Whether these two tokens can only be the start of a declaration.
bool surely_declares(const Token& first, const Token& second) {
  if (first.kind != TokenKind::Keyword || !can_start(Construct::Declaration, first.text)) return false;
  if (first.is("cooldown")) return false;  // it may also follow an activity
  return second.kind == TokenKind::Name || second.kind == TokenKind::String || second.is("script") ||
         (second.kind == TokenKind::Keyword &&
          (can_start(Construct::Declaration, second.text) || second.is("type")));
}

// Finds where the section ends, and which of its opening brackets are closed.
class BracketScan {
 public:
  BracketScan(std::span<const Token> tokens) {
    for (; tokens[size_].kind != TokenKind::End; ++size_) {
      const Token& token = tokens[size_];
      if (token.opens()) open_.push_back(size_);
      if (token.closes()) close(tokens, token.symbol());
      if (!token.ends_item()) continue;
      const Token& next = tokens[size_ + 1];
      const bool is_line_end = token.kind == TokenKind::LineEnd;
      if (open_.empty() && (!is_line_end || !continues(tokens[size_ - 1], next))) break;
      // A bracket that is never closed must not swallow the declarations after it.
      if (is_line_end && next.kind != TokenKind::End && next.indentation <= tokens[0].indentation &&
          (surely_declares(next, tokens[size_ + 2]) || (open_.empty() && next.is("var")))) {
        break;
      }
    }
    unclosed_.insert(unclosed_.end(), open_.begin(), open_.end());
    std::ranges::sort(unclosed_);
  }

  size_t size() const { return size_; }
  bool is_closed(size_t opener) const { return !std::ranges::binary_search(unclosed_, opener); }

 private:
  void close(std::span<const Token> tokens, char closer) {
    while (closer == '}' && !open_.empty() && tokens[open_.back()].symbol() != '{') {
      unclosed_.push_back(open_.back());
      open_.pop_back();
    }
    if (!open_.empty() && tokens[open_.back()].symbol() == opener_of(closer)) open_.pop_back();
  }

  size_t size_ = 0;
  std::vector<size_t> open_;
  std::vector<size_t> unclosed_;
};

// What is not yet finished inside one open bracket.
struct Pending {
  size_t choices = 0;  // `if`s and `match`es before their `{`
  size_t maps = 0;
  bool has_selection = false;  // so a comma may belong to an `as`
};

// Bounds everything for which the parser recurses: brackets, `if if ...`, `match match ...` and
// `map<map<...`.
std::optional<SourceRange> find_too_deep(std::span<const Token> tokens) {
  std::vector<Pending> levels(1);
  size_t depth = 0;
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    const Token& token = tokens[i];
    Pending& pending = levels.back();
    depth -= pending.choices + pending.maps;
    if (token.symbol() == '{' && pending.choices > 0) --pending.choices;
    if (token.symbol() == '>' && pending.maps > 0) --pending.maps;
    // A `match` that was only a name is forgotten at the end of its item or argument.
    if (token.symbol() == ',' && !pending.has_selection) pending.choices = 0;
    if (token.ends_item() && !continues(tokens[i - 1], tokens[i + 1])) pending = {};
    pending.has_selection |= token.is("as");
    if (token.is("if") || token.is("match")) ++pending.choices;
    if (token.is("map") && tokens[i + 1].is("<")) ++pending.maps;
    if (token.closes() && levels.size() > 1) {
      levels.pop_back();
      --depth;
      continue;
    }
    depth += pending.choices + pending.maps;
    if (token.opens()) {
      levels.emplace_back();
      ++depth;
    }
    if (depth > ast::kMaxDepth) return token.range;
  }
  return std::nullopt;
}

}  // namespace

bool continues(const Token& before, const Token& after) {
  return after.is("{") || after.is("catch") || (before.is("}") && after.is("else")) ||
         (before.kind != TokenKind::Name &&
          std::ranges::find(kContinuingTokens, before.text) != kContinuingTokens.end());
}

std::optional<Section> take_section(std::span<const Token>& rest) {
  while (rest[0].ends_item()) rest = rest.subspan(1);
  if (rest[0].kind == TokenKind::End) return std::nullopt;

  Section section;
  const BracketScan scan(rest);
  section.tokens.reserve(scan.size() + 1);
  std::vector<char> open;
  for (size_t i = 0; i < scan.size(); ++i) {
    const Token& token = rest[i];
    if (token.opens() && scan.is_closed(i)) {
      open.push_back(token.symbol());
    } else if (token.opens()) {
      section.unclosed.push_back(token);
    } else if (token.closes() && !open.empty() && open.back() == opener_of(token.symbol())) {
      open.pop_back();
    } else if (token.kind == TokenKind::LineEnd) {
      if (!open.empty() && open.back() != '{') continue;
      // An unclosed `(` is missed at the first line end that could be the item's end.
      const bool after_unclosed = !section.unclosed.empty() && !section.unclosed.back().is("{");
      if (after_unclosed && (rest[i - 1].is(",") || rest[i - 1].is("(") || rest[i - 1].is("["))) continue;
    }
    section.tokens.push_back(token);
  }
  rest = rest.subspan(scan.size());
  const SourceRange last = section.tokens.back().range;
  // The text tells a line end from the end of the file in messages.
  section.tokens.push_back({.text = rest[0].text, .range = {last.file, last.end, last.end}});
  section.too_deep = find_too_deep(section.tokens);
  return section;
}

}  // namespace bhv::syntax
