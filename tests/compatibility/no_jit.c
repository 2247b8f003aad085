/* version1/game.c is frozen, and it calls the JIT. A build without LLVM links these functions instead. They
 * give the game no native code, so that the JIT's part of the game runs on the interpreter and the rest is
 * still tested. */
#include <bhv/jit.h>

bhv_result bhv_jit_compile(const bhv_program* program, bhv_native** native, bhv_error* error) {
  (void)program;
  (void)error;
  *native = NULL;
  return BHV_OK;
}

void bhv_jit_destroy(bhv_native* native) { (void)native; }
