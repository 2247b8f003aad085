// The text of docs/diagnostics.md, which is built into the program.
#pragma once

#include <string>
#include <string_view>

#include "compiler/front/source/diagnostics.h"

namespace bhv::lint {

// The code's section, in Markdown, without its heading.
std::string_view explanation_of(Code code);

// Its first sentence, on one line.
std::string summary_of(Code code);

}  // namespace bhv::lint
