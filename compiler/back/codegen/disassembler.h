// A verified program as text, for `bhv dis`.
#pragma once

#include <string>

#include "vm/verify/program.h"

namespace bhv::codegen {

std::string disassemble(const vm::Program& program);

}  // namespace bhv::codegen
