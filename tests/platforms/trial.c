/* Plays two programs and prints all that they do. `trial native` and `trial vm` must print the same, on
 * every platform. So floats are printed as bits, and the game's own arithmetic is exact. */
#include <bhv/aot.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

BHV_AOT_DECLARE(bhv_aot_trial);
BHV_AOT_DECLARE(bhv_aot_echo);

typedef struct {
  uint8_t is_seen;
  float health;
  float velocity[3];
  uint32_t mood;
  int64_t patience;
  int32_t rank;
  bhv_agent agent;
  uint32_t order; /* the pending run of `order`, or 0 */
} Character;

enum { WORKER_COUNT = 3, ROW_COUNT = 8, TICK_COUNT = 60, TICK_MICROSECONDS = 50000 };

static Character characters[ROW_COUNT];

static void fail(const char* why) {
  fprintf(stderr, "trial: %s\n", why);
  exit(1);
}

static void check(bhv_world* world, bhv_result result) {
  if (result != BHV_OK) fail(bhv_world_error(world));
}

/* Processors differ in which NaN they give. */
static uint32_t bits(float value) {
  uint32_t word = 0x7FC00000;
  if (value == value) memcpy(&word, &value, sizeof word);
  return word;
}

static void begin_line(const char* event, const bhv_call* call) {
  printf("%s %" PRIx64 " row %" PRIu32, event, call->agent, call->row);
}

static bhv_answer haul(void* user, const bhv_call* call) {
  uint64_t* steps = call->scratch;
  begin_line(user, call);
  printf(" first %" PRIu32 " cart %" PRIx64 " %08" PRIx32 " %" PRId64 "\n", call->first,
         call->args[0].as_handle, bits(call->args[1].as_float), call->args[2].as_duration);
  if (call->args[0].as_handle == 0 || ++*steps < 2 + call->row) return BHV_RUNNING;
  return characters[call->row].rank % 5 == 0 ? BHV_FAILURE : BHV_SUCCESS;
}

static bhv_answer aim(void* user, const bhv_call* call) {
  const float* at = call->args[0].as_vec3;
  begin_line(user, call);
  printf(" %08" PRIx32 " %08" PRIx32 " %08" PRIx32 " %" PRIx64 "\n", bits(at[0]), bits(at[1]), bits(at[2]),
         call->args[1].as_handle);
  return call->first ? BHV_RUNNING : BHV_SUCCESS;
}

static bhv_answer order(void* user, const bhv_call* call) {
  begin_line(user, call);
  printf(" %" PRId32 "\n", call->args[0].as_int);
  characters[call->row].order = bhv_call_run(call);
  return BHV_PENDING;
}

static bhv_answer cancel(void* user, const bhv_call* call) {
  begin_line("cancel", call);
  printf(" %s %" PRIu64 "\n", (const char*)user, *(const uint64_t*)call->scratch);
  return BHV_SUCCESS;
}

static bhv_answer cart_of(void* user, const bhv_call* call) {
  (void)user;
  call->result->as_handle = call->args[0].as_handle ^ UINT64_C(0xCA27000000000000);
  return BHV_SUCCESS;
}

static bhv_answer drift(void* user, const bhv_call* call) {
  (void)user;
  call->result->as_vec3[0] = call->args[0].as_vec3[2];
  call->result->as_vec3[1] = call->args[1].as_float;
  call->result->as_vec3[2] = call->args[0].as_vec3[0];
  return BHV_SUCCESS;
}

static bhv_answer note(void* user, const bhv_call* call) {
  begin_line(user, call);
  printf(" %08" PRIx32 "\n", bits(call->args[0].as_float));
  return BHV_SUCCESS;
}

static bhv_answer refuse(void* user, const bhv_call* call) {
  (void)user;
  (void)call;
  return BHV_FAULT;
}

static void on_log(void* user, bhv_agent agent, const char* text) {
  (void)user;
  printf("log %" PRIx64 " %s\n", agent, text);
}

static void on_fault(void* user, const bhv_fault* fault) {
  (void)user;
  printf("fault %s %" PRIx64 " at %s:%" PRIu32 ":%" PRIu32 "\n", fault->name, fault->agent,
         fault->location.file, fault->location.line, fault->location.column);
}

static bhv_program* load(const bhv_aot* object, int is_native) {
  bhv_program* program = NULL;
  bhv_error error;
  if (bhv_program_load_aot(object, NULL, &program, &error) != BHV_OK) fail(error.message);
  if (is_native) return program;
  bhv_program_destroy(program);

  size_t size = 0;
  const void* bytecode = bhv_aot_bytecode(object, &size);
  if (bhv_program_load(bytecode, size, NULL, &program, &error) != BHV_OK) fail(error.message);
  return program;
}

static bhv_world* create_world(const bhv_program* program) {
  const bhv_world_options options = {
      .size = sizeof options, .seed = 7, .budget = 5000, .on_log = on_log, .on_fault = on_fault};
  bhv_world* world = NULL;
  bhv_error error;
  if (bhv_world_create(program, &options, &world, &error) != BHV_OK) fail(error.message);
  return world;
}

static void bind_input(bhv_world* world, const char* declaration, const void* first) {
  check(world, bhv_bind_input(world, declaration, first, sizeof(Character), ROW_COUNT));
}

static void bind_trial(bhv_world* world) {
  bind_input(world, "health: float", &characters[0].health);
  bind_input(world, "velocity: vec3", characters[0].velocity);
  bind_input(world, "is_seen: bool", &characters[0].is_seen);
  bind_input(world, "mood: Mood", &characters[0].mood);
  bind_input(world, "patience: duration", &characters[0].patience);
  bind_input(world, "rank: int", &characters[0].rank);
  check(world, bhv_bind_action(world, "haul(Cart, float, duration)", haul, cancel, "haul", 0));
  check(world, bhv_bind_action(world, "aim(vec3, entity)", aim, cancel, "aim", 0));
  check(world, bhv_bind_action(world, "order(int)", order, cancel, "order", 0));
  check(world, bhv_bind_action(world, "explode()", refuse, cancel, "explode", 0));
  check(world, bhv_bind_function(world, "cart_of(entity) -> Cart", cart_of, NULL, 0));
  check(world, bhv_bind_function(world, "drift(vec3, float) -> vec3", drift, NULL, 0));
  check(world, bhv_bind_function(world, "note(float)", note, "note", 0));
  check(world, bhv_bind_function(world, "refuse() -> bool", refuse, NULL, 0));
}

static void update(bhv_world* world, Character* character, int tick, int row) {
  character->is_seen = (tick + row * 7) % 23 == 0 ? 200 : 0;
  character->health = (float)(400 - tick * 3 - row) / 4;
  for (int axis = 0; axis < 3; ++axis) character->velocity[axis] = (float)(tick - 9 * axis + row);
  character->mood = (uint32_t)(tick + row) % 3; /* 2 is no Mood */
  character->patience = INT64_C(5000000000) * row + tick;
  character->rank = tick + row;
  if (character->order != 0 && tick % 3 == 0) {
    printf("finish row %d: %d\n", row,
           (int)bhv_finish(world, character->agent, character->order, BHV_SUCCESS));
    character->order = 0;
  }
}

typedef struct {
  uint8_t bytes[32768];
  size_t size;
} Save;

static int append(void* user, const void* bytes, size_t size) {
  Save* save = user;
  if (size > sizeof save->bytes - save->size) return 0;
  memcpy(save->bytes + save->size, bytes, size);
  save->size += size;
  return 1;
}

/* A save must be the same bytes everywhere, and the world must go on from it, a checkpoint and a reload. */
static void take_apart(bhv_world* world) {
  static Save save;
  save.size = 0;
  check(world, bhv_save(world, append, &save));
  printf("save ");
  for (size_t at = 0; at < save.size; ++at) printf("%02x", save.bytes[at]);
  printf("\n");
  if (bhv_load(world, save.bytes, 20, NULL, NULL) != BHV_OK) printf("refused: %s\n", bhv_world_error(world));
  check(world, bhv_load(world, save.bytes, save.size, NULL, NULL));

  bhv_checkpoint* checkpoint = NULL;
  check(world, bhv_checkpoint_take(world, &checkpoint));
  check(world, bhv_checkpoint_restore(world, checkpoint));
  bhv_checkpoint_destroy(checkpoint);
  check(world, bhv_reload(world, bhv_world_program(world), NULL));
}

int main(int argc, char** argv) {
  static const char* const faulty[ROW_COUNT - WORKER_COUNT] = {"Divider", "Indexer", "Spinner", "Bomber",
                                                               "Asker"};
  if (argc != 2 || (strcmp(argv[1], "native") != 0 && strcmp(argv[1], "vm") != 0)) fail("say native or vm");
  const int is_native = strcmp(argv[1], "native") == 0;
  bhv_program* trial = load(&bhv_aot_trial, is_native);
  bhv_program* echo = load(&bhv_aot_echo, is_native);
  bhv_world* world = create_world(trial);
  bhv_world* other = create_world(echo);

  bind_trial(world);
  for (uint32_t row = 0; row < ROW_COUNT; ++row) {
    const char* kind = row < WORKER_COUNT ? "Worker" : faulty[row - WORKER_COUNT];
    check(world, bhv_spawn(world, kind, row, &characters[row].agent));
  }
  check(other, bhv_spawn(other, "Worker", 0, NULL));

  for (int tick = 1; tick <= TICK_COUNT; ++tick) {
    for (int row = 0; row < ROW_COUNT; ++row) update(world, &characters[row], tick, row);
    if (tick == TICK_COUNT / 2) check(world, bhv_restart(world, characters[1].agent));
    check(world, bhv_tick(world, TICK_MICROSECONDS));
    check(other, bhv_tick(other, TICK_MICROSECONDS));
    if (tick % 17 == 0) take_apart(world);
    uint64_t hash = 0;
    check(world, bhv_hash(world, &hash));
    printf("hash %016" PRIx64 " after tick %d\n", hash, tick);
  }

  bhv_world_destroy(world);
  bhv_world_destroy(other);
  bhv_program_destroy(trial);
  bhv_program_destroy(echo);
  return 0;
}
