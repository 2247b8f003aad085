// Stands in for the JIT in tools that are built without LLVM, and says so when it is asked for.
#include "compiler/native/jit.h"
#include "runtime/error.h"

bhv_result bhv::native::compile(const bhv_program*, bool, bhv_native** native, bhv_error* error) {
  *native = nullptr;
  return runtime::set_error(error, BHV_ERROR_NATIVE, "this bhv was built without the JIT (BHV_JIT=OFF)");
}

void bhv_jit_destroy(bhv_native*) {}
