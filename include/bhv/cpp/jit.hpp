// bhv/jit.h for C++. Link bhv::jit.
#ifndef BHV_CPP_JIT_HPP
#define BHV_CPP_JIT_HPP

#include "bhv/bhv.hpp"
#include "bhv/jit.h"

namespace bhv {
inline namespace cpp1 {

// Compiles the program to native code, for World::use_native.
inline Result<Native> jit_compile(const Program& program) {
  bhv_native* native = nullptr;
  bhv_error error{};
  const bhv_result code = bhv_jit_compile(program.get(), &native, &error);
  if (code != BHV_OK) return Result<>(code, error.message);
  return Native::adopt(program, native, bhv_jit_destroy);
}

}  // namespace cpp1
}  // namespace bhv

#endif
