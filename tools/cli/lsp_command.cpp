// `bhv lsp`.
#include "bhv/bhv.h"
#include "tools/cli/commands.h"
#include "tools/lsp/server.h"

namespace bhv::cli {

// The protocol asks for status 1 if the client has not shut the server down.
ExitStatus serve_editor(const Arguments& arguments) {
  return lsp::serve(arguments.import_paths, bhv_version()) ? kFine : kProgramIsWrong;
}

}  // namespace bhv::cli
