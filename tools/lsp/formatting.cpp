#include <algorithm>

#include "tools/format/format.h"
#include "tools/lsp/features.h"

namespace bhv::lsp {

std::optional<TextEdit> format_document(const Document& document) {
  SourceSet sources;
  Diagnostics diagnostics;
  const std::optional<std::string> formatted =
      format::format_file(document.path, document.text, sources, diagnostics);
  if (!formatted || *formatted == sources.file(0).text) return std::nullopt;

  // Leaving out the whole lines that stay, at both ends, keeps the editor's cursor and marks in them.
  std::string_view before = sources.file(0).text;
  std::string_view after = *formatted;
  const std::string_view head(before.begin(), std::ranges::mismatch(before, after).in1);
  const size_t begin = head.rfind('\n') + 1;
  before.remove_prefix(begin);
  after.remove_prefix(begin);
  const std::string_view tail(
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first.base(), before.end());
  const size_t kept = tail.find('\n') == std::string_view::npos ? 0 : tail.size() - tail.find('\n') - 1;
  after.remove_suffix(kept);
  return TextEdit{range_of(sources, {0, uint32_t(begin), uint32_t(begin + before.size() - kept)}),
                  with_line_ends_of(document, after)};
}

std::string with_line_ends_of(const Document& document, std::string_view text) {
  const bool has_carriage_returns = document.text.find("\r\n") != std::string::npos;
  std::string result;
  for (const char byte : text) {
    if (byte == '\n' && has_carriage_returns) result += '\r';
    result += byte;
  }
  return result;
}

}  // namespace bhv::lsp
