#include "tests/support/text.h"

#include <algorithm>
#include <filesystem>

#include "compiler/front/source/files.h"

namespace bhv::test {

std::string repeat(const std::string& text, size_t count) {
  std::string result;
  for (size_t i = 0; i < count; ++i) result += text;
  return result;
}

std::string numbered(const std::string& pattern, size_t count) {
  std::string result;
  for (size_t i = 0; i < count; ++i) {
    for (const char letter : pattern) {
      if (letter == '#' || letter == '@') {
        result += std::to_string(letter == '#' ? i : i + 1);
      } else {
        result += letter;
      }
    }
  }
  return result;
}

std::string project_file(const std::string& path) {
  return read_file(BHV_SOURCE_DIR "/" + path).bytes.value();
}

std::vector<std::string> programs_in(const std::string& folder) {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::directory_iterator(BHV_SOURCE_DIR "/" + folder)) {
    if (entry.path().extension() == ".bhv") paths.push_back((folder / entry.path().filename()).string());
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace bhv::test
