// `bhv lsp`.
#include "bhv/bhv.h"
#include "compiler/cli/commands.h"
#include "compiler/lsp/server.h"

namespace bhv::cli {

// The protocol asks for status 1 if the client has not shut the server down.
ExitStatus serve_editor(const Arguments& arguments) {
  return lsp::serve(arguments.import_paths, bhv_version()) ? kFine : kProgramIsWrong;
}

}  // namespace bhv::cli
