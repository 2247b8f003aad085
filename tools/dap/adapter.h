// The debug adapter. docs/debugging.md describes what it does.
#pragma once

#include "tools/dap/debuggee.h"

namespace bhv::dap {

// Serves one client over the standard input and output, until it disconnects or closes the input.
void serve(const Toolchain& toolchain);

}  // namespace bhv::dap
