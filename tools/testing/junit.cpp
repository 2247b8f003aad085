#include "tools/testing/junit.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "tools/format/markup.h"

namespace bhv::testing {
namespace {

using format::xml_text;
using Verdict = CaseResult::Verdict;

struct Totals {
  size_t tests = 0;
  size_t failures = 0;
  size_t errors = 0;
  double seconds = 0;

  void add(const CaseResult& result) {
    ++tests;
    failures += result.verdict == Verdict::Failed ? 1 : 0;
    errors += result.verdict == Verdict::NotLoaded ? 1 : 0;
    seconds += result.seconds;
  }

  std::string attributes() const {
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")", tests, failures, errors,
                       seconds);
  }
};

// Jenkins shows what follows the last dot as the class, and the rest as its package. So `ai/guard.bhv`
// becomes `ai.guard`.
std::string class_name(const std::string& path) {
  std::string name;
  std::filesystem::path parts = std::filesystem::path(path).lexically_normal().relative_path();
  for (const auto& part : parts.replace_extension()) {
    std::string word = part.string();
    if (word == "..") continue;
    std::ranges::replace(word, '.', '_');
    name.append(name.empty() ? "" : ".").append(word);
  }
  return name;
}

std::string element_of(const CaseResult& result, const std::string& path) {
  const std::string start =
      fmt::format(R"(    <testcase name="{}" classname="{}" file="{}" time="{:.3f}")", xml_text(result.name),
                  xml_text(class_name(path)), xml_text(path), result.seconds);
  if (result.verdict == Verdict::Passed) return start + "/>\n";
  std::string details;
  std::string_view rest = result.details;
  for (size_t end = 0; (end = rest.find('\n')) != std::string_view::npos; rest.remove_prefix(end + 1))
    details += xml_text(rest.substr(0, end)) + "\n";
  return fmt::format("{0}>\n      <{1} message=\"{2}\">{3}{4}</{1}>\n    </testcase>\n", start,
                     result.verdict == Verdict::Failed ? "failure" : "error", xml_text(result.message),
                     details, xml_text(rest));
}

}  // namespace

std::string junit_xml(const std::vector<FileResult>& files) {
  Totals all;
  std::string suites;
  for (const FileResult& file : files) {
    if (file.cases.empty()) continue;
    Totals own;
    std::string cases;
    for (const CaseResult& result : file.cases) {
      own.add(result);
      all.add(result);
      cases += element_of(result, file.path);
    }
    suites += fmt::format("  <testsuite name=\"{}\" {}>\n{}  </testsuite>\n", xml_text(file.path),
                          own.attributes(), cases);
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"bhv\" {}>\n{}</testsuites>\n",
      all.attributes(), suites);
}

}  // namespace bhv::testing
