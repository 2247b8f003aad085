#include "compiler/front/syntax/recovery.h"

#include <algorithm>

#include "compiler/front/syntax/syntax_errors.h"

namespace bhv::syntax {
namespace {

class Recovery {
 public:
  Recovery(const Section& section, Recognizer& recognizer, Diagnostics& diagnostics)
      : section_(section), recognizer_(recognizer), diagnostics_(diagnostics), position_(recognizer.start()) {
    items_.push_back({0, position_});
  }

  std::optional<std::vector<Token>> run() {
    while (next_ < section_.tokens.size()) {
      const Token& token = section_.tokens[next_];
      if (accept(token)) {
        ++next_;
        continue;
      }
      if (!is_aftermath_) report(token);
      if (token.kind == TokenKind::End && accept(closing_brace(token.range))) continue;
      if (!drop_item()) return std::nullopt;
    }
    return std::move(kept_);
  }

 private:
  // Where the current item starts, at the top level or inside one open `{`.
  struct Item {
    size_t first_kept;
    Recognizer::Position position;
  };

  bool accept(const Token& token) {
    Recognizer::Position after = recognizer_.advance(position_, token);
    if (after.empty()) return false;
    position_ = std::move(after);
    const bool ends_item = token.ends_item() && (token.is(";") ? may_close() : line_ends_item());
    kept_.push_back(token);
    is_aftermath_ = is_aftermath_ && token.ends_item();
    if (token.is("{")) {
      items_.push_back({kept_.size(), position_});
    } else if (token.is("}")) {
      items_.pop_back();
    } else if (ends_item) {
      items_.back() = {kept_.size(), position_};
    }
    return true;
  }

  // A line end does not where something must follow it, such as a `{`.
  bool line_ends_item() {
    const Token& next = section_.tokens[next_ + 1];
    return !continues(kept_.back(), next) && may_close();
  }

  // False after the `;` of `[T; N]`, too.
  bool may_close() { return !recognizer_.advance(position_, closing_brace({})).empty(); }

  void report(const Token& token) {
    // Once the braces are off, what seems to be an item's place is no longer its place.
    const auto is_brace = [](const Token& it) { return it.is("{"); };
    if (reports_ >= kMostSyntaxErrors) return;
    if (reports_ > 0 && std::ranges::any_of(section_.unclosed, is_brace)) return;
    ++reports_;
    const Item& item = items_.back();
    report_syntax_error({.item = std::span(kept_).subspan(item.first_kept),
                         .found = token,
                         .following = section_.tokens[std::min(next_ + 1, section_.tokens.size() - 1)],
                         .expected = recognizer_.expected(position_),
                         .expected_at_item = recognizer_.expected(item.position),
                         .keywords_at_item = recognizer_.leading_keywords(item.position),
                         .unclosed = section_.unclosed},
                        diagnostics_);
  }

  bool drop_item() {
    if (items_.size() == 1) return false;
    // If nothing of the item is there to drop, the braces around it cannot do without it.
    const Token& found = section_.tokens[next_];
    size_t depth = 0;
    if (items_.back().first_kept == kept_.size() &&
        (found.is("}") || found.ends_item() || found.kind == TokenKind::End)) {
      items_.pop_back();
      depth = 1;
    }
    if (items_.size() == 1) return false;
    const Item& item = items_.back();
    const Token first = item.first_kept < kept_.size() ? kept_[item.first_kept] : found;
    kept_.resize(item.first_kept);
    position_ = item.position;
    skip_to_item_end(depth, first);
    is_aftermath_ = section_.tokens[next_].is("}") || section_.tokens[next_].kind == TokenKind::End;
    return true;
  }

  // Lines that are indented further were most likely meant to belong to the item.
  void skip_to_item_end(size_t depth, const Token& first) {
    const std::vector<Token>& tokens = section_.tokens;
    for (; tokens[next_].kind != TokenKind::End; ++next_) {
      const Token& token = tokens[next_];
      if (token.is("{")) ++depth;
      if (token.is("}") && depth-- == 0) return;
      if (depth > 0 || !token.ends_item()) continue;
      const Token& next = tokens[next_ + 1];
      if (next.kind != TokenKind::End && tokens[next_ + 2].is("]") && token.is(";")) continue;
      const bool goes_on = continues(tokens[next_ - 1], next) || next.indentation > first.indentation ||
                           (first.is("if") && next.is("else"));
      if (token.is(";") || !goes_on) {
        ++next_;
        return;
      }
    }
  }

  const Section& section_;
  Recognizer& recognizer_;
  Diagnostics& diagnostics_;
  Recognizer::Position position_;
  std::vector<Token> kept_;
  std::vector<Item> items_;
  size_t next_ = 0;
  bool is_aftermath_ = false;  // a failure at the next token would only follow from the last repair
  size_t reports_ = 0;
};

}  // namespace

std::optional<std::vector<Token>> recover(const Section& section, Recognizer& recognizer,
                                          Diagnostics& diagnostics) {
  return Recovery(section, recognizer, diagnostics).run();
}

}  // namespace bhv::syntax
