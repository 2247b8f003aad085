// Diagnostics as a terminal shows them.
#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>

#include "compiler/front/source/diagnostics.h"
#include "compiler/front/source/encoding.h"
#include "compiler/front/source/utf8.h"

namespace bhv {
namespace {

// Of a longer line, only this much around the range's start is shown.
constexpr size_t kLongestLine = 160;
constexpr size_t kBytesBeforeRange = 60;
constexpr std::string_view kTab = "    ";

bool is_hidden(int32_t code_point) {
  const utf8proc_category_t category = utf8proc_category(code_point);
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
         category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

size_t width(std::string_view text) {
  size_t cells = 0;
  while (!text.empty()) cells += size_t(utf8proc_charwidth(take_code_point(text)));
  return cells;
}

class Renderer {
 public:
  Renderer(const SourceSet& sources, bool color) : sources_(sources), color_(color) {}

  std::string render(const Diagnostic& diagnostic) const {
    const bool is_error = diagnostic.severity == Severity::Error;
    const std::string_view style = is_error ? "1;31" : "1;35";
    std::string out = fmt::format("{} {} {} [{}]\n", place(diagnostic.range),
                                  paint(style, is_error ? "error:" : "warning:"),
                                  paint("1", printable(diagnostic.message)), code_name(diagnostic.code));
    out += excerpt(diagnostic.range, style);
    for (const Note& note : diagnostic.notes) {
      out += fmt::format("{} {} {}\n", note.range ? place(*note.range) : " ", paint("1;36", "note:"),
                         printable(note.message));
      if (note.range) out += excerpt(*note.range, "1;36");
    }
    if (!diagnostic.help.empty()) {
      out += fmt::format("  {} {}\n", paint("1;32", "help:"), printable(diagnostic.help));
    }
    return out;
  }

 private:
  std::string paint(std::string_view style, std::string_view text) const {
    return color_ ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
  }

  std::string place(SourceRange range) const {
    const LineColumn start = sources_.start(range);
    return paint(
        "1", fmt::format("{}:{}:{}:", printable(sources_.file(range.file).path), start.line, start.column));
  }

  std::string excerpt(SourceRange range, std::string_view style) const {
    const SourceFile& file = sources_.file(range.file);
    const auto number =
        size_t(std::ranges::upper_bound(file.line_starts, range.begin) - file.line_starts.begin());
    const size_t line_start = file.line_starts[number - 1];
    const size_t line_end =
        number < file.line_starts.size() ? file.line_starts[number] - 1 : file.text.size();
    const std::string_view line = std::string_view(file.text).substr(line_start, line_end - line_start);

    const size_t begin = range.begin - line_start;
    size_t from = 0;
    size_t to = line.size();
    if (line.size() > kLongestLine) {
      from = character_boundary(line, begin - std::min(begin, kBytesBeforeRange));
      to = character_boundary(line, std::min(line.size(), from + kLongestLine));
    }
    const size_t end = std::clamp(range.end - line_start, begin, to);
    const std::string before = (from > 0 ? "..." : "") + printable(line.substr(from, begin - from));
    const std::string marked = printable(line.substr(begin, end - begin));
    const std::string after = printable(line.substr(end, to - end)) + (to < line.size() ? "..." : "");
    const std::string gutter = fmt::format("{:>5}", number);
    return fmt::format("{} | {}{}{}\n{} | {}{}\n", gutter, before, marked, after,
                       std::string(gutter.size(), ' '), std::string(width(before), ' '),
                       paint(style, std::string(std::max<size_t>(width(marked), 1), '^')));
  }

  const SourceSet& sources_;
  bool color_;
};

}  // namespace

std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const std::string_view before = text;
    const int32_t code_point = take_code_point(text);
    if (code_point == kInvalidByte) {
      out += fmt::format("<{:02X}>", uint8_t(before[0]));
    } else if (code_point == '\t') {
      out += kTab;
    } else if (is_hidden(code_point)) {
      out += fmt::format("<U+{:04X}>", code_point);
    } else {
      out += before.substr(0, before.size() - text.size());
    }
  }
  return out;
}

std::string render(const Diagnostic& diagnostic, const SourceSet& sources, bool color) {
  return Renderer(sources, color).render(diagnostic);
}

}  // namespace bhv
