#include "tools/format/lines.h"

#include <algorithm>

namespace bhv::format {
namespace {

constexpr size_t kSpaceBeforeComment = 2;

bool has_space_between(const Piece& left, const Piece& right) {
  if (left.is("(") || left.is("[") || right.is(")") || right.is("]") || right.is(",") || right.is(";"))
    return false;
  if (left.is_comment || right.is_comment) return true;
  if (left.is_tight_after || right.is_tight_before || right.is(":") || (left.is("{") && right.is("}")))
    return false;
  if (left.is(".") || right.is(".") || left.is("..") || right.is("..")) return false;
  return (!right.is("(") && !right.is("[")) || right.is_spaced_bracket;
}

std::string_view without_trailing_space(std::string_view text) {
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// The later lines of a comment that starts its line move with the first, if all of them can.
std::string comment_text(const Piece& comment, bool starts_line, size_t indentation) {
  std::vector<std::string_view> lines;
  for (size_t start = 0; start <= comment.text.size();) {
    const size_t end = std::min(comment.text.find('\n', start), comment.text.size());
    lines.push_back(without_trailing_space(comment.text.substr(start, end - start)));
    start = end + 1;
  }
  const auto later = std::span(lines).subspan(1);
  const bool moves = starts_line && std::ranges::all_of(later, [&](std::string_view line) {
                       return line.find_first_not_of(" \t") >= comment.column;
                     });
  std::string text(lines[0]);
  for (const std::string_view line : later) {
    text += '\n';
    if (moves && !line.empty()) text.append(indentation, ' ');
    text += moves && !line.empty() ? line.substr(comment.column) : line;
  }
  return text;
}

class LineBuilder {
 public:
  explicit LineBuilder(const Pieces& pieces) : pieces_(pieces) {}

  std::vector<Line> run() {
    for (size_t index = 0; index < pieces_.size(); ++index) {
      const Piece& piece = pieces_[index];
      if (piece.breaks > 0) start_line(index);
      append(index);
      if (piece.opens()) open(index);
      if (piece.closes()) levels_.pop_back();
      if (piece.closes() && piece.depth < pieces_[lines_.back().first].depth)
        lines_.back().is_in_braces = levels_.back().shape == Shape::Braces;
      if (!piece.is_comment) last_token_ = &piece;
    }
    return std::move(lines_);
  }

 private:
  enum class Shape {
    Braces,
    Opened,   // a `(` or `[` at the end of its line
    Hanging,  // any other
  };

  // What is inside one pair of brackets.
  struct Level {
    Shape shape = Shape::Braces;
    size_t outer = 0;  // the indentation of its closing bracket
    size_t inner = 0;
    size_t item = 0;  // of the line on which its latest item began
    bool has_commas = false;
  };

  void open(size_t index) {
    const Piece& bracket = pieces_[index];
    if (bracket.is("{")) {
      const size_t outer = levels_.back().item;
      levels_.push_back({Shape::Braces, outer, outer + kIndentation, outer + kIndentation});
      return;
    }
    const size_t outer = lines_.back().indentation;
    if (!is_followed_by_break(pieces_, index)) {
      levels_.push_back({Shape::Hanging, outer, outer + kContinuation, outer});
      return;
    }
    const auto inside = std::span(pieces_).subspan(index, bracket.partner - index);
    const bool has_commas = std::ranges::any_of(
        inside, [&](const Piece& each) { return each.is(",") && each.depth == bracket.depth + 1; });
    levels_.push_back({Shape::Opened, outer, outer + kIndentation, outer + kIndentation, has_commas});
  }

  bool continues_item(size_t token) const {
    if (last_token_ == nullptr || token == pieces_.size() || pieces_[token].closes()) return false;
    const Level& level = levels_.back();
    if (level.shape != Shape::Braces)
      return level.has_commas && !last_token_->opens() && !last_token_->is(",");
    if (pieces_[token].starts_declaration || goes_with_line_before(pieces_, token)) return false;
    return last_token_->is_operator || pieces_[token].is_catch ||
           (last_token_->is(",") && !last_token_->parts_items);
  }

  // A comment is indented as the token after it would be, but stays inside a bracket that closes there.
  void start_line(size_t index) {
    next_token_ = next_token(pieces_, std::max(index, next_token_));
    Level& level = levels_.back();
    size_t indentation = level.inner + (continues_item(next_token_) ? kContinuation : 0);
    if (pieces_[index].closes()) indentation = level.outer;
    if (level.shape != Shape::Braces && !pieces_[index].closes()) level.item = indentation;
    lines_.push_back(
        {index, index, indentation, level.shape == Shape::Braces, std::string(indentation, ' ')});
  }

  void append(size_t index) {
    Line& line = lines_.back();
    const Piece& piece = pieces_[index];
    const bool is_first = index == line.first;
    line.end = index + 1;
    if (piece.is_line_comment() && !is_first) return;
    size_t column = is_first ? line.indentation : line.ends.back();
    if (!is_first && has_space_between(pieces_[index - 1], piece)) {
      line.text += ' ';
      ++column;
    }
    const std::string text =
        piece.is_comment ? comment_text(piece, is_first, line.indentation) : std::string(piece.text);
    line.text += text;
    const size_t line_end = text.rfind('\n');
    line.ends.push_back(line_end == std::string::npos
                            ? column + width_of(text)
                            : width_of(std::string_view(text).substr(line_end + 1)));
  }

  const Pieces& pieces_;
  std::vector<Line> lines_;
  std::vector<Level> levels_{Level{}};
  const Piece* last_token_ = nullptr;
  size_t next_token_ = 0;
};

// Chooses a column for each `//` comment that ends a line. Those of neighboring lines share one.
class CommentColumns {
 public:
  CommentColumns(const Pieces& pieces, const std::vector<Line>& lines) : pieces_(pieces), lines_(lines) {
    for (size_t number = 0; number < lines.size(); ++number) add(number);
  }

  // For each line; 0 if it has no such comment.
  std::vector<size_t> choose() const {
    std::vector<size_t> columns(lines_.size());
    for (size_t number = 0; number < groups_.size(); ++number) {
      const Group& group = groups_[number];
      // The author has lined it up with another comment.
      const bool is_deliberate =
          group.end - group.first > 1 || (number > 0 && groups_[number - 1].written == group.written) ||
          (number + 1 < groups_.size() && groups_[number + 1].written == group.written);
      for (size_t line = group.first; line < group.end; ++line)
        columns[line] = is_deliberate ? std::max(group.written, group.least) : group.least;
    }
    return columns;
  }

 private:
  struct Group {
    size_t first;  // its lines
    size_t end;
    size_t least;    // the first column that is clear of all their code
    size_t written;  // the column that all have in the source; 0 if they differ, or if it is not clear
    size_t longest;  // of the comments
  };

  void add(size_t number) {
    const Line& line = lines_[number];
    const Piece& comment = pieces_[line.end - 1];
    if (!comment.is_line_comment()) return;
    const bool has_code = line.end - line.first > 1;
    const size_t least = has_code ? line.ends.back() + kSpaceBeforeComment : 0;
    const size_t length = width_of(without_trailing_space(comment.text));
    const size_t written = comment.column >= least ? comment.column : 0;
    if (!groups_.empty() && groups_.back().end == number && pieces_[line.first].breaks == 1) {
      Group& group = groups_.back();
      const Group joined{group.first, number + 1, std::max(group.least, least),
                         group.written == written ? written : 0, std::max(group.longest, length)};
      const bool fits =
          joined.least + joined.longest <= kLineWidth && line.text.find('\n') == std::string::npos;
      if (has_code ? fits : carries_on_comment(line)) {
        group = joined;
        return;
      }
    }
    if (has_code) groups_.push_back({number, number + 1, least, written, length});
  }

  // It was written right under the comment that ends the line before.
  bool carries_on_comment(const Line& line) const {
    const Piece& comment = pieces_[line.first];
    return !comment.text.starts_with("///") && comment.column == pieces_[line.first - 1].column &&
           comment.column > line.indentation;
  }

  const Pieces& pieces_;
  const std::vector<Line>& lines_;
  std::vector<Group> groups_;
};

}  // namespace

std::vector<Line> lines_of(const Pieces& pieces) { return LineBuilder(pieces).run(); }

std::string text_of(const Pieces& pieces, const std::vector<Line>& lines) {
  const std::vector<size_t> columns = CommentColumns(pieces, lines).choose();
  std::string text;
  for (size_t number = 0; number < lines.size(); ++number) {
    const Line& line = lines[number];
    if (pieces[line.first].breaks == 2) text += '\n';
    const bool has_code = columns[number] == 0 || line.end - line.first > 1;
    if (has_code) text += line.text;
    if (columns[number] != 0) {
      text.append(columns[number] - (has_code ? line.ends.back() : 0), ' ');
      text += without_trailing_space(pieces[line.end - 1].text);
    }
    text += '\n';
  }
  return text;
}

bool goes_with_line_before(const Pieces& pieces, size_t index) {
  if (!pieces[index].is("else")) return pieces[index].is("{");
  const Piece& next = pieces[next_token(pieces, index + 1)];
  return next.is("{") || next.is("if");
}

}  // namespace bhv::format
