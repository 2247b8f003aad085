// The cases of each rule, the examples of each code, and programs that are built to be slow.
#include <gtest/gtest.h>

#include <set>
#include <sstream>

#include "tests/lint/linted.h"
#include "tests/support/text.h"
#include "tools/lint/explain.h"

namespace bhv::test {
namespace {

constexpr const char* kCases = "tests/lint/cases";

Linted::Lines marked_warnings(const std::string& text) {
  Linted::Lines marked;
  std::istringstream lines(text);
  std::string line;
  for (uint32_t number = 1; std::getline(lines, line); ++number) {
    std::istringstream words(line);
    for (std::string word; words >> word;) {
      if (word == "warning:" && words >> word) marked.emplace_back(number, word);
    }
  }
  std::ranges::sort(marked);
  return marked;
}

// So each line without a mark is a near miss.
TEST(LintCases, GiveExactlyTheMarkedWarnings) {
  std::set<std::string> seen;
  for (const std::string& path : programs_in(kCases)) {
    const std::string text = project_file(path);
    const Linted linted(text, {}, BHV_SOURCE_DIR "/" + path);
    EXPECT_EQ(linted.lines, marked_warnings(text)) << linted.report;
    for (const auto& [line, code] : linted.lines) seen.insert(code);
  }
  for (const Code rule : rule_codes())
    EXPECT_TRUE(seen.contains(std::string(code_name(rule)))) << code_name(rule);
}

// The text of the first fenced block after `label`.
std::string block_after(std::string_view section, std::string_view label) {
  const size_t at = section.find(label);
  if (at == std::string_view::npos) return "";
  const size_t start = section.find('\n', section.find("```", at)) + 1;
  return std::string(section.substr(start, section.find("```", start) - start));
}

TEST(LintExamples, TheWrongOneHasItsCodeAloneAndTheRightOneNone) {
  for (const Code code : all_codes()) {
    SCOPED_TRACE(code_name(code));
    const std::string_view section = lint::explanation_of(code);
    EXPECT_TRUE(lint::summary_of(code).ends_with('.'));
    if (code == Code::SaveLoss) continue;  // it is about two programs
    sema::AnalyzeOptions options;
    options.read = [&](const std::string& path) {
      const std::string fence = "```bhv file=" + path + "\n";
      return section.find(fence) != std::string_view::npos ? ReadResult{block_after(section, fence)}
                                                           : ReadResult{.is_missing = true};
    };
    std::string wrong = block_after(section, "\nWrong:\n");
    // Markdown cannot hold the byte itself.
    if (const size_t at = wrong.find("<E9>"); at != std::string::npos) wrong.replace(at, 4, "\xE9");
    const Linted bad(wrong, options);
    EXPECT_FALSE(bad.findings.empty());
    for (const lint::Finding& each : bad.findings) EXPECT_EQ(each.code, code) << bad.report;

    const std::string right = block_after(section, "\nRight:\n");
    EXPECT_NE(right, "");
    EXPECT_EQ(Linted(right, options).report, "");
  }
}

// The tests of the docs run these examples.
TEST(LintExamples, EachFaultHasASectionAndOnlyItsOwnFaultInTheWrongExample) {
  size_t examples = 0;
  for (const lint::Topic& topic : lint::all_topics()) {
    if (topic.kind != "fault") continue;
    SCOPED_TRACE(topic.name);
    EXPECT_TRUE(lint::summary_of(topic.name).ends_with('.'));
    const std::string wrong = block_after(lint::explanation_of(topic.name), "\nWrong:\n");
    if (wrong.empty()) continue;
    ++examples;
    EXPECT_NE(wrong.find("expect fault g \"" + std::string(topic.name) + "\""), std::string::npos);
  }
  // Only a game can cause the other two.
  EXPECT_EQ(examples, 6U);
}

TEST(LintLimits, AHardQuestionIsGivenUpWithoutAWarning) {
  // Thirteen pigeons do not fit twelve holes, but no search finds that out in time.
  std::string inputs;
  std::string rules;
  for (int pigeon = 0; pigeon < 13; ++pigeon) {
    const std::string name = "p" + std::to_string(pigeon) + "_";
    inputs += numbered("input " + name + "#: bool\n", 12);
    rules += "when " + numbered("not " + name + "# and ", 12) + "true -> fail\n";
    for (int other = 0; other < pigeon; ++other)
      rules += numbered("when " + name + "# and p" + std::to_string(other) + "_# -> fail\n", 12);
  }
  const Linted linted(inputs + "behavior B() { state S {\n" + rules +
                      "else -> Last }\nstate Last { else -> fail } }");
  EXPECT_EQ(linted.report, "");
}

TEST(LintLimits, LongChainsNeedNoDeepStack) {
  const std::string calls = numbered("fn f#() -> bool { return f@() or f@() }\n", 2000) +
                            "fn f2000() -> bool { return chance(0.5) }\n";
  const std::string starts =
      numbered("behavior B#() = B@()\n", 20000) + "behavior B20000() = loop check(f0())\n";
  const Linted linted(calls + starts + "behavior Top() { state S { interrupt when f0() do B0() } }");
  EXPECT_EQ(linted.lines, (Linted::Lines{{22003, "endless-interrupt"}})) << linted.report;
}

}  // namespace
}  // namespace bhv::test
