// What the debug link and a recorder of chosen agents add to a frame of `watch`.
#include <fmt/format.h>

#include "bhv/link.h"
#include "bhv/recorder.h"
#include "link/wire.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/bhv_game.h"

namespace bench {
namespace {

constexpr uint32_t kWatched = 10;
constexpr const char* kToken = "for the benchmark";

enum Observer : uint8_t { kNobody, kIdleLink, kClient, kRecorder, kObserverCount };

void need(bhv_result result) {
  if (result != BHV_OK) throw std::runtime_error("the world cannot be observed");
}

// The idle link listens on a socket. The client's bytes stay in memory, so its figure leaves out the system's
// time.
class Observing {
 public:
  Observing(Observer observer, bhv_world* world, uint32_t agents) {
    if (observer == kRecorder) record(world, agents);
    if (observer == kClient) {
      bhv::link::Message watch{bhv::link::Type::Watch};
      for (uint32_t index = 0; index < kWatched; ++index)
        watch.fields.push_back(std::to_string(1 + index * (agents / kWatched)));
      bhv::link::append({bhv::link::Type::Hello, {std::string(bhv::link::kProtocol), kToken}}, requests_);
      bhv::link::append(watch, requests_);
    }
    bhv_link_options options{.size = sizeof options, .token = kToken, .user = this};
    if (observer == kClient) {
      options.send = [](void* user, const void*, size_t size) {
        static_cast<Observing*>(user)->bytes += size;
        return int64_t(size);
      };
      options.receive = [](void* user, void* into, size_t size) {
        std::string& requests = static_cast<Observing*>(user)->requests_;
        const size_t count = requests.copy(static_cast<char*>(into), size);
        requests.erase(0, count);
        return int64_t(count);
      };
    }
    if (observer == kClient || observer == kIdleLink) need(bhv_link_open(world, &options, &link, nullptr));
  }
  Observing(const Observing&) = delete;
  Observing& operator=(const Observing&) = delete;
  ~Observing() {
    bhv_link_close(link);
    bhv_recorder_destroy(recorder_, nullptr);
  }

  bhv_link* link = nullptr;
  size_t bytes = 0;

 private:
  void record(bhv_world* world, uint32_t count) {
    bhv_recorder_options options{.size = sizeof options, .user = this, .only_chosen = 1};
    options.write = [](void* user, const void*, size_t size) {
      static_cast<Observing*>(user)->bytes += size;
      return 1;
    };
    need(bhv_recorder_create(world, &options, &recorder_, nullptr));
    std::vector<bhv_agent> agents(count);
    need(bhv_get_agents(world, agents.data(), count, &count));
    for (uint32_t index = 0; index < kWatched; ++index)
      need(bhv_recorder_choose(recorder_, agents[size_t{index} * (count / kWatched)], 1, nullptr));
  }

  std::string requests_;
  bhv_recorder* recorder_ = nullptr;
};

struct Run {
  Run(Observer observer, const Contender& contender, uint32_t agents)
      : game(agents, false),
        engine(make_long_bhv(game, agents, contender)),
        observing(observer, engine->world(), agents) {}

  uint64_t hash() const {
    uint64_t result = 0;
    need(bhv_hash(engine->world(), &result));
    return result;
  }

  Timeline game;
  std::unique_ptr<LongEngine> engine;
  Observing observing;
};

}  // namespace

// The differences are small, so the worlds take turns in each tick, and a slow spell hits them alike. An idle
// link changes no tick, so its figure is the time of serving it.
void measure_observers(const std::vector<Contender>& contenders, const Size& size) {
  for (const Contender& contender : contenders) {
    TickTimes frames[kObserverCount];
    TickTimes idle;
    size_t bytes = 0;
    for (uint32_t repeat = 0; repeat < size.repeats; ++repeat) {
      std::unique_ptr<Run> runs[kObserverCount];
      const auto in_turn = [](uint32_t index) { return Observer(index % kObserverCount); };
      for (uint32_t index = repeat; index < repeat + kObserverCount; ++index)
        runs[in_turn(index)] = std::make_unique<Run>(in_turn(index), contender, size.agents);
      for (uint32_t step = 0; step < size.ticks * kObserverCount; ++step) {
        const uint32_t tick = step / kObserverCount;
        Run& run = *runs[in_turn(step)];
        const std::vector<uint32_t>& finished = run.game.advance();
        const double serving = nanoseconds_for([&] { bhv_link_serve(run.observing.link); });
        frames[in_turn(step)].add(tick, serving + nanoseconds_for([&] { run.engine->tick(finished); }));
        if (in_turn(step) == kIdleLink) idle.add(tick, serving);
      }
      for (const std::unique_ptr<Run>& run : runs) {
        if (run->hash() != runs[kNobody]->hash())
          throw std::runtime_error("an observer has changed the hash");
      }
      bytes = runs[kClient]->observing.bytes;
    }
    const uint32_t first = std::min(size.ticks / 2, 100U);
    const double plain = frames[kNobody].mean_from(first);
    fmt::print(
        R"({{"benchmark":"observers","engine":"{}","agents":{},"ns_per_tick":{:.0f},"idle_link_adds":{:.4f},)"
        R"("watching_adds":{:.3f},"recording_adds":{:.3f},"link_bytes_per_tick":{}}})"
        "\n",
        contender.engine, size.agents, plain, idle.mean_from(first) / plain,
        frames[kClient].mean_from(first) / plain - 1, frames[kRecorder].mean_from(first) / plain - 1,
        bytes / size.ticks);
  }
  std::fflush(stdout);
}

}  // namespace bench
