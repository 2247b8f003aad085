#include "tools/format/pieces.h"

#include <utf8proc.h>

#include <algorithm>

#include "compiler/front/source/encoding.h"
#include "compiler/front/syntax/tokens.h"

namespace bhv::format {
namespace {

Pieces split(std::string_view text) {
  const syntax::Tokens lexed = syntax::tokenize(text, 0);
  Pieces pieces;
  for (const syntax::Token& token : lexed.tokens) {
    if (token.kind != syntax::TokenKind::LineEnd && token.kind != syntax::TokenKind::End)
      pieces.push_back({.text = token.text, .begin = token.range.begin});
  }
  const auto token_count = std::ptrdiff_t(pieces.size());
  for (const SourceRange comment : lexed.comments) {
    pieces.push_back({.text = text.substr(comment.begin, comment.end - comment.begin),
                      .begin = comment.begin,
                      .is_comment = true});
  }
  std::ranges::inplace_merge(pieces, pieces.begin() + token_count, {}, &Piece::begin);

  size_t end = 0;
  size_t column = 0;
  const auto pass = [&](std::string_view passed) {
    const size_t line_end = passed.rfind('\n');
    column = line_end == std::string_view::npos ? column + width_of(passed)
                                                : width_of(passed.substr(line_end + 1));
  };
  for (Piece& piece : pieces) {
    const std::string_view gap = text.substr(end, piece.begin - end);
    piece.breaks = uint8_t(std::min<std::ptrdiff_t>(std::ranges::count(gap, '\n'), 2));
    pass(gap);
    piece.column = uint32_t(column);
    pass(piece.text);
    end = piece.begin + piece.text.size();
  }
  return pieces;
}

class Roles {
 public:
  explicit Roles(Pieces& pieces) : pieces_(pieces) {
    for (Piece& piece : pieces_) piece.parts_items = piece.is(";") || (piece.is(",") && piece.depth > 0);
  }

  void apply(const Part& part) {
    using enum Part::Kind;
    switch (part.kind) {
      case Declaration: pieces_[first_of(part)].starts_declaration = true; break;
      case Table: keep_commas_in_heads(part); break;
      case Grouping: pieces_[first_of(part)].is_spaced_bracket = true; break;
      case Sign: {
        // `--x` would look like a decrement.
        const size_t sign = first_of(part);
        pieces_[sign].is_tight_after = !pieces_[sign].is("-") || !pieces_[after(sign)].is("-");
        break;
      }
      case Operator: {
        const size_t first = first_of(part);
        const bool has_two_tokens = after(first) < token_at(part.range.end);
        pieces_[first].is_tight_after = has_two_tokens;
        pieces_[has_two_tokens ? after(first) : first].is_operator = true;
        break;
      }
      case Percent: pieces_[first_of(part)].is_tight_before = true; break;
      case NodeName: {
        size_t open = first_of(part);
        while (!pieces_[open].is("(")) ++open;
        pieces_[open].is_spaced_bracket = true;
        break;
      }
      case PrefixCall: pieces_[after(first_of(part))].is_spaced_bracket = true; break;
      case Catch: pieces_[first_of(part)].is_catch = true; break;
      case MapType: map_type(part); break;
      case Whole: stop_parting_items(first_of(part), token_at(part.range.end)); break;
      default: break;
    }
  }

 private:
  size_t token_at(uint32_t offset) const {
    return next_token(pieces_,
                      size_t(std::ranges::lower_bound(pieces_, offset, {}, &Piece::begin) - pieces_.begin()));
  }
  size_t first_of(const Part& part) const { return token_at(part.range.begin); }
  size_t after(size_t index) const { return next_token(pieces_, index + 1); }

  void keep_commas_in_heads(const Part& table) {
    size_t index = first_of(table);
    while (!pieces_[index].is("{")) index = pieces_[index].opens() ? pieces_[index].partner : index + 1;
    stop_parting_items(index + 1, pieces_[index].partner);
  }

  void map_type(const Part& type) {
    const size_t open = after(first_of(type));
    const size_t close = token_at(type.range.end - 1);
    pieces_[open].is_tight_before = pieces_[open].is_tight_after = pieces_[close].is_tight_before = true;
    stop_parting_items(open, close);
  }

  // For the commas and semicolons that stand directly between the two.
  void stop_parting_items(size_t first, size_t end) {
    for (size_t index = first; index < end; ++index) {
      if (pieces_[index].opens()) index = pieces_[index].partner;
      pieces_[index].parts_items = false;
    }
  }

  Pieces& pieces_;
};

}  // namespace

Pieces pieces_of(std::string_view text, std::span<const Part> outline) {
  Pieces pieces = split(text);
  match_brackets(pieces);
  Roles roles(pieces);
  for (const Part& part : outline) roles.apply(part);
  return pieces;
}

void match_brackets(Pieces& pieces) {
  std::vector<size_t> open;
  for (size_t index = 0; index < pieces.size(); ++index) {
    Piece& piece = pieces[index];
    if (piece.closes()) {
      piece.partner = open.back();
      pieces[open.back()].partner = index;
      open.pop_back();
    }
    piece.depth = open.size();
    if (piece.opens()) open.push_back(index);
  }
}

size_t next_token(const Pieces& pieces, size_t index) {
  while (index < pieces.size() && pieces[index].is_comment) ++index;
  return index;
}

bool is_followed_by_break(const Pieces& pieces, size_t index) {
  while (++index < pieces.size()) {
    if (pieces[index].breaks > 0) return true;
    if (!pieces[index].is_comment) return false;
  }
  return true;
}

size_t width_of(std::string_view text) {
  size_t cells = 0;
  while (!text.empty()) {
    const int32_t code_point = take_code_point(text);
    cells += code_point < 0x80 ? 1 : size_t(utf8proc_charwidth(code_point));
  }
  return cells;
}

}  // namespace bhv::format
