#include "tools/lint/explain.h"

#include <algorithm>

namespace bhv::lint {
namespace {

constexpr std::string_view kReference =
#include "diagnostics.md.inc"
    ;

}  // namespace

std::string_view explanation_of(Code code) {
  const std::string heading = "\n### " + std::string(code_name(code)) + "\n\n";
  const size_t start = kReference.find(heading);
  if (start == std::string_view::npos) return {};
  const std::string_view rest = kReference.substr(start + heading.size());
  return rest.substr(0, rest.find("\n##"));
}

std::string summary_of(Code code) {
  std::string text(explanation_of(code));
  std::ranges::replace(text, '\n', ' ');
  return text.substr(0, text.find(". ") + 1);
}

}  // namespace bhv::lint
