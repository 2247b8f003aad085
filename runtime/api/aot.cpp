#include "runtime/program/aot.h"

#include "bhv/aot.h"
#include "runtime/program/program.h"
#include "runtime/support/error.h"

namespace {

using bhv::runtime::set_error;

bhv_result check(const bhv_aot* object, bhv_error* error) {
  constexpr uint32_t kLayout = bhv::runtime::fingerprint(bhv::runtime::kOwnLayout);
  if (object == nullptr) {
    return set_error(error, BHV_ERROR_ARGUMENT, "bhv_program_load_aot was given a null pointer");
  }
  if (object->magic != bhv::runtime::kNativeMagic) {
    return set_error(error, BHV_ERROR_NATIVE, "this symbol is not from `bhv build --emit object`");
  }
  if (object->abi != bhv::vm::kNativeAbi) {
    return set_error(error, BHV_ERROR_NATIVE,
                     "the object has native ABI %u and this runtime has %u; build it again with bhv %s",
                     unsigned{object->abi}, unsigned{bhv::vm::kNativeAbi}, bhv_version());
  }
  if (object->layout != kLayout) {
    return set_error(error, BHV_ERROR_NATIVE,
                     "the object assumes another layout of the runtime's structs; build it again with bhv %s "
                     "for this target, and build the runtime without flags that pack structs",
                     bhv_version());
  }
  return BHV_OK;
}

}  // namespace

bhv_result bhv_program_load_aot(const bhv_aot* object, const bhv_allocator* allocator, bhv_program** program,
                                bhv_error* error) {
  if (program == nullptr) return check(nullptr, error);
  *program = nullptr;
  bhv_result result = check(object, error);
  if (result == BHV_OK) {
    result = bhv_program_load(object->bytecode, object->bytecode_size, allocator, program, error);
  }
  if (result != BHV_OK) return result;
  (*program)->linked = bhv::runtime::NativeEngine(object);
  (*program)->engine = &(*program)->linked;
  return BHV_OK;
}

const void* bhv_aot_bytecode(const bhv_aot* object, size_t* size) {
  const bool fits = check(object, nullptr) == BHV_OK;
  if (size != nullptr) *size = fits ? object->bytecode_size : 0;
  return fits ? object->bytecode : nullptr;
}
