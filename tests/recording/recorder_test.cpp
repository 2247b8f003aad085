// The recorder through its C API, and the reader on what it writes.
#include "bhv/recorder.h"

#include <random>
#include <sstream>

#include "bhv/chunks.h"
#include "runtime/debug/format.h"
#include "tests/runtime/game.h"
#include "tests/support/text.h"
#include "tools/view/recording.h"
#include "vm/bytecode/format.h"
#include "vm/support/memory.h"

namespace bhv::test {
namespace {

const std::string kCamp = R"(
  input health: float = 100
  var zero = 0
  action walk(steps: int)
  message Ping(count: int)
  group Crowd
  board Intel { pings: int = 0, seen: map<entity, float> }
  behavior Live() {
    state Rest { after 300ms when health >= 0 -> Roam { send Ping(Intel.pings) to Crowd } }
    state Roam {
      do walk(random_int(1, 9))
      on Ping(_) when chance(0.3) -> Rest { Intel.pings += 1; Intel.seen[sender] = random() }
      after 400ms -> Rest { log("tired") }
    }
  }
  agent Guard { join(Crowd); do Live() }
  agent Clumsy { do sequence { wait(200ms), walk(1 / zero) } }
)";

const Program& camp() {
  static const Program program(kCamp);
  return program;
}

int append(void* user, const void* bytes, size_t size) {
  static_cast<std::string*>(user)->append(static_cast<const char*>(bytes), size);
  return 1;
}

std::optional<view::Recording> try_to_read(const std::string& bytes, std::string& error) {
  std::istringstream input(bytes);
  return view::read_recording(input, error);
}

view::Recording read(const std::string& bytes) {
  std::string error;
  std::optional<view::Recording> recording = try_to_read(bytes, error);
  if (!recording) throw std::runtime_error(error);
  return std::move(*recording);
}

// "Guard#1 1:Live.Rest 4:Live.Roam 6:-", by tick, for each agent and from a frame on.
std::string spans_of(const view::Recording& recording, uint32_t first_frame = 0) {
  std::map<uint32_t, std::string> agents;
  for (const view::Track& track : recording.tracks) {
    std::string spans;
    for (const auto& [frame, label] : track.spans) {
      if (frame <= first_frame) spans.clear();
      if (label == view::Track::kAbsent && spans.empty()) continue;
      spans += " " + std::to_string(recording.frames[std::max(frame, first_frame)].tick) + ":" +
               (label == view::Track::kAbsent ? "-" : recording.labels[label]);
    }
    if (!spans.empty())
      agents[track.number] += track.kind + "#" + std::to_string(track.number) + spans + "; ";
  }
  std::string text;
  for (const auto& [number, spans] : agents) text += spans;
  return text;
}

class Taping {
 public:
  explicit Taping(Game& game, size_t ring_size = 0, bool only_chosen = false) {
    const bhv_recorder_options options{
        sizeof options, ring_size == 0 ? append : nullptr, &bytes, ring_size, "camp.bhv", only_chosen};
    result = bhv_recorder_create(game.world, &options, &recorder, &error);
  }
  Taping(const Taping&) = delete;
  Taping& operator=(const Taping&) = delete;
  ~Taping() { end(); }

  bhv_result end() { return bhv_recorder_destroy(std::exchange(recorder, nullptr), &error); }

  view::Recording finished() {
    EXPECT_EQ(end(), BHV_OK);
    view::Recording recording = read(bytes);
    EXPECT_EQ(recording.cut, "");
    return recording;
  }

  view::Recording dumped() {
    bytes.clear();
    EXPECT_EQ(bhv_recorder_dump(recorder, append, &bytes, nullptr), BHV_OK);
    return read(bytes);
  }

  std::string bytes;
  bhv_recorder* recorder = nullptr;
  bhv_result result;
  bhv_error error{};
};

std::string short_recording() {
  Game game(camp());
  Taping taping(game);
  for (const char* kind : {"Guard", "Guard", "Clumsy"}) game.spawn(kind);
  game.tick(12);
  taping.end();
  return taping.bytes;
}

TEST(Recorder, FollowsEachAgentThroughItsLife) {
  Game game(camp());
  Taping taping(game);
  const bhv_agent guard = game.spawn("Guard");
  game.tick(2);
  game.spawn("Clumsy");
  game.tick(4);
  EXPECT_OK(bhv_set_paused(game.world, guard, 1));
  game.tick();
  EXPECT_OK(bhv_despawn(game.world, guard));
  const view::Recording recording = taping.finished();
  EXPECT_EQ(spans_of(recording), "Guard#1 1:Live.Rest 4:Live.Roam 7:paused 7:-; Clumsy#2 3:wait 5:stopped; ");
  ASSERT_EQ(recording.frames.size(), 8U);
  EXPECT_EQ(recording.frames[7].flags, recorder::kBetweenTicks);
  EXPECT_EQ(recording.frames[7].now, 700'000U);
  EXPECT_EQ(recording.programs.at(0).source, "camp.bhv");
  ASSERT_EQ(recording.faults.size(), 1U);
  EXPECT_EQ(recording.frames[recording.faults[0].frame].tick, 5U);
  EXPECT_EQ(recording.faults[0].text, "divide-by-zero at " + recording.programs[0].files.at(0) + ":17:50");
}

TEST(Recorder, HoldsStructsAndBoundedListsAsTheyPrint) {
  Game game(R"(
    struct Size { width: float, height: float, depth: float }
    enum Order { Walk(steps: int), Stop }
    var orders: [Order; 4]
    var size = Size(1, 2, 3)
    action obey(order: Order)
    agent Unit { every tick { push(orders, Walk(len(orders))); size.depth += 1 }; do obey(orders[0]) })");
  Taping taping(game);
  game.spawn("Unit");
  game.tick(2);
  const view::Recording recording = taping.finished();
  const std::string& entries = std::ranges::find(recording.tracks, "Unit", &view::Track::kind)->entries;
  for (const char* text :
       {"[Walk(steps: 0)]", "[Walk(steps: 0), Walk(steps: 1)]", "Size(width: 1, height: 2, depth: 5)"})
    EXPECT_NE(entries.find(text), std::string::npos) << text;
}

TEST(Recorder, HoldsTheInputsOfEachKindFromItsChunks) {
  Game game(R"(
    struct Load { sacks: int }
    input load: Load
    agent Cart { every tick { if load.sacks < 0 { log("odd") } } }
    agent Mule { every tick { if load.sacks < 0 { log("odd") } } })");
  const int32_t sacks[] = {11, 22, 33};
  const bhv_chunk of_all[] = {{&sacks[0], 0, 0, 1}, {&sacks[1], 0, 500, 1}};
  const bhv_chunk of_mules{&sacks[2], 0, 500, 1};
  EXPECT_OK(bhv_bind_chunks(game.world, nullptr, "load: Load{sacks: int}", of_all, 2));
  EXPECT_OK(bhv_bind_chunks(game.world, "Mule", "load: Load{sacks: int}", &of_mules, 1));
  Taping taping(game);
  game.spawn("Cart", 500);
  game.spawn("Mule", 500);
  game.tick();
  const view::Recording recording = taping.finished();
  for (const auto& [kind, text] : {std::pair{"Cart", "Load(sacks: 22)"}, {"Mule", "Load(sacks: 33)"}}) {
    const std::string& entries = std::ranges::find(recording.tracks, kind, &view::Track::kind)->entries;
    EXPECT_NE(entries.find(text), std::string::npos) << text;
  }
}

TEST(Recorder, ChangesNeitherTheWorldNorWhatTheTraceHookGets) {
  const auto play = [](bool records) {
    Game game(camp());
    std::string trace;
    const bhv_trace_hook hook = [](void* user, const bhv_trace_event* event) {
      *static_cast<std::string*>(user) += std::to_string(event->kind) + event->text + "\n";
    };
    std::optional<Taping> taping;
    if (records) taping.emplace(game);
    for (const char* kind : {"Guard", "Guard", "Guard", "Clumsy"}) game.spawn(kind);
    std::string events = game.tick(20);
    EXPECT_OK(bhv_set_trace(game.world, hook, &trace));
    events += game.tick(20);
    taping.reset();
    events += game.tick(20);
    EXPECT_OK(bhv_set_trace(game.world, nullptr, nullptr));
    EXPECT_NE(trace, "");
    return events + trace + std::to_string(game.hash());
  };
  EXPECT_EQ(play(true), play(false));
}

TEST(Recorder, GoesOnWhenTheTraceHookIsRemoved) {
  Game game(camp());
  Taping taping(game);
  game.spawn("Guard");
  EXPECT_OK(bhv_set_trace(game.world, nullptr, nullptr));
  game.tick(4);
  EXPECT_NE(taping.finished().tracks.at(0).entries.find("walk("), std::string::npos);
}

TEST(Recorder, RecordsTheChosenAgents) {
  for (const bool only_chosen : {true, false}) {
    Game game(camp());
    Taping taping(game, 0, only_chosen);
    game.spawn("Guard");
    const bhv_agent second = game.spawn("Guard");
    game.tick();
    EXPECT_EQ(bhv_recorder_choose(taping.recorder, second, only_chosen, nullptr), BHV_OK);
    game.tick();
    EXPECT_EQ(bhv_recorder_choose(taping.recorder, second, !only_chosen, nullptr), BHV_OK);
    game.tick();
    EXPECT_EQ(spans_of(taping.finished()),
              only_chosen ? "Guard#2 2:Live.Rest 3:-; "
                          : "Guard#1 1:Live.Rest; Guard#2 1:Live.Rest 2:- 3:Live.Rest; ");
  }
}

TEST(Recorder, GoesOnAcrossALoadAndAReload) {
  Game game(camp());
  Taping taping(game);
  game.spawn("Guard");
  game.tick();
  const Bytes save = game.save();
  game.spawn("Guard");
  game.tick(3);
  EXPECT_OK(game.load(save));
  game.spawn("Clumsy");
  game.tick();
  EXPECT_OK(game.reload(Program("\n" + kCamp)));
  game.tick();
  const view::Recording recording = taping.finished();
  EXPECT_EQ(spans_of(recording),
            "Guard#1 1:Live.Rest 4:Live.Roam 2:Live.Rest; Guard#2 2:Live.Rest 2:-; Clumsy#2 2:wait; ");
  ASSERT_EQ(recording.frames.size(), 6U);
  EXPECT_EQ(recording.frames[4].flags, recorder::kKeyFrame | recorder::kAfterLoad);
  EXPECT_EQ(recording.frames[5].flags, recorder::kKeyFrame | recorder::kAfterReload);
  EXPECT_EQ(recording.frames[5].program, 1U);
  EXPECT_EQ(recording.programs.at(1).points.at(0).location.line,
            recording.programs[0].points[0].location.line + 1);
}

TEST(Recorder, ARingHoldsTheEndOfWhatAStreamWould) {
  const Program moved("\n" + kCamp);
  for (const size_t size : {3000, 4097, 20'000}) {
    Game streamed(camp());
    Game ringed(camp());
    Taping stream(streamed);
    Taping ring(ringed, size);
    for (int round = 0; round < 40; ++round) {
      for (Game* game : {&streamed, &ringed}) {
        if (round < 3) game->spawn("Guard");
        ASSERT_EQ(round % 9 == 8 ? game->reload(round % 2 == 0 ? moved : camp()) : BHV_OK, BHV_OK);
        game->tick(7);
      }
      const view::Recording whole = read(stream.bytes);
      const view::Recording end = ring.dumped();
      ASSERT_GE(end.frames.size(), 1U);
      const auto first = uint32_t(whole.frames.size() - end.frames.size());
      ASSERT_EQ(end.cut + spans_of(end), spans_of(whole, first)) << size << " " << round;
      EXPECT_EQ(end.programs[end.frames[0].program].points[0].location.line,
                whole.programs[whole.frames[first].program].points[0].location.line);
    }
    EXPECT_LT(ring.bytes.size(), size + 1500) << "the program's tables are extra";
    EXPECT_GT(stream.bytes.size(), size + 1500);
    EXPECT_EQ(ring.end(), BHV_OK);
  }
}

TEST(Recorder, ARingLeavesOutATickThatIsTooLargeAndOutlivesItsWorld) {
  Game game(camp());
  Taping ring(game, 1024);
  game.tick();
  for (int count = 0; count < 15; ++count) game.spawn("Guard");
  game.tick();
  for (const bhv_agent agent : game.agents()) EXPECT_OK(bhv_despawn(game.world, agent));
  game.tick(2);
  game.destroy_world();
  const view::Recording recording = ring.dumped();
  EXPECT_EQ(recording.frames.front().tick, 1U);
  EXPECT_EQ(recording.frames.back().tick, 4U);
  EXPECT_LT(recording.frames.size(), 4U);
  EXPECT_EQ(bhv_recorder_choose(ring.recorder, 1, 1, nullptr), BHV_ERROR_STALE);
  EXPECT_EQ(ring.end(), BHV_ERROR_TOO_LARGE);
}

TEST(Recorder, ARingCanBeDumpedButNotDestroyedInACallback) {
  Game game(camp());
  Taping ring(game, 4096);
  game.spawn("Clumsy");
  size_t frames = 0;
  game.on_event = [&](bhv_agent, const std::string&) {
    frames = ring.dumped().frames.size();
    EXPECT_EQ(bhv_recorder_destroy(ring.recorder, nullptr), BHV_ERROR_BUSY);
  };
  game.tick(3);
  game.on_event = nullptr;
  EXPECT_EQ(frames, 2U);
}

TEST(Recorder, RefusesWrongOptions) {
  Game game(camp());
  const auto refusal = [&](const bhv_recorder_options& options) {
    bhv_recorder* recorder = nullptr;
    bhv_error error{};
    EXPECT_EQ(bhv_recorder_create(game.world, &options, &recorder, &error), BHV_ERROR_ARGUMENT);
    return std::string(error.message);
  };
  constexpr size_t kSize = sizeof(bhv_recorder_options);
  EXPECT_EQ(refusal({}), "set the options' `size` to sizeof(bhv_recorder_options)");
  EXPECT_EQ(refusal({kSize}), "a recorder needs either `write` or `ring_size`");
  EXPECT_EQ(refusal({kSize, append, nullptr, 4096}), "a recorder needs either `write` or `ring_size`");
  EXPECT_EQ(refusal({kSize, nullptr, nullptr, 1023}), "a ring has from 1 KiB to 1 GiB");
  Taping stream(game);
  EXPECT_EQ(bhv_recorder_dump(stream.recorder, append, &stream.bytes, nullptr), BHV_ERROR_ARGUMENT);
  EXPECT_EQ(bhv_recorder_choose(stream.recorder, 0, 1, nullptr), BHV_ERROR_STALE);
  EXPECT_EQ(bhv_recorder_status(nullptr, nullptr), BHV_ERROR_ARGUMENT);
}

TEST(Recorder, SharesAWorldWithAnother) {
  Game game(camp());
  const Taping first(game);
  const Taping second(game);
  game.spawn("Guard");
  game.tick(10);
  EXPECT_EQ(first.bytes, second.bytes);
  EXPECT_EQ(read(first.bytes).frames.size(), 10U);
}

TEST(Recorder, StopsAfterAFailedWrite) {
  Game game(camp());
  int calls = 0;
  const bhv_write write = [](void* user, const void*, size_t) { return int(++*static_cast<int*>(user) < 5); };
  const bhv_recorder_options options{sizeof options, write, &calls};
  bhv_recorder* recorder = nullptr;
  ASSERT_EQ(bhv_recorder_create(game.world, &options, &recorder, nullptr), BHV_OK);
  game.spawn("Guard");
  game.tick(10);
  EXPECT_EQ(bhv_recorder_destroy(recorder, nullptr), BHV_ERROR_WRITE);
  EXPECT_EQ(calls, 5);
}

// A lone guard's turns allocate nothing after its first round, so each failure is the recorder's.
TEST(Recorder, ALackOfMemoryEndsTheRecordingAndNothingElse) {
  std::string whole;
  for (size_t allowed = 1000; allowed-- > 0;) {
    Game game(camp());
    game.spawn("Guard");
    game.tick(10);
    const size_t before = game.memory.requests;
    game.memory.fails_from = before + allowed;
    game.memory.fails_until = game.memory.fails_from + 1;
    Taping taping(game);
    game.tick(10);
    const bhv_result result = taping.result != BHV_OK ? taping.result : taping.end();
    EXPECT_EQ(game.info(game.agents()[0]).is_alive, 1);
    EXPECT_EQ(result, game.memory.failures > 0 ? BHV_ERROR_MEMORY : BHV_OK) << allowed;
    if (whole.empty()) {
      whole = taping.bytes;
      allowed = game.memory.requests - before;
    }
    EXPECT_TRUE(whole.starts_with(taping.bytes)) << allowed;
  }
}

TEST(Recording, OpensUpToAnyCut) {
  const std::string bytes = short_recording();
  std::set<size_t> frame_counts;
  size_t most = 0;
  for (size_t size = 0; size < bytes.size(); ++size) {
    std::string error;
    const auto recording = try_to_read(bytes.substr(0, size), error);
    ASSERT_TRUE(recording ? recording->cut.starts_with("the recording is cut short") : frame_counts.empty())
        << size;
    if (!recording) continue;
    ASSERT_GE(recording->frames.size(), most);
    frame_counts.insert(most = recording->frames.size());
  }
  EXPECT_EQ(frame_counts.size(), 13U);
}

// The checksums are made right again, or they would stop every mutant.
void expect_mutants_are_read_or_refused(const std::string& bytes) {
  std::mt19937 random(7);
  int damaged = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string mutant = bytes;
    mutant[random() % mutant.size()] = char(random());
    for (size_t at = sizeof recorder::kFileHeader; at < bytes.size();) {
      const auto size = vm::read<uint32_t>(&bytes[at + recorder::kChunkSizeOffset]);
      const auto* content = reinterpret_cast<const uint8_t*>(mutant.data()) + at + recorder::kChunkHeaderSize;
      vm::write(&mutant[at + recorder::kChunkChecksumOffset], vm::checksum({content, size}));
      at += recorder::kChunkHeaderSize + size;
    }
    std::string error;
    const auto recording = try_to_read(mutant, error);
    ASSERT_NE(recording.has_value(), !error.empty());
    if (!recording) continue;
    damaged += recording->cut.empty() ? 0 : 1;
    for (const view::Track& track : recording->tracks) {
      for (const view::Track::Span& span : track.spans) ASSERT_LT(span.frame, recording->frames.size());
    }
  }
  EXPECT_GT(damaged, 300);
}

TEST(Recording, MutantsAreReadOrRefused) { expect_mutants_are_read_or_refused(short_recording()); }

TEST(Recording, MutantsOfVersion1AreReadOrRefused) {
  expect_mutants_are_read_or_refused(project_file("tests/compatibility/version1/watch.bhvr"));
}

// Both are of the same test.
TEST(Recording, Version2StillOpens) {
  EXPECT_EQ(spans_of(read(project_file("tests/compatibility/version2/watch.bhvr"))),
            spans_of(read(project_file("tests/compatibility/version1/watch.bhvr"))));
}

TEST(Recording, Version1StillOpens) {
  std::string bytes = project_file("tests/compatibility/version1/watch.bhvr");
  EXPECT_EQ(spans_of(read(bytes)),
            "Guard#1 1:Sentry.Patrol 9:Sentry.Fight 16:Sentry.Patrol; "
            "Guard#2 1:Sentry.Patrol 9:Sentry.Fight 12:Sentry.Patrol 25:-; "
            "Helper#3 1:doze 4:idle 5:walk_to 7:idle 8:doze 10:stopped; ");
  bytes[bytes.size() - 20] ^= 1;
  EXPECT_TRUE(read(bytes).cut.ends_with(", and ends at tick 29"));
  bytes[recorder::kMagicSize] = 3;
  std::string error;
  EXPECT_FALSE(try_to_read(bytes, error));
  EXPECT_EQ(error, "the recording has version 3, and this bhv reads versions 1 to 2");
}

}  // namespace
}  // namespace bhv::test
