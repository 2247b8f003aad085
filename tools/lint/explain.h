// The text of docs/diagnostics.md, which is built into the program.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/front/source/diagnostics.h"

namespace bhv::lint {

// Something that has a section.
struct Topic {
  std::string_view name;
  std::string_view kind;  // "error", "rule" or "fault"
};

std::vector<Topic> all_topics();

// The topic's section, in Markdown, without its heading.
std::string_view explanation_of(std::string_view name);
inline std::string_view explanation_of(Code code) { return explanation_of(code_name(code)); }

// Its first sentence, on one line.
std::string summary_of(std::string_view name);
inline std::string summary_of(Code code) { return summary_of(code_name(code)); }

}  // namespace bhv::lint
