/* Plays orders.bhv through its C header. */
#include <stdio.h>
#include <stdlib.h>

#include "orders.h"

#define EXPECT(condition) expect(condition, __LINE__)
#define OK(call) EXPECT((call) == BHV_OK)

static void expect(bool holds, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: this does not hold\n", __FILE__, line);
  exit(1);
}

typedef struct {
  orders_bhv_list_of_3_vec3 route;
  int calls;
  uint32_t spotting;
} Game;

orders_bhv_list_of_3_vec3_column orders_bhv_input_route(void* user) {
  return orders_bhv_list_of_3_vec3_column_at(&((Game*)user)->route, sizeof(Game), 1);
}

bhv_answer orders_bhv_function_rehearse(void* user, const bhv_call* call, orders_bhv_list_of_Order drill) {
  orders_bhv_Order item;
  OK(orders_bhv_list_of_Order_item(call->world, drill, 0, &item));
  EXPECT(item.tag == orders_bhv_Order_Walk && item.as.Walk.to.z == 3);
  EXPECT(orders_bhv_list_of_Order_item(call->world, drill, 2, &item) == BHV_ERROR_ARGUMENT);
  ++((Game*)user)->calls;
  return BHV_SUCCESS;
}

bhv_answer orders_bhv_function_visible(void* user, const bhv_call* call, const orders_bhv_Sighting* seen,
                                       orders_bhv_list_of_2_entity* result) {
  EXPECT(seen->is_sure && seen->at.y == 8 && seen->stance == orders_bhv_Stance_Bold && result->count == 0);
  result->items[1] = call->agent;
  result->count = 70; /* more than there is room for */
  ++((Game*)user)->calls;
  return BHV_SUCCESS;
}

bhv_answer orders_bhv_action_obey(void* user, const bhv_call* call, const orders_bhv_Order* order,
                                  float speed) {
  EXPECT(call->first == 1 && order->tag == orders_bhv_Order_Stop && speed == 1.5F);
  ++((Game*)user)->calls;
  return BHV_SUCCESS;
}

bhv_answer orders_bhv_action_count_up(void* user, const bhv_call* call, int32_t* result) {
  EXPECT(user != NULL && call->first == 1);
  *result = 4;
  return BHV_SUCCESS;
}

bhv_answer orders_bhv_action_spot(void* user, const bhv_call* call, orders_bhv_vec3 from,
                                  orders_bhv_Sighting* result, orders_bhv_Stance* reason) {
  EXPECT(from.x == 3 && !result->is_sure && *reason == orders_bhv_Stance_Calm);
  ((Game*)user)->spotting = bhv_call_run(call);
  return BHV_PENDING;
}

static void play_scout(bhv_world* world, const Game* game, const orders_bhv_Order* order,
                       const orders_bhv_Sighting* report) {
  static const float position[3] = {3, 0, 0};
  static const char* const values[] = {"Side.Blue"};
  bhv_spawn_options options;
  bhv_agent scout = 0;
  orders_bhv_Sighting seen;
  int32_t total = 0;

  memset(&options, 0, sizeof options);
  options.position = position;
  options.descriptors = values;
  options.descriptor_count = 1;
  OK(orders_bhv_spawn_Scout(world, &options, order, 10, &scout));
  OK(bhv_tick(world, 1));
  OK(orders_bhv_succeed_spot(world, scout, game->spotting, report));
  EXPECT(orders_bhv_fail_spot(world, scout, game->spotting, orders_bhv_Stance_Bold) == BHV_ERROR_STALE);
  OK(bhv_tick(world, 1));
  OK(orders_bhv_get_last(world, scout, &seen));
  OK(orders_bhv_get_total(world, scout, &total));
  EXPECT(seen.at.y == 8 && total == 14);
}

static void play_with_events(const bhv_program* program, Game* game, const orders_bhv_Order* order) {
  bhv_world* world = NULL;
  bhv_agent unit = 0;
  bhv_action_events events;
  orders_bhv_start_obey start;
  uint32_t ended = 0;

  OK(bhv_world_create(program, NULL, &world, NULL));
  OK(orders_bhv_bind_events(world, game, NULL, NULL));
  OK(orders_bhv_bind_action_count_up(world, NULL, game, 0));
  OK(orders_bhv_spawn_Scout(world, NULL, order, 0, &unit));
  OK(bhv_tick(world, 1));
  OK(orders_bhv_take_spot(world, &events));
  EXPECT(events.start_count == 1 && orders_bhv_read_start_spot(&events, 0).run.agent == unit);

  OK(orders_bhv_set_Army_reports(world, orders_bhv_board_Army(world), 1, &order->as.Attack.seen));
  OK(orders_bhv_spawn_Unit(world, 0, &unit));
  OK(bhv_tick(world, 1));
  OK(orders_bhv_take_obey(world, &events));
  EXPECT(events.start_count == 1 && events.cancel_count == 0);
  start = orders_bhv_read_start_obey(&events, 0);
  EXPECT(start.order->tag == orders_bhv_Order_Walk && start.order->as.Walk.to.x == 1 && start.speed == 1.5F);
  OK(bhv_finish_many(world, &start.run, 1, BHV_SUCCESS, &ended));
  EXPECT(ended == 1);
  OK(bhv_world_destroy(world));
}

static bhv_program* load(const char* path) {
  static char bytes[1 << 16];
  bhv_program* program = NULL;
  FILE* file = fopen(path, "rb");
  EXPECT(file != NULL);
  OK(bhv_program_load(bytes, fread(bytes, 1, sizeof bytes, file), NULL, &program, NULL));
  fclose(file);
  return program;
}

int main(int argc, char** argv) {
  Game game = {{2, {{1, 0, 0}, {2, 0, 0}, {9, 9, 9}}}, 0, 0};
  const orders_bhv_Sighting report = {true, 0, {0, 8, 0}, orders_bhv_Stance_Bold};
  bhv_program* program = load(argv[argc - 1]);
  bhv_world* world = NULL;
  bhv_agent unit = 0;
  bool is_forced = true;
  orders_bhv_Order order;
  orders_bhv_list_of_4_Order orders;

  OK(bhv_world_create(program, NULL, &world, NULL));
  OK(orders_bhv_bind(world, &game, NULL, NULL));
  OK(orders_bhv_spawn_Unit(world, 0, &unit));
  OK(orders_bhv_set_Army_reports(world, orders_bhv_board_Army(world), 1, &report));
  memset(&order, 0xEE, sizeof order);
  EXPECT(orders_bhv_send_Command(world, 0, unit, true, &order) == BHV_ERROR_TYPE);
  order.tag = orders_bhv_Order_Stop;
  OK(orders_bhv_send_Command(world, 0, unit, true, &order));
  OK(bhv_set_listening(world, unit, 1));
  OK(bhv_tick(world, 1));
  EXPECT(game.calls == 3);

  OK(orders_bhv_get_orders(world, unit, &orders));
  EXPECT(orders.count == 3 && orders.items[2].as.Walk.to.x == 2 && orders.items[0].as.Walk.to.x == 0);
  orders.count = 5;
  EXPECT(orders_bhv_set_orders(world, unit, &orders) == BHV_ERROR_TYPE);
  EXPECT(strcmp(bhv_world_error(world), "5 is no length of the type `[Order; 4]`") == 0);

  OK(orders_bhv_receive_Command(world, unit, NULL, &is_forced, &order));
  EXPECT(!is_forced && order.tag == orders_bhv_Order_Attack && order.as.Attack.seen.who == unit);
  EXPECT(order.as.Attack.long_ == 2000000);
  play_scout(world, &game, &order, &report);
  OK(bhv_world_destroy(world));
  order.as.Attack.seen = report;
  play_with_events(program, &game, &order);
  bhv_program_destroy(program);
  return 0;
}
