#include "tools/format/format.h"

#include <algorithm>
#include <array>

#include "compiler/front/syntax/parse.h"
#include "tools/format/breaks.h"

namespace bhv::format {
namespace {

struct ParsedFile {
  std::vector<Part> outline;
  Pieces pieces;
};

std::optional<ParsedFile> parse(std::string path, std::string bytes, SourceSet& sources,
                                Diagnostics& diagnostics) {
  const size_t errors_before = diagnostics.error_count();
  const ast::File tree = syntax::parse(std::move(path), "", std::move(bytes), sources, diagnostics);
  if (diagnostics.error_count() > errors_before) return std::nullopt;
  ParsedFile file{outline_of(tree)};
  file.pieces = pieces_of(sources.file(sources.size() - 1).text, file.outline);
  return file;
}

// All of a file that formatting must keep.
struct Essence {
  std::vector<std::string> words;
  std::vector<std::array<size_t, 4>> parts;  // with places counted in words

  explicit Essence(const ParsedFile& file) {
    std::vector<uint32_t> offsets;
    for (const Piece& piece : file.pieces) {
      if (piece.is(";")) continue;
      std::string& word = words.emplace_back(piece.text);
      if (piece.is_comment) std::erase_if(word, [](char letter) { return letter == ' ' || letter == '\t'; });
      offsets.push_back(piece.begin);
    }
    const auto place = [&](uint32_t offset) {
      return size_t(std::ranges::lower_bound(offsets, offset) - offsets.begin());
    };
    for (const Part& part : file.outline)
      parts.push_back({size_t(part.kind), part.detail, place(part.range.begin), place(part.range.end)});
  }

  bool operator==(const Essence&) const = default;
};

std::optional<Essence> essence_of(std::string text, Diagnostics& diagnostics) {
  SourceSet sources;
  const std::optional<ParsedFile> file = parse("", std::move(text), sources, diagnostics);
  return file ? std::optional(Essence(*file)) : std::nullopt;
}

std::string lay_out(Pieces pieces) {
  while (true) {
    settle_breaks(pieces);
    const std::vector<Line> lines = lines_of(pieces);
    if (!wrap_long_lines(pieces, lines)) return text_of(pieces, lines);
  }
}

}  // namespace

std::optional<std::string> format_file(std::string path, std::string bytes, SourceSet& sources,
                                       Diagnostics& diagnostics) {
  const std::optional<ParsedFile> file = parse(std::move(path), std::move(bytes), sources, diagnostics);
  if (!file) return std::nullopt;
  std::string text = lay_out(file->pieces);
  if (text == sources.file(sources.size() - 1).text) return text;
  Diagnostics of_result;
  if (essence_of(text, of_result) == Essence(*file)) return text;
  if (!of_result.has_errors() || of_result.all()[0].code != Code::TooLarge) throw ChangedProgram();
  diagnostics.error(Code::TooLarge, {uint32_t(sources.size() - 1), 0, 0},
                    "formatting would take this file past a limit: " + of_result.all()[0].message);
  return std::nullopt;
}

bool is_same_program(std::string first, std::string second) {
  Diagnostics ignored;
  const std::optional<Essence> essence = essence_of(std::move(first), ignored);
  return essence && essence == essence_of(std::move(second), ignored);
}

}  // namespace bhv::format
