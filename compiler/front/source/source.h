// Source files and places in them.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace bhv {

// The bytes [begin, end) of one file's text.
struct SourceRange {
  uint32_t file = 0;
  uint32_t begin = 0;
  uint32_t end = 0;
};

// Both count from 1; a column counts code points.
struct LineColumn {
  uint32_t line = 0;
  uint32_t column = 0;
};

struct SourceFile {
  std::string path;           // as the user would write it, for messages
  std::string portable_name;  // the same wherever the program is built, for bytecode
  std::string text;           // valid UTF-8
  std::vector<uint32_t> line_starts;
  // The code points before each multiple of a fixed stride, so that a column is quick to find in a long line.
  std::vector<uint32_t> code_point_marks;
};

// By which a recording knows the exact text that it was made from.
std::string checksum_of(std::string_view text);

class SourceSet {
 public:
  uint32_t add(std::string path, std::string portable_name, std::string text);

  uint32_t size() const { return uint32_t(files_.size()); }
  const SourceFile& file(uint32_t index) const { return files_[index]; }
  std::string_view text(SourceRange range) const;
  LineColumn start(SourceRange range) const;

 private:
  std::deque<SourceFile> files_;
};

}  // namespace bhv
