// Actions as events, ending many runs at once, and changed rows.
#include "bhv/batches.h"

#include <random>
#include <span>
#include <thread>

#include "tests/runtime/game.h"

namespace bhv::test {
namespace {

const char* const kSentry = R"(
  input alarm: bool
  struct Post { at: vec3, rank: int }
  action stand(post: Post, shift: int)
  action ring()
  var shifts = 0
  behavior Duty() {
    state Stand {
      when alarm -> Ring
      do stand(Post(vec3(1, 2, 3), shifts * 10), shifts)
      on success -> Stand { shifts += 1 }
    }
    state Ring { when not alarm -> Stand; do ring() }
  }
  agent Sentry { do Duty() }
  agent Fidget { do once race { ring(), run {} } })";
const char* const kStand = "stand(Post{at: vec3, rank: int}, int)";

struct Post {
  float at[3];
  int32_t rank;
};

std::string text_of(const bhv_run* runs, uint32_t count, const char* verb) {
  std::string text;
  for (const bhv_run& run : std::span(runs, count))
    text += std::string(verb) + (run.row == BHV_NO_ROW ? "gone" : std::to_string(run.row)) + " ";
  return text;
}

class ActionEvents : public testing::Test {
 protected:
  ActionEvents() {
    EXPECT_OK(bhv_bind_events(game.world, kStand, 0));
    EXPECT_OK(bhv_bind_events(game.world, "ring", 0));
  }

  // Like "-1 +2 ": the run of row 1 was cancelled, and one of row 2 has started.
  std::string take(const char* signature) {
    EXPECT_OK(bhv_take_events(game.world, bhv_id_of(signature), &events));
    return text_of(events.cancels, events.cancel_count, "-") +
           text_of(events.starts, events.start_count, "+");
  }

  Game game{kSentry};
  bhv_action_events events{};
};

TEST_F(ActionEvents, TellEachStartAndCancelOnce) {
  for (const uint32_t row : {2, 0, 1}) game.spawn("Sentry", row);
  EXPECT_OK(bhv_check_independent(game.world, "Sentry"));
  EXPECT_EQ(game.tick(), "");
  EXPECT_EQ(take(kStand), "+2 +0 +1 ");
  const std::vector<bhv_run> runs(events.starts, events.starts + 3);
  EXPECT_EQ(take(kStand), "");

  EXPECT_OK(bhv_finish_many(game.world, runs.data(), 2, BHV_SUCCESS, nullptr));
  game.inputs["alarm"][1].as_bool = 1;
  game.tick(2);
  EXPECT_EQ(take("ring()"), "+1 ");
  ASSERT_EQ(take(kStand), "-1 +2 +0 ");
  EXPECT_EQ(events.cancels[0].run, runs[2].run);
  for (const bhv_value* args : {events.args, events.args + 2}) {
    const auto& post = *static_cast<const Post*>(args[0].as_pointer);
    EXPECT_EQ(std::tuple(post.at[2], post.rank, args[1].as_int), std::tuple(3.0F, 10, 1));
  }
}

TEST_F(ActionEvents, LeaveOutARunThatEndedBeforeTheGameKnewOfIt) {
  game.spawn("Fidget", 3);
  game.spawn("Sentry", 0);
  const bhv_agent second = game.spawn("Sentry", 1);
  game.set(second, "shifts: int", of_int(4));
  game.tick();
  game.inputs["alarm"][0].as_bool = 1;
  game.tick();
  EXPECT_EQ(take("ring"), "+0 ");
  ASSERT_EQ(take(kStand), "+1 ");
  EXPECT_EQ(static_cast<const Post*>(events.args[0].as_pointer)->rank, 40);
  EXPECT_EQ(events.args[1].as_int, 4);
}

TEST_F(ActionEvents, HaveTheRowsOfTheMomentWhenTheyAreTaken) {
  const bhv_agent first = game.spawn("Sentry", 0);
  game.tick();
  take(kStand);
  const bhv_agent second = game.spawn("Sentry", 1);
  game.tick();
  EXPECT_OK(bhv_despawn(game.world, first));
  EXPECT_OK(bhv_set_row(game.world, second, 0));
  ASSERT_EQ(take(kStand), "-gone +0 ");
  EXPECT_EQ(std::pair(events.cancels[0].agent, events.starts[0].agent), std::pair(first, second));
}

TEST_F(ActionEvents, FollowALoad) {
  game.spawn("Sentry");
  game.tick();
  take(kStand);
  EXPECT_OK(game.load(game.save()));
  game.tick();
  EXPECT_EQ(take(kStand), "-0 +0 ");

  EXPECT_OK(bhv_bind_events(game.world, kStand, BHV_KEEP_RUNNING));
  const bhv_run run = events.starts[0];
  EXPECT_OK(game.load(game.save()));
  game.tick();
  EXPECT_EQ(take(kStand), "");
  EXPECT_OK(bhv_finish(game.world, run.agent, run.run, BHV_SUCCESS));
}

TEST_F(ActionEvents, OutliveTheirActionInAReload) {
  const Program next("action ring()\nagent Sentry { do ring() }");
  game.spawn("Sentry");
  game.tick();
  take(kStand);
  const bhv_reload_options options{.size = sizeof options, .on_reset = [](void*, const bhv_reset*) {}};
  EXPECT_OK(bhv_reload(game.world, next.get(), &options));
  game.tick();
  EXPECT_EQ(take(kStand), "-0 ");
  EXPECT_EQ(take("ring"), "+0 ");
  game.destroy_world();
}

TEST(ActionEventsInAReload, MustBeTakenIfTheProgramNumbersTheirArguments) {
  const std::string declarations = R"(enum Mood { Calm }
    struct Note { text: string }
    network Yard { node gate at (0, 0) }
    group Folk
  )";
  const struct {
    const char* type;
    const char* spelled;
    const char* value;
    bool is_numbered;
  } cases[] = {
      {"int", "int", "1", false},          {"vec3", "vec3", "vec3(1, 2, 3)", false},
      {"entity", "entity", "self", false}, {"string", "string", "\"hi\"", true},
      {"Mood", "Mood", "Mood.Calm", true}, {"node", "node", "Yard.gate", true},
      {"group", "group", "Folk", true},    {"[Note; 2]", "[Note{text: string}; 2]", "[Note(\"hi\")]", true}};
  for (const auto& [type, spelled, value, is_numbered] : cases) {
    Game game(declarations + "action use_it(it: " + type + ")\nagent A { do use_it(" + value + ") }");
    const std::string signature = std::string("use_it(") + spelled + ")";
    EXPECT_OK(bhv_bind_events(game.world, signature.c_str(), 0));
    game.spawn("A");
    game.tick();
    if (is_numbered) {
      EXPECT_ERROR(bhv_reload(game.world, game.program.get(), nullptr), BHV_ERROR_BUSY,
                   "take the events of `" + signature + "` before a reload");
      bhv_action_events events;
      EXPECT_OK(bhv_take_events(game.world, bhv_id_of(signature.c_str()), &events));
      EXPECT_EQ(events.start_count, 1);
    }
    EXPECT_OK(bhv_reload(game.world, game.program.get(), nullptr));
  }
}

TEST_F(ActionEvents, SayWhenMemoryHasRunOut) {
  const bhv_agent first = game.spawn("Sentry", 0);
  game.tick();
  take(kStand);
  EXPECT_OK(bhv_set_paused(game.world, first, 0));
  game.memory.fails_from = game.memory.requests;
  EXPECT_OK(bhv_stop(game.world, first));
  EXPECT_EQ(bhv_take_events(game.world, bhv_id_of(kStand), &events), BHV_ERROR_MEMORY);
  EXPECT_EQ(take(kStand), "");

  game.memory.fails_from = SIZE_MAX;
  game.inputs["alarm"][1].as_bool = 1;
  game.spawn("Sentry", 1);
  game.memory.fails_from = game.memory.requests;
  EXPECT_NE(game.tick().find("out-of-memory"), std::string::npos);
}

TEST(EventCalls, NameTheirMistakes) {
  Game game(kSentry);
  bhv_action_events events{};
  EXPECT_ERROR(bhv_take_events(game.world, bhv_id_of("ring"), &events), BHV_ERROR_UNBOUND,
               "the action `ring()` is not bound to events");
  EXPECT_EQ(bhv_take_events(game.world, bhv_id_of("ring(int)"), &events), BHV_ERROR_NOT_FOUND);
  EXPECT_EQ(bhv_bind_events(game.world, "ring(int)", 0), BHV_ERROR_TYPE);
  EXPECT_EQ(bhv_bind_events(game.world, "ring", 64), BHV_ERROR_ARGUMENT);
  EXPECT_EQ(bhv_take_events(game.world, 1, nullptr), BHV_ERROR_ARGUMENT);
  EXPECT_EQ(bhv_finish_many(game.world, nullptr, 1, BHV_SUCCESS, nullptr), BHV_ERROR_ARGUMENT);
  EXPECT_EQ(bhv_finish_many(game.world, nullptr, 0, BHV_PENDING, nullptr), BHV_ERROR_ARGUMENT);
  EXPECT_EQ(bhv_set_changed_rows(game.world, nullptr, 1), BHV_ERROR_ARGUMENT);
  game.answers["stand"] = [&](const bhv_call& call) {
    EXPECT_EQ(bhv_take_events(call.world, bhv_id_of("ring"), &events), BHV_ERROR_BUSY);
    return BHV_RUNNING;
  };
  game.spawn("Sentry");
  EXPECT_EQ(game.tick(), "#1 start stand");
}

TEST(FinishingMany, HandsBackValuesAndSkipsWhatHasEnded) {
  const char* const signature = "pick() -> Side";
  Game game(R"(enum Side { Left, Right }
    action pick() -> Side
    action rest()
    agent A { do once sequence { let side = pick(), run { log(side) }, rest() } })");
  EXPECT_OK(bhv_bind_events(game.world, signature, 0));
  EXPECT_OK(bhv_bind_events(game.world, "rest", 0));
  for (int count = 0; count < 3; ++count) game.spawn("A");
  game.tick();
  bhv_action_events picks{};
  EXPECT_OK(bhv_take_events(game.world, bhv_id_of(signature), &picks));
  EXPECT_OK(bhv_despawn(game.world, picks.starts[1].agent));

  bhv_value sides[] = {of_index(1), of_index(0), of_index(2)};
  uint32_t ended = 9;
  const auto finish = [&](const bhv_run* runs, uint32_t count) {
    return bhv_finish_many_with(game.world, runs, count, BHV_SUCCESS, bhv_id_of(signature), sides, &ended);
  };
  EXPECT_ERROR(finish(picks.starts, 3), BHV_ERROR_TYPE, "2 is no value of the type `Side`");
  EXPECT_EQ(game.tick(), "");
  sides[2] = of_index(0);
  EXPECT_OK(finish(picks.starts, 3));
  EXPECT_EQ(ended, 2U);
  EXPECT_EQ(game.tick(), "#1 log Right; #3 log Left");
  EXPECT_OK(finish(picks.starts, 3));
  EXPECT_EQ(ended, 0U);

  bhv_action_events rests{};
  EXPECT_OK(bhv_take_events(game.world, bhv_id_of("rest"), &rests));
  EXPECT_ERROR(finish(rests.starts, 1), BHV_ERROR_TYPE, "this is a run of `rest()`, not of `pick() -> Side`");
}

// A crowd whose inputs change at random. It writes down the starts of `ring`.
class Garrison {
 public:
  enum class Style { Callbacks, Events, EventsOnThreads };

  Garrison(const Program& program, uint32_t count, Style style, bool is_shuffled)
      : style_(style), alarms_(count) {
    EXPECT_EQ(bhv_world_create(program.get(), nullptr, &world, nullptr), BHV_OK);
    EXPECT_EQ(bhv_world_use_native(world, program.native()), BHV_OK);
    bind_alarms();
    const bhv_callback ring = [](void* user, const bhv_call* call) -> bhv_answer {
      static_cast<Garrison*>(user)->rings.push_back(call->row);
      return BHV_PENDING;
    };
    EXPECT_EQ(bhv_bind_events(world, kStand, 0), BHV_OK);
    EXPECT_EQ(style == Style::Callbacks ? bhv_bind_action(world, "ring", ring, nullptr, this, 0)
                                        : bhv_bind_events(world, "ring", 0),
              BHV_OK);
    const auto on_threads = [](void*, bhv_job job, void* data, uint32_t workers) {
      std::vector<std::jthread> threads(workers);
      for (uint32_t worker = 0; worker < workers; ++worker) threads[worker] = std::jthread(job, data, worker);
    };
    const bhv_schedule schedule{sizeof schedule, on_threads, nullptr, 3};
    EXPECT_EQ(bhv_set_schedule(world, style == Style::EventsOnThreads ? &schedule : nullptr), BHV_OK);
    for (uint32_t index = 0; index < count; ++index)
      EXPECT_EQ(bhv_spawn(world, "Sentry", is_shuffled ? index * 37 % count : (index + 5) % count, nullptr),
                BHV_OK);
  }
  Garrison(const Garrison&) = delete;
  Garrison& operator=(const Garrison&) = delete;
  ~Garrison() { bhv_world_destroy(world); }

  std::vector<uint32_t> flip(uint32_t count) {
    std::vector<uint32_t> rows(count);
    for (uint32_t& row : rows) alarms_[row = dice_() % alarms_.size()] ^= 1;
    return rows;
  }

  void move_alarms() {
    alarms_ = std::vector(alarms_);
    bind_alarms();
  }

  void tick() {
    EXPECT_EQ(bhv_tick(world, 16'667), BHV_OK);
    bhv_action_events events{};
    EXPECT_EQ(bhv_take_events(world, bhv_id_of(style_ == Style::Callbacks ? kStand : "ring"), &events),
              BHV_OK);
    for (uint32_t index = 0; index < events.start_count && style_ != Style::Callbacks; ++index)
      rings.push_back(events.starts[index].row);
    rings.push_back(UINT32_MAX);
  }

  bhv_world* world = nullptr;
  std::vector<uint32_t> rings;

 private:
  void bind_alarms() {
    EXPECT_EQ(bhv_bind_input(world, "alarm: bool", alarms_.data(), 1, uint32_t(alarms_.size())), BHV_OK);
  }

  Style style_;
  std::vector<uint8_t> alarms_;
  std::mt19937 dice_{5};  // NOLINT(bugprone-random-generator-seed): the test must repeat
};

TEST(EventOrder, IsThatOfTheCallbacksOfAnOrderedTick) {
  const Program program(kSentry);
  const auto play = [&](Garrison::Style style) {
    Garrison garrison(program, 9000, style, false);
    for (int tick = 0; tick < 6; ++tick) {
      garrison.flip(600);
      garrison.tick();
    }
    return garrison.rings;
  };
  const std::vector<uint32_t> expected = play(Garrison::Style::Callbacks);
  EXPECT_GT(expected.size(), 2000U);
  EXPECT_EQ(play(Garrison::Style::Events), expected);
  EXPECT_EQ(play(Garrison::Style::EventsOnThreads), expected);
}

TEST(ChangedRows, ChangeNothingIfTheGameNamesThemAll) {
  const Program program(kSentry);
  for (const bool is_shuffled : {false, true}) {
    const auto play = [&](Garrison::Style style, bool names_rows) {
      Garrison garrison(program, 300, style, is_shuffled);
      bhv_checkpoint* checkpoint = nullptr;
      for (int tick = 0; tick < 40; ++tick) {
        std::vector<uint32_t> rows = garrison.flip(5);
        // In these ticks the rows need not be named.
        if (tick == 10) garrison.move_alarms();
        EXPECT_EQ(tick == 25 ? bhv_checkpoint_restore(garrison.world, checkpoint) : BHV_OK, BHV_OK);
        if (tick == 10 || tick == 25) rows.clear();
        if (names_rows && tick != 30) {
          EXPECT_EQ(bhv_set_changed_rows(garrison.world, rows.data(), uint32_t(rows.size())), BHV_OK);
        }
        garrison.tick();
        EXPECT_EQ(tick == 20 ? bhv_checkpoint_take(garrison.world, &checkpoint) : BHV_OK, BHV_OK);
      }
      bhv_checkpoint_destroy(checkpoint);
      return garrison.rings;
    };
    for (const auto style : {Garrison::Style::Callbacks, Garrison::Style::Events})
      EXPECT_EQ(play(style, true), play(style, false));
  }
}

TEST(ChangedRows, AreAllThatATickLooksAt) {
  Game game(kSentry);
  game.answers["stand"] = [](const bhv_call&) { return BHV_PENDING; };
  game.answers["ring"] = [&](const bhv_call& call) {
    const uint32_t next = call.row + 1;
    game.inputs["alarm"][next].as_bool = next == 1 ? 1 : 0;
    EXPECT_OK(bhv_set_changed_rows(call.world, &next, 1));
    return BHV_PENDING;
  };
  for (uint32_t row = 0; row < 4; ++row) game.spawn("Sentry", row);
  game.tick(2);
  game.inputs["alarm"][0].as_bool = game.inputs["alarm"][3].as_bool = 1;
  const uint32_t first = 0;
  EXPECT_OK(bhv_set_changed_rows(game.world, &first, 1));
  EXPECT_EQ(game.tick(), "#1 cancel stand; #1 start ring; #2 cancel stand; #2 start ring");
  EXPECT_EQ(game.tick(), "#4 cancel stand; #4 start ring");
}

}  // namespace
}  // namespace bhv::test
