// What the debug link and a recorder of chosen agents add to a frame of `watch`.
#include <fmt/format.h>

#include <optional>
#include <utility>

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
constexpr const char* kNames[] = {"", "idle_link", "watching", "recording"};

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

}  // namespace

void measure_observers(const std::vector<Contender>& contenders, const Size& size) {
  for (const Contender& contender : contenders) {
    TickTimes times[kObserverCount];
    size_t bytes[kObserverCount] = {};
    std::optional<uint64_t> known_hash;
    for (uint32_t run = 0; run < size.repeats * kObserverCount; ++run) {
      const auto observer = Observer(run % kObserverCount);
      Timeline game(size.agents, false);
      const std::unique_ptr<LongEngine> engine = make_long_bhv(game, size.agents, contender);
      const Observing observing(observer, engine->world(), size.agents);
      for (uint32_t tick = 0; tick < size.ticks; ++tick) {
        const std::vector<uint32_t>& finished = game.advance();
        times[observer].add(tick, nanoseconds_for([&] {
                              if (bhv_link_serve(observing.link) != 0) engine->tick(finished);
                            }));
      }
      uint64_t hash = 0;
      need(bhv_hash(engine->world(), &hash));
      if (std::exchange(known_hash, hash).value_or(hash) != hash)
        throw std::runtime_error("an observer has changed the hash");
      bytes[observer] = observing.bytes;
    }
    const auto time_of = [&](size_t observer) {
      return times[observer].mean_from(std::min(size.ticks / 2, 100U));
    };
    fmt::print(R"({{"benchmark":"observers","engine":"{}","agents":{},"ns_per_tick":{:.0f})",
               contender.engine, size.agents, time_of(kNobody));
    for (size_t observer = kIdleLink; observer < kObserverCount; ++observer)
      fmt::print(R"(,"{}_vs_nobody":{:.3f})", kNames[observer], time_of(observer) / time_of(kNobody));
    fmt::print(",\"link_bytes_per_tick\":{}}}\n", bytes[kClient] / size.ticks);
  }
  std::fflush(stdout);
}

}  // namespace bench
