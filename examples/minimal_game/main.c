/* The smallest game: it loads bytecode, binds it to its own data, and ticks. It links the runtime alone. */
#include <bhv/bhv.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  float x;
  float intruder_distance;
} Sentry;

enum { SENTRY_COUNT = 2, TICK_COUNT = 8, TICK_MICROSECONDS = 500000 };

static Sentry sentries[SENTRY_COUNT] = {{0, 100}, {2, 100}};

/* Called on each tick until it answers success: one step towards the goal. */
static bhv_answer walk_to(void* user, const bhv_call* call) {
  Sentry* sentry = (Sentry*)user + call->row;
  const float goal = call->args[0].as_float;
  if (call->first) printf("sentry %u walks to %g\n", call->row, goal);
  if (sentry->x != goal) sentry->x += goal > sentry->x ? 1.0F : -1.0F;
  return sentry->x == goal ? BHV_SUCCESS : BHV_RUNNING;
}

static bhv_answer stop_walking(void* user, const bhv_call* call) {
  printf("sentry %u stops at %g\n", call->row, ((Sentry*)user)[call->row].x);
  return BHV_SUCCESS;
}

static bhv_answer shout(void* program, const bhv_call* call) {
  printf("sentry %u shouts: %s\n", call->row, bhv_string_text(program, call->args[0].as_index));
  return BHV_SUCCESS;
}

static void fail(const char* what, const char* why) {
  fprintf(stderr, "%s: %s\n", what, why);
  exit(1);
}

static void check(bhv_world* world, bhv_result result) {
  if (result != BHV_OK) fail("bhv", bhv_world_error(world));
}

static bhv_program* load(const char* path) {
  static char bytes[1 << 16];
  FILE* file = fopen(path, "rb");
  if (file == NULL) fail(path, "cannot open it");
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);

  bhv_program* program = NULL;
  bhv_error error;
  if (bhv_program_load(bytes, size, NULL, &program, &error) != BHV_OK) fail(path, error.message);
  return program;
}

int main(int argc, char** argv) {
  if (argc != 2) fail("usage", "minimal_game sentry.bhc");
  bhv_program* program = load(argv[1]);
  bhv_world* world = NULL;
  bhv_error error;
  if (bhv_world_create(program, NULL, &world, &error) != BHV_OK) fail("bhv", error.message);

  check(world, bhv_bind_input(world, "intruder_distance: float", &sentries[0].intruder_distance,
                              sizeof(Sentry), SENTRY_COUNT));
  check(world, bhv_bind_action(world, "walk_to(float)", walk_to, stop_walking, sentries, 0));
  check(world, bhv_bind_function(world, "shout(string)", shout, program, 0));
  for (uint32_t row = 0; row < SENTRY_COUNT; ++row) check(world, bhv_spawn(world, "Sentry", row, NULL));

  for (int tick = 1; tick <= TICK_COUNT; ++tick) {
    sentries[0].intruder_distance = tick == 2 || tick == 3 ? 1.0F : 100.0F;
    check(world, bhv_tick(world, TICK_MICROSECONDS));
  }

  bhv_world_destroy(world);
  bhv_program_destroy(program);
  return 0;
}
