/* The game of first_agent.cpp in C, through the header that `bhv bind` writes. */
#include "lookout.h"

#include <stdio.h>

typedef struct {
  float x;
  float danger;
  const char* shouted;
  int halts;
} Lookout;

enum { LOOKOUT_COUNT = 1 };

lookout_bhv_float_column lookout_bhv_input_danger(void* user) {
  const Lookout* lookouts = user;
  return lookout_bhv_float_column_at(&lookouts->danger, sizeof(Lookout), LOOKOUT_COUNT);
}

bhv_answer lookout_bhv_action_step_to(void* user, const bhv_call* call, float goal) {
  Lookout* lookout = (Lookout*)user + call->row;
  if (lookout->x != goal) lookout->x += goal > lookout->x ? 1.0F : -1.0F;
  return lookout->x == goal ? BHV_SUCCESS : BHV_RUNNING;
}

bhv_answer lookout_bhv_function_shout(void* user, const bhv_call* call, lookout_bhv_string text) {
  ((Lookout*)user)[call->row].shouted = lookout_bhv_string_text(call->world, text);
  return BHV_SUCCESS;
}

static bhv_answer halt(void* user, const bhv_call* call) {
  ++((Lookout*)user)[call->row].halts;
  return BHV_SUCCESS;
}

static bhv_result play(bhv_world* world, Lookout* lookouts, bhv_error* error) {
  const lookout_bhv_options options = {.cancel_step_to = halt};
  bhv_result result = lookout_bhv_bind(world, lookouts, &options, error);
  if (result == BHV_OK) result = lookout_bhv_spawn_Lookout(world, 0, NULL);
  for (int frame = 0; frame < 4 && result == BHV_OK; ++frame) {
    lookouts[0].danger = frame < 2 ? 0 : 1;
    result = bhv_tick(world, 16000);
  }
  return result;
}

int main(int argc, char** argv) {
  static char bytes[1 << 16];
  FILE* file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  if (file == NULL) return 2;
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);

  Lookout lookouts[LOOKOUT_COUNT] = {{0, 0, "", 0}};
  bhv_program* program = NULL;
  bhv_world* world = NULL;
  bhv_error error = {BHV_OK, ""};
  const bool has_played = bhv_program_load(bytes, size, NULL, &program, &error) == BHV_OK &&
                          bhv_world_create(program, NULL, &world, &error) == BHV_OK &&
                          play(world, lookouts, &error) == BHV_OK;
  if (!has_played)
    fprintf(stderr, "%s\n", world != NULL && error.code == BHV_OK ? bhv_world_error(world) : error.message);
  const bool is_right =
      lookouts[0].x == 2 && lookouts[0].halts == 1 && strcmp(lookouts[0].shouted, "Halt!") == 0;
  bhv_world_destroy(world);
  bhv_program_destroy(program);
  return has_played && is_right ? 0 : 1;
}
