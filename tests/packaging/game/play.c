#include "play.h"

#include <stdio.h>

static void print_log(void* user, bhv_agent agent, const char* text) {
  (void)user;
  (void)agent;
  puts(text);
}

int play(const bhv_program* program, const bhv_native* native) {
  const bhv_world_options options = {.size = sizeof options, .on_log = print_log};
  bhv_world* world = NULL;
  if (bhv_world_create(program, &options, &world, NULL) != BHV_OK) return 1;
  const int has_failed = bhv_world_use_native(world, native) != BHV_OK ||
                         bhv_spawn(world, "Guard", 0, NULL) != BHV_OK || bhv_tick(world, 2500000) != BHV_OK;
  if (has_failed) fprintf(stderr, "%s\n", bhv_world_error(world));
  bhv_world_destroy(world);
  return has_failed;
}
