// Filling in a bhv_error.
#pragma once

#include <string_view>

#include "bhv/bhv.h"
#include "vm/support/compiler_hints.h"

namespace bhv::runtime {

// Gives `code` back, for `return set_error(...)`. `error` may be null.
BHV_PRINTF_FORMAT(3, 4) bhv_result set_error(bhv_error* error, bhv_result code, const char* format, ...);

bhv_result not_found(bhv_error* error, const char* noun, std::string_view name);

inline bhv_result out_of_memory(bhv_error* error) {
  return set_error(error, BHV_ERROR_MEMORY, "out of memory");
}

}  // namespace bhv::runtime
