#include "runtime/support/error.h"

#include <algorithm>
#include <cstdarg>
#include <cstdio>

namespace bhv::runtime {

bhv_result set_error(bhv_error* error, bhv_result code, const char* format, ...) {
  if (error == nullptr) return code;
  error->code = code;
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  return code;
}

bhv_result not_found(bhv_error* error, const char* noun, std::string_view name) {
  const int length = int(std::min(name.size(), sizeof error->message));
  return set_error(error, BHV_ERROR_NOT_FOUND, "the program has no %s `%.*s`", noun, length, name.data());
}

}  // namespace bhv::runtime
