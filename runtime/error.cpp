#include "runtime/error.h"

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

}  // namespace bhv::runtime
