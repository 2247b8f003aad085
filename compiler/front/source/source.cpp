#include "compiler/front/source/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/front/source/utf8.h"
#include "vm/bytecode/format.h"

namespace bhv {
namespace {

constexpr uint32_t kMarkStride = 64;

uint32_t count_code_points(std::string_view text) {
  return uint32_t(std::ranges::count_if(text, [](char byte) { return !is_continuation_byte(byte); }));
}

uint32_t code_points_before(const SourceFile& file, uint32_t offset) {
  const uint32_t rest = offset % kMarkStride;
  return file.code_point_marks[offset / kMarkStride] +
         count_code_points(std::string_view(file.text).substr(offset - rest, rest));
}

}  // namespace

std::string checksum_of(std::string_view text) {
  return fmt::format("{:08x}", vm::checksum({reinterpret_cast<const uint8_t*>(text.data()), text.size()}));
}

uint32_t SourceSet::add(std::string path, std::string portable_name, std::string text) {
  std::vector<uint32_t> line_starts{0};
  for (size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
    line_starts.push_back(uint32_t(at + 1));
  }
  std::vector<uint32_t> marks{0};
  for (size_t at = 0; at + kMarkStride <= text.size(); at += kMarkStride) {
    marks.push_back(marks.back() + count_code_points(std::string_view(text).substr(at, kMarkStride)));
  }
  files_.push_back(
      {std::move(path), std::move(portable_name), std::move(text), std::move(line_starts), std::move(marks)});
  return size() - 1;
}

std::string_view SourceSet::text(SourceRange range) const {
  return std::string_view(file(range.file).text).substr(range.begin, range.end - range.begin);
}

LineColumn SourceSet::start(SourceRange range) const {
  const SourceFile& source = file(range.file);
  const std::vector<uint32_t>& starts = source.line_starts;
  const auto next_line = std::ranges::upper_bound(starts, range.begin);
  const uint32_t before = code_points_before(source, range.begin) - code_points_before(source, next_line[-1]);
  return {uint32_t(next_line - starts.begin()), before + 1};
}

}  // namespace bhv
