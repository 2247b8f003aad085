#include "compiler/middle/lower/source_words.h"

#include <algorithm>

#include "compiler/front/source/utf8.h"

namespace bhv::lower {
namespace {

// The length of the space, separator or comment at the start, if there is one.
size_t gap_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find_first_of("\r\n"), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  return uint8_t(text[0]) <= ' ' || text[0] == ',' || text[0] == ';' ? 1 : 0;
}

SourceWord first_word(std::string_view text) {
  using enum SourceWord::Kind;
  if (is_word_byte(text[0])) {
    const auto length = size_t(std::ranges::find_if_not(text, is_word_byte) - text.begin());
    return {text[0] >= '0' && text[0] <= '9' ? Number : Name, text.substr(0, length)};
  }
  if (text[0] != '"') return {Symbol, text.substr(0, 1)};
  size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return {String, text.substr(0, end + 1)};
}

}  // namespace

std::vector<SourceWord> source_words(std::string_view text) {
  std::vector<SourceWord> words;
  while (!text.empty()) {
    const size_t gap = gap_length(text);
    text.remove_prefix(gap > 0 ? gap : words.emplace_back(first_word(text)).text.size());
  }
  return words;
}

}  // namespace bhv::lower
