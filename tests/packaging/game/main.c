/* Plays the bytecode on the standard input. */
#include <stdio.h>

#include "play.h"

int main(void) {
  static char bytes[1 << 16];
  const size_t size = fread(bytes, 1, sizeof bytes, stdin);
  bhv_program* program = NULL;
  bhv_error error;
  if (bhv_program_load(bytes, size, NULL, &program, &error) != BHV_OK) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  const int status = play(program, NULL);
  bhv_program_destroy(program);
  return status;
}
