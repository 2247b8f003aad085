/* Compiles a loaded program to native code with LLVM. A library of its own, which a game may leave out. */
#ifndef BHV_JIT_H
#define BHV_JIT_H

#include "bhv/bhv.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The code is immutable: give it to any of the program's worlds with bhv_world_use_native. Its memory
 * comes from LLVM, not from the game's allocator. */
bhv_result bhv_jit_compile(const bhv_program* program, bhv_native** native, bhv_error* error);

/* Destroy the code only when no world uses it. Null is ignored. */
void bhv_jit_destroy(bhv_native* native);

#ifdef __cplusplus
}
#endif

#endif
