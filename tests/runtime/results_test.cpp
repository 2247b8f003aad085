// The values that the game gives with an action's answer, or when it finishes a pending one.
#include <array>

#include "tests/runtime/game.h"

namespace bhv::test {
namespace {

const char* const kSource = R"(
  enum Trouble { Unknown, Blocked }
  action scan() -> [int; 2] fails Trouble
  action rest()
  behavior Look() {
    state Run { do scan(); on success(seen) -> succeed { log(seen) }; on failure(why) -> fail { log(why) } }
  }
  agent Scout { do Look() }
  agent Idler { do rest() })";
const char* const kScan = "scan() -> [int; 2] fails Trouble";

// A length and two items.
using Seen = std::array<int32_t, 3>;

bhv_value pointing_to(Seen& seen) {
  bhv_value cell{};
  cell.as_pointer = seen.data();
  return cell;
}

TEST(Results, ComeWithTheAnswerAndStartAsZeroInEachCall) {
  Game game(kSource);
  game.spawn("Scout");
  const auto answer_once = [&](bhv_answer answer, bool writes) {
    game.answers["scan"] = [=](const bhv_call& call) {
      if (writes) {
        *static_cast<Seen*>(call.result->as_pointer) = {2, 4, 5};
        call.reason->as_index = 1;
      }
      return answer;
    };
    const std::string events = game.tick();
    return events.substr(events.rfind('#'));
  };
  EXPECT_EQ(answer_once(BHV_SUCCESS, true), "#1 log [4, 5]");
  EXPECT_EQ(answer_once(BHV_FAILURE, true), "#1 log Blocked");
  EXPECT_EQ(answer_once(BHV_RUNNING, true), "#1 start scan");
  EXPECT_EQ(answer_once(BHV_SUCCESS, false), "#1 log []");
  EXPECT_EQ(answer_once(BHV_FAILURE, false), "#1 log Unknown");
}

// Lets a run start, and gives its number. The test then ends it, so the game no longer counts it.
uint32_t start_pending(Game& game, const char* action) {
  game.answers[action] = [](const bhv_call&) { return BHV_PENDING; };
  game.tick();
  return game.runs.extract(game.runs.begin()).value().number;
}

TEST(Results, OfAFinishedActionWaitInASave) {
  Game game(kSource);
  const bhv_agent scout = game.spawn("Scout");
  Seen seen{1, 7, 0};
  const bhv_value result = pointing_to(seen);
  EXPECT_OK(bhv_finish_with(game.world, scout, start_pending(game, "scan"), BHV_SUCCESS, kScan, &result));
  seen = {};
  EXPECT_OK(game.load(game.save()));
  EXPECT_EQ(game.tick(), "#1 log [7]");

  const bhv_value blocked = of_index(1);
  EXPECT_OK(bhv_finish_with(game.world, scout, start_pending(game, "scan"), BHV_FAILURE, kScan, &blocked));
  EXPECT_EQ(game.tick(), "#1 log Blocked");
  EXPECT_OK(bhv_finish(game.world, scout, start_pending(game, "scan"), BHV_FAILURE));
  EXPECT_EQ(game.tick(), "#1 log Unknown");
}

TEST(Results, CanBeGivenInsideTheActionsOwnCallback) {
  Game game(kSource);
  game.spawn("Scout");
  game.answers["scan"] = [&](const bhv_call& call) {
    const bhv_value blocked = of_index(1);
    EXPECT_OK(bhv_finish_with(call.world, call.agent, bhv_call_run(&call), BHV_FAILURE, kScan, &blocked));
    return BHV_PENDING;
  };
  EXPECT_EQ(game.tick(2), "#1 start scan; #1 log Blocked");
  game.runs.clear();
}

TEST(Results, ThatDoNotFitLeaveTheActionRunning) {
  Game game(kSource);
  const bhv_agent scout = game.spawn("Scout");
  uint32_t run = start_pending(game, "scan");
  Seen too_long{3, 0, 0};
  const bhv_value result = pointing_to(too_long);
  EXPECT_ERROR(bhv_finish_with(game.world, scout, run, BHV_SUCCESS, kScan, &result), BHV_ERROR_TYPE,
               "3 is no length of the type `[int; 2]`");
  EXPECT_ERROR(bhv_finish_with(game.world, scout, run, BHV_SUCCESS, "rest()", &result), BHV_ERROR_TYPE,
               "this is a run of `scan() -> [int; 2] fails Trouble`, not of `rest()`");
  EXPECT_OK(bhv_finish(game.world, scout, run, BHV_SUCCESS));
  EXPECT_OK(bhv_despawn(game.world, scout));

  const bhv_agent idler = game.spawn("Idler");
  run = start_pending(game, "rest");
  EXPECT_ERROR(bhv_finish_with(game.world, idler, run, BHV_SUCCESS, "rest()", &result), BHV_ERROR_TYPE,
               "the action `rest` has no result");
  EXPECT_OK(bhv_finish(game.world, idler, run, BHV_SUCCESS));
}

TEST(Results, AnAgentThatAnActionHasSpawnedGetsItsFirstOrder) {
  Game game(R"(
    message Order(number: int)
    action train() -> entity
    agent Recruit { on Order(number) { log(number) } }
    agent General { do once sequence { let recruit = train(), run { send Order(1) to recruit; send Order(2) to recruit } } })");
  game.answers["train"] = [&](const bhv_call& call) {
    *call.result = of_handle(game.spawn("Recruit"));
    return BHV_SUCCESS;
  };
  game.spawn("General");
  game.tick();
  EXPECT_EQ(game.tick(), "#2 log 1; #2 log 2");
}

}  // namespace
}  // namespace bhv::test
