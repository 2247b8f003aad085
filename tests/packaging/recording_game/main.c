/* recording_game BYTECODE RECORDING: ticks a Sleeper for a while, and writes out its ring. */
#include <bhv/recorder.h>
#include <stdio.h>

static int fail(const bhv_error* error) {
  fprintf(stderr, "%s\n", error->message);
  return 1;
}

static int write_to_file(void* file, const void* bytes, size_t size) {
  return fwrite(bytes, 1, size, file) == size;
}

static int record(bhv_world* world, FILE* report) {
  bhv_error error;
  const bhv_recorder_options options = {.size = sizeof options, .ring_size = 4 << 20};
  bhv_recorder* recorder = NULL;
  if (bhv_recorder_create(world, &options, &recorder, &error) != BHV_OK) return fail(&error);

  if (bhv_spawn(world, "Sleeper", 0, NULL) != BHV_OK) return 1;
  for (int tick = 0; tick < 10; ++tick) bhv_tick(world, 100000);

  if (bhv_recorder_dump(recorder, write_to_file, report, &error) != BHV_OK) return fail(&error);
  return bhv_recorder_destroy(recorder, &error) != BHV_OK ? fail(&error) : 0;
}

int main(int argc, char** argv) {
  static char bytecode[1 << 16];
  FILE* input = argc == 3 ? fopen(argv[1], "rb") : NULL;
  if (input == NULL) return 2;
  const size_t size = fread(bytecode, 1, sizeof bytecode, input);
  fclose(input);

  bhv_program* program = NULL;
  bhv_world* world = NULL;
  bhv_error error;
  if (bhv_program_load(bytecode, size, NULL, &program, &error) != BHV_OK ||
      bhv_world_create(program, NULL, &world, &error) != BHV_OK)
    return fail(&error);
  FILE* report = fopen(argv[2], "wb");
  if (report == NULL) return 2;
  const int status = record(world, report);
  bhv_world_destroy(world);
  bhv_program_destroy(program);
  return fclose(report) != 0 ? 2 : status;
}
