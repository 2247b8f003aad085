// The calls that take an id in place of a declaration.
#include "bhv/ids.h"

#include "bhv/levels.h"
#include "tests/runtime/game.h"

namespace bhv::test {
namespace {

const char* const kTown = R"(
  var fear = 0.0
  message Shout(loudness: int)
  group Folk
  board Square { bells: int, owners: map<int, entity> }
  board Church { candles: float, bells: int }
  agent Guard(rank: int = 3) {
    join(Folk)
    log("rank", rank)
    on Shout(loudness) { log(loudness, fear) }
  })";

// The numbers are from `openssl mac SIPHASH` with a key of zeros.
TEST(Ids, NeverChange) {
  EXPECT_EQ(bhv_id_of("fear: float"), 0x6B45D50AA1D2A920U);
  EXPECT_EQ(bhv_id_of(" fear\t:float "), 0x6B45D50AA1D2A920U);
  EXPECT_EQ(bhv_id_of("Guard"), 0x6D0078389754633FU);
  EXPECT_EQ(bhv_id_of("Guard ( ) "), 0x6D0078389754633FU);
  EXPECT_EQ(bhv_id_of(nullptr), 0U);
}

TEST(Ids, DoWhatTheDeclarationsDo) {
  Game game(kTown);
  bhv_agent guard = 0;
  bhv_value value = of_int(7);
  const bhv_spawn_options options{.size = sizeof options, .arguments = &value};
  EXPECT_OK(bhv_spawn_by_id(game.world, bhv_id_of("Guard(int)"), &options, &guard));
  EXPECT_OK(bhv_spawn_by_id(game.world, bhv_id_of("Guard(int)"), nullptr, nullptr));
  EXPECT_EQ(game.take(), "#1 log rank 7; #2 log rank 3");

  const bhv_id shout = bhv_id_of("Shout(int)");
  EXPECT_OK(bhv_send_by_id(game.world, 0, guard, shout, &value));
  EXPECT_OK(
      bhv_send_to_group_by_id(game.world, guard, bhv_group_find(game.program.get(), "Folk"), shout, &value));
  value = of_float(0.5F);
  EXPECT_OK(bhv_set_variable_by_id(game.world, guard, bhv_id_of("fear: float"), &value));
  EXPECT_EQ(game.tick(), "#1 log 7 0.5; #2 log 7 0");
  value = {};
  EXPECT_OK(bhv_get_variable_by_id(game.world, guard, bhv_id_of("fear: float"), &value));
  EXPECT_EQ(value.as_float, 0.5F);
}

TEST(Ids, FindTheFieldOfTheBoardThatTheyAreUsedOn) {
  Game game(kTown);
  const uint64_t square = bhv_board_find(game.program.get(), "Square");
  const uint64_t church = bhv_board_find(game.program.get(), "Church");
  bhv_value value = of_int(2);
  EXPECT_OK(bhv_board_set_by_id(game.world, church, bhv_id_of("bells: int"), nullptr, &value));
  EXPECT_OK(bhv_board_get_by_id(game.world, square, bhv_id_of("bells: int"), nullptr, &value));
  EXPECT_EQ(value.as_int, 0);
  EXPECT_OK(bhv_board_get(game.world, church, "bells: int", nullptr, &value));
  EXPECT_EQ(value.as_int, 2);

  const bhv_id owners = bhv_id_of("owners: map<int, entity>");
  const bhv_value key = of_int(1);
  value = of_handle(9);
  EXPECT_EQ(bhv_board_set_by_id(game.world, church, owners, &key, &value), BHV_ERROR_NOT_FOUND);
  EXPECT_OK(bhv_board_set_by_id(game.world, square, owners, &key, &value));
  EXPECT_OK(bhv_board_remove_by_id(game.world, square, owners, &key));
  EXPECT_OK(bhv_board_get_by_id(game.world, square, owners, &key, &value));
  EXPECT_EQ(value.as_handle, 0U);
}

TEST(Names, LeadBackFromNodesAndGroups) {
  Game game(R"(group Squad
    group Band
    network Camp { node gate at (0, 0) }
    extern network Level { tag cover }
    network Mine { node pit at (0, 0) }
    var seen: node
    agent A { join(Squad); join(Band); seen = Camp.gate; seen = Mine.pit; seen = nearest(Level, position) })");
  const bhv_program* program = game.program.get();
  EXPECT_STREQ(bhv_node_network(program, game.node("Camp.gate")), "Camp");
  EXPECT_STREQ(bhv_node_network(program, game.node("Mine.pit")), "Mine");
  EXPECT_STREQ(bhv_node_network(program, bhv_level_node(game.world, "Level", 7)), "Level");
  for (const uint32_t none : {0U, 3U, UINT32_MAX}) EXPECT_STREQ(bhv_node_network(program, none), nullptr);
  EXPECT_STREQ(bhv_group_name(program, bhv_group_find(program, "Band")), "Band");
  uint64_t made = 0;
  EXPECT_OK(bhv_group_create(game.world, &made));
  for (const uint64_t none : {uint64_t{0}, uint64_t{3}, made})
    EXPECT_STREQ(bhv_group_name(program, none), nullptr);
  EXPECT_STREQ(bhv_node_network(nullptr, 1), nullptr);
  EXPECT_STREQ(bhv_group_name(nullptr, 1), nullptr);
}

TEST(Ids, OutlastAReloadUnlessTheTypesChange) {
  Game game("var fear = 1.0\nvar hope = 2.0\nagent A { every 1s { fear += hope } }");
  const bhv_agent agent = game.spawn("A");
  EXPECT_OK(game.reload(
      "var anger = 5.0\nvar hope = 2\nvar fear = 1.0\nagent A { every 1s { fear += hope + anger } }"));
  bhv_value value{};
  EXPECT_OK(bhv_get_variable_by_id(game.world, agent, bhv_id_of("fear: float"), &value));
  EXPECT_EQ(value.as_float, 1.0F);
  EXPECT_EQ(bhv_get_variable_by_id(game.world, agent, bhv_id_of("hope: float"), &value), BHV_ERROR_NOT_FOUND);
  EXPECT_ERROR(bhv_send_by_id(game.world, 0, agent, bhv_id_of("fear: float"), nullptr), BHV_ERROR_NOT_FOUND,
               "the program has no message with the id 0x6b45d50aa1d2a920, or has it with other types");
  EXPECT_EQ(bhv_send_by_id(game.world, 0, agent, 0, nullptr), BHV_ERROR_ARGUMENT);
}

}  // namespace
}  // namespace bhv::test
