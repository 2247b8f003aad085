// bhv-bench. docs/performance.md describes the workload and the method.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <chrono>

#include "tests/bench/engine.h"

namespace bench {
namespace {

struct Settings {
  std::vector<std::string> engines{"switch", "vm", "jit"};
  uint32_t agents = 10'000;
  uint32_t ticks = 600;
  uint32_t repeats = 5;
};

struct Measurement {
  double ns_per_agent_tick = 0;
  double bytes_per_agent = 0;
  Counts counts;
};

Measurement measure(const std::string& name, const Settings& settings) {
  using Clock = std::chrono::steady_clock;
  std::vector<Unit> units(settings.agents);
  const auto engine = name == "switch" ? make_switch_engine(units) : make_bhv_engine(units, name == "jit");
  take_counts();
  std::chrono::duration<double, std::nano> ticking{};
  for (uint32_t tick = 0; tick < settings.ticks; ++tick) {
    perturb(units, tick);
    const Clock::time_point start = Clock::now();
    engine->tick();
    ticking += Clock::now() - start;
  }
  return {ticking.count() / settings.agents / settings.ticks, double(engine->bytes()) / settings.agents,
          take_counts()};
}

// The engines take turns, so that a slow spell of the machine hits them alike.
void run_guards(const Settings& settings) {
  std::map<std::string, Measurement> best;
  for (uint32_t repeat = 0; repeat < settings.repeats; ++repeat) {
    for (const std::string& name : settings.engines) {
      const Measurement now = measure(name, settings);
      if (!best.empty() && now.counts != best.begin()->second.counts) {
        throw std::runtime_error("the counts of " + name + " differ from those of an earlier run");
      }
      Measurement& kept = best.try_emplace(name, now).first->second;
      if (now.ns_per_agent_tick < kept.ns_per_agent_tick) kept = now;
    }
  }
  for (const std::string& name : settings.engines) {
    const auto& [time, bytes, counts] = best[name];
    const std::string ratio = best.contains("switch") ? fmt::format(R"("time_vs_switch":{:.2f},)",
                                                                    time / best["switch"].ns_per_agent_tick)
                                                      : "";
    fmt::print(R"({{"benchmark":"guards","engine":"{}","agents":{},"ticks":{},"ns_per_agent_tick":{:.2f},{})"
               R"("bytes_per_agent":{:.1f},"starts":[{}],"calls":[{}],"cancels":[{}],"waypoint_sum":{}}})"
               "\n",
               name, settings.agents, settings.ticks, time, ratio, bytes, fmt::join(counts.starts, ","),
               fmt::join(counts.calls, ","), fmt::join(counts.cancels, ","), counts.waypoint_sum);
  }
}

int run(int count, char** words) {
  Settings settings;
  CLI::App app("Benchmarks of bhv. Each prints one line of JSON for each engine.", "bhv-bench");
  app.require_subcommand(1);
  CLI::App& guards = *app.add_subcommand("guards", "Guards that patrol, fight and retreat");
  guards.option_defaults()->always_capture_default();
  guards.add_option("--engine", settings.engines, "One, or several with commas between")
      ->delimiter(',')
      ->check(CLI::IsMember({"vm", "jit", "switch"}));
  guards.add_option("--agents", settings.agents)->check(CLI::Range(1, 10'000'000));
  guards.add_option("--ticks", settings.ticks)->check(CLI::Range(1, 10'000'000));
  guards.add_option("--repeats", settings.repeats, "The fastest counts")->check(CLI::Range(1, 1000));
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  run_guards(settings);
  return 0;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  try {
    return bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bhv-bench: error: %s\n", error.what());
    return 1;
  }
}
