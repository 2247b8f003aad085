/* crowd native|vm [resume]: plays crowd.bhv, and prints a save from half way, in hex, and the last hash. With
 * `resume` it plays only the second half, from such a save on its standard input. */
#include <bhv/aot.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { AGENT_COUNT = 300, TICK_COUNT = 400, TICK_MICROSECONDS = 16667 };

static float winds[AGENT_COUNT][3];
static uint8_t save[1 << 20];

static void require(int holds, const char* why) {
  if (holds) return;
  fprintf(stderr, "crowd: %s\n", why);
  exit(1);
}

#ifdef CROWD_BYTECODE
/* A build without LLVM cannot make an object file, so it names the .bhc file. */
static bhv_result load(int is_native, bhv_program** program, bhv_error* error) {
  static uint8_t bytecode[1 << 20];
  require(!is_native, "this build has no native code");
  FILE* file = fopen(CROWD_BYTECODE, "rb");
  require(file != NULL, "cannot read " CROWD_BYTECODE);
  const size_t size = fread(bytecode, 1, sizeof bytecode, file);
  fclose(file);
  return bhv_program_load(bytecode, size, NULL, program, error);
}
#else
BHV_AOT_DECLARE(bhv_aot_crowd);

static bhv_result load(int is_native, bhv_program** program, bhv_error* error) {
  if (is_native) return bhv_program_load_aot(&bhv_aot_crowd, NULL, program, error);
  size_t size = 0;
  const void* bytecode = bhv_aot_bytecode(&bhv_aot_crowd, &size);
  return bhv_program_load(bytecode, size, NULL, program, error);
}
#endif

static bhv_answer glide(void* user, const bhv_call* call) {
  uint64_t* calls = call->scratch;
  (void)user;
  return ++*calls < (call->args[1].as_float < 0.5F ? 3U : 7U) ? BHV_RUNNING : BHV_SUCCESS;
}

static void on_fault(void* user, const bhv_fault* fault) {
  (void)user;
  require(0, fault->name);
}

static int print_hex(void* user, const void* bytes, size_t size) {
  (void)user;
  for (size_t at = 0; at < size; ++at) printf("%02x", ((const uint8_t*)bytes)[at]);
  return 1;
}

static size_t read_hex(void) {
  size_t size = 0;
  for (char digits[3] = ""; size < sizeof save && fread(digits, 2, 1, stdin) == 1;)
    save[size++] = (uint8_t)strtoul(digits, NULL, 16);
  return size;
}

/* The winds are exact in binary, so the game itself rounds nothing. */
static void play_until(bhv_world* world, uint64_t last_tick) {
  for (uint64_t tick = bhv_tick_count(world); tick < last_tick; ++tick) {
    for (int row = 0; row < AGENT_COUNT; ++row) {
      for (int axis = 0; axis < 3; ++axis)
        winds[row][axis] = (float)(((int)tick + row * 7 + axis * 29) % 97 - 48) / 16;
    }
    require(bhv_tick(world, TICK_MICROSECONDS) == BHV_OK, bhv_world_error(world));
  }
}

int main(int argc, char** argv) {
  require(argc >= 2 && (strcmp(argv[1], "native") == 0 || strcmp(argv[1], "vm") == 0), "say native or vm");
  const bhv_world_options options = {.size = sizeof options, .seed = 2026, .on_fault = on_fault};
  bhv_program* program = NULL;
  bhv_world* world = NULL;
  bhv_error error;
  require(load(strcmp(argv[1], "native") == 0, &program, &error) == BHV_OK, error.message);
  require(bhv_world_create(program, &options, &world, &error) == BHV_OK, error.message);
  const char* why = bhv_world_error(world);
  require(bhv_bind_input(world, "wind: vec3", winds, sizeof winds[0], AGENT_COUNT) == BHV_OK, why);
  require(bhv_bind_action(world, "glide(vec3, float)", glide, NULL, NULL, BHV_KEEP_RUNNING) == BHV_OK, why);

  if (argc > 2) {
    require(bhv_load(world, save, read_hex(), NULL, NULL) == BHV_OK, why);
  } else {
    for (uint32_t row = 0; row < AGENT_COUNT; ++row)
      require(bhv_spawn(world, row % 50 == 49 ? "Hawk" : "Gull", row, NULL) == BHV_OK, why);
    play_until(world, TICK_COUNT / 2);
    require(bhv_save(world, print_hex, NULL) == BHV_OK, why);
  }
  play_until(world, TICK_COUNT);
  uint64_t hash = 0;
  require(bhv_hash(world, &hash) == BHV_OK, why);
  printf("\n%016" PRIx64 "\n", hash);
  bhv_world_destroy(world);
  bhv_program_destroy(program);
  return 0;
}
