// Places and edits in a file's decoded text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace bhv::outline {

// The bytes [begin, end).
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;

  bool operator==(const Span&) const = default;
  bool is_empty() const { return begin == end; }
  bool contains(Span other) const { return begin <= other.begin && other.end <= end; }
  std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

struct Edit {
  Span span;
  std::string text;
};

// The one edit that turns `before` into `after`. It cuts no UTF-8 character.
Edit difference(std::string_view before, std::string_view after);

uint32_t line_start(std::string_view text, uint32_t offset);
// The offset of the line end, or of the end of the text.
uint32_t line_end(std::string_view text, uint32_t offset);
std::string_view indentation_at(std::string_view text, uint32_t offset);
// Whether only spaces stand before the offset in its line.
bool starts_line(std::string_view text, uint32_t offset);
// The start of the comment lines that begin with `mark` and stand directly above the line of `offset`.
uint32_t start_of_comments(std::string_view text, uint32_t offset, std::string_view mark);
// With one space for each run of spaces and line ends, and cut short if it is long.
std::string excerpt(std::string_view text);

// Browsers count a text in UTF-16 code units.
class Utf16Offsets {
 public:
  explicit Utf16Offsets(std::string_view text);

  uint32_t to_units(uint32_t byte) const;
  uint32_t to_bytes(uint32_t unit) const;

 private:
  struct Mark {
    uint32_t byte;
    uint32_t unit;
  };
  std::vector<Mark> marks_{{0, 0}};  // one behind each character that is not ASCII
};

}  // namespace bhv::outline
