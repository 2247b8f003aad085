/* Plays everything.bhv through its C header. Each MISTAKE must fail the build. */
#include <stdio.h>
#include <stdlib.h>

#include "everything.h"

#define EXPECT(condition) expect(condition, __LINE__)
#define OK(call) EXPECT((call) == BHV_OK)

static void expect(bool holds, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: this does not hold\n", __FILE__, line);
  exit(1);
}

typedef struct {
  float health;
  everything_bhv_Item item;
  int calls;
  int cancels;
} Game;

everything_bhv_float_column everything_bhv_input_health(void* user) {
#ifdef MISTAKE_INPUT_TYPE
  return everything_bhv_float_column_at(&((Game*)user)->calls, sizeof(Game), 1);
#else
  return everything_bhv_float_column_at(&((Game*)user)->health, sizeof(Game), 1);
#endif
}

everything_bhv_Item_column everything_bhv_input_errno(void* user) {
  return everything_bhv_Item_column_at(&((Game*)user)->item, sizeof(Game), 1);
}

#if defined(MISTAKE_SPELLING)
bhv_answer everything_bhv_action_wakl_to(void* user, const bhv_call* call, everything_bhv_node to,
                                         float speed) {
#elif defined(MISTAKE_ARGUMENT_TYPE)
bhv_answer everything_bhv_action_walk_to(void* user, const bhv_call* call, everything_bhv_node to,
                                         int speed) {
#else
bhv_answer everything_bhv_action_walk_to(void* user, const bhv_call* call, everything_bhv_node to,
                                         float speed) {
#endif
  EXPECT(to.index == everything_bhv_node_Camp_linux(call->world).index && speed == 2.5F);
  ++((Game*)user)->calls;
  return BHV_RUNNING;
}

static bhv_answer stop_walking(void* user, const bhv_call* call) {
  ((Game*)user + call->row)->cancels += 1;
  return BHV_SUCCESS;
}

bhv_answer everything_bhv_action_delete(void* user, const bhv_call* call, int32_t value1, bool value2,
                                        int64_t value3, everything_bhv_vec3 value4,
                                        everything_bhv_string value5,
                                        everything_bhv_list_of_list_of_Item value6,
                                        everything_bhv_actions value7) {
  const everything_bhv_list_of_Item items = everything_bhv_list_of_list_of_Item_item(call->world, value6, 1);
  EXPECT(value1 == 7 && value2 && value3 == 2000000 && value4.z == 3 && value7 == everything_bhv_actions_std);
  EXPECT(strcmp(everything_bhv_string_text(call->world, value5), "?\?/ */") == 0);
  EXPECT(everything_bhv_list_of_Item_length(call->world, items) == 2);
  EXPECT(everything_bhv_list_of_Item_item(call->world, items, 1) == everything_bhv_Item_class_);
  ++((Game*)user)->calls;
  return BHV_SUCCESS;
}

bhv_answer everything_bhv_action_twin(void* user, const bhv_call* call, bool value1) {
  ((Game*)user + call->row)->calls += value1;
  return BHV_SUCCESS;
}

bhv_answer everything_bhv_action_twin_2(void* user, const bhv_call* call, int32_t value1) {
  ((Game*)user + call->row)->calls += value1;
  return BHV_SUCCESS;
}

bhv_answer everything_bhv_function_u958Bu304F(void* user, const bhv_call* call, everything_bhv_Door value1,
                                              everything_bhv_Item* result) {
  EXPECT(value1.handle == 0);
  ++((Game*)user + call->row)->calls;
  *result = everything_bhv_Item_Bu00E4r;
  return BHV_SUCCESS;
}

#ifndef MISTAKE_MISSING
bhv_answer everything_bhv_function_assert(void* user, const bhv_call* call, everything_bhv_options_2 value1) {
  return user != NULL && call->row == value1.handle ? BHV_SUCCESS : BHV_FAULT;
}
#endif

static bhv_program* load(const char* path) {
  static char bytes[1 << 16];
  bhv_program* program = NULL;
  FILE* file = fopen(path, "rb");
  EXPECT(file != NULL);
  OK(bhv_program_load(bytes, fread(bytes, 1, sizeof bytes, file), NULL, &program, NULL));
  fclose(file);
  return program;
}

static void talk(bhv_world* world, bhv_agent guard) {
  const everything_bhv_vec3 sent = {1, 42, 3};
  everything_bhv_vec3 at = {0, 0, 0};
  bhv_agent enemy = 0;
  float drive = 0;
  OK(bhv_set_listening(world, guard, 1));
  OK(everything_bhv_send_Spotted(world, 0, guard, guard, sent));
  OK(everything_bhv_send_to_group_NULL(world, 0, everything_bhv_group_Squad(world)));
  OK(bhv_tick(world, 1));
  OK(everything_bhv_receive_NULL(world, guard, NULL));
  OK(everything_bhv_receive_Spotted(world, guard, NULL, &enemy, &at));
  OK(everything_bhv_get___LINE__(world, guard, &drive));
  EXPECT(enemy == guard && at.z == 3 && drive == 42);
}

static void use_boards(bhv_world* world, bhv_agent guard) {
  const everything_bhv_node gate = everything_bhv_node_Camp_gate(world);
  everything_bhv_Intel board;
  int32_t number = 0;
  bhv_agent posted = 0;
  bhv_value key;
  uint32_t count = 0;
  OK(everything_bhv_create_Intel(world, &board));
  OK(everything_bhv_set_Intel_new(world, board, 9));
  OK(everything_bhv_get_Intel_new(world, everything_bhv_board_Intel(world), &number));
  OK(everything_bhv_set_Intel_posts(world, board, gate, guard));
  OK(everything_bhv_get_Intel_posts(world, board, gate, &posted));
  OK(everything_bhv_keys_Intel_posts(world, board, &key, 1, &count));
  EXPECT(number == 4 && posted == guard && count == 1 && everything_bhv_read_node(key).index == gate.index);
  OK(everything_bhv_remove_Intel_posts(world, board, gate));
  OK(everything_bhv_keys_Intel_posts(world, board, NULL, 0, &count));
  EXPECT(count == 0);
}

static void switch_scripts(bhv_world* world) {
  const everything_bhv_vec3 position = {9, 0, 0};
  bhv_agent agent = 0;
  bhv_agent_info info = {.size = sizeof info};
  OK(everything_bhv_spawn_Thinker(world, 0, &agent));
  EXPECT(everything_bhv_has_Role_Role(world, agent) &&
         !everything_bhv_uses_parent_script_Rounds(world, agent));
  OK(everything_bhv_become_Role_Leader(world, agent));
  OK(everything_bhv_use_parent_script_Rounds(world, agent));
  OK(everything_bhv_place_on_Camp(world, agent, position, NULL, NULL));
  OK(bhv_get_agent(world, agent, &info));
  EXPECT(everything_bhv_has_Role_Leader(world, agent) &&
         everything_bhv_uses_parent_script_Rounds(world, agent));
  EXPECT(everything_bhv_uses_personality_Brute(world, agent));
  EXPECT(info.node == everything_bhv_node_Camp_linux(world).index);
}

int main(int argc, char** argv) {
  EXPECT(argc == 3);
  bhv_program* program = load(argv[1]);
  bhv_program* reordered = load(argv[2]);
  Game game = {55, everything_bhv_Item_class, 0, 0};
  const everything_bhv_options options = {.cancel_walk_to = stop_walking, .flags_walk_to = BHV_KEEP_RUNNING};
  bhv_world* world = NULL;
  bhv_error error;
  OK(bhv_world_create(reordered, NULL, &world, NULL));
  EXPECT(everything_bhv_bind(world, &game, NULL, &error) == BHV_ERROR_TYPE);
  EXPECT(strcmp(error.message, "the enum `Item` has changed since the game was built") == 0);
  bhv_world_destroy(world);

  bhv_agent guard = 0;
  int32_t kills = 0;
  OK(bhv_world_create(program, NULL, &world, NULL));
  OK(everything_bhv_bind(world, &game, &options, NULL));
  OK(everything_bhv_spawn_Guard(world, 0, &guard));
  OK(bhv_tick(world, 1));
  OK(everything_bhv_get_kills(world, guard, &kills));
  EXPECT(kills == 55 && game.calls == 5 && everything_bhv_is_doing_walk_to(world, guard));
  EXPECT(everything_bhv_is_in_Work_Walk(world, guard) && !everything_bhv_is_in_Work_Start(world, guard));
  talk(world, guard);
  use_boards(world, guard);
  switch_scripts(world);

  bhv_checkpoint* checkpoint = NULL;
  OK(bhv_checkpoint_take(world, &checkpoint));
  OK(bhv_checkpoint_restore(world, checkpoint));
  bhv_checkpoint_destroy(checkpoint);
  EXPECT(everything_bhv_reload(world, reordered, NULL, NULL) == BHV_ERROR_TYPE);
  OK(everything_bhv_reload(world, program, NULL, NULL));
  EXPECT(game.cancels == 0);
  bhv_world_destroy(world);
  EXPECT(game.cancels == 1);
  bhv_program_destroy(program);
  bhv_program_destroy(reordered);
  return 0;
}
