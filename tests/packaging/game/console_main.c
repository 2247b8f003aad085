/* Plays the program that is linked into it. */
#include <bhv/aot.h>
#include <stdio.h>

#include "play.h"

BHV_AOT_DECLARE(bhv_aot_guard);

int main(void) {
  bhv_program* program = NULL;
  bhv_error error;
  if (bhv_program_load_aot(&bhv_aot_guard, NULL, &program, &error) != BHV_OK) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  const int status = play(program, NULL);
  bhv_program_destroy(program);
  return status;
}
