// Finding every syntax error of a section, and what is left of it without them.
#pragma once

#include <optional>
#include <vector>

#include "compiler/front/source/diagnostics.h"
#include "compiler/front/syntax/layout.h"
#include "compiler/front/syntax/recognizer.h"

namespace bhv::syntax {

// A file with more is not a program, and the rest would be noise.
inline constexpr size_t kMostSyntaxErrors = 200;

// Reports the errors, and leaves out each item that has one. The result fits the grammar. There is none
// if an error lies outside all braces.
std::optional<std::vector<Token>> recover(const Section& section, Recognizer& recognizer,
                                          Diagnostics& diagnostics);

}  // namespace bhv::syntax
