// The game's side of the debug link, over a transport of the test's own.
#include "bhv/link.h"

#include <sstream>

#include "link/wire.h"
#include "tests/runtime/game.h"
#include "tools/view/recording.h"

namespace bhv::test {
namespace {

using link::Type;
using Fields = std::vector<std::string>;

constexpr const char* kToken = "open sesame";
constexpr const char* kCamp = R"(
  var laps = 0
  action walk(steps: int)
  message Ping(count: int)
  group Crowd
  board Intel { pings: int = 0 }
  descriptor Rank { Master }
  behavior Live() {
    state Rest { after 300ms -> Roam { laps += 1 } }
    state Roam {
      do walk(random_int(1, 9))
      on Ping(_) when chance(0.3) -> Rest { Intel.pings += 1 }
      after 400ms -> Rest { send Ping(laps) to Crowd }
    }
  }
  agent Guard { join(Crowd); do Live() }
)";

class Link : public testing::Test {
 protected:
  Link() {
    for (uint32_t row = 0; row < 3; ++row) guards.push_back(game.spawn("Guard", row));
    bhv_link_options options{.size = sizeof options, .token = kToken, .user = this};
    options.send = [](void* user, const void* bytes, size_t size) -> int64_t {
      auto& self = *static_cast<Link*>(user);
      if (!self.is_reading) return 0;
      self.answers.add({static_cast<const char*>(bytes), size});
      return int64_t(size);
    };
    options.receive = [](void* user, void* bytes, size_t size) -> int64_t {
      auto& self = *static_cast<Link*>(user);
      if (std::exchange(self.has_left, false)) return -1;
      const size_t count = self.requests.copy(static_cast<char*>(bytes), size);
      self.requests.erase(0, count);
      return int64_t(count);
    };
    EXPECT_EQ(bhv_link_open(game.world, &options, &link, nullptr), BHV_OK);
  }
  ~Link() override { bhv_link_close(link); }

  // Returns in how many of the frames the world ticked.
  int play(int frames) {
    int ticks = 0;
    for (; frames > 0; --frames) {
      if (bhv_link_serve(link) != 0) game.tick(), ++ticks;
      take_answers();
    }
    return ticks;
  }

  Fields call(Type type, Fields fields = {}) {
    bhv::link::append({type, std::move(fields)}, requests);
    reply = {"no reply"};
    bhv_link_serve(link);
    take_answers();
    return reply;
  }

  void enter() { ASSERT_EQ(call(Type::Hello, {std::string(link::kProtocol), kToken}), Fields{""}); }

  void take_answers() {
    while (std::optional<link::Message> message = answers.take()) {
      if (message->type == Type::Recording) recorded += message->text(0);
      if (message->type == Type::Reply) reply = message->fields;
      if (message->type == Type::Stopped || message->type == Type::Selected) told = message->fields;
    }
  }

  Game game{kCamp};
  Agents guards;
  bhv_link* link = nullptr;
  std::string requests, recorded;
  link::MessageReader answers;
  Fields reply, told;
  bool is_reading = true;
  bool has_left = false;
};

TEST_F(Link, DoesNothingForAClientWithoutTheToken) {
  EXPECT_EQ(call(Type::Hello, {std::string(link::kProtocol), "open barley"}), Fields{"the token is wrong"});
  call(Type::Pause);
  EXPECT_EQ(play(5), 5);
  EXPECT_EQ(recorded, "");
}

TEST_F(Link, WatchingChangesNoHashAndRecordsOnlyTheWatched) {
  Game alone(kCamp);
  for (uint32_t row = 0; row < 3; ++row) alone.spawn("Guard", row);
  enter();
  call(Type::Watch, {"2"});
  call(Type::Survey, {"1"});
  for (int tick = 0; tick < 40; ++tick) {
    play(1);
    alone.tick();
    ASSERT_EQ(game.hash(), alone.hash()) << tick;
  }
  std::istringstream stream(recorded);
  std::string error;
  const view::Recording recording = view::read_recording(stream, error).value_or(view::Recording());
  std::set<uint32_t> numbers;
  for (const view::Track& track : recording.tracks) numbers.insert(track.number);
  EXPECT_EQ(numbers, (std::set<uint32_t>{0, 2})) << error;
}

TEST_F(Link, ListsAgentsByTheNamesThatTheGameGives) {
  bhv_link_set_name(link, guards[2], "Alfa");
  enter();
  play(1);
  EXPECT_EQ(call(Type::ListAgents, {"alf"}), (Fields{"", "1", "3", "Guard", "Alfa", "Live.Rest"}));
  bhv_link_select(link, guards[1]);
  play(1);
  EXPECT_EQ(told, Fields{"2"});
}

TEST_F(Link, StopsAtABreakpointStepsAndGoesOnWhenTheClientLeaves) {
  enter();
  EXPECT_EQ(
      call(Type::SetBreakpoints, {"action", "run", "0", "", "variable", "laps", "3", "laps == 2"}).at(1),
      "the game's program has no action `run`");
  EXPECT_LT(play(40), 40);
  EXPECT_EQ(told, (Fields{"3", "1"}));
  EXPECT_EQ(game.get(guards[2], "laps: int").as_int, 2);
  call(Type::Step);
  EXPECT_EQ(play(5), 1);
  has_left = true;
  EXPECT_EQ(play(30), 30);
}

TEST_F(Link, ChangesWhatFitsAndNamesWhatDoesNot) {
  enter();
  EXPECT_EQ(call(Type::Change, {"variable", "1", "laps", "", "41"}), Fields{""});
  EXPECT_EQ(game.get(guards[0], "laps: int").as_int, 41);
  for (const Fields& change :
       {Fields{"board", "0", "Intel.pings", "", "7"}, Fields{"descriptor", "1", "Rank", "", "Master"},
        Fields{"send", "1", "Ping", "", "3"}}) {
    const uint64_t before = game.hash();
    EXPECT_EQ(call(Type::Change, change), Fields{""});
    EXPECT_NE(game.hash(), before) << change[0];
  }
  const uint64_t before = game.hash();
  EXPECT_EQ(call(Type::Change, {"variable", "1", "laps", "", "many"}),
            Fields{"expected a whole number, but found `many`"});
  EXPECT_EQ(call(Type::Change, {"restart", "9"}), Fields{"there is no agent #9"});
  EXPECT_EQ(call(Type::Reload, {"junk"}), Fields{"this game does not take reloads"});
  EXPECT_EQ(game.hash(), before);
}

TEST_F(Link, NeverWaitsForASlowOrMalformedClient) {
  enter();
  call(Type::Watch, {"1", "2", "3"});
  is_reading = false;
  EXPECT_EQ(play(200), 200);
  call(Type::Pause);
  EXPECT_EQ(play(1), 0);
  requests = std::string(16, '\xFF');
  EXPECT_EQ(play(3), 3);
}

}  // namespace
}  // namespace bhv::test
