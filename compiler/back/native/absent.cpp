// Stands in for native code in tools that are built without LLVM, and says so when it is asked for.
#include "compiler/back/native/jit.h"
#include "compiler/back/native/object.h"
#include "runtime/support/error.h"

namespace bhv::native {

bhv_result compile(const bhv_program*, bool, bhv_native** native, bhv_error* error) {
  *native = nullptr;
  return runtime::set_error(error, BHV_ERROR_NATIVE, "this bhv was built without the JIT (BHV_JIT=OFF)");
}

std::optional<std::string> check_options(const ObjectOptions&) {
  return "this bhv was built without LLVM (BHV_JIT=OFF), so it can emit only bytecode";
}

ObjectResult compile_object(const vm::Program&, std::span<const uint8_t>, const ObjectOptions& options) {
  return {.error = check_options(options)};
}

}  // namespace bhv::native

void bhv_jit_destroy(bhv_native*) {}
