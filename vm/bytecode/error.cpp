#include "vm/bytecode/error.h"

#include <cstdarg>
#include <cstdio>

namespace bhv::vm {

bool LoadError::fail(LoadProblem what, const char* format, ...) {
  if (!ok()) return false;
  problem = what;
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  return false;
}

}  // namespace bhv::vm
