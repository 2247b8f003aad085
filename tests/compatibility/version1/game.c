/* game FOLDER: a game written against the first release of the C API, which plays the files beside it. Every
 * later release must build it without a warning and pass it, so leave it as it is. */
#include <bhv/bhv.h>
#include <bhv/compiler.h>
#include <bhv/jit.h>
#include <bhv/recorder.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect((condition) != 0, #condition, __LINE__)
#define OK(call) EXPECT((call) == BHV_OK)

enum { ROWS = 16, TICK = 100000, SUM_STEP = 31 };

typedef struct {
  unsigned char bytes[1 << 16];
  size_t size;
} File;

static const char* folder;
static float dangers[ROWS];
static uint32_t sum; /* of all that the agents have done, in order */
static uint32_t pending_run;
static int resets;
static int traces;
static int jobs;
static size_t bytes_in_use;

static void expect(int holds, const char* text, int line) {
  if (holds) return;
  fprintf(stderr, "game.c:%d: expected %s; the sum is %u\n", line, text, (unsigned)sum);
  exit(1);
}

static int is(const char* text, const char* wanted) { return text != NULL && strcmp(text, wanted) == 0; }

static const char* path_of(const char* name) {
  static char path[4096];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return path;
}

static void read_file(const char* name, File* file) {
  FILE* stream = fopen(path_of(name), "rb");
  EXPECT(stream != NULL);
  file->size = fread(file->bytes, 1, sizeof file->bytes, stream);
  fclose(stream);
}

static int append(void* user, const void* bytes, size_t size) {
  File* file = user;
  if (size > sizeof file->bytes - file->size) return 0;
  memcpy(file->bytes + file->size, bytes, size);
  file->size += size;
  return 1;
}

static void* allocate(void* user, size_t size) {
  *(size_t*)user += size;
  return malloc(size);
}

static void release(void* user, void* memory, size_t size) {
  *(size_t*)user -= size;
  free(memory);
}

/* ---- Callbacks. An action's `user` is its signature. */

static bhv_answer act(void* user, const bhv_call* call) {
  const char* signature = user;
  unsigned char* calls = call->scratch;
  sum = sum * SUM_STEP + (uint32_t)signature[0] + call->row + call->first;
  if (signature[0] == 'h') {
    pending_run = bhv_call_run(call);
    return BHV_PENDING;
  }
  if (++*calls < 3) return BHV_RUNNING;
  if (signature[0] == 'w') bhv_place(call->world, call->agent, call->args[0].as_index);
  return signature[0] == 'k' ? BHV_FAILURE : BHV_SUCCESS;
}

static bhv_answer cancel(void* user, const bhv_call* call) {
  (void)user;
  sum = sum * SUM_STEP + call->row;
  return BHV_SUCCESS;
}

static bhv_answer door_of(void* user, const bhv_call* call) {
  (void)user;
  call->result->as_handle = call->args[0].as_handle + 1;
  return call->worker == 0 ? BHV_SUCCESS : BHV_FAULT;
}

static void on_text(void* user, bhv_agent agent, const char* text) {
  (void)user;
  (void)agent;
  sum = sum * SUM_STEP + (uint32_t)strlen(text);
}

static void on_fault(void* user, const bhv_fault* fault) {
  (void)user;
  expect(0, fault->name, (int)fault->location.line);
}

static void on_reset(void* user, const bhv_reset* reset) {
  (void)user;
  resets += reset->kind >= BHV_RESET_AGENT && reset->name != NULL && reset->text != NULL;
}

static void on_trace(void* user, const bhv_trace_event* event) {
  *(int*)user += event->kind == BHV_TRACE_START && event->agent != 0 && event->text != NULL;
}

static int is_reachable(void* user, bhv_agent agent, const float position[3], uint32_t node) {
  return agent != 0 && position != NULL && node != *(const uint32_t*)user;
}

static void parallel_for(void* user, bhv_job job, void* data, uint32_t count) {
  ++*(int*)user;
  for (uint32_t worker = 0; worker < count; ++worker) job(data, worker);
}

static bhv_result bind(void* user, bhv_world* world) {
  const bhv_program* program = bhv_world_program(world);
  const char* signature = NULL;
  (void)user;
  for (uint32_t at = 0; (signature = bhv_program_declaration(program, BHV_DECLARED_ACTION, at)) != NULL; ++at)
    OK(bhv_bind_action(world, signature, act, cancel, (void*)signature, BHV_KEEP_RUNNING));
  OK(bhv_bind_function(world, "door_of(entity) -> Door", door_of, NULL, BHV_INDEPENDENT));
  return bhv_bind_input(world, "danger: float", dangers, sizeof dangers[0], ROWS);
}

/* ---- The game */

static bhv_world* create(const bhv_program* program) {
  const bhv_allocator allocator = {allocate, release, &bytes_in_use};
  bhv_world_options options = {sizeof options, 7, 0, NULL, NULL, on_text, on_fault, on_text, 0};
  bhv_world* world = NULL;
  options.allocator = &allocator;
  OK(bhv_world_create(program, &options, &world, NULL));
  OK(bind(NULL, world));
  return world;
}

static uint32_t play(bhv_world* world, int ticks) {
  sum = 0;
  while (ticks-- > 0) OK(bhv_tick(world, TICK));
  return sum;
}

static void look_things_up(const bhv_program* program) {
  EXPECT(bhv_version()[0] != '\0');
  EXPECT(is(bhv_string_text(program, (uint32_t)bhv_string_find(program, "wages")), "wages"));
  EXPECT(is(bhv_enum_name(program, "Item", (uint32_t)bhv_enum_find(program, "Item.Fish")), "Fish"));
  EXPECT(is(bhv_node_name(program, bhv_node_find(program, "Paths.pond")), "pond"));
}

static void change_an_agent(bhv_world* world, bhv_agent agent, bhv_agent other) {
  const bhv_program* program = bhv_world_program(world);
  bhv_agent_info info = {.size = sizeof info};
  bhv_target target;
  bhv_value value;
  const char* name = NULL;
  uint32_t count = 0;

  value.as_float = 250;
  OK(bhv_set_variable(world, agent, "fear: float", &value));
  OK(bhv_get_variable(world, agent, "fear: float", &value));
  EXPECT(value.as_float == 100);
  EXPECT(bhv_get_variable(world, agent, "fear: int", &value) == BHV_ERROR_TYPE && *bhv_world_error(world));
  OK(bhv_get_variable(world, agent, "wanted: [Item]", &value));
  EXPECT(bhv_list_length(program, value.as_index) == 1 &&
         bhv_list_item(program, value.as_index, 0).as_index == 2);
  OK(bhv_set_descriptor(world, agent, "Role.Fisher"));
  EXPECT(bhv_get_descriptor(world, agent, "Role", &name) == BHV_OK && is(name, "Fisher"));
  OK(bhv_set_script(world, agent, BHV_PARENT_SCRIPT, "Rounds"));
  EXPECT(bhv_get_script(world, agent, BHV_PARENT_SCRIPT, &name) == BHV_OK && is(name, "Rounds"));
  OK(bhv_add_target(world, agent, other, 2));
  EXPECT(bhv_get_targets(world, agent, &target, 1, &count) == BHV_OK && target.agent == other);
  OK(bhv_remove_target(world, agent, other));
  OK(bhv_set_row(world, agent, 5));
  OK(bhv_set_pace(world, agent, 1));
  OK(bhv_set_paused(world, agent, 0));
  OK(bhv_get_agent(world, agent, &info));
  EXPECT(is(info.kind, "Villager") && info.number == 1 && info.row == 5 && info.is_alive && !info.is_paused);
}

static void use_places(bhv_world* world, bhv_agent agent) {
  const bhv_program* program = bhv_world_program(world);
  uint32_t square = bhv_node_find(program, "Paths.square");
  const uint32_t mill = bhv_node_find(program, "Paths.mill");
  float position[3] = {1, 0, 0};
  bhv_agent_info info = {.size = sizeof info};
  uint32_t hop = 0;
  float length = 0;

  OK(bhv_place_at(world, agent, position, "Paths", is_reachable, &square));
  EXPECT(bhv_get_agent(world, agent, &info) == BHV_OK && info.node == mill && info.position[0] == 1);
  OK(bhv_get_node_position(world, mill, position));
  position[0] += 2;
  OK(bhv_move_node(world, mill, position));
  EXPECT(bhv_get_route(world, square, mill, &hop, &length) == BHV_OK && hop == mill && length == 12);
  OK(bhv_set_link_open(world, square, mill, 0));
  EXPECT(bhv_get_route(world, square, mill, &hop, NULL) == BHV_OK && hop != mill);
}

static void share(bhv_world* world, bhv_agent agent, bhv_agent player) {
  const bhv_program* program = bhv_world_program(world);
  const char* stock = "stock: map<Item, int>";
  const bhv_value key = {.as_index = 1};
  bhv_value value = {.as_int = 9};
  bhv_agent who = 0;
  uint64_t made = 0;
  uint32_t count = 0;

  OK(bhv_group_create(world, &made));
  OK(bhv_group_join(world, made, player));
  EXPECT(bhv_group_members(world, made, &who, 1, &count) == BHV_OK && who == player);
  OK(bhv_set_listening(world, player, 1));
  OK(bhv_send_to_group(world, agent, made, "Report(int)", &value));
  EXPECT(is(bhv_next_message(world, player), "Report"));
  EXPECT(bhv_receive(world, player, "Report(int)", &who, &value) == BHV_OK && who == agent &&
         value.as_int == 9);
  OK(bhv_send(world, player, agent, "Report(int)", &value));
  OK(bhv_group_leave(world, made, player));
  OK(bhv_group_destroy(world, made));
  EXPECT(bhv_group_find(program, "Villagers") != 0 && bhv_board_find(program, "Ledger") != 0);

  OK(bhv_board_create(world, "Ledger", &made));
  OK(bhv_board_set(world, made, stock, &key, &value));
  EXPECT(bhv_board_get(world, made, stock, &key, &value) == BHV_OK && value.as_int == 9);
  OK(bhv_board_remove(world, made, stock, &key));
  EXPECT(bhv_board_keys(world, made, stock, NULL, 0, &count) == BHV_OK && count == 0);
  OK(bhv_board_destroy(world, made));
  EXPECT(bhv_board_destroy(world, made) == BHV_ERROR_STALE);
}

static void watch_an_agent(bhv_world* world, bhv_agent agent) {
  static File recording;
  const bhv_recorder_options options = {.size = sizeof options, .ring_size = 1 << 14, .only_chosen = 1};
  bhv_recorder* recorder = NULL;
  bhv_activity activities[8];
  uint32_t count = 0;
  int answer = 0;

  OK(bhv_recorder_create(world, &options, &recorder, NULL));
  OK(bhv_recorder_choose(recorder, agent, 1, NULL));
  OK(bhv_set_trace(world, on_trace, &traces));
  play(world, 1);
  EXPECT(traces == 1 && bhv_now(world) == TICK && bhv_tick_count(world) == 1);
  EXPECT(bhv_is_in(world, agent, "Work.Stroll", &answer) == BHV_OK && answer == 1);
  EXPECT(bhv_is_doing(world, agent, "walk_to", &answer) == BHV_OK && answer == 1);
  OK(bhv_get_activities(world, agent, activities, 8, &count));
  EXPECT(count == 3 && activities[2].kind == BHV_ACTIVITY_ACTION && activities[2].depth == 2);
  OK(bhv_finish(world, agent, activities[2].run, BHV_SUCCESS));
  EXPECT(bhv_finish(world, agent, pending_run, BHV_SUCCESS) == BHV_ERROR_STALE);
  OK(bhv_recorder_status(recorder, NULL));
  EXPECT(bhv_recorder_dump(recorder, append, &recording, NULL) == BHV_OK && recording.size > 0);
  OK(bhv_recorder_destroy(recorder, NULL));
}

static void play_a_new_game(const bhv_program* program) {
  const bhv_schedule schedule = {sizeof schedule, parallel_for, &jobs, 2, 0};
  bhv_world* world = create(program);
  bhv_agent agents[2];
  uint32_t count = 0;

  OK(bhv_set_schedule(world, &schedule));
  OK(bhv_check_independent(world, "Player"));
  EXPECT(bhv_check_independent(world, "Villager") == BHV_ERROR_ORDERED);
  EXPECT(bhv_spawn(world, "Dragon", 0, NULL) == BHV_ERROR_NOT_FOUND);
  OK(bhv_spawn(world, "Villager", 0, &agents[0]));
  OK(bhv_spawn(world, "Player", 1, &agents[1]));
  change_an_agent(world, agents[0], agents[1]);
  use_places(world, agents[0]);
  share(world, agents[0], agents[1]);
  watch_an_agent(world, agents[0]);
  EXPECT(bhv_stop(world, agents[0]) == BHV_OK && !bhv_is_alive(world, agents[0]));
  EXPECT(bhv_restart(world, agents[0]) == BHV_OK && bhv_is_alive(world, agents[0]));
  OK(bhv_despawn(world, agents[1]));
  EXPECT(bhv_get_agents(world, agents, 2, &count) == BHV_OK && count == 1);
  OK(bhv_world_destroy(world));
}

static bhv_program* compile(void) {
  const bhv_compile_options options = {.size = sizeof options, .flags = BHV_COMPILE_STRIP};
  bhv_compilation* compilation = NULL;
  bhv_program* program = NULL;
  size_t size = 0;
  OK(bhv_compile(path_of("village.bhv"), &options, &compilation, NULL));
  EXPECT(bhv_compilation_file(compilation, 0) != NULL && bhv_compilation_text(compilation) != NULL);
  EXPECT(bhv_compilation_diagnostic(compilation, 0) == NULL);
  const void* bytecode = bhv_compilation_bytecode(compilation, &size);
  OK(bhv_program_load(bytecode, size, NULL, &program, NULL));
  bhv_compilation_destroy(compilation);
  return program;
}

/* The kept save must go on in the same way in the kept bytecode, in its native code, and in today's. */
static void play_the_kept_game(const bhv_program* program) {
  enum { TICKS = 100 };
  static const uint32_t future = 4203173185U;
  static File save;
  const bhv_reload_options options = {sizeof options, NULL, NULL, bind, on_reset};
  bhv_world* world = create(program);
  bhv_program* today = compile();
  bhv_checkpoint* checkpoint = NULL;
  bhv_native* native = NULL;
  uint64_t hashes[2];

  read_file("village.save", &save);
  OK(bhv_load(world, save.bytes, save.size, on_reset, NULL));
  OK(bhv_checkpoint_take(world, &checkpoint));
  EXPECT(play(world, TICKS) == future && bhv_hash(world, &hashes[0]) == BHV_OK);

  OK(bhv_checkpoint_restore(world, checkpoint));
  OK(bhv_jit_compile(program, &native, NULL));
  OK(bhv_world_use_native(world, native));
  EXPECT(play(world, TICKS) == future && bhv_hash(world, &hashes[1]) == BHV_OK && hashes[0] == hashes[1]);

  OK(bhv_checkpoint_restore(world, checkpoint));
  save.size = 0;
  OK(bhv_save(world, append, &save));
  OK(bhv_reload(world, today, &options));
  EXPECT(play(world, TICKS) == future);
  OK(bhv_load(world, save.bytes, save.size, on_reset, NULL));
  EXPECT(play(world, TICKS) == future && resets == 0);

  OK(bhv_world_destroy(world));
  bhv_checkpoint_destroy(checkpoint);
  bhv_jit_destroy(native);
  bhv_program_destroy(today);
}

int main(int argc, char** argv) {
  static File bytecode;
  bhv_program* program = NULL;
  bhv_error error;
  EXPECT(argc == 2);
  folder = argv[1];
  read_file("village.bhc", &bytecode);
  EXPECT(bhv_program_load(bytecode.bytes, 20, NULL, &program, &error) == BHV_ERROR_CORRUPT && *error.message);
  OK(bhv_program_load(bytecode.bytes, bytecode.size, NULL, &program, &error));
  look_things_up(program);
  play_a_new_game(program);
  play_the_kept_game(program);
  bhv_program_destroy(program);
  EXPECT(bytes_in_use == 0);
  return 0;
}
