/* linked_game BYTECODE: ticks a Sleeper for a few frames with an open debug link. */
#include <bhv/link.h>
#include <stdio.h>

static int fail(const bhv_error* error) {
  fprintf(stderr, "%s\n", error->message);
  return 1;
}

static int play(bhv_world* world, uint32_t port) {
  bhv_error error;
  bhv_agent agent = 0;
  if (bhv_spawn(world, "Sleeper", 0, &agent) != BHV_OK) return 1;

  const bhv_link_options options = {.size = sizeof options, .port = port};
  bhv_link* link = NULL;
  if (bhv_link_open(world, &options, &link, &error) != BHV_OK) return fail(&error);
  printf("bhv edit --attach 127.0.0.1:%u --token %s\n", bhv_link_port(link), bhv_link_token(link));
  bhv_link_set_name(link, agent, "Alfa");

  for (int frame = 0; frame < 10; ++frame) {
    if (bhv_link_serve(link)) bhv_tick(world, 16667);
  }
  bhv_link_close(link);
  return 0;
}

int main(int argc, char** argv) {
  static char bytecode[1 << 16];
  FILE* input = argc == 2 ? fopen(argv[1], "rb") : NULL;
  if (input == NULL) return 2;
  const size_t size = fread(bytecode, 1, sizeof bytecode, input);
  fclose(input);

  bhv_program* program = NULL;
  bhv_world* world = NULL;
  bhv_error error;
  if (bhv_program_load(bytecode, size, NULL, &program, &error) != BHV_OK ||
      bhv_world_create(program, NULL, &world, &error) != BHV_OK)
    return fail(&error);
  const int status = play(world, 0);
  bhv_world_destroy(world);
  bhv_program_destroy(program);
  return status;
}
