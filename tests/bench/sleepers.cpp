// Agents that stir once in a hundred ticks, against the same agents when they all take every turn.
#include <fmt/format.h>

#include <algorithm>

#include "bhv/compiler.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/bhv_game.h"

namespace bench {
namespace {

constexpr uint32_t kTicksPerNap = 100;

constexpr const char* kSource = R"(
extern fn next_nap() -> duration
behavior Doze() {
  state Asleep { after next_nap() -> Asleep }
}
agent Sleeper { do Doze() }
)";

struct Naps {
  uint32_t ticks;
  bool is_first = true;
  uint64_t count = 0;
};

// The first naps are scattered, so that those who wake together do not lie together.
bhv_answer next_nap(void* user, const bhv_call* call) {
  Naps& naps = *static_cast<Naps*>(user);
  const uint32_t ticks = naps.is_first ? 1 + (call->row * 0x9E3779B1U >> 8) % naps.ticks : naps.ticks;
  call->result->as_duration = ticks * kTickMicros;
  ++naps.count;
  return BHV_SUCCESS;
}

struct Measurement {
  double ns_per_tick;
  double bytes_per_agent;
  uint64_t wakings;
};

Measurement measure(const Bytecode& bytecode, const Contender& contender, const Size& size,
                    uint32_t ticks_per_nap) {
  BhvGame game(bytecode, contender);
  Naps naps{ticks_per_nap};
  game.check(bhv_bind_function(game.world(), "next_nap() -> duration", next_nap, &naps, 0));
  for (uint32_t row = 0; row < size.agents; ++row) game.spawn("Sleeper", row);
  game.tick();
  naps = {ticks_per_nap, false};
  const double time = nanoseconds_for([&] {
    for (uint32_t tick = 0; tick < size.ticks; ++tick) game.tick();
  });
  return {time / size.ticks, double(game.bytes()) / size.agents, naps.count};
}

}  // namespace

void measure_sleepers(const std::vector<Contender>& contenders, const Size& size) {
  const Bytecode sleeping = compile(kSource);
  const Bytecode sleepless = compile(kSource, BHV_COMPILE_UNOPTIMIZED);
  for (const Contender& contender : contenders) {
    Measurement best{};
    double all_waking = 0;
    double all_polled = 0;
    for (uint32_t repeat = 0; repeat < size.repeats; ++repeat) {
      const Measurement asleep = measure(sleeping, contender, size, kTicksPerNap);
      const Measurement polled = measure(sleepless, contender, size, kTicksPerNap);
      if (asleep.wakings != polled.wakings)
        throw std::runtime_error("sleeping has changed how often agents stir");
      const double waking = measure(sleeping, contender, size, 1).ns_per_tick;
      if (repeat == 0 || asleep.ns_per_tick < best.ns_per_tick) best = asleep;
      all_polled = repeat == 0 ? polled.ns_per_tick : std::min(all_polled, polled.ns_per_tick);
      all_waking = repeat == 0 ? waking : std::min(all_waking, waking);
    }
    fmt::print(
        R"({{"benchmark":"sleepers","engine":"{}","agents":{},"ticks":{},"ns_per_agent_tick":{:.3f},)"
        R"("time_vs_all_waking":{:.3f},"time_vs_no_sleep":{:.3f},"bytes_per_agent":{:.1f},"wakings":{}}})"
        "\n",
        contender.engine, size.agents, size.ticks, best.ns_per_tick / size.agents,
        best.ns_per_tick / all_waking, best.ns_per_tick / all_polled, best.bytes_per_agent, best.wakings);
  }
  std::fflush(stdout);
}

}  // namespace bench
