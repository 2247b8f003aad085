// The language server. docs/editors.md describes what it does.
#pragma once

#include <string>
#include <vector>

namespace bhv::lsp {

// Serves one client over the standard input and output, until it says `exit` or closes the input. Gives
// whether it had asked for a shutdown first.
bool serve(std::vector<std::string> import_paths, std::string version);

}  // namespace bhv::lsp
