// The guides show only code that CTest runs.
#include <gtest/gtest.h>

#include <filesystem>
#include <sstream>

#include "tests/support/text.h"

namespace bhv::test {
namespace {

std::string without_indentation(const std::string& text) {
  std::istringstream lines(text);
  std::string result = "\n";
  for (std::string line; std::getline(lines >> std::ws, line);) result += line + "\n";
  return result;
}

std::string examples_with(const std::string& extension) {
  std::string text;
  for (const auto& entry : std::filesystem::directory_iterator(BHV_SOURCE_DIR "/examples/embedding")) {
    if (entry.path().extension() == extension)
      text += without_indentation(project_file("examples/embedding/" + entry.path().filename().string()));
  }
  return text;
}

TEST(Guides, ShowExcerptsOfTheExamples) {
  for (const char* page : {"docs/embedding.md", "docs/bind.md", "docs/levels.md"}) {
    std::istringstream lines(project_file(page));
    int checked = 0;
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with("```")) continue;
      const std::string language = line.substr(3);
      std::string snippet;
      while (std::getline(lines, line) && line != "```") snippet += line + "\n";
      if (language == "sh" || language == "cmake" || language == "text") continue;
      EXPECT_NE(examples_with("." + language).find(without_indentation(snippet)), std::string::npos)
          << page << " has this, but no ." << language << " file of examples/embedding:\n"
          << snippet;
      ++checked;
    }
    EXPECT_GT(checked, 0) << page;
  }
}

}  // namespace
}  // namespace bhv::test
