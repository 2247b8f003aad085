// Wrong calls: each gives a code and a message that names the cause, and changes nothing.
#include <cmath>

#include "tests/runtime/game.h"

namespace bhv::test {
namespace {

const char* const kSource = R"(
  enum Item { Wood, Axe }
  input health: float
  action walk(n: node, speed: float)
  extern fn sees(e: entity) -> bool
  message Got(item: Item, count: int)
  var held = Item.Wood
  var route = [Camp.gate]
  var counts = [1, 2]
  var zero = 0
  group Squad
  board Intel { count: int, posts: map<node, entity> }
  descriptor Role { Leader }
  network Camp { node gate at (0, 0); node well at (1, 0); gate -> well }
  behavior Patrol() { state Walk { do walk(well, health); when sees(self) -> fail } }
  agent Guard { do Patrol() }
  agent Idler {}
  agent Divider { every tick { log(1 / zero) } })";

class Misuse : public ::testing::Test {
 protected:
  Misuse() {
    EXPECT_OK(bhv_despawn(world, gone));
    // It takes the seat of the one that is gone.
    game.spawn("Guard", 2);
    game.tick();
    before_ = game.save();
  }
  ~Misuse() override {
    EXPECT_EQ(game.take(), "");
    EXPECT_EQ(game.save(), before_);
  }

  static const Program& program() {
    static const Program kProgram(kSource);
    return kProgram;
  }

  Game game{program()};
  bhv_world* world = game.world;
  bhv_agent guard = game.spawn("Guard");
  bhv_agent gone = game.spawn("Guard");
  uint64_t squad = bhv_group_find(program().get(), "Squad");
  uint64_t intel = bhv_board_find(program().get(), "Intel");
  bhv_value value = of_int(0);
  bhv_agent_info info{.size = sizeof info};
  const char* name = nullptr;
  uint32_t count = 0;
  int answer = 0;
  float position[3] = {};

  // Every function that takes an agent, with all else in order.
  std::vector<bhv_result> call_all(bhv_world* given, bhv_agent agent) {
    const bhv_value fields[] = {of_index(1), of_int(1)};
    return {bhv_finish(given, agent, 1, BHV_SUCCESS),
            bhv_stop(given, agent),
            bhv_restart(given, agent),
            bhv_despawn(given, agent),
            bhv_set_row(given, agent, 0),
            bhv_set_paused(given, agent, 1),
            bhv_set_pace(given, agent, 2),
            bhv_get_agent(given, agent, &info),
            bhv_get_activities(given, agent, nullptr, 0, &count),
            bhv_is_in(given, agent, "Patrol", &answer),
            bhv_is_doing(given, agent, "walk", &answer),
            bhv_get_variable(given, agent, "held: Item", &value),
            bhv_set_variable(given, agent, "held: Item", fields),
            bhv_set_descriptor(given, agent, "Role.Leader"),
            bhv_get_descriptor(given, agent, "Role", &name),
            bhv_set_script(given, agent, BHV_PERSONALITY, nullptr),
            bhv_get_script(given, agent, BHV_PERSONALITY, &name),
            bhv_add_target(given, agent, guard, 1),
            bhv_remove_target(given, agent, guard),
            bhv_get_targets(given, agent, nullptr, 0, &count),
            bhv_place(given, agent, 1),
            bhv_place_at(given, agent, position, "Camp", nullptr, nullptr),
            bhv_place_at(given, agent, position, nullptr, nullptr, nullptr),
            bhv_send(given, 0, agent, "Got(Item, int)", fields),
            bhv_set_listening(given, agent, 1),
            bhv_receive(given, agent, nullptr, nullptr, nullptr),
            bhv_group_join(given, squad, agent),
            bhv_group_leave(given, squad, agent)};
  }

  // The same for groups and boards.
  std::vector<bhv_result> call_all_shared(bhv_world* given, uint64_t handle) {
    const char* const posts = "posts: map<node, entity>";
    const bhv_value fields[] = {of_index(1), of_int(1)};
    return {bhv_send_to_group(given, 0, handle, "Got(Item, int)", fields),
            bhv_group_destroy(given, handle),
            bhv_group_join(given, handle, guard),
            bhv_group_leave(given, handle, guard),
            bhv_group_members(given, handle, nullptr, 0, &count),
            bhv_board_destroy(given, handle),
            bhv_board_get(given, handle, posts, fields, &value),
            bhv_board_set(given, handle, posts, fields, &value),
            bhv_board_remove(given, handle, posts, fields),
            bhv_board_keys(given, handle, posts, nullptr, 0, &count)};
  }

  static void expect_all(const std::vector<bhv_result>& results, bhv_result code) {
    EXPECT_EQ(results, std::vector(results.size(), code));
  }

 private:
  Bytes before_;
};

bhv_answer succeed(void*, const bhv_call*) { return BHV_SUCCESS; }

TEST_F(Misuse, StaleIds) {
  for (const bhv_agent agent : {bhv_agent{0}, ~bhv_agent{0}, guard ^ (bhv_agent{1} << 40), gone}) {
    expect_all(call_all(world, agent), BHV_ERROR_STALE);
    EXPECT_EQ(bhv_is_alive(world, agent), 0);
    EXPECT_STREQ(bhv_next_message(world, agent), nullptr);
  }
  EXPECT_STREQ(bhv_world_error(world), "agent #2 has been despawned, or never was");
  for (const uint64_t handle : {uint64_t{0}, uint64_t{2}, ~uint64_t{0}, guard + 1})
    expect_all(call_all_shared(world, handle), BHV_ERROR_STALE);
}

TEST_F(Misuse, ANullWorld) {
  bhv_checkpoint* checkpoint = nullptr;
  uint64_t handle = 0;
  expect_all(call_all(nullptr, guard), BHV_ERROR_ARGUMENT);
  expect_all(call_all_shared(nullptr, 1), BHV_ERROR_ARGUMENT);
  expect_all({bhv_world_use_native(nullptr, nullptr),
              bhv_tick(nullptr, 1),
              bhv_set_schedule(nullptr, nullptr),
              bhv_check_independent(nullptr, "Guard"),
              bhv_bind_input(nullptr, "health: float", position, 0, 1),
              bhv_bind_action(nullptr, "walk(node, float)", succeed, nullptr, nullptr, 0),
              bhv_bind_function(nullptr, "sees(entity) -> bool", succeed, nullptr, 0),
              bhv_spawn(nullptr, "Guard", 0, nullptr),
              bhv_get_agents(nullptr, nullptr, 0, &count),
              bhv_get_node_position(nullptr, 1, position),
              bhv_move_node(nullptr, 1, position),
              bhv_set_link_open(nullptr, 1, 2, 0),
              bhv_get_route(nullptr, 1, 2, nullptr, nullptr),
              bhv_group_create(nullptr, &handle),
              bhv_board_create(nullptr, "Intel", &handle),
              bhv_set_trace(nullptr, nullptr, nullptr),
              bhv_save(nullptr, nullptr, nullptr),
              bhv_load(nullptr, "", 1, nullptr, nullptr),
              bhv_checkpoint_take(nullptr, &checkpoint),
              bhv_checkpoint_restore(nullptr, checkpoint),
              bhv_hash(nullptr, &handle),
              bhv_reload(nullptr, program().get(), nullptr)},
             BHV_ERROR_ARGUMENT);
  EXPECT_STREQ(bhv_world_error(nullptr), "the world is null");
}

TEST_F(Misuse, OtherNullPointers) {
  expect_all({bhv_bind_input(world, nullptr, position, 0, 1),
              bhv_bind_input(world, "health: float", nullptr, 0, 9),
              bhv_bind_action(world, "walk(node, float)", nullptr, nullptr, nullptr, 0),
              bhv_bind_function(world, nullptr, succeed, nullptr, 0),
              bhv_spawn(world, nullptr, 0, nullptr),
              bhv_get_agents(world, nullptr, 1, &count),
              bhv_get_agent(world, guard, nullptr),
              bhv_get_activities(world, guard, nullptr, 0, nullptr),
              bhv_is_in(world, guard, nullptr, &answer),
              bhv_is_doing(world, guard, "walk", nullptr),
              bhv_get_variable(world, guard, "held: Item", nullptr),
              bhv_set_variable(world, guard, "held: Item", nullptr),
              bhv_set_descriptor(world, guard, nullptr),
              bhv_get_descriptor(world, guard, "Role", nullptr),
              bhv_get_script(world, guard, 0, nullptr),
              bhv_get_targets(world, guard, nullptr, 1, &count),
              bhv_place_at(world, guard, nullptr, "Camp", nullptr, nullptr),
              bhv_get_node_position(world, 1, nullptr),
              bhv_move_node(world, 1, nullptr),
              bhv_send(world, 0, guard, "Got(Item, int)", nullptr),
              bhv_send(world, 0, guard, nullptr, nullptr),
              bhv_group_create(world, nullptr),
              bhv_group_members(world, squad, nullptr, 0, nullptr),
              bhv_board_create(world, "Intel", nullptr),
              bhv_board_get(world, intel, "count: int", nullptr, nullptr),
              bhv_board_set(world, intel, nullptr, nullptr, &value),
              bhv_board_remove(world, intel, "posts: map<node, entity>", nullptr),
              bhv_save(world, nullptr, nullptr),
              bhv_load(world, nullptr, 1, nullptr, nullptr),
              bhv_checkpoint_take(world, nullptr),
              bhv_checkpoint_restore(world, nullptr),
              bhv_hash(world, nullptr),
              bhv_reload(world, nullptr, nullptr)},
             BHV_ERROR_ARGUMENT);
  EXPECT_STREQ(bhv_world_error(world), "bhv_reload was given a null pointer");
}

TEST_F(Misuse, UnknownNames) {
  const auto expect_lack = [&](bhv_result result, const std::string& what) {
    EXPECT_ERROR(result, BHV_ERROR_NOT_FOUND, "the program has no " + what);
  };
  uint64_t handle = 0;
  expect_lack(bhv_bind_input(world, "helth: float", position, 0, 9), "input `helth`");
  expect_lack(bhv_bind_action(world, "sees(entity)", succeed, nullptr, nullptr, 0), "action `sees`");
  expect_lack(bhv_bind_function(world, "", succeed, nullptr, 0), "extern fn ``");
  expect_lack(bhv_spawn(world, "guard", 0, nullptr), "agent `guard`");
  expect_lack(bhv_is_in(world, guard, "Patrol.Run", &answer), "reachable state `Patrol.Run`");
  expect_lack(bhv_is_in(world, guard, "Walk", &answer), "reachable behavior `Walk`");
  expect_lack(bhv_is_doing(world, guard, "run", &answer), "action `run`");
  expect_lack(bhv_get_variable(world, guard, "health: float", &value), "variable `health`");
  expect_lack(bhv_set_descriptor(world, guard, "Role.Boss"), "descriptor value `Role.Boss`");
  expect_lack(bhv_get_descriptor(world, guard, "Rank", &name), "descriptor `Rank`");
  expect_lack(bhv_set_script(world, guard, BHV_PARENT_SCRIPT, "Rounds"), "parent script `Rounds`");
  expect_lack(bhv_set_script(world, guard, BHV_PERSONALITY, ""), "personality ``");
  expect_lack(bhv_place_at(world, guard, position, "Town", nullptr, nullptr), "network `Town`");
  expect_lack(bhv_set_link_open(world, 2, 1, 0), "link from `well` to `gate`");
  expect_lack(bhv_send(world, 0, guard, "Lost", nullptr), "message `Lost`");
  expect_lack(bhv_board_create(world, "Squad", &handle), "board `Squad`");
  expect_lack(bhv_board_get(world, intel, "total: int", nullptr, &value), "board field `total`");
  EXPECT_EQ(bhv_spawn(world, std::string(5000, '%').c_str(), 0, nullptr), BHV_ERROR_NOT_FOUND);
}

TEST_F(Misuse, WrongTypes) {
  EXPECT_ERROR(bhv_bind_input(world, "health: int", position, 0, 9), BHV_ERROR_TYPE,
               "the program declares the input `health: float`, not `health: int`");
  EXPECT_ERROR(bhv_bind_action(world, "walk(node)", succeed, nullptr, nullptr, 0), BHV_ERROR_TYPE,
               "the program declares the action `walk(node, float)`, not `walk(node)`");
  EXPECT_ERROR(bhv_bind_function(world, "sees(entity)", succeed, nullptr, 0), BHV_ERROR_TYPE,
               "the program declares the extern fn `sees(entity) -> bool`, not `sees(entity)`");
  EXPECT_ERROR(bhv_get_variable(world, guard, "held", &value), BHV_ERROR_TYPE,
               "the program declares the variable `held: Item`, not `held`");
  EXPECT_ERROR(bhv_send(world, 0, guard, "Got(int, Item)", &value), BHV_ERROR_TYPE,
               "the program declares the message `Got(Item, int)`, not `Got(int, Item)`");
  EXPECT_ERROR(bhv_board_get(world, intel, "count: int", &value, &value), BHV_ERROR_TYPE,
               "`count: int` is no map, and has no keys");
  EXPECT_ERROR(bhv_board_set(world, intel, "posts: map<node, entity>", nullptr, &value), BHV_ERROR_TYPE,
               "`posts: map<node, entity>` is a map, and needs a key");
}

TEST_F(Misuse, ValuesOutOfRange) {
  const bhv_value fields[] = {of_index(2), of_index(3)};
  const bhv_value numbers = game.get(guard, "counts: [int]");
  const char* const no_item = "2 is no value of the type `Item`";
  EXPECT_ERROR(bhv_set_variable(world, guard, "held: Item", fields), BHV_ERROR_TYPE, no_item);
  EXPECT_ERROR(bhv_send(world, 0, guard, "Got(Item, int)", fields), BHV_ERROR_TYPE, no_item);
  EXPECT_EQ(bhv_set_variable(world, guard, "route: [node]", &numbers), BHV_ERROR_TYPE);
  EXPECT_ERROR(bhv_board_set(world, intel, "posts: map<node, entity>", &fields[1], &value), BHV_ERROR_TYPE,
               "3 is no value of the type `node`");

  const auto expect_refusal = [&](bhv_result result, const char* message) {
    EXPECT_ERROR(result, BHV_ERROR_ARGUMENT, message);
  };
  expect_refusal(bhv_tick(world, -1), "a tick cannot take a negative time");
  expect_refusal(bhv_set_pace(world, guard, 0), "a pace is at least 1; to give no turns, pause the agent");
  expect_refusal(bhv_set_script(world, guard, 3, nullptr), "3 is no kind of script");
  expect_refusal(bhv_place(world, guard, 0), "an agent cannot be placed at `none`");
  expect_refusal(bhv_get_route(world, 1, 3, nullptr, nullptr), "the program has no node number 3");
  expect_refusal(bhv_bind_action(world, "walk(node, float)", succeed, nullptr, nullptr, 1U << 31),
                 "bhv_bind_action was given a flag that it does not have");
  position[1] = INFINITY;
  expect_refusal(bhv_move_node(world, 1, position), "bhv_move_node was given a position that is not finite");
  info.size = 4;
  expect_refusal(bhv_get_agent(world, guard, &info), "set the info's `size` to sizeof(bhv_agent_info)");
  const bhv_reload_options unsized{};
  expect_refusal(bhv_reload(world, program().get(), &unsized),
                 "set the options' `size` to sizeof(bhv_reload_options)");
}

TEST_F(Misuse, RowsThatAnInputLacks) {
  const char* const beyond = "the input `health` has 16 rows, but an agent needs row 16";
  EXPECT_ERROR(bhv_spawn(world, "Guard", Game::kRows, nullptr), BHV_ERROR_ARGUMENT, beyond);
  EXPECT_ERROR(bhv_set_row(world, guard, Game::kRows), BHV_ERROR_ARGUMENT, beyond);
  const char* const too_few = "the input `health` has 2 rows, but an agent needs row 2";
  EXPECT_ERROR(bhv_bind_input(world, "health: float", position, 4, 2), BHV_ERROR_ARGUMENT, too_few);

  Game small(program());
  bhv_checkpoint* checkpoint = nullptr;
  EXPECT_OK(bhv_checkpoint_take(world, &checkpoint));
  EXPECT_EQ(bhv_bind_input(small.world, "health: float", position, 4, 2), BHV_OK);
  EXPECT_EQ(small.outcome(small.load(game.save())), std::string("2 ") + too_few);
  EXPECT_EQ(small.outcome(bhv_checkpoint_restore(small.world, checkpoint)), std::string("2 ") + too_few);
  EXPECT_EQ(small.agents(), Agents());
  bhv_checkpoint_destroy(checkpoint);
}

TEST_F(Misuse, WhatIsNotBoundIsNamed) {
  bhv_world* bare = nullptr;
  ASSERT_EQ(bhv_world_create(program().get(), nullptr, &bare, nullptr), BHV_OK);
  EXPECT_EQ(bhv_spawn(bare, "Idler", 99, nullptr), BHV_OK);
  EXPECT_EQ(bhv_spawn(bare, "Guard", 0, &gone), BHV_ERROR_UNBOUND);
  EXPECT_EQ(gone, 0U);
  EXPECT_STREQ(bhv_world_error(bare),
               "Guard needs what is not bound: input `health: float`, action `walk(node, float)`, "
               "extern fn `sees(entity) -> bool`");
  EXPECT_EQ(bhv_bind_input(bare, "health:float", position, 0, 9), BHV_OK);
  EXPECT_EQ(bhv_bind_action(bare, " walk ( node,float ) ", succeed, nullptr, nullptr, 0), BHV_OK);
  const Bytes save = game.save();
  EXPECT_EQ(bhv_load(bare, save.data(), save.size(), nullptr, nullptr), BHV_ERROR_UNBOUND);
  EXPECT_STREQ(bhv_world_error(bare), "Guard needs what is not bound: extern fn `sees(entity) -> bool`");
  EXPECT_EQ(bhv_tick(bare, 1), BHV_OK);
  EXPECT_EQ(bhv_world_destroy(bare), BHV_OK);
}

TEST_F(Misuse, AReloadThatCannotBeBound) {
  const Program needy(std::string(kSource) + "\naction rest()\nbehavior Patrol() as Role.Leader = rest()");
  EXPECT_ERROR(bhv_reload(world, needy.get(), nullptr), BHV_ERROR_UNBOUND,
               "Guard needs what is not bound: action `rest()`");
  bhv_reload_options options{.size = sizeof options};
  options.on_bind = [](void*, bhv_world* given) -> bhv_result {
    EXPECT_EQ(bhv_bind_action(given, "walk(node, float)", succeed, nullptr, nullptr, 0), BHV_OK);
    return BHV_ERROR_TYPE;
  };
  EXPECT_ERROR(bhv_reload(world, needy.get(), &options), BHV_ERROR_TYPE, "the game's `on_bind` gave up");
  options.on_bind = [](void*, bhv_world* given) {
    return bhv_bind_action(given, "rest(int)", succeed, nullptr, nullptr, 0);
  };
  EXPECT_ERROR(bhv_reload(world, needy.get(), &options), BHV_ERROR_TYPE,
               "the program declares the action `rest()`, not `rest(int)`");
  EXPECT_EQ(bhv_world_program(world), program().get());
}

TEST_F(Misuse, WhatBelongsToAnotherProgram) {
  Game other(kSource);
  bhv_checkpoint* checkpoint = nullptr;
  EXPECT_EQ(bhv_checkpoint_take(other.world, &checkpoint), BHV_OK);
  EXPECT_ERROR(bhv_checkpoint_restore(world, checkpoint), BHV_ERROR_ARGUMENT,
               "the checkpoint is for another program");
  bhv_checkpoint_destroy(checkpoint);
  if (other.program.native() != nullptr) {
    EXPECT_EQ(bhv_world_use_native(world, other.program.native()), BHV_ERROR_NATIVE);
  }
}

TEST_F(Misuse, AWriteThatFails) {
  EXPECT_ERROR(bhv_save(
                   world, [](void*, const void*, size_t) { return 0; }, nullptr),
               BHV_ERROR_WRITE, "the game could not write the save");
}

TEST_F(Misuse, WorldOptions) {
  const auto create = [&](const bhv_world_options& options) {
    bhv_world* made = world;
    bhv_error error{};
    EXPECT_EQ(bhv_world_create(program().get(), &options, &made, &error), BHV_ERROR_ARGUMENT);
    EXPECT_EQ(made, nullptr);
    return std::string(error.message);
  };
  const bhv_allocator empty{};
  EXPECT_EQ(create({}), "set the options' `size` to sizeof(bhv_world_options)");
  EXPECT_EQ(create({.size = sizeof(bhv_world_options), .budget = -1}), "the budget cannot be negative");
  EXPECT_EQ(create({.size = sizeof(bhv_world_options), .allocator = &empty}),
            "bhv_world_create was given a null pointer");
}

TEST_F(Misuse, AFaultNamesItsPlace) {
  std::string place;
  bhv_world_options options{.size = sizeof options, .user = &place};
  options.on_fault = [](void* user, const bhv_fault* fault) {
    *static_cast<std::string*>(user) = fault->location.file + (":" + std::to_string(fault->location.line));
  };
  bhv_world* faulty = nullptr;
  ASSERT_EQ(bhv_world_create(program().get(), &options, &faulty, nullptr), BHV_OK);
  expect_all({bhv_spawn(faulty, "Divider", 0, nullptr), bhv_tick(faulty, 0), bhv_world_destroy(faulty)},
             BHV_OK);
  EXPECT_EQ(place, "main.bhv:18");
}

}  // namespace
}  // namespace bhv::test
