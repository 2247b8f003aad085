// The names that need no declaration, as an editor shows them.
#pragma once

#include <span>
#include <string_view>

#include "tools/lsp/definitions.h"

namespace bhv::lsp {

// A function is a Function, a value a Variable, an activity an Action, and `succeed` and `fail` are Keywords.
std::span<const Definition> builtin_definitions();
const Definition* find_builtin_definition(std::string_view name);

std::span<const Definition> vector_fields();

}  // namespace bhv::lsp
