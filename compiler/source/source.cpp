#include "compiler/source/source.h"

#include <algorithm>
#include <utility>

namespace bhv {

uint32_t SourceSet::add(std::string path, std::string portable_name, std::string text) {
  std::vector<uint32_t> line_starts{0};
  for (size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
    line_starts.push_back(uint32_t(at + 1));
  }
  files_.push_back({std::move(path), std::move(portable_name), std::move(text), std::move(line_starts)});
  return size() - 1;
}

std::string_view SourceSet::text(SourceRange range) const {
  return std::string_view(file(range.file).text).substr(range.begin, range.end - range.begin);
}

LineColumn SourceSet::start(SourceRange range) const {
  const std::vector<uint32_t>& starts = file(range.file).line_starts;
  const auto next_line = std::ranges::upper_bound(starts, range.begin);
  const auto starts_code_point = [](char byte) { return (uint8_t(byte) & 0xC0U) != 0x80U; };
  const auto before =
      std::ranges::count_if(text({range.file, next_line[-1], range.begin}), starts_code_point);
  return {uint32_t(next_line - starts.begin()), uint32_t(before) + 1};
}

}  // namespace bhv
