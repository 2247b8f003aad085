// The JIT as the tools use it. Games use bhv/jit.h.
#pragma once

#include "bhv/jit.h"

namespace bhv::native {

// As bhv_jit_compile. With traces, the code reports the program's trace points to the world's inspector.
bhv_result compile(const bhv_program* program, bool with_traces, bhv_native** native, bhv_error* error);

}  // namespace bhv::native
