// What a person can do in a game, without the window.
#include "examples/hostage_rescue/navigation.h"
#include "examples/hostage_rescue/product.h"
#include "examples/skirmish/product.h"
#include "examples/village/product.h"
#include "tests/games/visit.h"

namespace games::test {
namespace {

using namespace std::chrono_literals;

bool is_in(Visit& visit, size_t character, const char* activity) {
  return value_of(visit.game().world().is_in(visit.game().characters()[character].agent, activity));
}

TEST(GameSession, AMatchLoadedAtAnyMomentGoesOnAsItDid) {
  for (const Product& product : {hostage_rescue::product(), skirmish::product(), village::product()}) {
    Visit original(product);
    Visit other(product, {"--seed", "99"});
    for (int round = 0; round < 20 && !original.game().is_over(); ++round) {
      SCOPED_TRACE(product.name + " in round " + std::to_string(round));
      other.game().load(original.game().save());
      original.play(2500ms);
      other.play(2500ms);
      ASSERT_EQ(other.game().hash(), original.game().hash());
    }
    EXPECT_GT(original.game().seconds(), 10);
  }
}

TEST(GameSession, ABadSaveIsRefusedAndChangesNothing) {
  Visit visit(hostage_rescue::product(), {"--at", "5"});
  const uint64_t hash = visit.game().hash();
  visit.tap("F9");
  EXPECT_TRUE(visit.shows("No such file"));
  const std::string good = visit.game().save();
  for (const std::string& bad : {std::string(), good.substr(0, good.size() / 2), good + "x",
                                 Visit(village::product()).game().save()}) {
    EXPECT_THROW(visit.game().load(bad), std::runtime_error);
    EXPECT_EQ(visit.game().hash(), hash);
  }
}

TEST(GameSession, AnEditIsReloadedAndAMistakeIsShown) {
  Visit visit(hostage_rescue::product(), {"--at", "2", "--select", "Alfa"});
  visit.edit("rescuers.bhv", "do Carefully(GetToDoor())", "do Carefully(Dawdle())");
  visit.play(500ms);
  EXPECT_TRUE(visit.shows("Not reloaded"));
  EXPECT_TRUE(is_in(visit, 0, "GetToDoor"));

  visit.edit("rescuers.bhv", "group Squad", "behavior Dawdle() = until(false)\ngroup Squad");
  visit.play(500ms);
  EXPECT_TRUE(visit.shows("Reloaded"));
  EXPECT_TRUE(visit.shows("Dawdle"));
  EXPECT_FLOAT_EQ(visit.game().seconds(), 3);
}

TEST(GameSession, AReloadThatChangesNoBehaviorLeavesTheMatchAsItWas) {
  for (const Product& product : {hostage_rescue::product(), skirmish::product(), village::product()}) {
    Visit edited(product, {"--at", "15"});
    Visit untouched(product, {"--at", "15"});
    edited.edit(product.name + ".bhv", "\nimport", "\nconst UNUSED = \"text\"\nimport");
    edited.play(10s);
    untouched.play(10s);
    EXPECT_TRUE(edited.shows("Reloaded"));
    EXPECT_EQ(edited.game().hash(), untouched.game().hash()) << product.name;
  }
}

TEST(GameSession, EditingTheWaysThatAreBeingWalkedFaultsNobody) {
  Visit visit(hostage_rescue::product(), {"--at", "3"});
  for (const char* stop : {"north_street, ", "[street, ", "south_street, ", "[corridor, "})
    visit.edit("map.bhv", stop, stop + std::string("lobby, "));
  visit.play(20s);
  EXPECT_TRUE(visit.shows("Reloaded"));
  EXPECT_EQ(visit.game().faults(), std::vector<std::string>());
}

TEST(GameSession, AReloadThatNeedsANewActionIsRefused) {
  Visit visit(village::product());
  visit.edit("wolves.bhv", "work(Howl)", "dance()");
  visit.edit("wolves.bhv", "group Hunters", "action dance()\ngroup Hunters");
  visit.play(1s);
  EXPECT_TRUE(visit.shows("Not reloaded"));
  EXPECT_TRUE(visit.shows("dance"));
  EXPECT_FLOAT_EQ(visit.game().seconds(), 1);
}

// Such a reload runs no `exit`, so nothing gives the posts back.
TEST(GameSession, ReloadsThatRestartAClaimLeakNoPost) {
  Visit visit(hostage_rescue::product(), {"--at", "1"});
  visit.edit("defenders.bhv", "do Duty() for 30s", "do Duty() for 300s");
  for (int round = 0; round < 6; ++round) {
    visit.edit("defenders.bhv", "do Duty()", "do Duty() within 9min");
    visit.play(250ms);
  }
  visit.play(250ms);
  const bhv::World& world = visit.game().world();
  const uint64_t board = bhv_board_find(world.program().get(), "TeamRecords");
  bhv_value spots[32];
  uint32_t claims = 0;
  ASSERT_EQ(
      bhv_board_keys(world.get(), board, "holders: map<node, entity>", spots, std::size(spots), &claims),
      BHV_OK);
  EXPECT_EQ(claims, 3U);
  EXPECT_TRUE(visit.shows("Reloaded"));
}

TEST(GameSession, TheSquadGoesOnWithoutALeaderWhoIsTakenOver) {
  Visit visit(hostage_rescue::product(), {"--at", "1", "--select", "Alfa"});
  EXPECT_TRUE(is_in(visit, 0, "Lead"));
  visit.tap("T");
  visit.play(200ms);
  EXPECT_TRUE(is_in(visit, 0, "Soldier.Piloted"));
  EXPECT_TRUE(is_in(visit, 1, "Lead"));
  visit.tap("T");
  visit.play(200ms);
  EXPECT_TRUE(is_in(visit, 0, "Obey"));
}

TEST(GameSession, TheAlarmKeySendsAllEightPeopleToTheSwitch) {
  Visit visit(village::product());
  visit.tap("A");
  visit.play(20s);
  const std::vector<Count> counts = visit.game().counts();
  EXPECT_EQ(std::ranges::find(counts, "pulls of the switch", &Count::name)->value, 8);
}

TEST(GameNavigation, ABodyGetsFromAnywhereToAnywhere) {
  using namespace hostage_rescue;
  std::vector<Vec2> places;
  for (int index = 0; places.size() < 200; ++index) {
    const Vec2 place{float(index * 731 % 5600) / 100, float(index * 1277 % 3400) / 100};
    if (has_room(place)) places.push_back(place);
  }
  for (size_t trip = 1; trip < places.size(); ++trip) {
    Vec2 at = places[trip];
    const Vec2 goal = places[trip % 10];
    for (int step = 0; step < 1200 && distance(at, goal) > 0.2F; ++step)
      at = slide(at, direction(at, steer(at, goal).value_or(at)) * 0.11F);
    EXPECT_LE(distance(at, goal), 0.2F) << "stuck at " << at.x << ", " << at.y;
  }
  EXPECT_FALSE(steer({4, 17}, {15, 10})) << "inside a house";
  EXPECT_FALSE(steer({4, 17}, {-1e30F, 1e30F}));
}

}  // namespace
}  // namespace games::test
