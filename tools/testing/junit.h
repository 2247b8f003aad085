// Test results as the JUnit XML that CI systems read.
#pragma once

#include <string>
#include <vector>

namespace bhv::testing {

struct CaseResult {
  enum class Verdict { Passed, Failed, NotLoaded };

  std::string name;
  Verdict verdict = Verdict::Passed;
  double seconds = 0;
  std::string message;
  std::string details;  // any number of lines
};

struct FileResult {
  std::string path;
  std::vector<CaseResult> cases;
};

std::string junit_xml(const std::vector<FileResult>& files);

}  // namespace bhv::testing
