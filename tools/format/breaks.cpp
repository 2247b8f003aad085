#include "tools/format/breaks.h"

#include <algorithm>
#include <ranges>

namespace bhv::format {
namespace {

void break_before(Piece& piece) { piece.breaks = std::max<uint8_t>(piece.breaks, 1); }

// A `;` is needed only between two items on one line, and after a comma, which would carry the item on.
void drop_spare_semicolons(Pieces& pieces) {
  size_t kept = 0;
  std::string_view last_token = "{";
  bool is_after_break = false;
  for (size_t index = 0; index < pieces.size(); ++index) {
    const Piece& piece = pieces[index];
    is_after_break = is_after_break || piece.breaks > 0;
    if (piece.is(";") && piece.parts_items && last_token != ",") {
      const size_t next = next_token(pieces, index + 1);
      if (last_token == "{" || last_token == ";" || is_after_break || is_followed_by_break(pieces, index) ||
          pieces[next].is("}") || pieces[next].is(";")) {
        if (index + 1 < pieces.size())
          pieces[index + 1].breaks = std::max(pieces[index + 1].breaks, piece.breaks);
        continue;
      }
    }
    if (!piece.is_comment) {
      last_token = piece.text;
      is_after_break = false;
    }
    pieces[kept++] = piece;
  }
  pieces.resize(kept);
  match_brackets(pieces);
}

// Gives what is inside the brackets lines of its own. In braces, each item gets one.
void open_up(Pieces& pieces, size_t open) {
  const size_t close = pieces[open].partner;
  break_before(pieces[close]);
  if (is_followed_by_break(pieces, open)) return;
  break_before(pieces[open + 1]);
  for (size_t index = open + 1; pieces[open].is("{") && index < close; ++index) {
    if (pieces[index].opens()) index = pieces[index].partner;
    if (pieces[index].parts_items && !is_followed_by_break(pieces, index)) break_before(pieces[index + 1]);
  }
}

// A comment keeps the line end after it.
void join_lines(Pieces& pieces) {
  for (size_t index = 1; index < pieces.size(); ++index) {
    Piece& piece = pieces[index];
    const Piece& before = pieces[index - 1];
    if (piece.breaks == 0 || before.is_comment) continue;
    if (piece.is(",") && !is_followed_by_break(pieces, index)) break_before(pieces[index + 1]);
    const bool ends_hanging_list =
        piece.closes() && !piece.is("}") && !is_followed_by_break(pieces, piece.partner);
    const bool is_empty = piece.closes() && piece.partner == index - 1;
    if (piece.is(",") || is_empty || ends_hanging_list || goes_with_line_before(pieces, index))
      piece.breaks = 0;
  }
}

// Braces stand on one line or are opened up. Other brackets are opened up if a line ends after the first.
void open_up_brackets(Pieces& pieces) {
  size_t last_break = 0;  // the latest piece with a line end before or inside it
  for (size_t index = 0; index < pieces.size(); ++index) {
    const Piece& piece = pieces[index];
    if (piece.breaks > 0 || piece.text.find('\n') != std::string_view::npos) last_break = index;
    if (piece.closes() &&
        (piece.is("}") ? last_break > piece.partner : is_followed_by_break(pieces, piece.partner)))
      open_up(pieces, piece.partner);
  }
}

// If one block of an `if` and its `else`s is opened up, so are the others.
void open_up_branches(Pieces& pieces) {
  std::vector<std::pair<size_t, size_t>> neighbors;  // the opening braces on both sides of each `else`
  for (size_t index = 1; index < pieces.size(); ++index) {
    if (!pieces[index].is("else") || !goes_with_line_before(pieces, index)) continue;
    size_t before = index - 1;
    while (pieces[before].is_comment) --before;
    size_t after = index;
    while (!pieces[after].is("{")) after = pieces[after].opens() ? pieces[after].partner : after + 1;
    neighbors.emplace_back(pieces[before].partner, after);
  }
  std::vector<bool> is_in_open_chain(pieces.size());
  const auto spread = [&](size_t from, size_t to) {
    if (!is_in_open_chain[from] && pieces[pieces[from].partner].breaks == 0) return;
    is_in_open_chain[to] = true;
    if (pieces[to].partner > to + 1) open_up(pieces, to);
  };
  for (const auto& [first, second] : neighbors) spread(first, second);
  for (const auto& [first, second] : std::views::reverse(neighbors)) spread(second, first);
}

void drop_empty_lines(Pieces& pieces) {
  bool is_wanted = false;
  for (Piece& piece : pieces) {
    if (piece.breaks == 2 && (!is_wanted || piece.closes())) piece.breaks = 1;
    if (!piece.is_comment) is_wanted = !piece.opens() && !piece.is_operator;
    if (piece.is_comment && piece.breaks > 0) is_wanted = true;
  }
}

class Wrapper {
 public:
  Wrapper(Pieces& pieces, const Line& line) : pieces_(pieces), line_(line) {
    const auto own = std::span(pieces).subspan(line.first, line.end - line.first);
    depth_ = std::ranges::min(own, {}, &Piece::depth).depth;
  }

  bool run() {
    return part_items() || open_braces() ||
           fill(depth_, [](const Piece& piece) { return piece.is_operator && piece.is("or"); }) ||
           fill(depth_, [](const Piece& piece) { return piece.is_operator && piece.is("and"); }) ||
           open_longest_list() || fill_anywhere();
  }

 private:
  // Not at the line's end, and not at a comma that only trails a list.
  bool can_break_after(size_t index) const {
    if (index + 1 == line_.end) return false;
    const Piece& next = pieces_[index + 1];
    const bool ends_list =
        next.closes() || next.is(":") || next.is("=") || next.is("{") || next.is(">") || next.is(";");
    return !ends_list && (pieces_[index].is_operator || pieces_[index].is(",") || pieces_[index].parts_items);
  }

  bool part_items() {
    const auto parts_items = [](const Piece& piece) { return piece.parts_items; };
    if (!line_.is_in_braces) return fill(depth_, parts_items, 0);
    const std::vector<size_t> places = places_at(depth_, parts_items);
    for (const size_t index : places) break_before(pieces_[index + 1]);
    return !places.empty();
  }

  // The outermost that open and close in this line, and have something inside.
  std::vector<size_t> brackets() const {
    std::vector<size_t> found;
    for (size_t index = line_.first; index < line_.end; ++index) {
      const Piece& piece = pieces_[index];
      if (!piece.opens() || piece.partner >= line_.end) continue;
      if (piece.partner > index + 1) found.push_back(index);
      index = piece.partner;
    }
    return found;
  }

  bool open_braces() {
    std::vector<size_t> braces = brackets();
    std::erase_if(braces, [&](size_t open) { return !pieces_[open].is("{"); });
    for (const size_t open : braces) open_up(pieces_, open);
    return !braces.empty();
  }

  // Opening up a short list, or one of a single token, would gain too little.
  bool open_longest_list() {
    const std::vector<size_t> lists = brackets();
    if (lists.empty()) return false;
    const auto length = [&](size_t open) { return end_of(pieces_[open].partner) - end_of(open); };
    const size_t longest = std::ranges::max(lists, {}, length);
    if (length(longest) < kLineWidth / 3 || pieces_[longest].partner == longest + 2) return false;
    open_up(pieces_, longest);
    return true;
  }

  bool fill_anywhere() {
    size_t depth = SIZE_MAX;
    for (size_t index = line_.first; index < line_.end; ++index) {
      if (can_break_after(index)) depth = std::min(depth, pieces_[index].depth);
    }
    const auto binds_loosely = [](const Piece& piece) {
      return piece.is(",") || piece.is("+") || piece.is("-");
    };
    return fill(depth, binds_loosely) || fill(depth, [](const Piece&) { return true; });
  }

  template <class Fits>
  std::vector<size_t> places_at(size_t depth, Fits fits) const {
    std::vector<size_t> places;
    for (size_t index = line_.first; index < line_.end; ++index) {
      if (pieces_[index].depth == depth && fits(pieces_[index]) && can_break_after(index))
        places.push_back(index);
    }
    return places;
  }

  // Breaks at as few of the places as it takes.
  template <class Fits>
  bool fill(size_t depth, Fits fits, size_t hang = kContinuation) {
    const std::vector<size_t> places = places_at(depth, fits);
    size_t start = 0;  // where the line being filled starts, in the long line and in its own
    size_t indentation = 0;
    for (size_t number = 0; number < places.size(); ++number) {
      const size_t reach = end_of(number + 1 < places.size() ? places[number + 1] : line_.end - 1);
      if (indentation + reach - start <= kLineWidth) continue;
      break_before(pieces_[places[number] + 1]);
      start = end_of(places[number]) + 1;
      indentation = line_.indentation + hang;
    }
    return !places.empty();
  }

  size_t end_of(size_t index) const { return line_.ends[index - line_.first]; }

  Pieces& pieces_;
  const Line& line_;
  size_t depth_ = 0;
};

}  // namespace

void settle_breaks(Pieces& pieces) {
  drop_spare_semicolons(pieces);
  if (pieces.empty()) return;
  pieces[0].breaks = 1;
  join_lines(pieces);
  open_up_brackets(pieces);
  open_up_branches(pieces);
  drop_spare_semicolons(pieces);
  drop_empty_lines(pieces);
}

bool wrap_long_lines(Pieces& pieces, const std::vector<Line>& lines) {
  bool has_wrapped = false;
  for (const Line& line : lines) {
    // A comment may be about its line, as one that suppresses a warning is.
    const bool has_comment =
        std::ranges::any_of(std::span(pieces).subspan(line.first, line.end - line.first), &Piece::is_comment);
    const bool is_under_directive = line.first > 0 && pieces[line.first - 1].is_comment &&
                                    pieces[line.first - 1].text.find("bhv:") != std::string_view::npos;
    if (!has_comment && !is_under_directive && line.ends.back() > kLineWidth && Wrapper(pieces, line).run())
      has_wrapped = true;
  }
  return has_wrapped;
}

}  // namespace bhv::format
