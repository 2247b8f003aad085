#include "tests/frontend/analysis.h"

#include <algorithm>
#include <filesystem>

namespace bhv::test {

Analysis::Analysis(std::string text, Files files, sema::AnalyzeOptions options, const std::string& path) {
  options.read = [&files](const std::string& wanted) {
    const auto found = files.find(wanted);
    return found != files.end() ? ReadResult{found->second}
                                : ReadResult{.error = "no such file", .is_missing = true};
  };
  program = sema::analyze(path, std::move(text), options, sources, diagnostics);
}

std::string Analysis::codes() const {
  std::string joined;
  for (const Diagnostic& it : diagnostics.all())
    joined.append(joined.empty() ? "" : " ").append(code_name(it.code));
  return joined;
}

std::string Analysis::report() const {
  std::string joined;
  for (const Diagnostic& it : diagnostics.all()) joined += render(it, sources, false);
  return joined;
}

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
